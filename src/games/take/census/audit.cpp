// A small point is counted again in full by the literal rules. Of a large one they check the record
// holder, and a few neighbouring sets, which the kernel counts as it would in a block. A period
// table must add up to the point's sums, and hold the periods of the sets that were played.

#include "games/take/census/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/text.hpp"
#include "games/take/census/period_table.hpp"
#include "games/take/parameters.hpp"

namespace parlour::take {
namespace {

constexpr int sample_open_moves = 8;
// Many symmetric sets would take the literal rules to the end of their reach.
constexpr int64_t symmetric_sample_reach = 20'000;

class PointAudit {
 public:
  // `rows` are the point's in the period table, if that is stored.
  PointAudit(const Sweep& sweep, int64_t index, const CensusPoint& point, std::optional<Range> rows,
             Audit& audit)
      : point_(point),
        sets_(point.numbered_sets()),
        rows_(rows),
        audit_(audit),
        place_(sweep.point_text(index)) {
    for (const auto& [name, member] : census_numbers) {
      stored_.*member = audit.stored.whole(name, index);
    }
    stored_.longest_period_moves = stored_moves(audit.stored.text("longest_period_moves", index));
    if (!rows || rows->size() == 0) return;
    periods_ = audit.stored.wholes("entry_period", *rows);
    counts_ = audit.stored.wholes("entry_sets", *rows);
  }

  // How many sets it played.
  int64_t run() {
    audit_.expect_equal("sets", place_, stored_.sets, point_.sets());
    if (stored_.longest_period > 0) check_record();
    if (rows_) check_table();
    if (point_.sets() > 0) check_sample();
    return played_;
  }

 private:
  int64_t reach_for(const Moves& moves) const {
    return std::min(point_.max_piles(), literal_reach(moves) - moves.back());
  }

  // That the set is among the point's, and has that period if the literal rules can afford it.
  void check_holder(const Moves& holder, int64_t period, std::string_view moves_dataset,
                    std::string_view period_dataset) {
    if (!sets_.holds(holder)) {
      audit_.report_wrong(moves_dataset, place_ + " names a set that is not among its own");
      return;
    }
    if (period > reach_for(holder) - stored_.longest_preperiod &&
        reach_for(holder) < point_.max_piles()) {
      return;
    }
    ++played_;
    audit_.expect_equal(period_dataset, fmt::format("{} ({})", place_, text_of(holder)), period,
                        literal_periodicity(holder, point_.sequence(), reach_for(holder)).period);
  }

  void check_record() {
    check_holder(stored_.longest_period_moves, stored_.longest_period, "longest_period_moves",
                 "longest_period");
  }

  Moves moves_in_row(int64_t row) const {
    return stored_moves(audit_.stored.text("entry_moves", rows_->begin + row));
  }

  void check_table() {
    // Unsigned, since a damaged file may hold any numbers.
    uint64_t sets = 0;
    uint64_t period_sum = 0;
    for (size_t row = 0; row < periods_.size(); ++row) {
      sets += counts_[row];
      period_sum += static_cast<uint64_t>(counts_[row]) * periods_[row];
    }
    const std::string table = "the table of " + place_;
    audit_.expect_equal("entry_sets", table, static_cast<int64_t>(sets),
                        point_.sets() - stored_.undecided);
    audit_.expect_equal("entry_period", table, static_cast<int64_t>(period_sum),
                        stored_.period_sum);
    if (periods_.empty()) return;
    audit_.expect_equal("entry_period", table, periods_.back(), stored_.longest_period);
    const int64_t row = audit_.pick(rows_->size());
    check_holder(moves_in_row(row), periods_[row], "entry_moves", "entry_period");
  }

  // The table must count those sets, and name none that comes after the first of them.
  void check_in_table(int64_t period, const std::vector<Moves>& sets) {
    const int64_t row = std::ranges::find(periods_, period) - periods_.begin();
    if (row < std::ssize(periods_) && counts_[row] >= std::ssize(sets) &&
        moves_in_row(row) <= std::ranges::min(sets)) {
      return;
    }
    audit_.report_wrong(period_table_name,
                        fmt::format("{} leaves out sets like {}, whose period is {}", place_,
                                    text_of(sets[0]), period));
  }

  void check_sample() {
    std::vector<Moves> sets;
    // The literal rules and the kernel are both held to what the literal rules can afford.
    int64_t reach = 0;
    Census by_kernel;
    if (point_.takes_every_set()) {
      const Family family = point_.family(audit_.pick(point_.sets()), sample_open_moves);
      for (MoveBits extra = family.optional;; extra = (extra - 1) & family.optional) {
        sets.push_back(moves_of(family.moves | extra));
        if (extra == 0) break;
      }
      reach = reach_for(sets[0]);
      by_kernel = census_of(family, point_.sequence(), reach, never_stop);
    } else {
      const int64_t affordable = std::max<int64_t>(1, 4096 / sets_.sizes.largest_move);
      const int64_t count = std::min(point_.sets(), affordable);
      const int64_t first = audit_.pick(point_.sets() - count + 1);
      for (int64_t i = 0; i < count; ++i) sets.push_back(sets_.at(first + i));
      reach = reach_for(sets[0]);
      if (sets_.family == SetFamily::symmetric) reach = std::min(reach, symmetric_sample_reach);
      if (reach < 1) return;
      by_kernel =
          census_of(Stretch{sets_, {first, first + count}}, point_.sequence(), reach, never_stop);
    }

    Census by_rules;
    std::map<int64_t, std::vector<Moves>> by_period;
    for (const Moves& moves : sets) {
      const Periodicity found = literal_periodicity(moves, point_.sequence(), reach);
      by_rules.add(found, 1, [&] { return moves; });
      if (rows_ && found.decided()) by_period[found.period].push_back(moves);
    }
    for (const auto& [period, holders] : by_period) check_in_table(period, holders);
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
  const CensusSets& sets_;
  std::optional<Range> rows_;
  Audit& audit_;
  std::string place_;
  Census stored_;
  std::vector<int64_t> periods_;  // of its rows
  std::vector<int64_t> counts_;
  int64_t played_ = 0;
};

}  // namespace

std::string audit_census(const Sweep& sweep, const std::vector<CensusPoint>& points, Audit& audit) {
  const int64_t all = std::ssize(points);
  const int64_t checked = std::min(all, audit.samples);
  std::vector<int64_t> row_ends{0};
  const bool with_table = sweep.stores(period_table_name);
  if (with_table) {
    const int64_t table_rows = audit.stored.size("entry_period");
    for (const int64_t rows : audit.stored.wholes(period_table_name, {0, all})) {
      row_ends.push_back(row_ends.back() + std::clamp<int64_t>(rows, 0, table_rows + 1));
    }
    audit.expect_equal(period_table_name, "the sum over all points", row_ends.back(), table_rows);
    if (row_ends.back() != table_rows) return "no sets played, since the table's rows are in doubt";
  }
  const int64_t played = audit.sum_over(checked, [&](int64_t sample, Audit& own) {
    // The last point is the largest as a rule, and holds the record that matters most.
    const int64_t index = checked == all || sample == 0 ? all - 1 - sample : own.pick(all);
    std::optional<Range> rows;
    if (with_table) rows = Range{row_ends[index], row_ends[index + 1]};
    return PointAudit(sweep, index, points[index], rows, own).run();
  });
  return fmt::format("{} sets at {} points played by the literal rules", with_commas(played),
                     with_commas(checked));
}

}  // namespace parlour::take
