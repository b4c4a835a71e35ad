#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "games/cribbage/parameters.hpp"
#include "games/cribbage/random/audit.hpp"
#include "games/cribbage/random/cut.hpp"
#include "games/cribbage/random/tally.hpp"
#include "games/cribbage/random/undecided.hpp"

namespace parlour::cribbage {
namespace {

// The note that gives the sums of a point's last cell, where mean_games and its error do not.
constexpr std::string_view long_games_note = "long_games";
// Marks a point whose sums were worked out from those two, and are only close to the true ones.
constexpr std::string_view rough_sums = "rough_sums";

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
    if (dataset == "mean_games") return tally_at(totals, point).games_moments();
    const int64_t endings =
        count_of(Outcome::cleared, totals, point) + count_of(Outcome::bust, totals, point);
    const int64_t starts = samples_tallied(totals, point);
    return {starts, endings, endings, count_of(Outcome::undecided, totals, point), starts};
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

  // The means often follow from the histogram, which is always stored.
  std::optional<std::string> why_not_reusable(const Sweep& /*earlier*/,
                                              const Sweep& /*ours*/) const override {
    return std::nullopt;
  }

  Totals notes_for_reuse(const Totals& totals) const override {
    Totals notes;
    if (!sweep_.stores("mean_games") || blocks_per_point() == 0) return notes;
    for (int64_t point = 0; point < sweep_.points(); ++point) {
      RandomTally tally = tally_at(totals, point);
      if (tally.histogram().back() == 0 || !totals.at(rough_sums, point).empty()) continue;
      if (has_open_starts(tally, point)) continue;
      const std::optional<SumsBehind> sums = sums_behind(tally.mean_games(), tally.endings());
      if (sums && sums->are_the_only_ones) continue;
      notes.add(long_games_note, point, tally.last_cell_sums());
    }
    return notes;
  }

  std::vector<std::string> corrections(const Stored& stored) const override {
    std::vector<std::string> corrected = SampledPlan::corrections(stored);
    const std::vector<int64_t> undecided = stored.wholes("undecided", {0, sweep_.points()});
    for (int64_t point = 0; point < sweep_.points(); ++point) {
      if (undecided[point] == 0) continue;
      const int64_t starts = samples_at(sweep_, stored, point);
      const int64_t open = starts_that_may_end(sweep_, point, undecided[point], starts);
      if (open == 0) continue;
      const auto compare = [&](std::string_view dataset, double right) {
        const double found = stored.real(dataset, point);
        if (found == right || (std::isnan(found) && std::isnan(right))) return;
        corrected.push_back(
            fmt::format("{}: {} has {:.6g}, and now has {:.6g}, since undecided starts may yet end",
                        dataset, sweep_.point_text(point), found, right));
      };
      const int64_t endings = stored.whole("cleared", point) + stored.whole("bust", point);
      compare("ending_chance_high95", chance_of(endings, starts, open).high95);
      if (sweep_.stores("mean_games")) compare("mean_games", NAN);
    }
    return corrected;
  }

  std::string audit(Audit& audit) const override { return audit_random(sweep_, audit); }

 private:
  struct Restored {
    RandomTally tally;
    Restoring how;
  };

  RandomTally tally_at(const Totals& totals, int64_t point) const {
    RandomTally tally(sweep_);
    std::ranges::copy(tallies_.of(totals, point), tally.numbers.begin());
    return tally;
  }

  bool has_open_starts(const RandomTally& tally, int64_t point) const {
    return starts_that_may_end(sweep_, point, tally.undecided(), tally.starts()) > 0;
  }

  int64_t count_of(Outcome outcome, const Totals& totals, int64_t point) const {
    const std::span<const int64_t> numbers = tallies_.of(totals, point);
    return numbers.empty() ? 0 : numbers[index_of(outcome)];
  }

  void put_tallies(Range points, const Totals& totals, Output& output) const override {
    for (int64_t i = 0; i < std::ssize(outcome_names); ++i)
      put_lists(outcome_names[i], tallies_, points, totals, output, i);
    put_lists("games_histogram", tallies_, points, totals, output, outcome_names.size());
  }

  // The datasets state all of a tally but the sums of the histogram's last cell.
  Restored restored(const EarlierPoint& earlier, int64_t point) const {
    RandomTally tally = stored_tally(sweep_, *earlier.stored, earlier.point);
    if (!sweep_.stores("mean_games") || tally.histogram().back() == 0)
      return {tally, Restoring::exact};
    if (!earlier.may_infer) return {tally, Restoring::impossible};
    // The mean is NaN, and stays so with more starts.
    if (has_open_starts(tally, point)) return {tally, Restoring::exact};
    if (!earlier.sweep->stores("mean_games")) return {tally, Restoring::impossible};

    const std::span<const int64_t> noted = earlier.notes->at(long_games_note, earlier.point);
    if (noted.size() == tally.last_cell_sums().size()) {
      std::ranges::copy(noted, tally.last_cell_sums().begin());
      return {tally, Restoring::exact};
    }
    const std::optional<SumsBehind> sums = sums_behind(
        {earlier.real("mean_games"), earlier.real("mean_games_stderr")}, tally.endings());
    if (!sums) return {tally, Restoring::impossible};
    tally.set_last_cell_sums(sums->sum, sums->sum_of_squares);
    return {tally, sums->are_the_only_ones ? Restoring::exact : Restoring::for_no_more_samples};
  }

  Restoring restoring(const EarlierPoint& earlier, int64_t point) const override {
    return restored(earlier, point).how;
  }

  void restore(const EarlierPoint& earlier, int64_t point, Totals& totals) const override {
    const auto [tally, how] = restored(earlier, point);
    tallies_.add(tally.numbers, point, totals);
    if (how != Restoring::exact) totals.add(rough_sums, point, std::array{int64_t{1}});
  }

  int64_t open_samples(const Moments& moments, int64_t point) const override {
    return starts_that_may_end(sweep_, point, moments.undecided, moments.samples);
  }

  // The chance that play goes on falls off geometrically, on the scale of the mean.
  double unseen_distance(int64_t /*point*/, double mean) const override { return 2 * mean; }

  double kernel_bytes() const override { return 1e6 + 2 * tally_bytes(); }
  double tally_bytes() const override {
    return 200 + 8 * static_cast<double>(sweep_.setting(keys::histogram_length));
  }

  std::vector<std::string> headline_datasets() const override {
    std::vector<std::string> shown{"cleared", "bust", "cycle", "undecided", "ending_chance"};
    if (sweep_.stores("mean_games")) shown.emplace_back("mean_games");
    return shown;
  }

  std::vector<std::string> remarks(const Stored& stored) const override {
    const std::vector<int64_t> undecided = stored.wholes("undecided", {0, sweep_.points()});
    const int64_t all = std::reduce(undecided.begin(), undecided.end());
    if (all == 0) return {};
    for (int64_t point = 0; point < sweep_.points(); ++point) {
      if (undecided[point] == 0) continue;
      const int64_t starts = samples_at(sweep_, stored, point);
      if (starts_that_may_end(sweep_, point, undecided[point], starts) == 0) continue;
      return {undecided_remark(sweep_, all),
              "Some may yet end, so there the ending chance lies between ending_chance_low95 and "
              "ending_chance_high95, and mean_games is unknown. Raise max_games to decide them."};
    }
    return {undecided_remark(sweep_, all) + " Their totals are too large for play to end."};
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
  datasets.push_back(
      {"mean_games", Type::float64, axes,
       "mean games of the starts that end; NaN if none does, or if undecided ones may",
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
