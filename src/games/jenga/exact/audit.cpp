#include "games/jenga/exact/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <tuple>

#include "games/jenga/exact/point.hpp"
#include "games/jenga/turn_row_grid.hpp"

namespace parlour::jenga {
namespace {

constexpr int64_t most_rows_to_follow = 30;

// For each number of turns: the chance that the game ends then, and one row's density.
struct Followed {
  std::vector<double> endings;
  std::vector<double> densities;
};

// Plays out every position by the rules, with one row kept apart from the others.
Followed follow_row(const ExactPoint& point, int64_t row) {
  enum Mine { absent, full, half };
  using Position = std::tuple<int64_t, int64_t, Mine>;  // the other full and half rows, and mine
  const double weight = point.full_weight();
  std::map<Position, double> now;
  now[row < point.rows ? Position{point.rows - 1, 0, full} : Position{point.rows, 0, absent}] = 1;

  Followed followed{std::vector<double>(6 * point.rows + 1),
                    std::vector<double>(6 * point.rows + 1)};
  for (int64_t turn = 0; !now.empty(); ++turn) {
    std::map<Position, double> next;
    const auto go = [&](int64_t fulls, int64_t halves, Mine mine, double chance) {
      if (chance == 0) return;
      if (turn % 3 == 2 && point.rows + turn / 3 == row) {
        mine = full;
      } else if (turn % 3 == 2) {
        ++fulls;
      }
      next[{fulls, halves, mine}] += chance;
    };
    for (const auto& [position, chance] : now) {
      const auto [fulls, halves, mine] = position;
      const double full_weights = weight * static_cast<double>(fulls);
      const double my_weight = mine == full ? weight : mine == half ? 1 : 0;
      const double total = full_weights + static_cast<double>(halves) + my_weight;
      if (total == 0) {
        followed.endings[turn] += chance;
        continue;
      }
      if (mine != absent)
        followed.densities[turn] += chance * (mine == full ? 1 + point.side() : 1);
      const double unit = chance / total;
      go(fulls - 1, halves + 1, mine, unit * full_weights * point.side());
      go(fulls - 1, halves, mine, unit * full_weights * point.centre());
      go(fulls, halves - 1, mine, unit * static_cast<double>(halves));
      if (mine == full) go(fulls, halves, half, unit * weight * point.side());
      go(fulls, halves, absent, unit * my_weight * (mine == full ? point.centre() : 1));
    }
    now = std::move(next);
  }
  return followed;
}

class PointAudit {
 public:
  PointAudit(const Sweep& sweep, int64_t point, Audit& audit)
      : sweep_(sweep),
        grid_(sweep),
        point_(point),
        rules_(ExactPoint::of(sweep, point)),
        audit_(audit),
        endings_(audit.stored.reals("turns_probability",
                                    {point * grid_.turns, (point + 1) * grid_.turns})) {}

  bool can_follow_a_row() const { return rules_.rows <= most_rows_to_follow; }

  void follow_a_row() {
    const int64_t row = audit_.pick(grid_.rows);
    const Followed followed = follow_row(rules_, row);
    for (int64_t turn = 0; turn < std::ssize(followed.endings); ++turn) {
      expect("turns_probability", fmt::format("turn {}", turn), endings_[turn],
             followed.endings[turn]);
      if (!sweep_.stores("row_density")) continue;
      expect("row_density", fmt::format("row {} after turn {}", row, turn), densities(turn)[row],
             followed.densities[turn]);
    }
  }

  // On average each turn takes one from the blocks still to come, and a new row adds 1 + s.
  void balance_the_blocks() {
    double to_come = (1 + rules_.side()) * static_cast<double>(rules_.rows);
    double playing = 1;
    double mean = 0;
    double wins = 0;
    for (int64_t turn = 0; turn < grid_.turns; ++turn) {
      if (sweep_.stores("row_density")) {
        const std::vector<double> rows = densities(turn);
        expect("row_density", fmt::format("the sum after turn {}", turn),
               std::reduce(rows.begin(), rows.end()), to_come);
      }
      playing -= endings_[turn];
      mean += static_cast<double>(turn) * endings_[turn];
      if (turn % 2 == 1) wins += endings_[turn];
      to_come += playing * (turn % 3 == 2 ? rules_.side() : -1);
    }
    expect("turns_probability", "the sum", 1 - playing, 1);
    expect("turns_probability", "the number of blocks left at the end", to_come, 0);
    expect("mean_turns", "the value", audit_.stored.real("mean_turns", point_), mean);
    expect("first_player_win_chance", "the value",
           audit_.stored.real("first_player_win_chance", point_), wins);
  }

 private:
  std::vector<double> densities(int64_t turn) const {
    const int64_t first = point_ * grid_.cells() + turn * grid_.rows;
    return audit_.stored.reals("row_density", {first, first + grid_.rows});
  }

  void expect(std::string_view dataset, std::string_view item, double found, double by_the_rules) {
    // Rounding errors add up over the turns, and again in the sums of sums above.
    const auto turns = static_cast<double>(grid_.turns);
    if (std::abs(found - by_the_rules) <= 1e-12 + 1e-15 * turns * turns) return;
    audit_.report_wrong(dataset, fmt::format("{} at {} is {}, but the rules give {}", item,
                                             sweep_.point_text(point_), found, by_the_rules));
  }

  const Sweep& sweep_;
  TurnRowGrid grid_;
  int64_t point_;
  ExactPoint rules_;
  Audit& audit_;
  std::vector<double> endings_;
};

}  // namespace

std::string audit_exact_points(const Sweep& sweep, Audit& audit) {
  const int64_t followed = audit.sum_over(audit.samples, [&](int64_t /*sample*/, Audit& own) {
    PointAudit point(sweep, own.pick(sweep.points()), own);
    point.balance_the_blocks();
    if (!point.can_follow_a_row()) return 0;
    point.follow_a_row();
    return 1;
  });
  return fmt::format(
      "the balance of blocks at {} points, and {} rows followed by the literal rules",
      audit.samples, followed);
}

}  // namespace parlour::jenga
