#include <algorithm>
#include <numeric>

#include "core/resumable.hpp"
#include "games/jenga/parameters.hpp"
#include "games/jenga/physical/audit.hpp"
#include "games/jenga/physical/kernel.hpp"
#include "games/jenga/tower_blocks.hpp"
#include "games/jenga/turn_statistics.hpp"

namespace parlour::jenga {
namespace {

using physical::Ending;
using physical::Model;

bool has_player(const Sweep& sweep, const std::string& word) {
  return sweep.axis(keys::first_player).index_of(word) ||
         sweep.axis(keys::second_player).index_of(word);
}

// Frozen: see Plan.
SampleCut physical_cut(const Sweep& sweep) {
  const int64_t layers = sweep.axis(keys::layers).greatest().numerator;
  const bool is_careful = has_player(sweep, "careful");
  const int64_t nominal_nanoseconds =
      60 * layers + 5 * layers * layers + (is_careful ? layers * layers * (layers + 40) : 0);
  const int64_t towers = divide_up(divide_up(100'000'000, nominal_nanoseconds), 16) * 16;
  const int64_t points = Plan::usual_chunk_size / turn_count(layers, Rules::official);
  return tower_blocks(sweep, std::clamp<int64_t>(towers, is_careful ? 16 : 512, 1 << 17),
                      std::min<int64_t>(points, 4096));
}

// Roughly the nanoseconds that a tower takes if it never falls.
int64_t tower_cost(const Model& model) {
  const int64_t layers = model.layers;
  const int64_t even = 60 * layers + 5 * layers * layers;
  const int64_t careful = 50 * layers + 10 * layers * layers + layers * layers * layers / 3;
  return even + (model.thickness_sd > 0 ? even / 3 : 0) +
         careful * std::ranges::count(model.players, Player::careful);
}

// How many towers take about that long, in whole vectors.
int64_t towers_within(int64_t nanoseconds, const Model& model) {
  return divide_up(divide_up(nanoseconds, tower_cost(model)), 16) * 16;
}

int64_t most_layers_of(const Sweep& sweep) { return sweep.axis(keys::layers).greatest().numerator; }

Axis looseness_axis() {
  std::vector<Value> names;
  names.reserve(physical::looseness_names.size());
  for (const char* name : physical::looseness_names) names.emplace_back(std::string(name));
  return {"looseness", Kind::word, names};
}

// A point's tally is its histograms. Those that are stored on request are tallied only then.
class PhysicalPlan : public SampledPlan {
 public:
  explicit PhysicalPlan(const Sweep& sweep)
      : SampledPlan(sweep, physical_cut(sweep),
                    {Axis::counting("turn", turn_count(most_layers_of(sweep), Rules::official)),
                     Axis::counting("row", row_count(most_layers_of(sweep), Rules::official)),
                     looseness_axis()}),
        most_layers_(most_layers_of(sweep)),
        turn_count_(turn_count(most_layers_, Rules::official)),
        row_count_(row_count(most_layers_, Rules::official)),
        turns_(count_lists("turns", turn_count_)),
        fall_rows_(count_lists("fall_rows", row_count_)),
        fall_turns_(count_lists("fall_turns", turn_count_)),
        looseness_(count_lists("looseness", physical::looseness_names.size())) {}

  void tally(std::span<const Stretch> stretches, Totals& totals, SampleValues& values,
             BlockOutput& output) const override {
    std::vector<Ending> endings;
    for (int64_t i = 0; i < std::ssize(stretches); ++i) {
      const auto& [point, towers, offset] = stretches[i];
      const Model model = Model::at(sweep_, point);
      const int64_t between_polls = towers_within(20'000'000, model);
      PollParts polls(Poll(output).part(i, std::ssize(stretches)),
                      static_cast<double>(towers.size()));
      for (int64_t done = 0; done < towers.size(); done += between_polls) {
        endings.resize(std::min(between_polls, towers.size() - done));
        const Poll poll = polls.next(static_cast<double>(endings.size()));
        poll(0);
        const physical::Looseness looseness =
            play(model, point, towers.begin + done, endings, poll);
        if (sweep_.stores("looseness_histogram")) looseness_.add(looseness, point, totals);
        count(endings, point, totals);
        for (auto& [dataset, list] : values) {
          std::ranges::transform(endings, list.begin() + offset + done,
                                 dataset == "turns" ? &Ending::turns : &Ending::fall_row);
        }
      }
    }
  }

  Moments moments(std::string_view dataset, const Totals& totals, int64_t point) const override {
    if (dataset != "fall_chance") return turn_moments(dataset, turns_.of(totals, point));
    const int64_t falls = sum_of(fall_rows_.of(totals, point));
    return {samples_tallied(totals, point), falls, falls};
  }

  int64_t samples_tallied(const Totals& totals, int64_t point) const override {
    return sum_of(turns_.of(totals, point));
  }

  // A vector costs the same however few of its lanes hold a tower.
  double nanoseconds(int64_t point, int64_t samples) const override {
    return static_cast<double>(samples + 8) *
           static_cast<double>(tower_cost(Model::at(sweep_, point)));
  }

  std::string audit(Audit& audit) const override { return physical::audit_towers(sweep_, audit); }

 private:
  struct Played {
    std::vector<Ending> endings;
    physical::Looseness looseness{};

    void visit(State& state) { state(endings, looseness); }
  };

  static physical::Looseness play(const Model& model, int64_t point, int64_t first,
                                  std::vector<Ending>& endings, const Poll& poll) {
    Played played = remembered(poll, {"towers", {point, first, std::ssize(endings)}}, [&] {
      Played made{endings};
      made.looseness = physical::play_towers(model, first, made.endings, poll);
      return made;
    });
    endings = std::move(played.endings);
    return played.looseness;
  }

  static int64_t sum_of(std::span<const int64_t> counts) {
    return std::reduce(counts.begin(), counts.end());
  }

  void count(std::span<const Ending> endings, int64_t point, Totals& totals) const {
    const std::span<int64_t> turns = turns_.to_add_to(totals, point);
    const std::span<int64_t> fall_rows = fall_rows_.to_add_to(totals, point);
    for (const Ending& ending : endings) {
      ++turns[ending.turns];
      if (ending.fell()) ++fall_rows[ending.fall_row];
    }
    if (!sweep_.stores("fall_turn_histogram")) return;
    const std::span<int64_t> fall_turns = fall_turns_.to_add_to(totals, point);
    for (const Ending& ending : endings) fall_turns[ending.turns] += ending.fell() ? 1 : 0;
  }

  void put_tallies(Range points, const Totals& totals, Output& output) const override {
    put_lists("turns_histogram", turns_, points, totals, output);
    put_lists("fall_row_histogram", fall_rows_, points, totals, output);
    put_lists("fall_turn_histogram", fall_turns_, points, totals, output);
    put_lists("looseness_histogram", looseness_, points, totals, output);
  }

  void restore(const EarlierPoint& earlier, int64_t point, Totals& totals) const override {
    restore_list("turns_histogram", turns_, earlier, point, totals);
    restore_list("fall_row_histogram", fall_rows_, earlier, point, totals);
    restore_list("fall_turn_histogram", fall_turns_, earlier, point, totals);
    restore_list("looseness_histogram", looseness_, earlier, point, totals);
  }

  std::string_view histogram_of_mean() const override { return "turns_histogram"; }

  // A rare tower may fall at once, or outlast all the others.
  double unseen_distance(int64_t point, double mean) const override {
    const int64_t most_turns = turn_count(sweep_.at(keys::layers, point), Rules::official) - 1;
    return std::max(mean, static_cast<double>(most_turns) - mean);
  }

  double kernel_bytes() const override {
    return 3e6 + static_cast<double>(physical::kernel_bytes(most_layers_));
  }
  double tally_bytes() const override {
    const int64_t fall_turns = sweep_.stores("fall_turn_histogram") ? 8 * turn_count_ + 100 : 0;
    const int64_t looseness = sweep_.stores("looseness_histogram") ? 132 : 0;
    return static_cast<double>(8 * (turn_count_ + row_count_) + 200 + fall_turns + looseness);
  }

  std::vector<std::string> headline_datasets() const override {
    return {"fall_chance", "mean_turns", "first_player_win_chance"};
  }

  std::vector<std::string> remarks(const Stored& /*stored*/) const override {
    if (sweep_.axis(keys::thickness_sd_mm).least() > Fraction{0}) return {};
    const std::string cause = "Where thickness_sd_mm is 0, no block is loose, so ";
    std::vector<std::string> sentences;
    if (has_player(sweep_, "feeling"))
      sentences.push_back(cause + "`feeling` plays exactly as `random` does.");
    if (find_named(sweep_.axes, keys::clearance_mm.name) != nullptr)
      sentences.push_back(cause + "clearance_mm has no effect.");
    return sentences;
  }

  int64_t most_layers_;
  int64_t turn_count_;
  int64_t row_count_;
  CountLists turns_;
  CountLists fall_rows_;
  CountLists fall_turns_;
  CountLists looseness_;
};

Parameter player_parameter(AxisKey<Player> key, const std::string& who) {
  return declare(key,
                 {.help = "how " + who +
                          " picks: at random, a loose block if there is one (feeling), or "
                          "also the block and the slot that leave the greatest margin (careful)",
                  .default_value = "\"random\"",
                  .added_later = true});
}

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
      declare(keys::thickness_sd_mm, {.help = "standard deviation of a block's thickness",
                                      .default_value = "0",
                                      .most = {physical::most_thickness_sd},
                                      .units = "mm",
                                      .added_later = true}),
      declare(keys::clearance_mm, {.help = "the least gap over a block that makes it loose",
                                   .default_value = "0.05",
                                   .above_least = true,
                                   .units = "mm",
                                   .added_later = true}),
      player_parameter(keys::first_player, "the first player"),
      player_parameter(keys::second_player, "the second player"),
      towers_parameter()};
}

std::vector<Dataset> physical_datasets() {
  const std::vector<std::string> axes{"layers",        "policy",          "side_chance",
                                      "mass_sd",       "placement_sd_mm", "drag_sd_mm",
                                      "tremor_sd_deg", "thickness_sd_mm", "clearance_mm",
                                      "first_player",  "second_player"};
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
  all.push_back({"fall_turn_histogram", Type::int64, axes_and("turn"),
                 "towers that fell after this many completed turns", Presence::on_request});
  all.push_back({"looseness_histogram", Type::int64, axes_and("looseness"),
                 "rows that are playable at the start, by which of their blocks are loose",
                 Presence::on_request});
  return all;
}

}  // namespace

const Study& physical_study() {
  static const Study study = sampled(
      {.name = "jenga.physical",
       .help = "Plays random games of Jenga with a tower that can fall.",
       .item = "towers",
       .parameters = physical_parameters(),
       .datasets = physical_datasets(),
       .example =
           {.keys =
                "placement_sd_mm = 1\ndrag_sd_mm = [0.5, 1]\ntremor_sd_deg = 0.5\ntowers = 40_000\n"
                "store = [\"turns\", \"fall_row\"]\n",
            .digest = "f7f570b7f48da5e4"},
       .plan = make_plan<PhysicalPlan>},
      "tower", "fall_chance");
  return study;
}

}  // namespace parlour::jenga
