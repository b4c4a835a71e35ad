#include "games/jenga/physical/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/statistics.hpp"
#include "core/text.hpp"
#include "games/jenga/parameters.hpp"
#include "games/jenga/physical/game.hpp"
#include "games/jenga/physical/kernel.hpp"
#include "study/sampled.hpp"

namespace parlour::jenga::physical {
namespace {

std::vector<int64_t> histogram_at(const Sweep& sweep, int64_t point, std::string_view dataset,
                                  const Stored& stored) {
  const int64_t bins = stored.size(dataset) / sweep.points();
  return stored.wholes(dataset, {point * bins, (point + 1) * bins});
}

// Returns the number of towers that it played.
int64_t audit_stretch(const Sweep& sweep, int64_t point, Audit& audit) {
  const Model model = Model::at(sweep, point);
  const int64_t towers = samples_at(sweep, audit.stored, point);
  const int64_t affordable = std::clamp(100'000 / (model.layers * model.layers), 1, 100);
  const int64_t count = std::min(towers, affordable);
  const int64_t first = audit.pick(towers - count + 1);
  std::vector<Ending> by_kernel(count);
  play_towers(model, first, by_kernel);

  const std::string place = sweep.point_text(point);
  std::vector<int64_t> lengths = histogram_at(sweep, point, "turns_histogram", audit.stored);
  std::vector<int64_t> fall_rows = histogram_at(sweep, point, "fall_row_histogram", audit.stored);
  audit.expect_equal("turns_histogram", "the sum at " + place,
                     std::reduce(lengths.begin(), lengths.end()), towers);
  const int64_t falls = std::reduce(fall_rows.begin(), fall_rows.end());
  if (audit.stored.real("fall_chance", point) != chance_of(falls, towers).value) {
    audit.report_wrong("fall_chance", "it disagrees with fall_row_histogram at " + place);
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
  }
  return count;
}

}  // namespace

std::string audit_towers(const Sweep& sweep, Audit& audit) {
  int64_t played = 0;
  const int64_t towers =
      checked_product(sweep.points(), sweep.setting(keys::towers)).value_or(largest_int64);
  for (int64_t sample = 0; sample < std::min(audit.samples, towers); ++sample) {
    played += audit_stretch(sweep, audit.pick(sweep.points()), audit);
  }
  return with_commas(played) + " towers played by the literal rules";
}

}  // namespace parlour::jenga::physical
