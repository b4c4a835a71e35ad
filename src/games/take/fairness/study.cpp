#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "games/take/cut.hpp"
#include "games/take/fairness/win_chances.hpp"
#include "games/take/move_sets.hpp"
#include "games/take/parameters.hpp"
#include "games/take/pile_stream.hpp"
#include "study/exact.hpp"

namespace parlour::take {
namespace {

constexpr std::string_view chances = "first_player_win_chance";

// A game is a value of every axis but `pile`, and is played once for all its piles. A block is some
// whole games.
class FairnessPlan : public ExactPlan {
 public:
  explicit FairnessPlan(const Sweep& sweep)
      : ExactPlan(sweep),
        piles_(sweep.axis(keys::pile)),
        greatest_pile_(piles_.greatest().numerator),
        sizes_(sizes_of(sweep.axis(keys::moves))),
        points_(sweep.points()),
        games_(tile_games(sweep)) {
    const int64_t max_piles = sweep.setting(keys::max_piles);
    if (greatest_pile_ > max_piles) {
      sweep.refuse("pile", fmt::format("a pile of {} is beyond max_piles ({}), and chances have no "
                                       "period; raise max_piles or use a smaller pile",
                                       with_commas(greatest_pile_), with_commas(max_piles)));
    }
    if (piles_.progression() == nullptr) {
      listed_rising_.resize(piles_.size());
      std::iota(listed_rising_.begin(), listed_rising_.end(), 0);
      std::ranges::sort(listed_rising_, {}, [&](int64_t index) { return piles_.whole(index); });
    }
  }

  int64_t chunk_size(std::string_view /*dataset*/) const override {
    return std::min(games_.tile_size() * piles_.size(), usual_chunk_size);
  }
  Memory memory() const override {
    const auto ring = static_cast<double>(std::min(sizes_.largest_move, greatest_pile_));
    const auto listed = static_cast<double>(listed_rising_.size());
    return {24 * ring + 8 * (listed + usual_chunk_size), 8 * listed};
  }

  int64_t blocks() const override { return games_.count(); }
  double weight(int64_t block) const override {
    const Range games = games_.range(block);
    return static_cast<double>(games.size()) * game_time(std::ssize(game(games.begin).moves));
  }

  void compute(int64_t block, BlockOutput& output) const override {
    const Range games = games_.range(block);
    const int64_t count = piles_.size();
    if (output.twin() != nullptr)
      return output.copy_from_twin(chances, {games.begin * count, games.end * count});
    std::vector<double> values;  // several games make one chunk
    for (int64_t index = games.begin; index < games.end; ++index) {
      play(index, output, Poll(output).part(index - games.begin, games.size()), values,
           [&](Range piece) {
             if (index + 1 < games.end) return;
             output.put(chances, games.begin * count + piece.begin, values);
             values.clear();
           });
    }
  }

  bool copies_twin() const override { return true; }

  std::optional<std::string> why_not_reusable(const Sweep& earlier,
                                              const Sweep& ours) const override {
    return other_axis(keys::pile.name, earlier, ours);
  }

  std::string audit(Audit& audit) const override {
    const int64_t games = points_ / piles_.size();
    const int64_t samples = std::min(games, audit.samples);
    const int64_t checked = audit.sum_over_picks(
        games, [&](int64_t index, Audit& own) { return audit_game(index, own); });
    return fmt::format("{} chances of {} games worked out by the literal rules",
                       with_commas(checked), with_commas(samples));
  }

 private:
  struct Game {
    Moves moves;
    Convention convention;
    RandomMoves random;
  };

  Game game(int64_t index) const {
    const int64_t point = index * piles_.size();
    return {moves_up_to(sweep_.at(keys::moves, point), greatest_pile_),
            sweep_.at(keys::convention, point),
            {sweep_.at(keys::random_move_first, point).to_double(),
             sweep_.at(keys::random_move_second, point).to_double()}};
  }

  // Appends a game's chances to `values`, and calls `took` after each piece of its piles. A list is
  // taken whole, and a range a chunk at a time, beginning with its smallest piles.
  void play(int64_t index, BlockOutput& output, const Poll& poll, std::vector<double>& values,
            const std::function<void(Range)>& took) const {
    const int64_t count = piles_.size();
    const Progression* range = piles_.progression();
    const bool falls = range != nullptr && range->step < 0;
    const Tiling pieces({count}, range == nullptr ? count : usual_chunk_size);
    const std::optional<EarlierPoint> earlier = output.earlier(index * count);
    const Game played = game(index);
    WinChances walk(played.moves, played.convention, played.random, greatest_pile_, poll);
    int64_t turn = 0;
    int64_t rank = 0;  // in that turn's piece, by rising pile
    const size_t of_other_games = values.size();
    const Resumable work(poll, {"take.fairness", {index}},
                         [&](State& state) { state(turn, rank, values, walk); });
    while (turn < pieces.count()) {
      const Range piece = pieces.range(falls ? pieces.count() - 1 - turn : turn);
      values.resize(of_other_games + piece.size());
      const std::span<double> row = std::span(values).last(piece.size());
      if (earlier) {
        const Range positions{earlier->point + piece.begin, earlier->point + piece.end};
        std::ranges::copy(earlier->stored->reals(chances, positions), row.begin());
      } else {
        for (; rank < piece.size(); ++rank) {
          const int64_t in_range = falls ? piece.size() - 1 - rank : rank;
          const int64_t at = range == nullptr ? listed_rising_[rank] : in_range;
          row[at] = walk.at(piles_.whole(piece.begin + at), work);
        }
      }
      took(piece);
      rank = 0;
      ++turn;
    }
  }

  // In nanoseconds, roughly.
  double game_time(int64_t moves) const {
    return 500 + static_cast<double>(greatest_pile_) * static_cast<double>(10 + moves);
  }

  // How many chances it checked: some of the stored ones that the literal rules can reach, and the
  // kernel's for the last pile that they reach.
  int64_t audit_game(int64_t index, Audit& audit) const {
    const Game played = game(index);
    const int64_t last = std::min(greatest_pile_, literal_reach(played.moves) / 2);
    const std::vector<double> by_rules =
        literal_win_chances(played.moves, played.convention, played.random, last + 1);
    int64_t checked = 0;
    const auto expect = [&](int64_t point, int64_t pile, double found) {
      ++checked;
      // The two round differently, and each pile may add a rounding error.
      if (std::abs(found - by_rules[pile]) <= 1e-13 + 1e-15 * static_cast<double>(pile)) return;
      audit.report_wrong(chances,
                         fmt::format("{} has {} at pile {}, but the rules give {}",
                                     sweep_.point_text(point), found, pile, by_rules[pile]));
    };

    const int64_t count = piles_.size();
    int64_t reached = count;
    const Progression* range = piles_.progression();
    if (range != nullptr && range->step != 0) {
      reached = std::min(count, divide_up(std::max<int64_t>(0, last + 1 - piles_.least().numerator),
                                          std::abs(range->step)));
    }
    for (const int64_t rank : audit.pick_among(reached, 64)) {
      const int64_t at = range != nullptr && range->step < 0 ? count - 1 - rank : rank;
      const int64_t point = index * count + at;
      const int64_t pile = piles_.whole(at);
      if (pile <= last) expect(point, pile, audit.stored.real(chances, point));
    }
    if (last < greatest_pile_) {
      expect(index * count, last,
             WinChances(played.moves, played.convention, played.random).at(last));
    }
    return checked;
  }

  const Axis& piles_;
  int64_t greatest_pile_;
  SetSizes sizes_;
  int64_t points_;
  Tiling games_;
  std::vector<int64_t> listed_rising_;  // a list's indices, by rising pile
};

Parameter random_move_parameter(AxisKey<Fraction> key, const std::string& player) {
  return declare(key,
                 {.help = "the chance that the " + player + " player picks a legal move at random",
                  .default_value = "0",
                  .most = {1}});
}

}  // namespace

const Study& fairness_study() {
  static const Study study{
      .name = "take.fairness",
      .help = "The exact chance that the first player wins a subtraction game when both may slip",
      .item = "chances",
      .parameters = {finite_moves_parameter("[1, 2]"), convention_parameter(),
                     random_move_parameter(keys::random_move_first, "first"),
                     random_move_parameter(keys::random_move_second, "second"), pile_parameter(),
                     max_piles_parameter("the greatest pile that is accepted")},
      .datasets = {{.name = std::string(chances),
                    .type = Type::float64,
                    .dimensions = {"moves", "convention", "random_move_first", "random_move_second",
                                   "pile"},
                    .help = "chance that the first player wins"}},
      .limits = {"The piles of one game follow from one another, so it runs on one thread.",
                 "A chance below 1e-290 is taken as 0."},
      .example = {.keys = "moves = [[1, 2], [1, 3, 4]]\n"
                          "random_move_first = { from = 0, to = 1, step = 0.1 }\n"
                          "random_move_second = { from = 0, to = 1, step = 0.1 }\n"
                          "pile = { from = 0, to = 2000 }\n",
                  .digest = "4814398e2b8d78a6"},
      .plan = make_plan<FairnessPlan>};
  return study;
}

}  // namespace parlour::take
