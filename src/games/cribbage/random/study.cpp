#include "games/cribbage/parameters.hpp"
#include "games/cribbage/random/audit.hpp"
#include "games/cribbage/random/cut.hpp"
#include "games/cribbage/random/tally.hpp"

namespace parlour::cribbage {
namespace {

// A point's tally is the numbers of a RandomTally.
class RandomPlan : public SampledPlan {
 public:
  explicit RandomPlan(const Sweep& sweep)
      : SampledPlan(sweep, random_cut(sweep),
                    {Axis::counting("game", sweep.setting(keys::histogram_length))}),
        tallies_(count_lists("tally", std::ssize(RandomTally(sweep).numbers))) {
    require_rounding_for_fractions(sweep);
  }

  void tally(std::span<const Stretch> stretches, Totals& totals, SampleValues& /*values*/,
             BlockOutput& output) const override {
    double all_starts = 0;
    for (const Stretch& stretch : stretches)
      all_starts += static_cast<double>(stretch.samples.size());
    RandomSampler sampler(sweep_);
    sampler.progress() = Pacer(output, all_starts, starts_between_polls);
    for (const Stretch& stretch : stretches)
      tallies_.add(sampler.tally(stretch.point, stretch.samples).numbers, stretch.point, totals);
  }

  Moments moments(std::string_view dataset, const Totals& totals, int64_t point) const override {
    if (dataset == "mean_games") {
      RandomTally tally(sweep_);
      std::ranges::copy(tallies_.of(totals, point), tally.numbers.begin());
      return tally.games_moments();
    }
    const int64_t endings =
        count_of(Outcome::cleared, totals, point) + count_of(Outcome::bust, totals, point);
    return {samples_tallied(totals, point), endings, endings};
  }

  int64_t samples_tallied(const Totals& totals, int64_t point) const override {
    int64_t starts = 0;
    for (const Outcome outcome :
         {Outcome::cleared, Outcome::bust, Outcome::cycle, Outcome::undecided})
      starts += count_of(outcome, totals, point);
    return starts;
  }

  double nanoseconds(int64_t point, int64_t samples) const override {
    return 1e9 * nominal_seconds_per_start(sweep_, point) * static_cast<double>(samples);
  }

  // The means follow from the histogram, which is always stored.
  std::optional<std::string> objection_to(const Sweep& /*earlier*/,
                                          const Sweep& /*ours*/) const override {
    return std::nullopt;
  }

  std::string audit(Audit& audit) const override { return audit_random(sweep_, audit); }

 private:
  int64_t count_of(Outcome outcome, const Totals& totals, int64_t point) const {
    const std::span<const int64_t> numbers = tallies_.of(totals, point);
    return numbers.empty() ? 0 : numbers[index_of(outcome)];
  }

  void put_tallies(Range points, const Totals& totals, Output& output) const override {
    for (int64_t i = 0; i < std::ssize(outcome_names); ++i)
      put_lists(outcome_names[i], tallies_, points, totals, output, i);
    put_lists("games_histogram", tallies_, points, totals, output, outcome_names.size());
  }

  void restore(const EarlierPoint& earlier, int64_t point, Totals& totals) const override {
    tallies_.add(stored_tally(sweep_, *earlier.stored, earlier.point).numbers, point, totals);
  }

  // The histogram gives the mean only if its last cell is empty.
  bool can_restore(const EarlierPoint& earlier) const override {
    return !sweep_.stores("mean_games") || earlier.wholes("games_histogram").back() == 0;
  }

  double kernel_bytes() const override { return 1e6 + 2 * tally_bytes(); }
  double tally_bytes() const override {
    return 200 + 8 * static_cast<double>(sweep_.setting(keys::histogram_length));
  }

  std::vector<std::string> headline_datasets() const override {
    std::vector<std::string> shown{"cleared", "bust", "cycle", "undecided", "ending_chance"};
    if (sweep_.stores("mean_games")) shown.emplace_back("mean_games");
    return shown;
  }

  CountLists tallies_;
};

std::vector<Dataset> random_datasets() {
  const std::vector<std::string> axes{"multiplier", "rounding", "max_amount"};
  std::vector<Dataset> datasets = outcome_counts(axes);
  std::ranges::move(
      chance_datasets("ending_chance", "share of all starts that are cleared or bust", axes),
      std::back_inserter(datasets));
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
  static const Study study = sampled(
      {.name = "cribbage.random",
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
       .plan = make_plan<RandomPlan>},
      "start", "ending_chance");
  return study;
}

}  // namespace parlour::cribbage
