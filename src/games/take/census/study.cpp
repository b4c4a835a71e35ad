#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "games/take/census/audit.hpp"
#include "games/take/census/period_table.hpp"
#include "games/take/census/point.hpp"
#include "games/take/parameters.hpp"
#include "study/exact.hpp"

namespace parlour::take {
namespace {

constexpr int64_t most_points = 1'000'000;
constexpr double bytes_of_a_row = 500;  // of the period table, in the totals and as text
constexpr double file_bytes_of_a_row = 180;

void contribute(const Census& census, int64_t point, Totals& totals) {
  totals.add("sums", point,
             std::array{census.sets, census.undecided, census.period_sum, census.preperiod_sum});
  if (census.longest_period == 0) return;
  std::vector<int64_t> record{-census.longest_period};
  record.insert(record.end(), census.longest_period_moves.begin(),
                census.longest_period_moves.end());
  totals.keep_least("longest_period", point, record);
  totals.keep_least("longest_preperiod", point, std::array{-census.longest_preperiod});
}

Census gathered(const Totals& totals, int64_t point) {
  const std::span<const int64_t> sums = totals.at("sums", point);
  Census census{sums[0], sums[1], sums[2], sums[3]};
  if (const auto record = totals.at("longest_period", point); !record.empty()) {
    census.longest_period = -record[0];
    census.longest_period_moves.assign(record.begin() + 1, record.end());
    census.longest_preperiod = -totals.at("longest_preperiod", point)[0];
  }
  return census;
}

Census restored(const EarlierPoint& earlier) {
  Census census;
  for (const auto& [name, member] : census_numbers) census.*member = earlier.whole(name);
  if (census.longest_period > 0) {
    census.longest_period_moves = stored_moves(earlier.text("longest_period_moves"));
  }
  return census;
}

class CensusPlan : public PointsInPartsPlan {
 public:
  explicit CensusPlan(const Sweep& sweep)
      : PointsInPartsPlan(sweep), with_table_(sweep.stores(period_table_name)) {
    if (sweep.points() > most_points) {
      sweep.refuse("largest_move", fmt::format("a census has at most {} points; split the sweep",
                                               with_commas(most_points)));
    }
    for (int64_t index = 0; index < sweep.points(); ++index) {
      const CensusPoint& point = points_.emplace_back(sweep, index);
      if (point.parts() > most_blocks - cut_.blocks()) {
        sweep.refuse("largest_move",
                     "the census has too many sets to finish; lower largest_move or move_count");
      }
      cut_.add_point(point.parts());
    }
  }

  std::vector<Axis> dimensions(const Totals& totals) const override {
    if (!with_table_) return {};
    return {Axis::counting("entry", period_table_rows(totals, std::ssize(points_)))};
  }

  double items() const override {
    double sets = 0;
    for (const CensusPoint& point : points_) sets += static_cast<double>(point.sets());
    return sets;
  }

  Memory memory() const override {
    Memory bytes{.shared = 600 * static_cast<double>(points_.size())};
    for (const CensusPoint& point : points_) {
      const double table = with_table_ ? bytes_of_a_row * point.rough_distinct_periods() : 0;
      bytes.block = std::max(bytes.block, point.memory() + table / 2);
      bytes.shared += table;
    }
    return bytes;
  }

  std::optional<double> most_bytes_of_a_search() const override { return memory().block; }

  LongTable long_table() const override {
    if (!with_table_) return {};
    double rows = 0;
    for (const CensusPoint& point : points_) rows += point.rough_distinct_periods();
    return {.file_bytes = file_bytes_of_a_row * rows, .is_upper_bound = true};
  }

  int64_t blocks() const override { return cut_.blocks(); }
  double weight(int64_t block) const override {
    return points_[cut_.point_of(block)].rough_part_time();
  }

  void finish(const Totals& totals, Output& output) const override {
    PointsInPartsPlan::finish(totals, output);
    if (with_table_) put_period_table(sweep_, points_, totals, output);
  }

  Table findings(const Stored& stored, const Totals& /*totals*/) const override {
    Table table = point_findings(
        sweep_, stored,
        {"sets", "undecided", "longest_preperiod", "longest_period", "longest_period_moves"});
    const std::vector<int64_t> undecided = stored.wholes("undecided", {0, sweep_.points()});
    if (const int64_t sets = std::reduce(undecided.begin(), undecided.end()); sets > 0) {
      table.notes.push_back(fmt::format(
          "max_piles = {} leaves {} of the sets undecided, and where there are any, the "
          "true records may be longer. Raise it, and --reuse this result.",
          with_commas(sweep_.setting(keys::max_piles)), with_commas(sets)));
    }
    return table;
  }

  std::string audit(Audit& audit) const override { return audit_census(sweep_, points_, audit); }

 private:
  Work work_of(int64_t block) const override {
    return {{cut_.point_of(block)}, cut_.part_of(block)};
  }

  void solve(const Unsolved& unsolved, int64_t block, Totals& totals) const override {
    const int64_t index = unsolved.points.front();
    const CensusPoint& point = points_[index];
    const int64_t part = cut_.part_of(block);
    PeriodCounts counts;
    const Census census =
        point.census_of_part(part, unsolved.poll, with_table_ ? &counts : nullptr);
    contribute(census, index, totals);
    if (with_table_) add_to_period_table(counts, index, part, point.parts(), totals);
  }

  void restore(const EarlierPoint& earlier, int64_t index, Totals& totals) const override {
    contribute(restored(earlier), index, totals);
    if (!with_table_) return;
    const CensusPoint& point = points_[index];
    const PeriodCounts counts = restored_period_counts(earlier, point.numbered_sets());
    add_to_period_table(counts, index, 0, point.parts(), totals);
  }

  void fill(const Totals& totals, Columns& columns) const override {
    for (int64_t point = 0; point < std::ssize(points_); ++point) {
      const Census census = gathered(totals, point);
      for (const auto& [name, member] : census_numbers)
        columns.wholes(name)[point] = census.*member;
      columns.texts("longest_period_moves")[point] = text_of(census.longest_period_moves);
    }
  }

  bool with_table_;
  std::vector<CensusPoint> points_;
  PartsOfPoints cut_;
};

Parameter census_max_piles() {
  Parameter limit = max_piles_parameter("a set is undecided if preperiod + period exceeds this");
  limit.cut_short_in = "undecided";
  return limit;
}

std::vector<Dataset> census_datasets() {
  const std::vector<std::string> axes{"sequence", "move_count", "largest_move", "family"};
  const auto per_point = [&](std::string name, std::string help, Type type = Type::int64) {
    return Dataset{
        .name = std::move(name), .type = type, .dimensions = axes, .help = std::move(help)};
  };
  std::vector<Dataset> datasets{
      per_point("sets", "sets of moves"),
      per_point("undecided", "sets whose preperiod + period exceeds max_piles"),
      per_point("period_sum", "sum of the periods of the decided sets"),
      per_point("preperiod_sum", "sum of the preperiods of the decided sets"),
      per_point("longest_period", "longest period of a decided set, or 0"),
      per_point("longest_preperiod", "longest preperiod of a decided set, or 0"),
      per_point("longest_period_moves",
                "the first set in lexicographic order with the longest period", Type::text)};
  for (Dataset& each : period_table_datasets(axes)) datasets.push_back(std::move(each));
  return datasets;
}

}  // namespace

const Study& census_study() {
  static const Study study{
      .name = "take.census",
      .help = "Sums and records of the periods of all subtraction games with a given largest move",
      .item = "sets",
      .parameters = {sequence_parameter(),
                     declare(keys::move_count,
                             {.help = "how many moves each set has, or 0 for any number",
                              .default_value = "0",
                              .most = {most_moves}}),
                     declare(keys::largest_move, {.help = "the largest move of each set",
                                                  .least = {1},
                                                  .most = {largest_listed_move}}),
                     declare(keys::family,
                             {.help = "all sets, or only those that hold L - s whenever they hold "
                                      "a move s below their largest move L",
                              .default_value = "\"all\"",
                              .added_later = true}),
                     census_max_piles()},
      .datasets = census_datasets(),
      .limits = {fmt::format(
                     "With move_count = 0, largest_move is at most {}, or {} for symmetric sets.",
                     largest_move_of_all_sets, largest_move_of_all_symmetric_sets),
                 fmt::format("A sweep has at most {} points.", with_commas(most_points))},
      .example = {.keys = "sequence = [\"wins\", \"misere_wins\", \"grundy\"]\n"
                          "move_count = [0, 3]\n"
                          "largest_move = { from = 1, to = 16 }\n",
                  .digest = "0ee6ecce4c536e96"},
      .plan = make_plan<CensusPlan>};
  return study;
}

}  // namespace parlour::take
