#include <algorithm>
#include <numeric>

#include "games/jenga/parameters.hpp"
#include "games/jenga/physical/audit.hpp"
#include "games/jenga/physical/kernel.hpp"
#include "games/jenga/tower_blocks.hpp"
#include "games/jenga/turn_statistics.hpp"
#include "study/plan.hpp"

namespace parlour::jenga {
namespace {

using physical::Ending;
using physical::Model;

// Frozen: see Plan.
TowerBlocks physical_cut(const Sweep& sweep) {
  const int64_t layers = sweep.axis(keys::layers).greatest().numerator;
  const int64_t nominal_nanoseconds = 60 * layers + 5 * layers * layers;
  const int64_t towers = divide_up(divide_up(100'000'000, nominal_nanoseconds), 16) * 16;
  const int64_t points = Plan::usual_chunk_size / turn_count(layers, Rules::official);
  return {sweep, std::clamp<int64_t>(towers, 512, 1 << 17), std::min<int64_t>(points, 4096)};
}

// Roughly the nanoseconds that a tower takes if it never falls.
int64_t tower_cost(int64_t layers) { return 60 * layers + 5 * layers * layers; }

// How many towers take about that long, in whole vectors.
int64_t towers_within(int64_t nanoseconds, int64_t layers) {
  return divide_up(divide_up(nanoseconds, tower_cost(layers)), 16) * 16;
}

// Of consecutive points.
struct Histograms {
  std::vector<int64_t> turns;
  std::vector<int64_t> fall_rows;
};

class PhysicalPlan : public Plan {
 public:
  explicit PhysicalPlan(const Sweep& sweep)
      : sweep_(sweep),
        towers_(sweep.setting(keys::towers)),
        most_layers_(sweep.axis(keys::layers).greatest().numerator),
        turn_count_(turn_count(most_layers_, Rules::official)),
        row_count_(row_count(most_layers_, Rules::official)),
        blocks_(physical_cut(sweep)) {}

  std::vector<Axis> dimensions(const Totals& /*totals*/) const override {
    return {Axis::counting("turn", turn_count_), Axis::counting("row", row_count_),
            Axis::counting("tower", towers_)};
  }

  int64_t chunk_size(std::string_view dataset) const override {
    if (dataset == "turns" || dataset == "fall_row") return blocks_.tower_chunk_size();
    if (dataset == "turns_histogram") return blocks_.point_chunk_size(turn_count_);
    return blocks_.point_chunk_size(dataset == "fall_row_histogram" ? row_count_ : 1);
  }

  double items() const override {
    return static_cast<double>(sweep_.points()) * static_cast<double>(towers_);
  }

  Memory memory() const override {
    const auto histogram_bytes = static_cast<double>(8 * (turn_count_ + row_count_));
    const double group_bytes =
        histogram_bytes * static_cast<double>(blocks_.point_groups().tile_size());
    const double totals_bytes = (histogram_bytes + 200) * static_cast<double>(sweep_.points());
    const int64_t tower_bytes = blocks_.tower_chunk_size() * int64_t{sizeof(Ending) + 2};
    return {.block = group_bytes +
                     static_cast<double>(tower_bytes + physical::kernel_bytes(most_layers_)),
            .shared = blocks_.hold_whole_points() ? 0 : totals_bytes + group_bytes};
  }

  int64_t blocks() const override { return blocks_.count(); }

  double weight(int64_t block) const override {
    const Range points = blocks_.points(block);
    const int64_t layers = sweep_.at(keys::layers, std::midpoint(points.begin, points.end - 1));
    // A vector costs the same however few of its lanes hold a tower.
    const int64_t towers = blocks_.towers(block).size() + 8;
    return static_cast<double>(points.size() * towers * tower_cost(layers));
  }

  void compute(int64_t block, BlockOutput& output) const override {
    const Range points = blocks_.points(block);
    const Range towers = blocks_.towers(block);
    const std::vector<Ending> endings = play(points, towers, output);

    Histograms histograms = empty_histograms(points);
    for (int64_t point = 0; point < points.size(); ++point) {
      for (const Ending ending : std::span(endings).subspan(point * towers.size(), towers.size())) {
        ++histograms.turns[point * turn_count_ + ending.turns];
        if (ending.fell()) ++histograms.fall_rows[point * row_count_ + ending.fall_row];
      }
    }
    if (blocks_.hold_whole_points()) {
      put_points(points, histograms, output);
    } else {
      output.totals.add("turns", points.begin, histograms.turns);
      output.totals.add("fall_rows", points.begin, histograms.fall_rows);
    }

    const auto put_each = [&](std::string_view dataset, int Ending::*value) {
      if (!sweep_.stores(dataset)) return;
      std::vector<int16_t> values(endings.size());
      for (size_t i = 0; i < values.size(); ++i)
        values[i] = static_cast<int16_t>(endings[i].*value);
      output.put(dataset, points.begin * towers_ + towers.begin, values);
    };
    put_each("turns", &Ending::turns);
    put_each("fall_row", &Ending::fall_row);
  }

  void finish(const Totals& totals, Output& output) const override {
    if (blocks_.hold_whole_points()) return;
    for (int64_t group = 0; group < blocks_.point_groups().count(); ++group) {
      const Range points = blocks_.point_groups().range(group);
      Histograms histograms = empty_histograms(points);
      for (int64_t i = 0; i < points.size(); ++i) {
        std::ranges::copy(totals.at("turns", points.begin + i), &histograms.turns[i * turn_count_]);
        std::ranges::copy(totals.at("fall_rows", points.begin + i),
                          &histograms.fall_rows[i * row_count_]);
      }
      put_points(points, histograms, output);
    }
  }

  Table findings(const Stored& stored, const Totals& /*totals*/) const override {
    return point_findings(sweep_, stored, {"fall_chance", "mean_turns", "first_player_win_chance"});
  }

  std::string audit(Audit& audit) const override { return physical::audit_towers(sweep_, audit); }

 private:
  std::vector<Ending> play(Range points, Range towers, BlockOutput& output) const {
    std::vector<Ending> endings(points.size() * towers.size());
    int64_t done = 0;
    for (int64_t point = points.begin; point < points.end; ++point) {
      const Model model = Model::at(sweep_, point);
      const int64_t between_polls = towers_within(20'000'000, model.layers);
      for (int64_t tower = towers.begin; tower < towers.end; tower += between_polls) {
        const int64_t count = std::min(between_polls, towers.end - tower);
        physical::play_towers(model, tower, std::span(endings).subspan(done, count));
        done += count;
        output.poll(static_cast<double>(done) / static_cast<double>(endings.size()));
      }
    }
    return endings;
  }

  Histograms empty_histograms(Range points) const {
    return {std::vector<int64_t>(points.size() * turn_count_),
            std::vector<int64_t>(points.size() * row_count_)};
  }

  void put_points(Range points, const Histograms& histograms, Output& output) const {
    put_turn_statistics(output, points.begin, turn_count_, histograms.turns);
    output.put("fall_row_histogram", points.begin * row_count_, histograms.fall_rows);
    std::vector<int64_t> falls(points.size());
    for (int64_t i = 0; i < points.size(); ++i) {
      const auto first = histograms.fall_rows.begin() + i * row_count_;
      falls[i] = std::reduce(first, first + row_count_);
    }
    put_chances(output, "fall_chance", points.begin, falls, towers_);
  }

  const Sweep& sweep_;
  int64_t towers_;
  int64_t most_layers_;
  int64_t turn_count_;
  int64_t row_count_;
  TowerBlocks blocks_;
};

std::vector<Parameter> physical_parameters() {
  return {
      layers_parameter(physical::most_layers),
      policy_parameter(),
      side_chance_parameter(),
      declare(keys::mass_sd,
              {.help = "standard deviation of a block's mass, as a share of the mean",
               .default_value = "0.07"}),
      declare(keys::placement_sd_mm,
              {.help = "standard deviation of a row's offset from the row below, in x and in y",
               .units = "mm"}),
      declare(keys::drag_sd_mm,
              {.help = "standard deviation of how far a block drags the rows above as it comes out",
               .units = "mm"}),
      declare(
          keys::tremor_sd_deg,
          {.help = "standard deviation of the table's tilt at each check, towards x and towards y",
           .units = "degree"}),
      towers_parameter()};
}

std::vector<Dataset> physical_datasets() {
  const std::vector<std::string> axes{"layers",          "policy",     "side_chance",  "mass_sd",
                                      "placement_sd_mm", "drag_sd_mm", "tremor_sd_deg"};
  const auto axes_and = [&](const char* dimension) {
    std::vector<std::string> dimensions = axes;
    dimensions.emplace_back(dimension);
    return dimensions;
  };
  std::vector<Dataset> all = turn_datasets(axes);
  std::ranges::move(chance_datasets("fall_chance", "share of towers that fell", axes),
                    std::back_inserter(all));
  all.push_back({"fall_row_histogram", Type::int64, axes_and("row"),
                 "towers for which this was the lowest row to fall"});
  all.push_back(tower_turns_dataset(axes));
  all.push_back({"fall_row", Type::int32, axes_and("tower"),
                 "lowest row of each tower to fall; -1 if it stood", Presence::on_request});
  return all;
}

}  // namespace

const Study& physical_study() {
  static const Study study{
      .name = "jenga.physical",
      .help = "Plays random games of Jenga with a tower that can fall.",
      .item = "towers",
      .parameters = physical_parameters(),
      .datasets = physical_datasets(),
      .example =
          {.keys =
               "placement_sd_mm = 1\ndrag_sd_mm = [0.5, 1]\ntremor_sd_deg = 0.5\ntowers = 40_000\n"
               "store = [\"turns\", \"fall_row\"]\n",
           .digest = "f7f570b7f48da5e4"},
      .plan = make_plan<PhysicalPlan>};
  return study;
}

}  // namespace parlour::jenga
