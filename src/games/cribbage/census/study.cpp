#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "games/cribbage/census/audit.hpp"
#include "games/cribbage/census/total.hpp"
#include "games/cribbage/parameters.hpp"
#include "games/cribbage/wide_sum.hpp"
#include "study/exact.hpp"

namespace parlour::cribbage {
namespace {

constexpr int64_t most_multipliers = 1'000'000;

TotalCensus census_at(const Sweep& sweep, int64_t point) {
  return {stakes_at(sweep, point), sweep.at(keys::total, point), stores_census_sums(sweep)};
}

// The same for rising points, where a total may take less time to count than to look up.
class CensusReader {
 public:
  explicit CensusReader(const Sweep& sweep) : sweep_(sweep), totals_(sweep.axis(keys::total)) {}

  const TotalCensus& at(int64_t point) {
    if (point >= same_stakes_.end) {
      const int64_t length = sweep_.is_linked(keys::total.name) ? 1 : totals_.size();
      same_stakes_ = {point, (point / length + 1) * length};
      first_total_ = sweep_.index_at(point, keys::total.name);
      counted_ = census_at(sweep_, point);
    }
    counted_.total = totals_.whole(first_total_ + point - same_stakes_.begin);
    return counted_;
  }

 private:
  const Sweep& sweep_;
  const Axis& totals_;
  Range same_stakes_;
  int64_t first_total_ = 0;  // the place on its axis, of the first of those points
  TotalCensus counted_{};
};

// The sum that a stored mean came from. Past 2^52 it may be a little off.
int128_t sum_behind(const EarlierPoint& earlier, std::string_view mean, int64_t starts) {
  if (starts == 0 || !earlier.sweep->stores(mean)) return 0;
  return static_cast<int128_t>(std::round(earlier.real(mean) * static_cast<double>(starts)));
}

Census census_of(const EarlierPoint& earlier) {
  const int64_t cycle = earlier.whole("cycle");
  const int64_t endings = earlier.whole("cleared") + earlier.whole("bust");
  return {earlier.whole("cleared"),
          cycle,
          earlier.whole("longest_ending"),
          earlier.whole("longest_period"),
          {sum_behind(earlier, "mean_games", endings), sum_behind(earlier, "mean_period", cycle),
           earlier.sweep->stores("cycles") ? earlier.whole("cycles") : 0}};
}

class CensusColumns {
 public:
  CensusColumns(const Sweep& sweep, Columns& columns)
      : cleared_(columns.wholes("cleared")),
        bust_(columns.wholes("bust")),
        cycle_(columns.wholes("cycle")),
        longest_ending_(columns.wholes("longest_ending")),
        longest_period_(columns.wholes("longest_period")) {
    if (!stores_census_sums(sweep)) return;
    sums_ = {columns.wholes("cycles"), columns.reals("mean_games"), columns.reals("mean_period")};
  }

  void set(int64_t point, const Census& census, int64_t total) const {
    cleared_[point] = census.cleared;
    bust_[point] = census.bust(total);
    cycle_[point] = census.cycle;
    longest_ending_[point] = census.longest_ending;
    longest_period_[point] = census.longest_period;
    if (!sums_) return;
    sums_->cycles[point] = census.sums.cycles;
    sums_->mean_games[point] = census.mean_games(total);
    sums_->mean_period[point] = census.mean_period();
  }

 private:
  struct OfSums {
    Column<int64_t> cycles;
    Column<double> mean_games, mean_period;
  };

  Column<int64_t> cleared_, bust_, cycle_, longest_ending_, longest_period_;
  std::optional<OfSums> sums_;
};

// Of the largest table that any point needs. Refuses a sweep that is past the limits.
double table_bytes_of(const Sweep& sweep) {
  const Axis& multipliers = sweep.axis(keys::multiplier);
  if (multipliers.size() > most_multipliers) {
    sweep.refuse("multiplier",
                 fmt::format("{} multipliers are more than the limit of {}; split the sweep",
                             with_commas(multipliers.size()), with_commas(most_multipliers)));
  }
  double most_bytes = 0;
  const Axis& totals = sweep.axis(keys::total);
  const int64_t greatest = totals.greatest().numerator;
  const bool in_step = sweep.is_linked(keys::multiplier.name) && sweep.is_linked(keys::total.name);
  for (int64_t i = 0; i < multipliers.size(); ++i) {
    const Fraction multiplier = multipliers.fraction(i);
    const int64_t total = in_step ? totals.whole(i) : greatest;
    if (multiplier < Fraction{2} && total > largest_uncut_fraction_total) {
      sweep.refuse("total", fmt::format("a total of {} with multiplier {} is too much for one "
                                        "block; a multiplier below 2 takes totals "
                                        "up to {}, and cribbage.random samples larger ones",
                                        with_commas(total), multiplier.text(),
                                        with_commas(largest_uncut_fraction_total)));
    }
    const double bytes = TotalCensus{{multiplier}, total, stores_census_sums(sweep)}.table_bytes();
    most_bytes = std::max(most_bytes, bytes);
  }
  return most_bytes;
}

PeriodTable period_table_for(const Sweep& sweep) {
  const Axis& totals = sweep.axis(keys::total);
  const bool doubles = sweep.axis(keys::multiplier).index_of(Fraction{2}).has_value();
  return PeriodTable::repaid_by(doubles ? static_cast<double>(totals.size()) : 0,
                                totals.greatest().numerator);
}

double starts_of(const Sweep& sweep) {
  const Axis& totals = sweep.axis(keys::total);
  double sum = 0;
  if (totals.progression() != nullptr) {
    sum = (totals.least().to_double() + totals.greatest().to_double()) / 2 *
          static_cast<double>(totals.size());
  } else {
    for (int64_t i = 0; i < totals.size(); ++i) sum += totals.fraction(i).to_double();
  }
  return (sum / static_cast<double>(totals.size()) - 1) * static_cast<double>(sweep.points());
}

// A table is filled quickly, and walked slowly.
std::optional<Sweep> miniature_of_total(const Sweep& sweep, int64_t point, double scale) {
  const TotalCensus counted = census_at(sweep, point);
  if (counted.stakes.multiplier > Fraction{2} || counted.table_bytes() == 0) return std::nullopt;
  return scaled_point(sweep, point, keys::total, scale);
}

// Above 2, a total is searched with no table wherever that is quicker.
std::optional<double> if_searched(const Sweep& sweep, double table_bytes) {
  if (sweep.axis(keys::multiplier).least() < Fraction{2}) return std::nullopt;
  return table_bytes;
}

// For most sweeps.
class PlanOfTotals : public WholePointsPlan {
 public:
  PlanOfTotals(const Sweep& sweep, double table_bytes, int64_t most_points)
      : WholePointsPlan(sweep, Tiling::even(sweep.shape(), most_points)),
        table_bytes_(table_bytes),
        periods_(period_table_for(sweep)) {}

  double items() const override { return starts_of(sweep_); }
  Memory memory() const override {
    return {.block = table_bytes_ + WholePointsPlan::memory().block, .shared = periods_.bytes()};
  }
  std::optional<double> most_bytes_of_a_search() const override {
    return if_searched(sweep_, memory().block);
  }
  void build_shared_tables(const Poll& /*poll*/) const override { periods_.fill_all(); }
  std::string audit(Audit& audit) const override { return audit_census(sweep_, audit); }

  double most_gain(int64_t block) const override {
    return census_at(sweep_, blocks_.range(block).end - 1).most_gain();
  }

  std::optional<Sweep> miniature(int64_t block, double scale) const override {
    return miniature_of_total(sweep_, blocks_.range(block).end - 1, scale);
  }

 private:
  double nanoseconds(int64_t point) const override {
    return census_at(sweep_, point).nanoseconds(periods_);
  }

  void solve(const Unsolved& unsolved, Columns& all) const override {
    const CensusColumns columns(sweep_, all);
    CensusReader reader(sweep_);
    unsolved.for_each([&](int64_t point, const Poll& poll) {
      const TotalCensus& counted = reader.at(point);
      columns.set(point, counted.run(poll, periods_), counted.total);
    });
  }

  double table_bytes_;
  PeriodTable periods_;
};

// For a few totals, of which some are too large for one block.
class PlanOfParts : public PointsInPartsPlan {
 public:
  PlanOfParts(const Sweep& sweep, double table_bytes)
      : PointsInPartsPlan(sweep), table_bytes_(table_bytes), periods_(period_table_for(sweep)) {
    CensusReader reader(sweep);
    for (int64_t point = 0; point < sweep.points(); ++point)
      cut_.add_point(counted_.emplace_back(reader.at(point)).cut().parts());
  }

  double items() const override { return starts_of(sweep_); }
  Memory memory() const override {
    return {.block = table_bytes_,
            .shared = periods_.bytes() + 1000 * static_cast<double>(counted_.size())};
  }
  std::optional<double> most_bytes_of_a_search() const override {
    return if_searched(sweep_, memory().block);
  }
  void build_shared_tables(const Poll& /*poll*/) const override { periods_.fill_all(); }
  std::string audit(Audit& audit) const override { return audit_census(sweep_, audit); }

  int64_t blocks() const override { return cut_.blocks(); }
  double weight(int64_t block) const override {
    const TotalCensus& counted = counted_[cut_.point_of(block)];
    return counted.nanoseconds(periods_) / static_cast<double>(counted.cut().parts());
  }

  std::optional<Sweep> miniature(int64_t block, double scale) const override {
    return miniature_of_total(sweep_, cut_.point_of(block), scale);
  }

  double most_gain(int64_t block) const override {
    return counted_[cut_.point_of(block)].most_gain();
  }

  // The means are derived again, from sums that they may not quite determine.
  double share_saved_by(const EarlierPoint& earlier, int64_t point) const override {
    const Census census = census_of(earlier);
    const auto comes_back = [&](std::string_view mean, double value) {
      return !sweep_.stores(mean) || std::isnan(value) || value == earlier.real(mean);
    };
    const bool is_exact = comes_back("mean_games", census.mean_games(counted_[point].total)) &&
                          comes_back("mean_period", census.mean_period());
    return is_exact ? 1 : 0;
  }

 private:
  Work work_of(int64_t block) const override {
    return {{cut_.point_of(block)}, cut_.part_of(block)};
  }

  void solve(const Unsolved& unsolved, int64_t block, Totals& totals) const override {
    const int64_t point = unsolved.points.front();
    add(counted_[point].run_part(cut_.part_of(block), unsolved.poll, periods_), point, totals);
  }

  void restore(const EarlierPoint& earlier, int64_t point, Totals& totals) const override {
    add(census_of(earlier), point, totals);
  }

  void add(const Census& census, int64_t point, Totals& totals) const {
    totals.add("counts", point, std::array{census.cleared, census.cycle});
    totals.keep_least("minus longest ending", point, std::array{-census.longest_ending});
    totals.keep_least("minus longest period", point, std::array{-census.longest_period});
    if (!counted_[point].with_sums) return;
    totals.add("games", point, digits_of(census.sums.games));
    totals.add("periods", point, digits_of(census.sums.periods));
    totals.add("cycles", point, digits_of(census.sums.cycles));
  }

  void fill(const Totals& totals, Columns& all) const override {
    const CensusColumns columns(sweep_, all);
    for (int64_t point = 0; point < std::ssize(counted_); ++point) {
      const std::span<const int64_t> counts = totals.at("counts", point);
      const CensusSums sums{sum_of(totals.at("games", point)), sum_of(totals.at("periods", point)),
                            static_cast<int64_t>(sum_of(totals.at("cycles", point)))};
      const Census census{counts[0], counts[1], -totals.at("minus longest ending", point)[0],
                          -totals.at("minus longest period", point)[0], sums};
      columns.set(point, census, counted_[point].total);
    }
  }

  double table_bytes_;
  PeriodTable periods_;
  std::vector<TotalCensus> counted_;
  PartsOfPoints cut_;
};

std::unique_ptr<Plan> plan_census(const Sweep& sweep) {
  require_rounding_for_fractions(sweep);
  const double table_bytes = table_bytes_of(sweep);
  const CensusCut cut(sweep);
  if (cut.splits_totals) return std::make_unique<PlanOfParts>(sweep, table_bytes);
  return std::make_unique<PlanOfTotals>(sweep, table_bytes, cut.most_points);
}

Dataset count(std::string name, std::string help) {
  return {.name = std::move(name),
          .dimensions = {"multiplier", "rounding", "total"},
          .help = std::move(help)};
}

Dataset statistic(std::string name, Type type, std::string help) {
  Dataset dataset = count(std::move(name), std::move(help));
  dataset.type = type;
  dataset.presence = Presence::on_request;
  return dataset;
}

}  // namespace

const Study& census_study() {
  static const Study study{
      .name = "cribbage.census",
      .help =
          "Counts the outcomes of every way to split a total, a = 1..total-1. No start is left "
          "undecided.",
      .item = "starts",
      .parameters = {multiplier_parameter(), rounding_parameter(),
                     declare(keys::total, {.help = "the two players' holdings together",
                                           .least = {2},
                                           .most = {2 * largest_amount}})},
      .datasets = {count("cleared", "starts that end with the loser holding exactly nothing"),
                   count("bust", "starts that end with the loser unable to pay"),
                   count("cycle", "starts that never end"),
                   count("longest_ending", "the most games of a start that ends, or 0"),
                   count("longest_period", "the longest period of a start that cycles, or 0"),
                   statistic("mean_games", Type::float64,
                             "the mean games of the starts that end, or NaN if none does"),
                   statistic("mean_period", Type::float64,
                             "the mean period of the starts that cycle, or NaN if none does"),
                   statistic("cycles", Type::int64,
                             "how many distinct cycles the pairs (a, b) of this total form")},
      .limits = {"A multiplier below 2 takes totals up to 1e11. With an optional dataset, each "
                 "total then runs on one thread, which needs up to 2 bytes of memory for each unit "
                 "of the total, or 4 if that comes to more than 1 GB.",
                 "A sweep has at most 1,000,000 multipliers."},
      .example = {.keys = "multiplier = [2, 3, \"3/2\", 2.5]\nrounding = [\"down\", \"nearest\"]\n"
                          "total = { from = 2, to = 3000 }\n",
                  .digest = "d3c14c2bc6a54992"},
      .plan = plan_census};
  return study;
}

}  // namespace parlour::cribbage
