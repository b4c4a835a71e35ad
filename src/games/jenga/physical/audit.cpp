#include "games/jenga/physical/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/integers.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "games/jenga/parameters.hpp"
#include "games/jenga/physical/game.hpp"
#include "games/jenga/physical/kernel.hpp"
#include "study/sampled.hpp"

namespace parlour::jenga::physical {
namespace {

// Roughly the work of one literal game. A careful player checks the tower for every block.
int64_t literal_cost(const Model& model) {
  return int64_t{model.layers} * model.layers * (model.has_careful_player() ? model.layers : 1);
}

// What one sample of an audit should cost, and the most that it may cost on average.
constexpr int64_t usual_cost = 100'000;
constexpr int64_t most_cost = int64_t{most_layers} * most_layers;

std::vector<int64_t> histogram_at(const Sweep& sweep, int64_t point, std::string_view dataset,
                                  const Stored& stored) {
  const int64_t bins = stored.size(dataset) / sweep.points();
  return stored.wholes(dataset, {point * bins, (point + 1) * bins});
}

void audit_looseness(const Sweep& sweep, int64_t point, Range towers, const Looseness& by_kernel,
                     Audit& audit) {
  const Model model = Model::at(sweep, point);
  Looseness literal{};
  for (int64_t tower = towers.begin; tower < towers.end; ++tower) {
    const Looseness own = count_looseness(starting_tower(model, tower), model.clearance);
    std::ranges::transform(literal, own, literal.begin(), std::plus());
  }
  constexpr std::string_view dataset = "looseness_histogram";
  const std::string place = sweep.point_text(point);
  const std::vector<int64_t> stored = histogram_at(sweep, point, dataset, audit.stored);
  audit.expect_equal(dataset, "the sum at " + place, std::reduce(stored.begin(), stored.end()),
                     samples_at(sweep, audit.stored, point) * (model.layers - 1));
  for (size_t i = 0; i < literal.size(); ++i) {
    const std::string item = fmt::format("\"{}\" at {}", looseness_names[i], place);
    audit.expect_equal(dataset, "the kernel's " + item, by_kernel[i], literal[i]);
    if (stored[i] < literal[i]) audit.report_wrong(dataset, item + " is too few");
  }
}

// A tall tower with a careful player uses up several of an audit's samples.
int64_t samples_for(const Model& model) { return divide_up(literal_cost(model), most_cost); }

// Returns the number of towers that it played, which is 0 if one needs more samples than there are.
int64_t audit_stretch(const Sweep& sweep, int64_t point, Audit& audit) {
  const Model model = Model::at(sweep, point);
  const int64_t towers = samples_at(sweep, audit.stored, point);
  const int64_t affordable = std::clamp<int64_t>(usual_cost / literal_cost(model), 1, 100);
  const int64_t count = samples_for(model) > audit.samples ? 0 : std::min(towers, affordable);
  const int64_t first = audit.pick(towers - count + 1);
  std::vector<Ending> by_kernel(count);
  const Looseness kernel_looseness = play_towers(model, first, by_kernel);

  const std::string place = sweep.point_text(point);
  std::vector<int64_t> lengths = histogram_at(sweep, point, "turns_histogram", audit.stored);
  std::vector<int64_t> fall_rows = histogram_at(sweep, point, "fall_row_histogram", audit.stored);
  audit.expect_equal("turns_histogram", "the sum at " + place,
                     std::reduce(lengths.begin(), lengths.end()), towers);
  const int64_t falls = std::reduce(fall_rows.begin(), fall_rows.end());
  if (audit.stored.real("fall_chance", point) != chance_of(falls, towers).value) {
    audit.report_wrong("fall_chance", "it disagrees with fall_row_histogram at " + place);
  }

  std::vector<int64_t> fall_turns;
  if (sweep.stores("fall_turn_histogram")) {
    fall_turns = histogram_at(sweep, point, "fall_turn_histogram", audit.stored);
    audit.expect_equal("fall_turn_histogram", "the sum at " + place,
                       std::reduce(fall_turns.begin(), fall_turns.end()), falls);
  }

  for (int64_t tower = first; tower < first + count; ++tower) {
    const Ending ending = play_game(model, tower).ending;
    const std::string item = fmt::format("tower {} at {}", tower, place);
    const auto compare = [&](std::string_view dataset, int Ending::*value) {
      audit.expect_equal(dataset, "the kernel's " + item, by_kernel[tower - first].*value,
                         ending.*value);
      if (!sweep.stores(dataset)) return;
      audit.expect_equal(dataset, item, audit.stored.whole(dataset, point * towers + tower),
                         ending.*value);
    };
    compare("turns", &Ending::turns);
    compare("fall_row", &Ending::fall_row);
    if (--lengths.at(ending.turns) < 0) {
      audit.report_wrong("turns_histogram", item + " is not counted");
    }
    if (ending.fell() && --fall_rows.at(ending.fall_row) < 0) {
      audit.report_wrong("fall_row_histogram", item + " is not counted");
    }
    if (ending.fell() && !fall_turns.empty() && --fall_turns.at(ending.turns) < 0) {
      audit.report_wrong("fall_turn_histogram", item + " is not counted");
    }
  }
  if (sweep.stores("looseness_histogram"))
    audit_looseness(sweep, point, {first, first + count}, kernel_looseness, audit);
  return count;
}

}  // namespace

std::string audit_towers(const Sweep& sweep, Audit& audit) {
  std::vector<int64_t> points;
  const int64_t towers =
      checked_product(sweep.points(), sweep.setting(keys::towers)).value_or(largest_int64);
  int64_t most_needed = 0;
  for (int64_t used = 0; used < std::min(audit.samples, towers);) {
    const int64_t point = audit.pick(sweep.points());
    points.push_back(point);
    const int64_t needed = samples_for(Model::at(sweep, point));
    used += needed > audit.samples ? 1 : needed;
    most_needed = std::max(most_needed, needed);
  }
  const int64_t played = audit.sum_over(std::ssize(points), [&](int64_t i, Audit& own) {
    return audit_stretch(sweep, points[i], own);
  });
  std::string report = with_commas(played) + " towers played by the literal rules";
  if (most_needed > audit.samples) {
    report += fmt::format(" (the tallest with a careful player need --samples {})", most_needed);
  }
  return report;
}

}  // namespace parlour::jenga::physical
