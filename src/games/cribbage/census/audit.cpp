// A total is checked exactly where the literal rules can play all its starts in a moment. For a
// larger counted, sample starts must agree with the stored counts and records, and the same method
// must be exact on a smaller total.
#include "games/cribbage/census/audit.hpp"

#include <fmt/format.h>

#include <optional>

#include "games/cribbage/census/total.hpp"
#include "games/cribbage/parameters.hpp"

namespace parlour::cribbage {
namespace {

constexpr int64_t games_for_a_total = 3'000'000;

// Empty if that takes too many games.
std::optional<Census> play_every_start(const Stakes& stakes, int64_t total) {
  if (total > games_for_a_total) return std::nullopt;
  Census census;
  int64_t games_left = games_for_a_total;
  for (int64_t a = 1; a < total; ++a) {
    const Fate fate = play(a, total - a, stakes, games_left);
    if (fate.outcome == Outcome::undecided) return std::nullopt;
    census.add(fate, 1);
    games_left -= fate.games + fate.period;
  }
  return census;
}

void expect_equal(const std::string& item, const Census& found, const Census& played,
                  Audit& audit) {
  audit.expect_equal("cleared", item, found.cleared, played.cleared);
  audit.expect_equal("cycle", item, found.cycle, played.cycle);
  audit.expect_equal("longest_ending", item, found.longest_ending, played.longest_ending);
  audit.expect_equal("longest_period", item, found.longest_period, played.longest_period);
}

void check_sample_starts(const TotalCensus& counted, const std::string& item, const Census& found,
                         Audit& audit) {
  int64_t games_left = games_for_a_total / 4;
  for (int sample = 0; sample < 10'000; ++sample) {
    const int64_t a = 1 + audit.pick(counted.total - 1);
    const Fate fate = play(a, counted.total - a, counted.stakes, games_left);
    if (fate.outcome == Outcome::undecided) return;
    games_left -= fate.games + fate.period;

    const std::array counts{found.cleared, found.bust(counted.total), found.cycle};
    const bool cycles = fate.outcome == Outcome::cycle;
    std::string_view wrong;
    if (counts[index_of(fate.outcome)] <= 0) wrong = name_of(fate.outcome);
    if (cycles && fate.period > found.longest_period) wrong = "longest_period";
    if (!cycles && fate.games > found.longest_ending) wrong = "longest_ending";
    if (wrong.empty()) continue;
    return audit.report_wrong(
        wrong, fmt::format("{} is too low: by the rules a={} has outcome {}, games {}, period {}",
                           item, a, name_of(fate.outcome), fate.games, fate.period));
  }
}

void check_a_smaller_total(TotalCensus counted, const std::string& item, Audit& audit) {
  const bool ends_soon = counted.stakes.multiplier >= Fraction{5, 2};
  counted.total = 2 + audit.pick(std::min<int64_t>(counted.total - 1, ends_soon ? 200'000 : 1500));
  if (const std::optional<Census> played = play_every_start(counted.stakes, counted.total)) {
    expect_equal(fmt::format("{}, taken again at total={},", item, counted.total),
                 counted.run(never_stop), *played, audit);
  }
}

}  // namespace

std::string audit_census(const Sweep& sweep, Audit& audit) {
  const int64_t samples = std::min(audit.samples, sweep.points());
  int64_t exact = 0;
  for (int64_t sample = 0; sample < samples; ++sample) {
    const int64_t point = samples == sweep.points() ? sample : audit.pick(sweep.points());
    const TotalCensus counted{stakes_at(sweep, point), sweep.at(keys::total, point)};
    const std::string item = sweep.point_text(point);
    const auto stored = [&](std::string_view name) { return audit.stored.whole(name, point); };
    const Census found{stored("cleared"), stored("cycle"), stored("longest_ending"),
                       stored("longest_period")};
    audit.expect_equal("bust", item, stored("bust"), found.bust(counted.total));

    if (const std::optional<Census> played = play_every_start(counted.stakes, counted.total)) {
      expect_equal(item, found, *played, audit);
      ++exact;
    } else {
      check_sample_starts(counted, item, found, audit);
      check_a_smaller_total(counted, item, audit);
    }
  }
  return fmt::format(
      "{} totals with every start played by the literal rules, and {} larger ones with sample "
      "starts",
      exact, samples - exact);
}

}  // namespace parlour::cribbage
