#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "games/cribbage/census/audit.hpp"
#include "games/cribbage/census/total.hpp"
#include "games/cribbage/parameters.hpp"
#include "games/cribbage/wide_sum.hpp"
#include "study/plan.hpp"

namespace parlour::cribbage {
namespace {

constexpr int64_t most_multipliers = 1'000'000;

// Calls visit(point, counted) for each of the points.
template <class Visit>
void for_each_total(const Sweep& sweep, Range points, const Visit& visit) {
  const Axis& totals = sweep.axis(keys::total);
  const bool with_sums = stores_census_sums(sweep);
  // The stakes stay the same along a dimension that only `total` has.
  const int64_t run = sweep.is_linked(keys::total.name) ? 1 : totals.size();
  for (int64_t point = points.begin; point < points.end;) {
    const Stakes stakes = stakes_at(sweep, point);
    const int64_t end = std::min(points.end, (point / run + 1) * run);
    for (int64_t i = sweep.index_at(point, keys::total.name); point < end; ++i, ++point) {
      visit(point, TotalCensus{stakes, totals.whole(i), with_sums});
    }
  }
}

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

// The datasets for consecutive points.
struct Columns {
  std::vector<int64_t> cleared, bust, cycle, longest_ending, longest_period, cycles;
  std::vector<double> mean_games, mean_period;

  explicit Columns(int64_t points) {
    for (auto* column : {&cleared, &bust, &cycle, &longest_ending, &longest_period}) {
      column->reserve(points);
    }
  }

  void append(const Census& census, const TotalCensus& counted) {
    cleared.push_back(census.cleared);
    bust.push_back(census.bust(counted.total));
    cycle.push_back(census.cycle);
    longest_ending.push_back(census.longest_ending);
    longest_period.push_back(census.longest_period);
    if (!counted.with_sums) return;
    cycles.push_back(census.sums.cycles);
    mean_games.push_back(census.mean_games(counted.total));
    mean_period.push_back(census.mean_period());
  }

  void put(int64_t first, Output& output) const {
    output.put("cleared", first, std::span(cleared));
    output.put("bust", first, std::span(bust));
    output.put("cycle", first, std::span(cycle));
    output.put("longest_ending", first, std::span(longest_ending));
    output.put("longest_period", first, std::span(longest_period));
    if (cycles.empty()) return;
    output.put("cycles", first, std::span(cycles));
    output.put("mean_games", first, std::span(mean_games));
    output.put("mean_period", first, std::span(mean_period));
  }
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
                                        "block on one thread; a multiplier below 2 takes totals "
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

class CensusPlan : public Plan {
 public:
  CensusPlan(const Sweep& sweep, double table_bytes)
      : sweep_(sweep), table_bytes_(table_bytes), periods_(period_table_for(sweep)) {}

  double items() const override {
    const Axis& totals = sweep_.axis(keys::total);
    double sum = 0;
    if (totals.progression() != nullptr) {
      sum = (totals.least().to_double() + totals.greatest().to_double()) / 2 *
            static_cast<double>(totals.size());
    } else {
      for (int64_t i = 0; i < totals.size(); ++i) sum += totals.fraction(i).to_double();
    }
    return (sum / static_cast<double>(totals.size()) - 1) * static_cast<double>(sweep_.points());
  }

  // Above 2, a total is searched with no table wherever that is quicker.
  std::optional<double> most_bytes_of_a_search() const override {
    if (sweep_.axis(keys::multiplier).least() < Fraction{2}) return std::nullopt;
    return memory().block;
  }

  void build_shared_tables(const Poll& /*poll*/) const override { periods_.fill_all(); }

  double worth_of(const EarlierPoint& earlier, int64_t point) const override {
    if (!stores_census_sums(sweep_)) return 1;
    const Census census = census_of(earlier);
    const auto comes_back = [&](std::string_view mean, double value) {
      return !sweep_.stores(mean) || std::isnan(value) || value == earlier.real(mean);
    };
    const bool is_exact =
        comes_back("mean_games", census.mean_games(sweep_.at(keys::total, point))) &&
        comes_back("mean_period", census.mean_period());
    return is_exact ? 1 : 0;
  }

  Table findings(const Stored& stored, const Totals& /*totals*/) const override {
    std::vector<std::string> shown{"cleared", "bust", "cycle", "longest_ending", "longest_period"};
    shown.insert(shown.end(), sweep_.store.begin(), sweep_.store.end());
    return point_findings(sweep_, stored, shown);
  }

  std::string audit(Audit& audit) const override { return audit_census(sweep_, audit); }

 protected:
  // A table is filled quickly, and walked slowly.
  std::optional<Sweep> miniature_of_point(int64_t point, double scale) const {
    const TotalCensus counted{stakes_at(sweep_, point), sweep_.at(keys::total, point),
                              stores_census_sums(sweep_)};
    if (counted.stakes.multiplier > Fraction{2} || counted.table_bytes() == 0) return std::nullopt;
    return scaled_point(sweep_, point, keys::total, scale);
  }

  const Sweep& sweep_;
  double table_bytes_;
  PeriodTable periods_;
};

// A block is some whole totals, and stores them itself.
class PlanOfTotals : public CensusPlan {
 public:
  PlanOfTotals(const Sweep& sweep, double table_bytes, int64_t most_points)
      : CensusPlan(sweep, table_bytes), tiles_(Tiling::even(sweep.shape(), most_points)) {}

  int64_t chunk_size(std::string_view /*dataset*/) const override { return tiles_.tile_size(); }
  Memory memory() const override {
    return {.block = table_bytes_ + 128 * static_cast<double>(tiles_.tile_size()),
            .shared = periods_.bytes()};
  }
  int64_t blocks() const override { return tiles_.count(); }

  double weight(int64_t block) const override {
    const Range points = tiles_.range(block);
    const int64_t samples = std::min<int64_t>(points.size(), 5);
    double cost = 0;
    for (int64_t i = 0; i < samples; ++i) {
      const int64_t point = points.begin + points.size() * (2 * i + 1) / (2 * samples);
      const TotalCensus counted{stakes_at(sweep_, point), sweep_.at(keys::total, point),
                                stores_census_sums(sweep_)};
      cost += counted.nanoseconds(periods_);
    }
    return cost * static_cast<double>(points.size()) / static_cast<double>(samples);
  }

  std::optional<Sweep> miniature(int64_t block, double scale) const override {
    return miniature_of_point(tiles_.range(block).end - 1, scale);
  }

  void compute(int64_t block, BlockOutput& output) const override {
    const Range points = tiles_.range(block);
    Columns columns(points.size());
    const bool has_earlier = output.has_earlier();
    for_each_total(sweep_, points, [&](int64_t point, const TotalCensus& counted) {
      const Poll poll = Poll(output).part(point - points.begin, points.size());
      if (point % 64 == 0) poll(0);
      if (has_earlier) {
        if (const std::optional<EarlierPoint> earlier = output.earlier(point))
          return columns.append(census_of(*earlier), counted);
      }
      columns.append(counted.run(poll, periods_), counted);
    });
    columns.put(points.begin, output);
  }

 private:
  Tiling tiles_;
};

// A block is one part of one total, and the totals of all blocks give the datasets.
class PlanOfParts : public CensusPlan {
 public:
  PlanOfParts(const Sweep& sweep, double table_bytes) : CensusPlan(sweep, table_bytes) {
    for_each_total(sweep, {0, sweep.points()}, [&](int64_t /*point*/, const TotalCensus& counted) {
      counted_.push_back(counted);
      first_blocks_.push_back(first_blocks_.back() + counted.cut().parts());
    });
  }

  Memory memory() const override {
    return {.block = table_bytes_,
            .shared = periods_.bytes() + 1000 * static_cast<double>(counted_.size())};
  }
  int64_t blocks() const override { return first_blocks_.back(); }
  double weight(int64_t block) const override {
    const TotalCensus& counted = counted_[point_of(block)];
    return counted.nanoseconds(periods_) / static_cast<double>(counted.cut().parts());
  }

  std::optional<Sweep> miniature(int64_t block, double scale) const override {
    return miniature_of_point(point_of(block), scale);
  }

  void compute(int64_t block, BlockOutput& output) const override {
    const int64_t point = point_of(block);
    const int64_t part = block - first_blocks_[point];
    const std::optional<EarlierPoint> earlier = output.earlier(point);
    if (earlier && part > 0) return;
    const Census census =
        earlier ? census_of(*earlier) : counted_[point].run_part(part, output, periods_);
    output.totals.add("counts", point, std::array{census.cleared, census.cycle});
    output.totals.keep_least("minus longest ending", point, std::array{-census.longest_ending});
    output.totals.keep_least("minus longest period", point, std::array{-census.longest_period});
    if (!counted_[point].with_sums) return;
    output.totals.add("games", point, digits_of(census.sums.games));
    output.totals.add("periods", point, digits_of(census.sums.periods));
    output.totals.add("cycles", point, digits_of(census.sums.cycles));
  }

  void finish(const Totals& totals, Output& output) const override {
    Columns columns(std::ssize(counted_));
    for (int64_t point = 0; point < std::ssize(counted_); ++point) {
      const std::span<const int64_t> counts = totals.at("counts", point);
      const CensusSums sums{sum_of(totals.at("games", point)), sum_of(totals.at("periods", point)),
                            static_cast<int64_t>(sum_of(totals.at("cycles", point)))};
      columns.append({counts[0], counts[1], -totals.at("minus longest ending", point)[0],
                      -totals.at("minus longest period", point)[0], sums},
                     counted_[point]);
    }
    columns.put(0, output);
  }

 private:
  int64_t point_of(int64_t block) const {
    return std::ranges::upper_bound(first_blocks_, block) - first_blocks_.begin() - 1;
  }

  std::vector<TotalCensus> counted_;
  std::vector<int64_t> first_blocks_{0};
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
      .limits = {"A multiplier below 2 takes totals up to 1e11, and each total runs on one thread. "
                 "With an optional dataset, a thread needs up to 2 bytes of memory for each unit "
                 "of the total, or "
                 "4 if that comes to more than 1 GB.",
                 "A sweep has at most 1,000,000 multipliers."},
      .example = {.keys = "multiplier = [2, 3, \"3/2\", 2.5]\nrounding = [\"down\", \"nearest\"]\n"
                          "total = { from = 2, to = 3000 }\n",
                  .digest = "d3c14c2bc6a54992"},
      .plan = plan_census};
  return study;
}

}  // namespace parlour::cribbage
