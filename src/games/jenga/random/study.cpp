#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <optional>

#include "games/jenga/parameters.hpp"
#include "games/jenga/random/audit.hpp"
#include "games/jenga/random/density_writer.hpp"
#include "games/jenga/random/tallies.hpp"
#include "games/jenga/tower_blocks.hpp"
#include "games/jenga/turn_statistics.hpp"
#include "study/plan.hpp"

namespace parlour::jenga {
namespace {

// Enough to fill the lanes of any kernel on any target.
constexpr int64_t towers_per_poll = 1 << 13;

// Rough times on one core, for the weights.
double nanoseconds_per_tower(int64_t rows, bool with_rows) {
  const auto r = static_cast<double>(rows + 1);
  if (!with_rows) return 0.25 * r;
  return rows <= most_ordered_rows ? r + 0.1 * r * r : 28 * r;
}

// Frozen: see Plan.
TowerBlocks random_cut(const Sweep& sweep, const TurnRowGrid& grid) {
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
  return {sweep, most_towers, Plan::usual_chunk_size / (with_rows ? grid.cells() : grid.turns)};
}

class RandomPlan : public Plan {
 public:
  explicit RandomPlan(const Sweep& sweep)
      : sweep_(sweep),
        grid_(sweep),
        towers_(sweep.setting(keys::towers)),
        with_rows_(sweep.stores("row_density")),
        blocks_(random_cut(sweep, grid_)) {
    if (with_rows_ && sweep.axis(keys::layers).greatest().numerator > most_rows_for_row_tally) {
      sweep.refuse("layers",
                   fmt::format("row_density can be stored for at most {} layers; use fewer, "
                               "or take it out of `store`",
                               most_rows_for_row_tally));
    }
  }

  std::vector<Axis> dimensions(const Totals& /*totals*/) const override {
    std::vector<Axis> scales = grid_.dimensions();
    scales.push_back(Axis::counting("tower", towers_));
    return scales;
  }

  int64_t chunk_size(std::string_view dataset) const override {
    if (dataset == "turns") return blocks_.tower_chunk_size();
    if (dataset.starts_with("row_density")) return blocks_.point_chunk_size(grid_.cells());
    return blocks_.point_chunk_size(dataset == "turns_histogram" ? grid_.turns : 1);
  }

  double items() const override {
    return static_cast<double>(sweep_.points()) * static_cast<double>(towers_);
  }

  Memory memory() const override {
    const auto turns = static_cast<double>(grid_.turns);
    const double tally = with_rows_ ? 8 * static_cast<double>(grid_.cells()) : 0;
    const double buffers = 8.0 * usual_chunk_size * (with_rows_ ? 3 : 1);
    const double lengths =
        sweep_.stores("turns") ? 4 * static_cast<double>(blocks_.tower_chunk_size()) : 0;
    if (blocks_.hold_whole_points()) return {tally + buffers + lengths, 0};
    // Games reach about 40% of the cells, and each of those has two totals.
    const double totals = 8 * turns + (with_rows_ ? 0.8 * tally + 100 * turns : 100);
    return {tally + totals + lengths, totals * static_cast<double>(sweep_.points()) + buffers};
  }

  int64_t blocks() const override { return blocks_.count(); }

  double weight(int64_t block) const override {
    const Range points = blocks_.points(block);
    const int64_t rows = starting_rows_at(sweep_, points.begin + points.size() / 2);
    // Few towers cost as much as a whole vector of them.
    const auto towers = static_cast<double>(std::max<int64_t>(blocks_.towers(block).size(), 256));
    const auto values = static_cast<double>(grid_.turns + (with_rows_ ? grid_.cells() : 0));
    return static_cast<double>(points.size()) * (towers * nanoseconds_per_tower(rows, with_rows_) +
                                                 (blocks_.hold_whole_points() ? 3 * values : 0));
  }

  void compute(int64_t block, BlockOutput& output) const override {
    const Range points = blocks_.points(block);
    const Range towers = blocks_.towers(block);
    std::vector<int64_t> histograms(points.size() * grid_.turns);
    std::vector<int32_t> turns(sweep_.stores("turns") ? points.size() * towers.size() : 0);
    std::optional<DensityWriter> densities;
    if (with_rows_ && blocks_.hold_whole_points()) {
      densities.emplace(output, sweep_, chunk_size("row_density"), points.begin);
    }

    for (int64_t i = 0; i < points.size(); ++i) {
      const RandomPoint point = RandomPoint::of(sweep_, points.begin + i);
      std::optional<RowTally> rows;
      if (with_rows_) rows.emplace(point.rows);
      for (int64_t done = 0; done < towers.size(); done += towers_per_poll) {
        const int64_t offset = i * towers.size() + done;
        output.poll(static_cast<double>(offset) /
                    static_cast<double>(points.size() * towers.size()));
        const Range some{towers.begin + done,
                         std::min(towers.begin + done + towers_per_poll, towers.end)};
        const LengthTally lengths{std::span(histograms).subspan(i * grid_.turns, grid_.turns),
                                  std::span(turns).subspan(turns.empty() ? 0 : offset)};
        if (rows) {
          tally_lengths_and_rows(point, some, lengths, *rows);
        } else {
          tally_lengths(point, some, lengths);
        }
      }
      if (rows) hand_over(*rows, points.begin + i, densities, output.totals);
    }

    if (!turns.empty()) output.put("turns", points.begin * towers_ + towers.begin, turns);
    if (blocks_.hold_whole_points()) {
      put_turn_statistics(output, points.begin, grid_.turns, histograms);
    } else {
      output.totals.add("lengths", points.begin, histograms);
    }
  }

  void finish(const Totals& totals, Output& output) const override {
    if (blocks_.hold_whole_points()) return;
    for (int64_t group = 0; group < blocks_.point_groups().count(); ++group) {
      const Range points = blocks_.point_groups().range(group);
      std::vector<int64_t> histograms;
      for (int64_t point = points.begin; point < points.end; ++point) {
        const std::span<const int64_t> histogram = totals.at("lengths", point);
        histograms.insert(histograms.end(), histogram.begin(), histogram.end());
      }
      put_turn_statistics(output, points.begin, grid_.turns, histograms);
    }
    if (!with_rows_) return;
    DensityWriter densities(output, sweep_, chunk_size("row_density"), 0);
    for (int64_t key = 0, end = sweep_.points() * grid_.turns; key < end; ++key) {
      densities.add_turn(totals.at("rows", key));
    }
  }

  Table findings(const Stored& stored, const Totals& /*totals*/) const override {
    return point_findings(sweep_, stored,
                          {"mean_turns", "mean_turns_stderr", "first_player_win_chance"});
  }

  std::string audit(Audit& audit) const override { return audit_random_towers(sweep_, audit); }

 private:
  // Writes a whole point's densities, or adds a part's counts to the totals.
  void hand_over(RowTally& rows, int64_t point, std::optional<DensityWriter>& densities,
                 Totals& totals) const {
    std::vector<int64_t> counts;
    for (int64_t turn = 0; turn < grid_.turns; ++turn) {
      unpack_row_counts(turn < rows.turns() ? rows.after(turn) : std::span<uint64_t>{}, counts);
      if (densities) {
        densities->add_turn(counts);
      } else if (!counts.empty()) {
        totals.add("rows", point * grid_.turns + turn, counts);
      }
    }
  }

  const Sweep& sweep_;
  TurnRowGrid grid_;
  int64_t towers_;
  bool with_rows_;
  TowerBlocks blocks_;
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
  static const Study study{
      .name = "jenga.random",
      .help = "Plays random games of Jenga with a tower that never falls.",
      .item = "towers",
      .parameters = {layers_parameter(most_rows_for_lengths), rules_parameter(), policy_parameter(),
                     side_chance_parameter(), towers_parameter()},
      .datasets = random_datasets(),
      .limits = {fmt::format("row_density can be stored for at most {} layers. Each thread then "
                             "needs about 260 * layers^2 bytes.",
                             most_rows_for_row_tally)},
      .example = {.keys = "layers = [6, 18]\npolicy = [\"block\", \"remaining\"]\ntowers = 1.5e5\n"
                          "store = [\"row_density\", \"turns\"]\n",
                  .digest = "a06d0bacf4f721b2"},
      .plan = make_plan<RandomPlan>};
  return study;
}

}  // namespace parlour::jenga
