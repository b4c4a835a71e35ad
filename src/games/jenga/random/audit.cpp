#include "games/jenga/random/audit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "core/text.hpp"
#include "games/jenga/parameters.hpp"
#include "games/jenga/random/draws.hpp"
#include "games/jenga/random/tallies.hpp"
#include "games/jenga/turn_row_grid.hpp"
#include "study/sampled.hpp"

namespace parlour::jenga {
namespace {

struct Sample {
  Sample(int64_t turn_count, int64_t towers, int64_t tallied_rows)
      : histogram(turn_count), turns(towers), rows(tallied_rows) {}

  LengthTally lengths() { return {histogram, turns}; }
  bool operator==(const Sample&) const = default;

  std::vector<int64_t> histogram;
  std::vector<int32_t> turns;
  RowTally rows;
};

void audit_towers(const Sweep& sweep, int64_t point, Range towers, Audit& audit) {
  const RandomPoint rules = RandomPoints(sweep).at(point);
  const std::string where = sweep.point_text(point);
  const int64_t all_towers = samples_at(sweep, audit.stored, point);
  const int64_t turn_count = TurnRowGrid(sweep).turns;
  const bool with_rows = sweep.stores("row_density");

  Sample literal(turn_count, towers.size(), with_rows ? rules.rows : 0);
  Sample fast = literal;
  tally_literally(rules, towers, literal.lengths(), with_rows ? &literal.rows : nullptr);
  if (with_rows) {
    tally_lengths_and_rows(rules, towers, fast.lengths(), fast.rows);
  } else if (all_towers <= FewTowers::most) {
    tally_lengths(std::array{FewTowers{rules, towers, fast.lengths()}});
  } else {
    tally_lengths(rules, towers, fast.lengths());
  }
  if (fast != literal) {
    audit.report_wrong(fast.rows == literal.rows ? "turns_histogram" : "row_density",
                       fmt::format("the kernel and the rules differ on towers {}..{} at {}",
                                   towers.begin, towers.end - 1, where));
  }

  if (sweep.stores("turns")) {
    const int64_t first = point * all_towers + towers.begin;
    const std::vector<int64_t> stored =
        audit.stored.wholes("turns", {first, first + towers.size()});
    for (int64_t i = 0; i < towers.size(); ++i) {
      audit.expect_equal("turns", fmt::format("tower {} at {}", towers.begin + i, where), stored[i],
                         literal.turns[i]);
    }
  }

  const std::vector<int64_t> stored =
      audit.stored.wholes("turns_histogram", {point * turn_count, (point + 1) * turn_count});
  audit.expect_equal("turns_histogram", "the sum at " + where,
                     std::reduce(stored.begin(), stored.end()), all_towers);
  if (!std::ranges::equal(stored, literal.histogram, std::greater_equal{})) {
    audit.report_wrong("turns_histogram", fmt::format("some of towers {}..{} at {} are missing",
                                                      towers.begin, towers.end - 1, where));
  }
}

}  // namespace

std::string audit_random_towers(const Sweep& sweep, Audit& audit) {
  const int64_t most_together =
      std::clamp<int64_t>(10'000 / (most_starting_rows(sweep) + 1), 1, towers_per_group);
  const int64_t played = audit.sum_over(audit.samples, [&](int64_t /*sample*/, Audit& own) {
    const int64_t point = own.pick(sweep.points());
    const int64_t towers = samples_at(sweep, own.stored, point);
    const int64_t first = own.pick(divide_up(towers, towers_per_group)) * towers_per_group;
    const Range stretch{first, std::min(first + most_together, towers)};
    audit_towers(sweep, point, stretch, own);
    return stretch.size();
  });
  return with_commas(played) + " towers played by the literal rules";
}

}  // namespace parlour::jenga
