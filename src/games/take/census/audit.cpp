// A small point is counted again in full by the literal rules. Of a large one they check the record
// holder, and a few neighbouring sets, which the kernel counts as it would in a block.

#include "games/take/census/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "core/text.hpp"

namespace parlour::take {
namespace {

constexpr int sample_open_moves = 8;

// Empty if the text is no rising list of moves.
Moves parse_moves(std::string_view text) {
  Moves moves;
  const char* const end = text.data() + text.size();
  for (const char* at = text.data(); at != end;) {
    int64_t move = 0;
    at = std::from_chars(at + (moves.empty() ? 0 : 1), end, move).ptr;
    if (move <= (moves.empty() ? 0 : moves.back())) return {};
    moves.push_back(move);
  }
  return moves;
}

class PointAudit {
 public:
  PointAudit(const Sweep& sweep, int64_t index, const CensusPoint& point, Audit& audit)
      : point_(point), audit_(audit), place_(sweep.point_text(index)) {
    for (const auto& [name, member] : census_numbers) {
      stored_.*member = audit.stored.whole(name, index);
    }
    stored_.longest_period_moves = parse_moves(audit.stored.text("longest_period_moves", index));
  }

  // How many sets it played.
  int64_t run() {
    audit_.expect_equal("sets", place_, stored_.sets, point_.sets());
    if (stored_.longest_period > 0) check_record();
    if (point_.sets() > 0) check_sample();
    return played_;
  }

 private:
  int64_t reach_for(const Moves& moves) const {
    return std::min(point_.max_piles(), literal_reach(moves) - moves.back());
  }

  void check_record() {
    const Moves& holder = stored_.longest_period_moves;
    if (holder.empty() || holder.back() != point_.sizes().largest_move ||
        (!point_.takes_any_count() && std::ssize(holder) != point_.sizes().move_count)) {
      audit_.report_wrong("longest_period_moves",
                          place_ + " names a set that is not among its own");
      return;
    }
    if (stored_.longest_period > reach_for(holder) - stored_.longest_preperiod &&
        reach_for(holder) < point_.max_piles()) {
      return;
    }
    ++played_;
    audit_.expect_equal("longest_period", fmt::format("{} ({})", place_, text_of(holder)),
                        stored_.longest_period,
                        literal_periodicity(holder, point_.sequence(), reach_for(holder)).period);
  }

  void check_sample() {
    std::vector<Moves> sets;
    // The literal rules and the kernel are both held to what the literal rules can afford.
    int64_t reach = 0;
    Census by_kernel;
    if (point_.takes_any_count()) {
      const Family family = point_.family(audit_.pick(point_.sets()), sample_open_moves);
      for (MoveBits extra = family.optional;; extra = (extra - 1) & family.optional) {
        sets.push_back(moves_of(family.moves | extra));
        if (extra == 0) break;
      }
      reach = reach_for(sets[0]);
      by_kernel = census_of(family, point_.sequence(), reach, never_stop);
    } else {
      const int64_t affordable = std::max<int64_t>(1, 4096 / point_.sizes().largest_move);
      const int64_t count = std::min(point_.sets(), affordable);
      const int64_t first = audit_.pick(point_.sets() - count + 1);
      for (int64_t i = 0; i < count; ++i) sets.push_back(numbered_set(point_.sizes(), first + i));
      reach = reach_for(sets[0]);
      if (reach < 1) return;
      by_kernel = census_of(Stretch{point_.sizes(), {first, first + count}}, point_.sequence(),
                            reach, never_stop);
    }

    Census by_rules;
    for (const Moves& moves : sets) {
      by_rules.add(literal_periodicity(moves, point_.sequence(), reach), 1, [&] { return moves; });
    }
    played_ += by_rules.sets;
    compare(by_kernel, by_rules, fmt::format("{} (sets near {})", place_, text_of(sets[0])));
    if (by_rules.sets == point_.sets() &&
        (by_rules.undecided == 0 || reach == point_.max_piles())) {
      compare(stored_, by_rules, place_);
    } else if (by_rules.longest_period > stored_.longest_period) {
      audit_.expect_equal("longest_period", place_, stored_.longest_period,
                          by_rules.longest_period);
    } else if (by_rules.longest_preperiod > stored_.longest_preperiod) {
      audit_.expect_equal("longest_preperiod", place_, stored_.longest_preperiod,
                          by_rules.longest_preperiod);
    }
  }

  void compare(const Census& found, const Census& by_rules, const std::string& item) {
    for (const auto& [name, member] : census_numbers) {
      audit_.expect_equal(name, item, found.*member, by_rules.*member);
    }
    if (found.longest_period_moves != by_rules.longest_period_moves) {
      audit_.report_wrong(
          "longest_period_moves",
          fmt::format("{} has {}, but the rules give {}", item, text_of(found.longest_period_moves),
                      text_of(by_rules.longest_period_moves)));
    }
  }

  const CensusPoint& point_;
  Audit& audit_;
  std::string place_;
  Census stored_;
  int64_t played_ = 0;
};

}  // namespace

std::string audit_census(const Sweep& sweep, const std::vector<CensusPoint>& points, Audit& audit) {
  const int64_t all = std::ssize(points);
  const int64_t checked = std::min(all, audit.samples);
  int64_t played = 0;
  for (int64_t sample = 0; sample < checked; ++sample) {
    // The last point is the largest as a rule, and holds the record that matters most.
    const int64_t index = checked == all || sample == 0 ? all - 1 - sample : audit.pick(all);
    played += PointAudit(sweep, index, points[index], audit).run();
  }
  return fmt::format("{} sets at {} points played by the literal rules", with_commas(played),
                     with_commas(checked));
}

}  // namespace parlour::take
