#include "core/statistics.hpp"
#include "games/cribbage/parameters.hpp"
#include "games/cribbage/random/audit.hpp"
#include "games/cribbage/random/cut.hpp"
#include "games/cribbage/random/tally.hpp"
#include "study/plan.hpp"

namespace parlour::cribbage {
namespace {

class RandomPlan : public Plan {
 public:
  explicit RandomPlan(const Sweep& sweep)
      : sweep_(sweep),
        starts_(sweep.setting(keys::starts)),
        cells_(sweep.setting(keys::histogram_length)),
        cut_(sweep) {
    require_rounding_for_fractions(sweep);
  }

  std::vector<Axis> dimensions(const Totals& /*totals*/) const override {
    return {Axis::counting("game", cells_)};
  }
  int64_t chunk_size(std::string_view dataset) const override {
    return cut_.chunks.tile_size() * (dataset == "games_histogram" ? cells_ : 1);
  }

  double items() const override { return static_cast<double>(sweep_.points() * starts_); }
  Memory memory() const override {
    const double tally = 150 + 8 * static_cast<double>(cells_);
    const double chunk = 3 * tally * static_cast<double>(cut_.chunks.tile_size());
    if (!cut_.splits_points) return {.block = 1e6 + chunk};
    return {.block = 1e6 + 2 * tally,
            .shared = chunk + tally * static_cast<double>(sweep_.points())};
  }

  int64_t blocks() const override { return cut_.blocks.count(); }
  double weight(int64_t block) const override {
    const Range points = cut_.blocks.slab(block).rows;
    return nominal_seconds_per_start(sweep_, points.begin + points.size() / 2) *
           static_cast<double>(cut_.blocks.range(block).size());
  }

  void compute(int64_t block, BlockOutput& output) const override {
    const auto [points, starts] = cut_.blocks.slab(block);
    RandomSampler sampler(sweep_);
    const auto size = static_cast<double>(cut_.blocks.range(block).size());
    sampler.progress().report_to(output, size);
    if (cut_.splits_points) {
      return output.totals.add("tally", points.begin, sampler.tally(points.begin, starts).numbers);
    }
    std::vector<RandomTally> tallies;
    for (int64_t point = points.begin; point < points.end; ++point) {
      tallies.push_back(sampler.tally(point, starts));
    }
    put(tallies, points.begin, output);
  }

  void finish(const Totals& totals, Output& output) const override {
    if (!cut_.splits_points) return;
    for (int64_t chunk = 0; chunk < cut_.chunks.count(); ++chunk) {
      const Range points = cut_.chunks.range(chunk);
      std::vector<RandomTally> tallies(points.size(), RandomTally(sweep_));
      for (int64_t i = 0; i < points.size(); ++i) {
        std::ranges::copy(totals.at("tally", points.begin + i), tallies[i].numbers.begin());
      }
      put(tallies, points.begin, output);
    }
  }

  Table findings(const Stored& stored, const Totals& /*totals*/) const override {
    std::vector<std::string> shown{"cleared", "bust", "cycle", "undecided", "ending_chance"};
    if (sweep_.stores("mean_games")) shown.emplace_back("mean_games");
    return point_findings(sweep_, stored, shown);
  }

  std::string audit(Audit& audit) const override { return audit_random(sweep_, audit); }

 private:
  void put(std::span<const RandomTally> tallies, int64_t first_point, Output& output) const {
    std::array<std::vector<int64_t>, outcome_names.size()> counts;
    std::array<std::vector<double>, 3> chances;
    std::vector<int64_t> histograms;
    for (const RandomTally& tally : tallies) {
      for (size_t i = 0; i < counts.size(); ++i) counts[i].push_back(tally.numbers[i]);
      histograms.insert(histograms.end(), tally.histogram().begin(), tally.histogram().end());
      const Chance chance = chance_of(tally.endings(), starts_);
      chances[0].push_back(chance.value);
      chances[1].push_back(chance.low95);
      chances[2].push_back(chance.high95);
    }
    for (size_t i = 0; i < counts.size(); ++i) {
      output.put(outcome_names[i], first_point, std::span<const int64_t>(counts[i]));
    }
    output.put("ending_chance", first_point, std::span<const double>(chances[0]));
    output.put("ending_chance_low95", first_point, std::span<const double>(chances[1]));
    output.put("ending_chance_high95", first_point, std::span<const double>(chances[2]));
    NarrowColumn column;
    column.assign(histograms);
    column.put(output, "games_histogram", first_point * cells_);
    if (sweep_.stores("mean_games")) put_means(tallies, first_point, output);
  }

  static void put_means(std::span<const RandomTally> tallies, int64_t first_point, Output& output) {
    std::vector<double> means;
    std::vector<double> errors;
    for (const RandomTally& tally : tallies) {
      const Mean mean = tally.mean_games();
      means.push_back(mean.value);
      errors.push_back(mean.standard_error);
    }
    output.put("mean_games", first_point, std::span<const double>(means));
    output.put("mean_games_stderr", first_point, std::span<const double>(errors));
  }

  const Sweep& sweep_;
  int64_t starts_;
  int64_t cells_;  // of a histogram
  RandomCut cut_;
};

std::vector<Dataset> random_datasets() {
  const std::vector<std::string> axes{"multiplier", "rounding", "max_amount"};
  std::vector<Dataset> datasets = outcome_counts(axes);
  datasets.push_back(
      {"ending_chance", Type::float64, axes, "share of all starts that are cleared or bust"});
  datasets.push_back({"ending_chance_low95", Type::float64, axes,
                      "lower end of the 95% Wilson interval of ending_chance"});
  datasets.push_back({"ending_chance_high95", Type::float64, axes,
                      "upper end of the 95% Wilson interval of ending_chance"});
  datasets.push_back(
      {"games_histogram",
       Type::int64,
       {"multiplier", "rounding", "max_amount", "game"},
       "starts that end after that many games; the last cell holds all longer ones too"});
  datasets.push_back({"mean_games", Type::float64, axes,
                      "mean games of the starts that end, or NaN if none does",
                      Presence::on_request});
  datasets.push_back({"mean_games_stderr", Type::float64, axes, "standard error of mean_games",
                      Presence::on_request, "mean_games"});
  return datasets;
}

}  // namespace

const Study& random_study() {
  static const Study study{
      .name = "cribbage.random",
      .help = "How play turns out from random starts, for amounts too many to enumerate.",
      .item = "starts",
      .parameters =
          {multiplier_parameter(), rounding_parameter(),
           declare(keys::max_amount, {.help = "a and b are each drawn uniformly from 1 to this",
                                      .least = {1},
                                      .most = {largest_amount}}),
           declare(keys::starts, {.help = "how many starts to draw at each point",
                                  .least = {1},
                                  .most = {1'000'000'000'000'000}}),
           max_games_parameter(),
           declare(keys::histogram_length,
                   {.help = "the cells of games_histogram; the last holds all longer endings too",
                    .default_value = "256",
                    .least = {1},
                    .most = {1'000'000},
                    .added_later = true})},
      .datasets = random_datasets(),
      .example = {.keys = "multiplier = [2, 3, \"5/2\"]\n"
                          "rounding = \"nearest\"\n"
                          "max_amount = [100, 1e6, \"2^62-1\"]\n"
                          "starts = 3e5\n",
                  .digest = "b1ef1d8b41a52163"},
      .plan = make_plan<RandomPlan>};
  return study;
}

}  // namespace parlour::cribbage
