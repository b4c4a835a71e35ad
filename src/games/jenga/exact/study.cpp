#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/resumable.hpp"
#include "games/jenga/exact/audit.hpp"
#include "games/jenga/exact/closed_form.hpp"
#include "games/jenga/exact/densities.hpp"
#include "games/jenga/exact/lengths.hpp"
#include "games/jenga/parameters.hpp"
#include "games/jenga/turn_row_grid.hpp"
#include "study/exact.hpp"

namespace parlour::jenga {
namespace {

constexpr int64_t most_exact_layers = 10'000;

// Frozen: see Plan.
Tiling exact_cut(const Sweep& sweep) {
  const TurnRowGrid grid(sweep);
  const bool with_density = sweep.stores("row_density");
  const int grids = (with_density ? 1 : 0) + (sweep.stores("closed_form_row_density") ? 1 : 0);
  const auto r = static_cast<double>(most_starting_rows(sweep) + 1);
  const double nominal_nanoseconds =
      300 + 3 * static_cast<double>(grid.turns + grids * grid.cells()) +
      4 * r * std::min(r, 30 * std::sqrt(r)) + (with_density ? 3 * (r + 20) * r * r * r : 0);
  const auto in_50_ms = static_cast<int64_t>(5e7 / nominal_nanoseconds);
  const int64_t in_a_chunk = Plan::usual_chunk_size / (grids > 0 ? grid.cells() : grid.turns);
  sweep.points();  // refuses a sweep too large to tile
  return {sweep.shape(), std::min(in_50_ms, in_a_chunk)};
}

class DistributionsPlan : public WholePointsPlan {
 public:
  explicit DistributionsPlan(const Sweep& sweep)
      : WholePointsPlan(sweep, exact_cut(sweep)),
        grid_(sweep),
        with_density_(sweep.stores("row_density")),
        with_closed_form_(sweep.stores("closed_form_row_density")) {
    if (with_density_ &&
        sweep.axis(keys::layers).greatest().numerator > most_rows_for_exact_density) {
      sweep.refuse("layers",
                   fmt::format("the exact row_density is limited to {} layers; use fewer, "
                               "or sample it with jenga.random",
                               most_rows_for_exact_density));
    }
  }

  std::vector<Axis> dimensions(const Totals& /*totals*/) const override {
    return grid_.dimensions();
  }

  int64_t chunk_size(std::string_view dataset) const override {
    if (!dataset.ends_with("row_density")) return WholePointsPlan::chunk_size(dataset);
    return std::min(blocks_.tile_size() * grid_.cells(), usual_chunk_size);
  }

  Memory memory() const override {
    return {16.0 * usual_chunk_size +
            (with_density_ ? row_densities_bytes(most_starting_rows(sweep_)) : 0)};
  }

  // The first of its passes is the longest, by that much.
  double most_gain(int64_t block) const override {
    return with_density_
               ? static_cast<double>(starting_rows_at(sweep_, blocks_.range(block).begin)) / 16
               : 1;
  }

  // The densities are stored only at the end, and the first turns of the closed form are mostly 0.
  std::optional<Sweep> miniature(int64_t block, double scale) const override {
    const int64_t point = blocks_.range(block).begin;
    const bool is_mostly_padding =
        5 * starting_rows_at(sweep_, point) < 3 * most_starting_rows(sweep_);
    if (is_mostly_padding) return std::nullopt;
    return scaled_point(sweep_, point, keys::layers, scale);
  }

  // A point's densities may fill many chunks, so they are streamed out.
  void compute(int64_t block, BlockOutput& output) const override {
    WholePointsPlan::compute(block, output);
    if (output.twin() != nullptr) return;
    const Range points = blocks_.range(block);
    if (with_density_) {
      remembered(Poll(output), {"densities put", {}}, [&] {
        put_densities(points, output);
        return true;
      });
    }
    if (with_closed_form_) put_closed_form_densities(points, output);
  }

  Table findings(const Stored& stored, const Totals& /*totals*/) const override {
    return point_findings(sweep_, stored,
                          {"mean_turns", "closed_form_turns", "first_player_win_chance"});
  }

  // The closed form costs no more to work out than to copy.
  std::optional<std::string> why_not_reusable(const Sweep& earlier,
                                              const Sweep& /*ours*/) const override {
    if (with_density_ && !earlier.stores("row_density")) return "it does not store row_density";
    return std::nullopt;
  }

  std::string audit(Audit& audit) const override { return audit_exact_points(sweep_, audit); }

 private:
  double nanoseconds(int64_t point) const override {
    const auto r = static_cast<double>(starting_rows_at(sweep_, point) + 1);
    const double grids = (with_density_ ? 1 : 0) + (with_closed_form_ ? 1 : 0);
    const double values =
        static_cast<double>(grid_.turns) + grids * static_cast<double>(grid_.cells());
    return 300 + 3 * values + 4 * r * std::min(r, 30 * std::sqrt(r)) +
           (with_density_ ? 3 * (r + 20) * r * r * r : 0);
  }

  // Beside any densities this takes no time, and without them its blocks are short.
  void solve(const Unsolved& unsolved, Columns& columns) const override {
    for (const int64_t index : unsolved.points) {
      const ExactPoint point = ExactPoint::of(sweep_, index);
      const std::span<double> chances = columns.reals("turns_probability").list(index);
      find_length_chances(point, chances);
      // Dividing by the sum cancels the error that the rounded side chance gathers over many rows.
      double sum = 0;
      double turns = 0;
      double odd = 0;
      for (int64_t turn = 0; turn <= 6 * point.rows; ++turn) {
        sum += chances[turn];
        turns += static_cast<double>(turn) * chances[turn];
        if (turn % 2 == 1) odd += chances[turn];
      }
      columns.reals("mean_turns")[index] = turns / sum;
      columns.reals("first_player_win_chance")[index] = odd / sum;
      columns.reals("closed_form_turns")[index] = closed_form_turns(point);
      columns.reals("closed_form_rows")[index] = closed_form_rows(point);
    }
  }

  void put_densities(Range points, BlockOutput& output) const {
    GridWriter writer(output, "row_density", sweep_, chunk_size("row_density"), points.begin);
    for (int64_t i = 0; i < points.size(); ++i) {
      const ExactPoint point = ExactPoint::of(sweep_, points.begin + i);
      const Poll poll = Poll(output).part(i, points.size());
      const std::optional<EarlierPoint> earlier = output.earlier(points.begin + i);
      const std::vector<double> densities =
          earlier ? earlier->reals("row_density") : find_row_densities(point, poll);
      const int64_t rows = 3 * point.rows;
      const int64_t width = earlier ? TurnRowGrid(*earlier->sweep).rows : rows;
      for (int64_t turn = 0; turn < grid_.turns; ++turn, writer.next_turn()) {
        if (turn > 6 * point.rows) continue;
        std::copy_n(densities.begin() + turn * width, rows, writer.rows().begin());
      }
    }
  }

  void put_closed_form_densities(Range points, BlockOutput& output) const {
    const std::string name = "closed_form_row_density";
    // Beside the exact densities this takes no time.
    const Poll poll = with_density_ ? Poll(output).held_at(1) : Poll(output);
    GridWriter writer(output, name, sweep_, chunk_size(name), points.begin);
    for (int64_t i = 0; i < points.size(); ++i) {
      ClosedFormDensities densities(ExactPoint::of(sweep_, points.begin + i));
      for (int64_t turn = 0; turn < grid_.turns; ++turn, writer.next_turn()) {
        poll.part(i, points.size()).part(turn, grid_.turns)(0);
        std::ranges::copy(densities.rows(), writer.rows().begin());
        densities.next_turn();
      }
    }
  }

  TurnRowGrid grid_;
  bool with_density_;
  bool with_closed_form_;
};

std::vector<Dataset> exact_datasets() {
  const std::vector<std::string> axes{"layers", "rules", "policy", "side_chance"};
  std::vector<std::string> by_turn = axes;
  by_turn.emplace_back("turn");
  std::vector<std::string> by_cell = by_turn;
  by_cell.emplace_back("row");
  return {{"turns_probability", Type::float64, by_turn, "chance that a game has this many turns"},
          {"mean_turns", Type::float64, axes, "mean number of turns"},
          {"first_player_win_chance", Type::float64, axes, "chance that the first player wins"},
          {"closed_form_turns", Type::float64, axes, "the closed form's estimate of the turns"},
          {"closed_form_rows", Type::float64, axes,
           "the closed form's estimate of the rows that become playable"},
          {"row_density", Type::float64, by_cell,
           "mean number of blocks still to come out of the row after this many turns",
           Presence::on_request},
          {"closed_form_row_density", Type::float64, by_cell,
           "the closed form's estimate of row_density", Presence::on_request}};
}

}  // namespace

const Study& exact_study() {
  static const Study study{
      .name = "jenga.exact",
      .help =
          "The exact distributions that jenga.random samples, beside a published closed-form "
          "estimate.",
      .item = "points",
      .parameters = {layers_parameter(most_exact_layers), rules_parameter(), policy_parameter(),
                     side_chance_parameter()},
      .datasets = exact_datasets(),
      .limits = {fmt::format("row_density can be stored for at most {} layers. Its time grows with "
                             "layers^4.",
                             most_rows_for_exact_density),
                 "Chances below 1e-260 may be stored too small, or as 0."},
      .example = {.keys = "layers = [3, 18, 24]\nrules = [\"official\", \"open\"]\n"
                          "policy = [\"block\", \"row\", \"remaining\"]\n"
                          "store = [\"row_density\", \"closed_form_row_density\"]\n",
                  .digest = "a42ed616ebac538d"},
      .plan = make_plan<DistributionsPlan>};
  return study;
}

}  // namespace parlour::jenga
