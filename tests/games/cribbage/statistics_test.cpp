// The optional datasets of cribbage.census, cribbage.random and cribbage.survivors.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

#include "games/catalog.hpp"
#include "games/cribbage/census/audit.hpp"
#include "games/cribbage/census/climbs.hpp"
#include "games/cribbage/census/fraction.hpp"
#include "games/cribbage/census/outlast.hpp"
#include "games/cribbage/census/period_sums.hpp"
#include "games/cribbage/parameters.hpp"
#include "games/cribbage/random/starts.hpp"
#include "games/cribbage/random/tally.hpp"
#include "games/cribbage/survivors/listing.hpp"
#include "games/cribbage/wide_sum.hpp"
#include "support/each_simd_target.hpp"
#include "support/memory_run.hpp"
#include "support/stopping.hpp"

namespace parlour::cribbage {
namespace {

using ::testing::IsEmpty;
using testing::MemoryRun;
using ::testing::NanSensitiveDoubleEq;

const std::string store_sums = "\nstore = ['mean_games', 'mean_period', 'cycles']";

CensusSums sums_of(const Stakes& stakes, int64_t total) {
  return TotalCensus{stakes, total, true}.run(never_stop).sums;
}

void expect_literal_sums(const Stakes& stakes, int64_t total) {
  SCOPED_TRACE(fmt::format("{} {} {}", stakes.multiplier.text(), stakes.rounding_offset(), total));
  const TotalCensus counted{stakes, total, true};
  const Census played = play_every_start(counted).value();
  if (stakes.multiplier.is_whole()) {
    testing::on_each_simd_target([&] { EXPECT_TRUE(counted.run(never_stop) == played); });
  } else {
    EXPECT_TRUE(counted.run(never_stop) == played);
    EXPECT_TRUE(fraction_census_in<uint64_t>(stakes, total, true, never_stop) == played);
  }
}

// The games of the starts that end, among `count` that are `step` apart and have played `games`.
// It follows ranges in 128 bits, with no symmetry, lanes or parts.
int128_t games_by_ranges(int64_t m, int128_t total, int128_t first, int128_t count, int128_t step,
                         int64_t games) {
  if (count == 0) return 0;
  if (count == 1) {
    const Fate fate = play_from<int128_t>(first, total, {{m}}, unlimited_games);
    return fate.outcome == Outcome::cycle ? 0 : games + fate.games;
  }
  const auto members_up_to = [&](int128_t limit) {
    return limit < first ? 0 : std::min((limit - first) / step + 1, count);
  };
  const int128_t low = members_up_to((total - 1) / m);
  const int128_t not_high = members_up_to(total - (total - 1) / m - 1);
  const int128_t first_high = total - (total - first - not_high * step) * m;
  return (not_high - low) * (games + 1) +
         games_by_ranges(m, total, first * m, low, step * m, games + 1) +
         games_by_ranges(m, total, first_high, count - not_high, step * m, games + 1);
}

TEST(CensusSums, WholeMultipliersMatchTheRules) {
  for (const int64_t m : {2, 3, 4, 5, 6, 10, 12}) {
    for (int64_t total = 2; total <= (m == 2 ? 320 : 900); ++total)
      expect_literal_sums({{m}}, total);
  }
  for (const int64_t total : {59'048, 59'050, 3 * 19'682, 14 * 6561})
    expect_literal_sums({{3}}, total);
  expect_literal_sums({{6}}, 2 * 7775);
}

TEST(CensusSums, LargeTotalsMatchRanges) {
  std::vector<std::pair<int64_t, int64_t>> cases{{3, 1'594'322}, {3, 14'348'908}, {4, 1 << 30}};
  // On both sides of where floats, and then doubles, stop being exact, and at the largest total.
  for (int64_t near = -3; near <= 3; ++near) {
    cases.emplace_back(3, (1 << 24) / 3 + near);
    cases.emplace_back(37, Outlast::exact_limit / 37 + near);
    for (const int64_t m : {int64_t{100}, int64_t{1} << 31, largest_int64}) {
      cases.emplace_back(m, 2 * largest_amount - 3 + near);
    }
  }
  for (const auto& each : cases) {
    const int128_t games = games_by_ranges(each.first, each.second, 1, each.second - 1, 1, 0);
    testing::on_each_simd_target([&] {
      EXPECT_TRUE(sums_of({{each.first}}, each.second).games == games)
          << each.first << " " << each.second;
    });
  }
}

TEST(CensusSums, FractionsMatchTheRules) {
  const int64_t huge = largest_amount;
  for (const Fraction multiplier :
       {Fraction{3, 2}, Fraction{11, 10}, Fraction{101, 100}, Fraction{199, 100},
        Fraction{201, 100}, Fraction{7, 3}, Fraction{5, 2}, Fraction{huge, huge - 1},
        Fraction{2 * huge + 1, huge}, Fraction{2 * huge - 1, huge}, Fraction{largest_int64, 2}}) {
    for (const Rounding rounding : {Rounding::down, Rounding::up, Rounding::nearest}) {
      for (int64_t total = 2; total <= 500; total += total < 70 ? 1 : 43) {
        expect_literal_sums({multiplier, rounding}, total);
      }
    }
  }
}

TEST(CensusSums, RandomFractionsMatchTheRules) {
  std::mt19937_64 random(6);
  for (int trial = 0; trial < 200; ++trial) {
    const auto denominator = static_cast<int64_t>(2 + random() % 60);
    const auto above_one =
        static_cast<int64_t>(1 + random() % (trial % 2 == 0 ? 6 : 2 * denominator));
    const Fraction multiplier = Fraction::reduced(denominator + above_one, denominator);
    const auto total = static_cast<int64_t>(2 + random() % 1500);
    expect_literal_sums({multiplier, static_cast<Rounding>(random() % 3)}, total);
  }
}

// Large enough for the climbs to fill many blocks of their ring.
TEST(CensusSums, ManyClimbsMatchTheRules) {
  for (const Rounding rounding : {Rounding::down, Rounding::up, Rounding::nearest}) {
    expect_literal_sums({{13, 12}, rounding}, 20'001);
    expect_literal_sums({{105, 103}, rounding}, 16'000);
  }
}

void expect_climbs_as_followed(const Stakes& stakes, int64_t end) {
  SCOPED_TRACE(fmt::format("{} {} {}", stakes.multiplier.text(), stakes.rounding_offset(), end));
  // For each holding, how many lead to it without a break.
  std::vector<int32_t> below(std::max(stakes.grown(end - 1) + 1, end));
  int64_t stuck = 0;
  for (int64_t x = 1; x < end; ++x) {
    if (stakes.grown(x) == x) {
      ++stuck;
    } else {
      below[stakes.grown(x)] = below[x] + 1;
    }
  }
  const std::vector<int64_t> followed(below.begin() + end, below.end());
  testing::on_each_simd_target([&] {
    std::vector<int64_t> found(followed.size());
    const auto keep = [&](std::span<const int64_t> arrivals, std::span<const int64_t> lengths) {
      for (size_t i = 0; i < arrivals.size(); ++i) found.at(arrivals[i]) += lengths[i];
    };
    climbs_below(stakes, end, keep)->follow({});
    EXPECT_EQ(stuck_holdings(stakes, end), stuck);
    EXPECT_TRUE(found == followed);
  });
}

TEST(CensusSums, AreTheSameWhenThreadsShareTheTableAndAreStopped) {
  const testing::OnThreads threads(3);
  for (const Stakes stakes : {Stakes{{3, 2}, Rounding::down}, Stakes{{19, 10}, Rounding::up}}) {
    const int64_t total = 4'000'000;
    testing::Stopping stopping(1);
    const auto count = [&](const Poll& poll) {
      return sum_many_periods<uint32_t>(stakes, total, poll);
    };
    const Census alone = sum_few_periods(stakes, total, never_stop);
    EXPECT_EQ(count(never_stop), alone);
    EXPECT_EQ(stopping.run(count), alone);
    EXPECT_GE(stopping.stops, 2);
  }
}

TEST(CensusSums, AreTheSameAfterStopsAmongTheClimbs) {
  const Stakes stakes{{3, 2}, Rounding::up};
  const int64_t total = 6'000'001;
  testing::Stopping stopping(9);
  const auto count = [&](const Poll& poll) {
    return sum_many_periods<uint32_t>(stakes, total, poll);
  };
  EXPECT_EQ(stopping.run(count), sum_few_periods(stakes, total, never_stop));

  testing::Stopping among_climbs(1);
  const int64_t games = among_climbs.run([&](const Poll& poll) {
    int64_t sum = 0;
    const std::unique_ptr<Climbs> climbs =
        climbs_below(stakes, total / 4, [&](auto /*arrivals*/, auto lengths) {
          sum += std::reduce(lengths.begin(), lengths.end());
        });
    const Resumable work(poll, {"climbs", {}}, [&](State& state) { state(sum, *climbs); });
    climbs->follow(work);
    return sum;
  });
  EXPECT_GE(among_climbs.stops, 1);
  EXPECT_EQ(games, total / 4 - 1);  // each holding is on one climb
}

TEST(CensusSums, ClimbsMatchFollowingEachHolding) {
  std::mt19937_64 random(7);
  for (int trial = 0; trial < 40; ++trial) {
    const auto denominator = static_cast<int64_t>(9 + random() % (10 << trial % 10));
    expect_climbs_as_followed({Fraction::reduced(denominator + 1 + trial % 7, denominator),
                               static_cast<Rounding>(trial % 3)},
                              static_cast<int64_t>(1 + random() % 300'000));
  }
  expect_climbs_as_followed({{3, 2}, Rounding::up}, 1);
  // This fills more than one block of the largest size.
  expect_climbs_as_followed({{515, 513}, Rounding::nearest}, 17'500'000);
}

TEST(CensusSums, DoublingPassesSixtyFourBits) {
  const int64_t power = int64_t{1} << 62;
  EXPECT_TRUE(sums_of({}, power).games == int128_t{61} * power + 1);
  // The order of 2 modulo the prime 2^61 - 1 is 61.
  const int64_t prime = power / 2 - 1;
  EXPECT_TRUE(sums_of({}, 4 * prime) ==
              (CensusSums{5, int128_t{prime - 1} * 4 * 61, (prime - 1) / 61}));
  for (const int128_t sum : {int128_t{power} * power + 5, int128_t{-7}, -int128_t{power} * 99}) {
    EXPECT_TRUE(sum_of(digits_of(sum)) == sum);
  }
}

TEST(CensusSums, MatchTheDiagonalsOfAMap) {
  constexpr int64_t side = 200;
  const std::string stakes =
      "multiplier = [2, 3, 6, 1.1, 1.5, 2.001, 2.5]\nrounding = ['down', 'up']\n";
  const MemoryRun map(
      map_study(),
      fmt::format("{0}a = {{ from = 1, to = {1} }}\nb = {{ from = 1, to = {1} }}", stakes, side));
  const MemoryRun census(census_study(), fmt::format("{}total = {{ from = 2, to = {} }}{}", stakes,
                                                     side + 1, store_sums));
  const std::vector<int64_t> games = map.wholes("games");
  const std::vector<int64_t> periods = map.wholes("period");
  for (int64_t point = 0; point < census.sweep().points(); ++point) {
    const int64_t total = census.sweep().at(keys::total, point);
    double cycling = 0;
    double games_sum = 0;
    double period_sum = 0;
    double cycles = 0;
    for (int64_t a = 1; a < total; ++a) {
      const int64_t at = (point / side * side + a - 1) * side + total - a - 1;
      const auto period = static_cast<double>(periods[at]);
      cycling += period > 0 ? 1 : 0;
      games_sum += period > 0 ? 0 : static_cast<double>(games[at]);
      period_sum += period;
      cycles += games[at] == 0 ? 1 / period : 0;
    }
    SCOPED_TRACE(census.sweep().point_text(point));
    const double endings = static_cast<double>(total - 1) - cycling;
    ASSERT_THAT(census.real("mean_games", point), NanSensitiveDoubleEq(games_sum / endings));
    ASSERT_THAT(census.real("mean_period", point), NanSensitiveDoubleEq(period_sum / cycling));
    ASSERT_EQ(census.whole("cycles", point), std::llround(cycles));
  }
}

TEST(CensusSums, AddUpOverTheParts) {
  // The second total is three times the first, whose 14 cycling starts are those of 4, 10 and 40.
  const MemoryRun run(census_study(), "multiplier = 3\ntotal = [1e12, 3e12]" + store_sums);
  ASSERT_GT(run.plan().blocks(), 10);
  const Census of_forty = play_every_start({{{3}}, 40, true}).value();
  for (const int64_t point : {0, 1}) {
    EXPECT_EQ(run.whole("cycles", point), of_forty.sums.cycles);
    EXPECT_EQ(run.real("mean_period", point), of_forty.mean_period());
  }
  // These sums are from games_by_ranges, which takes too long to run here.
  EXPECT_EQ(run.real("mean_games", 0), 2999999994547.0 / (1e12 - 15));
  EXPECT_EQ(run.real("mean_games", 1), 8999999989065.0 / (3e12 - 29));
}

TEST(CensusSums, AuditNoticesEachWrongValue) {
  for (const char* name : {"mean_games", "mean_period", "cycles"}) {
    MemoryRun run(census_study(),
                  "multiplier = [3, 1.5]\nrounding = 'up'\ntotal = [40, 81]" + store_sums);
    EXPECT_THAT(run.audit(4), IsEmpty());
    run.change(name, 0, 1);
    EXPECT_FALSE(run.audit(4).empty()) << name;
  }
}

TEST(RandomMeans, MatchTheRulesForAnyHistogram) {
  const std::string keys =
      "multiplier = [2, 3, 2.01, 1.5]\nrounding = 'up'\nmax_amount = [40, 1e12]\nstarts = 1500\n"
      "max_games = 4000\nstore = ['mean_games']\n";
  for (const int64_t cells : {1, 2, 256, 5000}) {
    const MemoryRun run(random_study(), fmt::format("{}histogram_length = {}", keys, cells));
    for (int64_t point = 0; point < run.sweep().points(); ++point) {
      std::vector<int64_t> histogram(cells);
      std::vector<double> games;
      for (int64_t start = 0; start < 1500; ++start) {
        const auto [a, b] = random_start(run.sweep().stream_key(point),
                                         run.sweep().at(keys::max_amount, point), start);
        const Fate fate = play(a, b, stakes_at(run.sweep(), point), 4000);
        if (fate.period != 0) continue;
        ++histogram[std::min(fate.games, cells - 1)];
        games.push_back(static_cast<double>(fate.games));
      }
      EXPECT_EQ(run.wholes("games_histogram", {point * cells, (point + 1) * cells}), histogram);
      const auto count = static_cast<double>(games.size());
      const double mean = std::reduce(games.begin(), games.end()) / count;
      double squares = 0;
      for (const double each : games) squares += (each - mean) * (each - mean);
      EXPECT_THAT(run.real("mean_games", point), NanSensitiveDoubleEq(mean));
      EXPECT_THAT(
          run.real("mean_games_stderr", point),
          ::testing::NanSensitiveDoubleNear(std::sqrt(squares / (count - 1) / count), 1e-9));
    }
    EXPECT_THAT(run.audit(1), IsEmpty());
  }
}

TEST(RandomMeans, AreNearTheirLimitJustAboveDoubling) {
  const MemoryRun run(random_study(),
                      "multiplier = 2.001\nrounding = 'down'\nmax_amount = 1e15\nstarts = 3e4\n"
                      "store = ['mean_games']");
  ASSERT_GT(run.plan().blocks(), 1);
  EXPECT_NEAR(run.real("mean_games", 0), 2.001 / 0.001, 4 * run.real("mean_games_stderr", 0));
  EXPECT_NEAR(run.real("mean_games_stderr", 0), 2000 / std::sqrt(3e4), 1);
}

TEST(RandomMeans, SumsPassSixtyFourBits) {
  RandomTally tally(
      testing::sweep_of(random_study(), "max_amount = 9\nstarts = 1\nstore = ['mean_games']"));
  const int64_t half = 500'000'000'000'000;
  tally.count(Outcome::bust) = 2 * half;
  tally.add_endings(largest_int32, half);
  tally.add_endings(largest_int32 - 2, half);
  EXPECT_DOUBLE_EQ(tally.mean_games().value, largest_int32 - 1);
  EXPECT_DOUBLE_EQ(tally.mean_games().standard_error, 1 / std::sqrt(1e15 - 1));
}

TEST(SurvivorList, MatchesTheRules) {
  const MemoryRun run(survivors_study(),
                      "multiplier = [6, 3, 4, 10, 999]\nmax_total = 800\nstore = ['starts']");
  std::array<std::vector<int64_t>, 5> played;
  for (const int64_t m : {3, 4, 6, 10}) {
    for (int64_t total = 2; total <= 800; ++total) {
      for (int64_t a = 1; a < total; ++a) {
        const Fate fate = play(a, total - a, {{m}});
        if (fate.outcome == Outcome::bust || std::gcd(a, total) != 1) continue;
        const std::array row{m, total, a, fate.games, fate.period};
        for (size_t i = 0; i < row.size(); ++i) played[i].push_back(row[i]);
      }
    }
  }
  EXPECT_EQ(run.wholes("start_multiplier"), played[0]);
  EXPECT_EQ(run.wholes("start_total"), played[1]);
  EXPECT_EQ(run.wholes("start_a"), played[2]);
  EXPECT_EQ(run.wholes("start_games"), played[3]);
  EXPECT_EQ(run.wholes("start_period"), played[4]);
}

TEST(SurvivorList, HasTheKnownLengthAndLongestPeriod) {
  const MemoryRun run(survivors_study(), "max_total = 1e5\nstore = ['starts']");
  EXPECT_EQ(run.size("start_a"), 41'470);
  EXPECT_EQ(std::ranges::max(run.wholes("start_period")), 30);
}

TEST(SurvivorList, IsAboutAsLongAsEstimatedAndHoldsSurvivorsAtAnySize) {
  for (const auto& [m, max_total] :
       {std::pair<int64_t, int64_t>{3, 2'000'000}, {5, 100'000'000}, {1000, largest_amount}}) {
    const MemoryRun run(
        survivors_study(),
        fmt::format("multiplier = {}\nmax_total = {}\nstore = ['starts']", m, max_total));
    EXPECT_NEAR(ListingSize(m, max_total).starts / static_cast<double>(run.size("start_a")), 1.3,
                0.5)
        << m;
    Audit audit(run, 3000);
    audit_listing(SurvivorTable::read(run), audit);
    EXPECT_THAT(audit.wrong(), IsEmpty());
  }
}

TEST(SurvivorList, AuditNoticesEachWrongValue) {
  for (const char* name :
       {"starts", "start_multiplier", "start_total", "start_a", "start_games", "start_period"}) {
    MemoryRun run(survivors_study(), "max_total = 10\nstore = ['starts']");
    EXPECT_THAT(run.audit(20), IsEmpty());
    run.change(name, 2, 1);
    EXPECT_FALSE(run.audit(20).empty()) << name;
  }
}

}  // namespace
}  // namespace parlour::cribbage
