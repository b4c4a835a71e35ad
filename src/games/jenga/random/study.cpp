#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <optional>

#include "core/poll.hpp"
#include "games/jenga/parameters.hpp"
#include "games/jenga/random/audit.hpp"
#include "games/jenga/random/density_writer.hpp"
#include "games/jenga/random/draws.hpp"
#include "games/jenga/random/tallies.hpp"
#include "games/jenga/tower_blocks.hpp"
#include "games/jenga/turn_statistics.hpp"

namespace parlour::jenga {
namespace {

// Whole batches for any kernel on any target.
constexpr int64_t towers_per_poll = 7 << 11;
constexpr int64_t towers_per_row_tally = int64_t{1} << 31;
static_assert(Ladder::alignment % towers_per_group == 0);

// Rough times on one core, for the weights.
double nanoseconds_per_tower(int64_t rows, bool with_rows) {
  const auto r = static_cast<double>(rows + 1);
  if (!with_rows) return 0.2 * r;
  return rows <= most_ordered_rows ? r + 0.09 * r * r : 10 * r + 0.02 * r * r;
}

// Frozen: see Plan.
SampleCut random_cut(const Sweep& sweep) {
  const TurnRowGrid grid(sweep);
  const bool with_rows = sweep.stores("row_density");
  const int64_t rows = most_starting_rows(sweep);
  const auto r = static_cast<double>(rows + 1);
  double nominal_nanoseconds = 0.25 * r;
  if (with_rows) nominal_nanoseconds = rows <= 85 ? r + 0.1 * r * r : 28 * r;
  double enough = 2e7 / nominal_nanoseconds;
  // A tall tower's row tally is large, so more towers should share the cost of combining it.
  if (with_rows) enough = std::max(enough, 64 * static_cast<double>(rows));
  auto most_towers = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(enough)));
  most_towers = std::max<int64_t>(most_towers, 1 << 13);
  const int64_t towers = sweep.setting(keys::towers);
  if (sweep.stores("turns")) {
    most_towers = std::min<int64_t>(most_towers, 1 << 20);
  } else if (sweep.points() >= 256 && towers <= 32 * most_towers) {
    // There are points enough to share out, and a point that is not cut needs no totals.
    most_towers = std::max(most_towers, towers);
  }
  return tower_blocks(sweep, most_towers,
                      Plan::usual_chunk_size / (with_rows ? grid.cells() : grid.turns));
}

// A point's tally is its histogram of lengths, and with row_density a list of row counts for each
// turn.
class RandomPlan : public SampledPlan {
 public:
  explicit RandomPlan(const Sweep& sweep)
      : SampledPlan(sweep, random_cut(sweep), TurnRowGrid(sweep).dimensions()),
        grid_(sweep),
        lengths_(count_lists("lengths", grid_.turns)),
        with_rows_(sweep.stores("row_density")) {
    if (with_rows_ && sweep.axis(keys::layers).greatest().numerator > most_rows_for_row_tally) {
      sweep.refuse("layers",
                   fmt::format("row_density can be stored for at most {} layers; use fewer, "
                               "or take it out of `store`",
                               most_rows_for_row_tally));
    }
  }

  void tally(std::span<const Stretch> stretches, Totals& totals, SampleValues& values,
             BlockOutput& output) const override {
    const std::span<int32_t> turns = values.empty() ? std::span<int32_t>() : values.at("turns");
    RandomPoints points(sweep_);
    std::vector<FewTowers> few;
    few.reserve(stretches.size());
    for (int64_t i = 0; i < std::ssize(stretches); ++i) {
      const auto& [index, towers, offset] = stretches[i];
      const LengthTally lengths{lengths_.to_add_to(totals, index), turns};
      if (!with_rows_ && towers.size() <= FewTowers::most) {
        few.push_back({points.at(index), towers, lengths.without_first(offset)});
        continue;
      }
      tally_many(points.at(index), stretches[i], lengths.without_first(offset), totals,
                 Poll(output).part(i, std::ssize(stretches)));
    }
    tally_lengths(few);
  }

  Moments moments(std::string_view dataset, const Totals& totals, int64_t point) const override {
    return turn_moments(dataset, lengths_.of(totals, point));
  }

  int64_t samples_tallied(const Totals& totals, int64_t point) const override {
    const std::span<const int64_t> histogram = lengths_.of(totals, point);
    return std::reduce(histogram.begin(), histogram.end());
  }

  double nanoseconds(int64_t point, int64_t samples) const override {
    // Few towers cost as much as a whole vector of them, or as a lane where points can share one.
    const auto towers = static_cast<double>(std::max<int64_t>(samples, with_rows_ ? 256 : 64));
    const auto values = static_cast<double>(grid_.turns + (with_rows_ ? grid_.cells() : 0));
    return towers * nanoseconds_per_tower(starting_rows_at(sweep_, point), with_rows_) + 3 * values;
  }

  std::string audit(Audit& audit) const override { return audit_random_towers(sweep_, audit); }

 private:
  void tally_many(const RandomPoint& point, const Stretch& stretch, LengthTally lengths,
                  Totals& totals, const Poll& poll) const {
    const Range towers = stretch.samples;
    for (int64_t first = 0; first < towers.size(); first += towers_per_row_tally) {
      std::optional<RowTally> rows;
      if (with_rows_) rows.emplace(point.rows);
      const int64_t end = std::min(first + towers_per_row_tally, towers.size());
      for (int64_t done = first; done < end; done += towers_per_poll) {
        poll(static_cast<double>(done) / static_cast<double>(towers.size()));
        const Range some{towers.begin + done, towers.begin + std::min(done + towers_per_poll, end)};
        if (rows) {
          tally_lengths_and_rows(point, some, lengths.without_first(done), *rows);
        } else {
          tally_lengths(point, some, lengths.without_first(done));
        }
      }
      if (rows) add_rows(*rows, stretch.point, totals);
    }
  }

  void put_tallies(Range points, const Totals& totals, Output& output) const override {
    put_lists("turns_histogram", lengths_, points, totals, output);
    if (!with_rows_) return;
    std::vector<DensityScale> scales;
    for (int64_t point = points.begin; point < points.end; ++point) {
      scales.push_back(
          {samples_tallied(totals, point), sweep_.at(keys::side_chance, point).to_double()});
    }
    put_densities(sweep_, points, scales, totals, chunk_size("row_density"), output);
  }

  static DensityScale scale_of(const EarlierPoint& earlier) {
    return {samples_at(*earlier.sweep, *earlier.stored, earlier.point),
            earlier.sweep->at(keys::side_chance, earlier.point).to_double()};
  }

  Restoring restoring(const EarlierPoint& earlier, int64_t /*point*/) const override {
    const bool is_exact = !with_rows_ || scale_of(earlier).determines_counts();
    return is_exact ? Restoring::exact : Restoring::impossible;
  }

  void restore_estimates(const EarlierPoint& earlier, int64_t point,
                         Totals& totals) const override {
    restore_list("turns_histogram", lengths_, earlier, point, totals);
  }

  void restore(const EarlierPoint& earlier, int64_t point, Totals& totals) const override {
    restore_estimates(earlier, point, totals);
    if (!with_rows_) return;
    const DensityScale scale = scale_of(earlier);
    const int64_t rows = starting_rows_at(sweep_, point);
    const int64_t width = TurnRowGrid(*earlier.sweep).rows;
    for (int64_t turn = 0; turn <= 6 * rows; ++turn) {
      const int64_t first = earlier.positions_in("row_density").begin + turn * width;
      const Range cells{first, first + rows + turn / 3};
      const std::vector<double> means = earlier.stored->reals("row_density", cells);
      if (std::ranges::count(means, 0.0) == cells.size()) continue;  // no tower was still playing
      totals.add("rows", point * grid_.turns + turn,
                 scale.counts_behind(means, earlier.stored->reals("row_density_stderr", cells)));
    }
  }

  std::string_view histogram_of_mean() const override { return "turns_histogram"; }

  // No tower falls, so a rare choice of block changes a game's length by only a turn or two.
  double unseen_distance(int64_t /*point*/, double /*mean*/) const override { return 3; }

  double kernel_bytes() const override {
    // Two thirds of the cells can be playable. The log has two bytes a turn for 2,048 towers.
    return with_rows_ ? 2 * grid_bytes() / 3 + 4096 * static_cast<double>(grid_.turns) : 0;
  }

  double grid_bytes() const { return 8 * static_cast<double>(grid_.cells()); }

  // Games reach about 40% of the cells, and each of those has two counts.
  double tally_bytes() const override {
    const auto turns = static_cast<double>(grid_.turns);
    return 8 * turns + (with_rows_ ? 0.8 * grid_bytes() + 100 * turns : 100);
  }

  std::vector<std::string> headline_datasets() const override {
    return {"mean_turns", "mean_turns_stderr", "first_player_win_chance"};
  }

  void add_rows(RowTally& rows, int64_t point, Totals& totals) const {
    std::vector<int64_t> counts;
    for (int64_t turn = 0; turn < rows.turns(); ++turn) {
      unpack_row_counts(rows.after(turn), counts);
      if (!counts.empty()) totals.add("rows", point * grid_.turns + turn, counts);
    }
  }

  TurnRowGrid grid_;
  CountLists lengths_;
  bool with_rows_;
};

std::vector<Dataset> random_datasets() {
  const std::vector<std::string> axes{"layers", "rules", "policy", "side_chance"};
  std::vector<std::string> by_cell = axes;
  by_cell.insert(by_cell.end(), {"turn", "row"});
  std::vector<Dataset> all = turn_datasets(axes);
  all.push_back({"row_density", Type::float64, by_cell,
                 "mean number of blocks still to come out of the row after this many turns",
                 Presence::on_request});
  all.push_back({"row_density_stderr", Type::float64, by_cell, "standard error of row_density",
                 Presence::on_request, "row_density"});
  all.push_back(tower_turns_dataset(axes));
  return all;
}

}  // namespace

const Study& random_study() {
  static const Study study = sampled(
      {.name = "jenga.random",
       .help = "Plays random games of Jenga with a tower that never falls.",
       .item = "towers",
       .parameters = {layers_parameter(most_rows_for_lengths), rules_parameter(),
                      policy_parameter(), side_chance_parameter(), towers_parameter()},
       .datasets = random_datasets(),
       .limits = {fmt::format("row_density can be stored for at most {} layers. Each thread then "
                              "needs about 230 * layers^2 bytes.",
                              most_rows_for_row_tally)},
       .example = {.keys = "layers = [6, 18]\npolicy = [\"block\", \"remaining\"]\ntowers = 1.5e5\n"
                           "store = [\"row_density\", \"turns\"]\n",
                   .digest = "a06d0bacf4f721b2"},
       .plan = make_plan<RandomPlan>},
      "tower", "mean_turns");
  return study;
}

}  // namespace parlour::jenga
