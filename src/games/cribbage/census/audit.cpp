// A total is checked exactly where the literal rules can play all its starts in a moment. For a
// larger total, sample starts must agree with the stored counts and records, and the same method
// must be exact on a smaller total.
#include "games/cribbage/census/audit.hpp"

#include <fmt/format.h>

#include <map>

#include "games/cribbage/parameters.hpp"
#include "games/cribbage/referee.hpp"

namespace parlour::cribbage {
namespace {

constexpr int64_t games_for_a_total = 3'000'000;

void expect_equal(const std::string& item, const Census& found, const Census& played,
                  Audit& audit) {
  audit.expect_equal("cleared", item, found.cleared, played.cleared);
  audit.expect_equal("cycle", item, found.cycle, played.cycle);
  audit.expect_equal("longest_ending", item, found.longest_ending, played.longest_ending);
  audit.expect_equal("longest_period", item, found.longest_period, played.longest_period);
}

// The optional datasets at one point.
struct CensusStatistics {
  CensusStatistics(const Census& census, int64_t total)
      : mean_games(census.mean_games(total)),
        mean_period(census.mean_period()),
        cycles(census.sums.cycles) {}

  // Leaves those that are not stored as they are.
  void read(const Sweep& sweep, const Stored& stored, int64_t point) {
    if (sweep.stores("mean_games")) mean_games = stored.real("mean_games", point);
    if (sweep.stores("mean_period")) mean_period = stored.real("mean_period", point);
    if (sweep.stores("cycles")) cycles = stored.whole("cycles", point);
  }

  void expect(const CensusStatistics& played, const std::string& item, Audit& audit) const {
    expect_same_real("mean_games", item, mean_games, played.mean_games, audit);
    expect_same_real("mean_period", item, mean_period, played.mean_period, audit);
    audit.expect_equal("cycles", item, cycles, played.cycles);
  }

  double mean_games;
  double mean_period;
  int64_t cycles;
};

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
  if (const std::optional<Census> played = play_every_start(counted)) {
    const std::string smaller = fmt::format("{}, taken again at total={},", item, counted.total);
    const Census found = counted.run(never_stop);
    expect_equal(smaller, found, *played, audit);
    CensusStatistics(found, counted.total).expect({*played, counted.total}, smaller, audit);
  }
}

}  // namespace

std::optional<Census> play_every_start(const TotalCensus& counted) {
  if (counted.total > games_for_a_total) return std::nullopt;
  Census census;
  std::map<int64_t, int64_t> starts_on_cycles;  // by period
  int64_t games_left = games_for_a_total;
  for (int64_t a = 1; a < counted.total; ++a) {
    const Fate fate = play(a, counted.total - a, counted.stakes, games_left);
    if (fate.outcome == Outcome::undecided) return std::nullopt;
    games_left -= fate.games + fate.period;
    census.add(fate, 1);
    census.sums.games += fate.outcome == Outcome::cycle ? 0 : fate.games;
    census.sums.periods += fate.period;
    if (fate.games == 0) ++starts_on_cycles[fate.period];
  }
  for (const auto& [period, starts] : starts_on_cycles) census.sums.cycles += starts / period;
  if (!counted.with_sums) census.sums = {};
  return census;
}

std::string audit_census(const Sweep& sweep, Audit& audit) {
  const int64_t samples = std::min(audit.samples, sweep.points());
  const int64_t exact = audit.sum_over_picks(sweep.points(), [&](int64_t point, Audit& own) {
    const TotalCensus counted{stakes_at(sweep, point), sweep.at(keys::total, point),
                              stores_census_sums(sweep)};
    const std::string item = sweep.point_text(point);
    const auto stored = [&](std::string_view name) { return own.stored.whole(name, point); };
    const Census found{stored("cleared"), stored("cycle"), stored("longest_ending"),
                       stored("longest_period")};
    own.expect_equal("bust", item, stored("bust"), found.bust(counted.total));

    if (const std::optional<Census> played = play_every_start(counted)) {
      expect_equal(item, found, *played, own);
      const CensusStatistics expected(*played, counted.total);
      CensusStatistics statistics = expected;
      statistics.read(sweep, own.stored, point);
      statistics.expect(expected, item, own);
      return 1;
    }
    check_sample_starts(counted, item, found, own);
    check_a_smaller_total(counted, item, own);
    return 0;
  });
  return fmt::format(
      "{} totals with every start played by the literal rules, and {} larger ones with sample "
      "starts",
      exact, samples - exact);
}

}  // namespace parlour::cribbage
