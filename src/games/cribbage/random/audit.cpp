#include "games/cribbage/random/audit.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cmath>

#include "core/statistics.hpp"
#include "core/text.hpp"
#include "games/cribbage/parameters.hpp"
#include "games/cribbage/random/starts.hpp"
#include "games/cribbage/random/tally.hpp"
#include "games/cribbage/random/undecided.hpp"
#include "games/cribbage/referee.hpp"
#include "study/sampled.hpp"

namespace parlour::cribbage {
namespace {

constexpr int64_t most_starts = 100'000;

// Shortens `starts` to as many as can be played quickly.
RandomTally tally_by_the_rules(const Sweep& sweep, int64_t point, Range& starts) {
  const Stakes stakes = stakes_at(sweep, point);
  const StreamKey key = sweep.stream_key(point);
  const int64_t max_amount = sweep.at(keys::max_amount, point);
  const int64_t max_games = sweep.setting(keys::max_games);
  RandomTally tally(sweep);
  int64_t start = starts.begin;
  for (int64_t games_left = 3'000'000; games_left > 0 && start < starts.end; ++start) {
    const auto [a, b] = random_start(key, max_amount, start);
    const std::optional<Fate> fate = referee_fate(a, b, stakes, max_games);
    if (!fate) break;
    tally.add(*fate);
    games_left -= fate->games + fate->period;
  }
  starts.end = start;
  return tally;
}

void compare(const RandomTally& found, const RandomTally& expected, const std::string& item,
             Audit& audit) {
  for (size_t i = 0; i < outcome_names.size(); ++i) {
    audit.expect_equal(outcome_names[i], item, found.numbers[i], expected.numbers[i]);
  }
  for (size_t games = 0; games < found.histogram().size(); ++games) {
    if (found.histogram()[games] == expected.histogram()[games]) continue;
    audit.expect_equal("games_histogram", fmt::format("{} game={}", item, games),
                       found.histogram()[games], expected.histogram()[games]);
  }
}

void compare_means(const Mean& found, const Mean& expected, const std::string& item, Audit& audit) {
  expect_same_real("mean_games", item, found.value, expected.value, audit);
  expect_same_real("mean_games_stderr", item, found.standard_error, expected.standard_error, audit);
}

void check_chance(const Chance& chance, int64_t point, const std::string& item, Audit& audit) {
  for (const auto& [name, value] : {std::pair{"ending_chance", chance.value},
                                    {"ending_chance_low95", chance.low95},
                                    {"ending_chance_high95", chance.high95}}) {
    const double found = audit.stored.real(name, point);
    if (found == value) continue;
    audit.report_wrong(name, fmt::format("{} has {}, but its counts give {}", item, found, value));
  }
}

}  // namespace

std::string audit_random(const Sweep& sweep, Audit& audit) {
  const int64_t points = sweep.points();
  std::atomic<int64_t> recounted = 0;
  const int64_t played = audit.sum_over_picks(points, [&](int64_t point, Audit& own) {
    const int64_t all_starts = samples_at(sweep, own.stored, point);
    const int64_t first = own.pick(std::max<int64_t>(all_starts - most_starts, 0) + 1);
    Range starts{first, std::min(first + most_starts, all_starts)};
    const RandomTally expected = tally_by_the_rules(sweep, point, starts);
    const RandomTally stored = stored_tally(sweep, own.stored, point);
    const bool is_all = starts.size() == all_starts;
    const std::string item = sweep.point_text(point);
    const RandomTally found = is_all ? stored : RandomSampler(sweep).tally(point, starts);
    compare(found, expected, item, own);
    const int64_t open = starts_that_may_end(sweep, point, stored.undecided(), all_starts);
    if (sweep.stores("mean_games")) {
      const Mean stored_mean{own.stored.real("mean_games", point),
                             own.stored.real("mean_games_stderr", point)};
      if (open > 0) {
        compare_means(stored_mean, {NAN, NAN}, item, own);
      } else {
        compare_means(is_all ? stored_mean : found.mean_games(), expected.mean_games(), item, own);
      }
    }
    check_chance(chance_of(stored.endings(), all_starts, open), point, item, own);
    recounted += is_all ? 1 : 0;
    return starts.size();
  });
  return fmt::format("{} starts played and {} points recounted by the literal rules",
                     with_commas(played), recounted.load());
}

}  // namespace parlour::cribbage
