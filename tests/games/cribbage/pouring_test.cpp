#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <thread>
#include <utility>

#include "core/errors.hpp"
#include "games/catalog.hpp"
#include "games/cribbage/pouring/audit.hpp"
#include "games/cribbage/pouring/one_start.hpp"
#include "games/cribbage/pouring/parameters.hpp"
#include "games/cribbage/pouring/pruned.hpp"
#include "support/each_simd_target.hpp"
#include "support/memory_run.hpp"
#include "support/refusal.hpp"
#include "support/stopping.hpp"
#include "support/watching.hpp"

namespace parlour::cribbage {

void PrintTo(const PouringCensus& census, std::ostream* out) {
  *out << fmt::format("histogram {} never {} hardest {}", amounts_text(census.histogram),
                      census.never, amounts_text(census.hardest));
}

namespace {

using testing::MemoryRun;

constexpr SolveLimits ample_limits{.tries = 1'000'000'000, .states = 1'000'000};

Purses random_pouring_start(std::mt19937_64& random, int64_t players, uint64_t most) {
  Purses start(players);
  for (int64_t& amount : start) amount = static_cast<int64_t>(1 + random() % most);
  return start;
}

void expect_legal_solution(const Solution& solution, const Purses& start, int64_t multiplier) {
  ASSERT_EQ(std::ssize(solution.states), solution.games + 1);
  EXPECT_EQ(solution.states.front(), start);
  EXPECT_TRUE(someone_is_cleared(solution.states.back()));
  for (int64_t game = 0; game < solution.games; ++game) {
    EXPECT_THAT(after_each_game(solution.states[game], multiplier),
                ::testing::Contains(solution.states[game + 1]));
  }
}

// The least total with a start that needs n games, from n = `first_games`.
std::vector<int64_t> least_totals(int64_t players, int64_t last_total, int64_t first_games,
                                  int64_t min_games) {
  const MemoryRun run(
      pouring_study(),
      fmt::format("players = {0}\ntotal = {{ from = {0}, to = {1} }}\nmin_games = {2}", players,
                  last_total, min_games));
  std::vector<int64_t> totals;
  for (int64_t point = 0; point < run.sweep().points(); ++point) {
    if (run.whole("most_games", point) >= first_games + std::ssize(totals)) {
      totals.push_back(players + point);
    }
  }
  return totals;
}

HardStarts hardest_of_all_parts(const PrunedSearch& search, const TripleGames& triples) {
  HardStarts hardest;
  for (int64_t part = 0; part < search.parts; ++part) {
    for (const auto& [total, hard] : search_pruned(search, part, triples, never_stop)) {
      HardStart& kept = hardest[total];
      if (std::pair(-hard.games, hard.amounts) < std::pair(-kept.games, kept.amounts)) kept = hard;
    }
  }
  return hardest;
}

TEST(Pouring, AGameMultipliesThePoorerIfTheRicherCanPay) {
  EXPECT_EQ(after_each_game({9, 5, 5}, 2),
            (std::vector<Purses>{{4, 10, 5}, {4, 5, 10}, {9, 10, 0}}));
  EXPECT_EQ(after_each_game({2, 3, 4}, 3), (std::vector<Purses>{{6, 3, 0}}));
  EXPECT_TRUE(after_each_game({3, largest_amount}, largest_int64).empty());
}

TEST(Pouring, BackwardSearchMatchesTheRules) {
  const std::array last_totals{0, 0, 130, 64, 40, 32, 30, 28, 27};
  for (const int64_t multiplier : Purses{2, 3, 4, 6, 7, 20, largest_int64}) {
    for (int64_t players = 2; players <= most_players; ++players) {
      for (int64_t total = players; total <= last_totals[players]; ++total) {
        const PouringTotal searched{multiplier, players, total};
        const PouringCensus poured = pour_every_start(searched);
        testing::on_each_simd_target([&] {
          EXPECT_EQ(search_backwards(searched, never_stop), poured)
              << multiplier << " " << players << " " << total;
        });
      }
    }
  }
}

TEST(Pouring, BackwardSearchMatchesTheRulesOverManyBatches) {
  for (const PouringTotal searched :
       {PouringTotal{2, 3, 401}, {3, 3, 360}, {2, 4, 121}, {3, 5, 72}, {2, 8, 51}}) {
    const PouringCensus poured = pour_every_start(searched);
    testing::on_each_simd_target(
        [&] { EXPECT_EQ(search_backwards(searched, never_stop), poured); });
  }
}

TEST(Pouring, NumbersPassThirtyTwoBitsInOrder) {
  const StartNumbers numbers(5, 2000);
  ASSERT_GT(numbers.size(), int64_t{1} << 32);
  EXPECT_NEAR(rough_starts(5, 2000) / static_cast<double>(numbers.size()), 1, 1e-4);
  StartWalk walk(numbers, 0);
  Rising before{};
  for (int64_t number = 0; number < numbers.size(); number += 1'000'003) {
    const Rising start = walk.start_at(number);
    ASSERT_EQ(numbers.number_of(start), number);
    ASSERT_LT(std::exchange(before, start), start);
  }
  EXPECT_EQ(numbers.number_of({400, 400, 400, 400, 400}), numbers.size() - 1);
}

// No table of these totals fits a test, so the lanes are checked by themselves.
void expect_exact_lanes(int players, int64_t total) {
  const StartNumbers numbering(players, static_cast<uint32_t>(total));
  std::mt19937_64 random(3);
  for (const int64_t m : Purses{2, 3, 12, 65'537, total / 2 - 1, total + 1}) {
    const BatchRules rules(players, static_cast<uint32_t>(m), static_cast<uint32_t>(total));
    StartBatch starts;
    std::vector<int64_t> numbers;
    std::vector<uint32_t> winners;
    for (uint32_t i = 0; i < StartBatch::most_starts; ++i) {
      const int drawn = std::max(players - 1, 2);
      Purses start = random_pouring_start(random, drawn, total / drawn - 1);
      start[0] = std::max<int64_t>(start[0] >> i % 31, 1);
      if (i % 2 == 0 && start[1] >= m) start[1] -= start[1] % m;
      start.resize(players - 1);
      start.push_back(total - std::reduce(start.begin(), start.end()));
      std::ranges::sort(start);
      for (int place = 0; place < players; ++place) {
        starts.column(place)[i] = static_cast<uint32_t>(start[place]);
      }
      starts.column(players)[i] = i;
      if (start[1] % m == 0) winners.push_back(i);
      const std::vector<Purses> played = after_each_game({start[0], start.back()}, m);
      if (!played.empty() && std::ranges::min(played[0]) > 0) {
        start[0] = played[0][0];
        start.back() = played[0][1];
      }
      std::ranges::sort(start);
      Rising after{};
      std::ranges::copy(start, after.begin());
      numbers.push_back(numbering.number_of(after));
    }
    starts.count = StartBatch::most_starts;
    testing::on_each_simd_target([&] {
      BatchNumbers found;
      find_numbers(rules, numbering, starts, {0, players - 1, false}, found);
      EXPECT_EQ(std::vector(found.begin(), found.begin() + std::ssize(numbers)), numbers) << m;
      StartBatch copied;
      copy_possible_winners(rules, starts, 1, copied);
      EXPECT_EQ(std::vector(copied.column(players), copied.column(players) + copied.count), winners)
          << m;
    });
  }
}

TEST(Pouring, LanesAreExactAtTheLargestTotals) {
  expect_exact_lanes(2, largest_pouring_total);
  expect_exact_lanes(3, 10'000'000);  // whose tables would take 3 TB
  // Each of these has nearly 2^48 starts.
  expect_exact_lanes(4, 343'000);
  expect_exact_lanes(5, 30'000);
  expect_exact_lanes(6, 7'500);
  expect_exact_lanes(7, 3'150);
  expect_exact_lanes(8, 1'750);
}

TEST(Pouring, ASearchIsTheSameOnManyThreadsAndAfterStops) {
  for (const PouringTotal searched : {PouringTotal{2, 3, 14'501}, {3, 5, 481}}) {
    const PouringCensus alone = search_backwards(searched, never_stop);
    const testing::OnThreads threads(3);
    testing::Stopping stopping(37);
    EXPECT_EQ(stopping.run([&](const Poll& poll) { return search_backwards(searched, poll); }),
              alone);
    EXPECT_GE(stopping.stops, 2);
  }
}

TEST(Pouring, APrunedSearchIsTheSameOnManyThreadsAndAfterStops) {
  std::vector<int64_t> totals(140);
  std::iota(totals.begin(), totals.end(), 6);
  const PrunedSearch search(6, totals, 3);
  TripleGames triples(totals.back());
  triples.fill(never_stop);
  const auto run = [&](const Poll& poll) { return search_pruned(search, 0, triples, poll); };
  const HardStarts alone = run(never_stop);
  EXPECT_EQ(alone.at(123).amounts, search_backwards({2, 6, 123}, never_stop).hardest);
  const testing::OnThreads threads(3);
  testing::Stopping stopping(7);
  EXPECT_EQ(stopping.run(run), alone);
  EXPECT_GE(stopping.stops, 2);
}

// OEIS A256001, A383586, A383587 and A383588.
TEST(Pouring, FindsThePublishedRecords) {
  EXPECT_EQ(least_totals(3, 600, 1, 0), (Purses{3, 6, 11, 15, 23, 27, 45, 81, 105, 195, 329, 597}));
  EXPECT_EQ(least_totals(4, 180, 1, 0), (Purses{4, 10, 20, 40, 76, 177}));
  EXPECT_EQ(least_totals(5, 80, 1, 0), (Purses{5, 15, 31, 71}));
  EXPECT_EQ(least_totals(6, 50, 1, 0), (Purses{6, 21, 45}));
  EXPECT_EQ(least_totals(4, 390, 7, 7), Purses{387});
  EXPECT_EQ(least_totals(5, 180, 5, 5), Purses{176});
  EXPECT_EQ(least_totals(5, 445, 6, 6), Purses{444});
  EXPECT_EQ(least_totals(6, 125, 4, 4), Purses{123});
  EXPECT_EQ(least_totals(6, 336, 5, 5), Purses{335});
}

TEST(Pouring, LargerPublishedRecordsNeedTheirGames) {
  for (const auto& [searched, games] : {std::pair{PouringTotal{2, 3, 885}, 13},
                                        {{2, 3, 1425}, 14},
                                        {{2, 3, 2793}, 15},
                                        {{2, 3, 4725}, 16},
                                        {{2, 3, 8025}, 17},
                                        {{2, 4, 829}, 8}}) {
    EXPECT_EQ(search_backwards(searched, never_stop).most_games(), games) << searched.total;
  }
}

TEST(Pouring, TwoPlayersClearWhatTheCensusDoes) {
  const std::string keys = "multiplier = [2, 3, 6]\ntotal = { from = 2, to = 300 }\n";
  const MemoryRun census(census_study(), keys);
  const MemoryRun pouring(pouring_study(), keys + "players = 2\nstore = ['never']");
  for (int64_t point = 0; point < pouring.sweep().points(); ++point) {
    const PouringTotal searched = pouring_total_at(pouring.sweep(), point);
    const int64_t tie = searched.multiplier == 2 && searched.total % 2 == 0 ? 1 : 0;
    const int64_t cleared = searched.total / 2 - pouring.whole("never", point);
    ASSERT_EQ(2 * cleared - tie, census.whole("cleared", point)) << searched.total;
  }
}

TEST(Pouring, PrunedSearchMatchesTheFullOne) {
  TripleGames triples(180);
  triples.fill(never_stop);
  for (const auto& [players, last] : {std::pair{4, 180}, {5, 90}, {6, 60}, {7, 56}, {8, 50}}) {
    HardStarts full;
    std::vector<int64_t> totals;
    for (int64_t total = players; total <= last; total += total % 7 == 0 ? 2 : 1) {
      const PouringCensus census = search_backwards({2, players, total}, never_stop);
      full[total] = {census.most_games(), census.hardest};
      totals.push_back(total);
    }
    for (int64_t min_games = 1; min_games <= 7; ++min_games) {
      std::erase_if(full, [&](const auto& each) { return each.second.games < min_games; });
      PrunedSearch search(players, totals, min_games);
      search.parts = min_games % 2 == 0 ? 1 : 3;
      EXPECT_TRUE(hardest_of_all_parts(search, triples) == full) << players << " " << min_games;
    }
  }
}

TEST(Pouring, ThreadsFinishATableOfTriplesThatWasStopped) {
  TripleGames triples(90);
  testing::Watching stop(40);
  EXPECT_THROW(triples.fill(stop), Failure);
  std::jthread other([&] { triples.fill(never_stop); });
  triples.fill(never_stop);
  std::mt19937_64 random(4);
  for (int trial = 0; trial < 500; ++trial) {
    const Purses start = random_pouring_start(random, 3, 30);
    ASSERT_EQ(triples.in_any_order(start[0], start[1], start[2]),
              shortest_solution(start, 2, 1000).games);
  }
}

TEST(Pouring, SolvesTheKnownStarts) {
  for (const auto& [start, games] : {std::pair{Purses{5, 9, 13}, 6},
                                     {{101, 295, 489}, 13},
                                     {{26, 47, 50, 54}, 6},
                                     {{7, 20, 123, 139, 155}, 6},
                                     {{7, 23, 40, 45, 81, 139}, 5}}) {
    const Solution solution = solve_start(start, 2, ample_limits);
    EXPECT_EQ(solution.games, games);
    expect_legal_solution(solution, start, 2);
  }
}

TEST(Pouring, SolvesRandomStartsAsTheRulesDo) {
  std::mt19937_64 random(5);
  int decided = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    const auto multiplier = static_cast<int64_t>(trial % 5 == 0 ? 3 + random() % 2 : 2);
    Purses start = random_pouring_start(random, 2 + trial % 7, 60);
    const Solution expected = shortest_solution(start, multiplier, 3000);
    if (expected.verdict == Solution::past_limit) continue;
    ++decided;
    // Scaling changes no game, and takes the total to the limit.
    const int64_t scale = largest_int64 / std::reduce(start.begin(), start.end());
    for (int64_t& amount : start) amount *= trial % 2 == 0 ? 1 : scale;
    const Solution solution = solve_start(start, multiplier, ample_limits);
    ASSERT_EQ(solution.verdict, expected.verdict) << amounts_text(start);
    ASSERT_EQ(solution.games, expected.games) << amounts_text(start);
    if (solution.verdict == Solution::found) expect_legal_solution(solution, start, multiplier);
  }
  EXPECT_GT(decided, 1400);
}

TEST(Pouring, TwoPlayersAreAlwaysDecided) {
  EXPECT_EQ(solve_start({1, largest_amount}, 2, {}).games, 62);
  EXPECT_EQ(solve_start({2, largest_amount}, 2, {}).verdict, Solution::impossible);
}

TEST(Pouring, ASearchPastItsLimitRulesOutOnlyWhatItTried) {
  for (int64_t limit = 1; limit < 30'000; limit *= 3) {
    for (const Solution& solution : {shortest_doubling_solution({101, 295, 489}, limit),
                                     shortest_solution({101, 295, 489}, 2, limit / 3)}) {
      EXPECT_EQ(solution.verdict, Solution::past_limit);
      EXPECT_LT(solution.games, 13);
    }
  }
}

TEST(PouringStudy, StoresEveryPointInOrder) {
  const MemoryRun run(pouring_study(),
                      "multiplier = [3, 2]\nplayers = [4, 2, 3]\ntotal = [27, 4, 16, 9]\n"
                      "store = ['games_histogram', 'never']");
  ASSERT_EQ(run.size("games_histogram"), 24 * (std::ranges::max(run.wholes("most_games")) + 1));
  const int64_t length = run.size("games_histogram") / 24;
  const auto sum = [](const std::vector<int64_t>& counts) {
    return std::reduce(counts.begin(), counts.end());
  };
  EXPECT_EQ(run.plan().items(), sum(run.wholes("games_histogram")) + sum(run.wholes("never")));
  for (int64_t point = 0; point < 24; ++point) {
    PouringCensus poured = pour_every_start(pouring_total_at(run.sweep(), point));
    EXPECT_EQ(run.whole("most_games", point), poured.most_games());
    EXPECT_EQ(run.text("hardest_start", point), amounts_text(poured.hardest));
    EXPECT_EQ(run.whole("never", point), poured.never);
    poured.histogram.resize(length);
    EXPECT_EQ(run.wholes("games_histogram", {point * length, (point + 1) * length}),
              poured.histogram);
  }
}

TEST(PouringStudy, MinGamesOnlyHidesEasyTotals) {
  const std::string keys =
      "multiplier = [2, 3]\nplayers = [3, 4, 5]\ntotal = { from = 110, to = 5, step = -1 }\n";
  const MemoryRun full(pouring_study(), keys);
  const MemoryRun pruned(pouring_study(), keys + "min_games = 4");
  std::vector<PouringTotal> points;
  for (int64_t point = 0; point < full.sweep().points(); ++point) {
    const bool is_hard = full.whole("most_games", point) >= 4;
    ASSERT_EQ(pruned.whole("most_games", point), is_hard ? full.whole("most_games", point) : -1);
    ASSERT_EQ(pruned.text("hardest_start", point),
              is_hard ? full.text("hardest_start", point) : "");
    points.push_back(pouring_total_at(full.sweep(), point));
  }
  EXPECT_EQ(PouringCut(points, 4).searches.size(), 1);
  EXPECT_THAT(pruned.audit(6), ::testing::IsEmpty());
}

TEST(PouringStudy, AuditNoticesEachWrongNumber) {
  for (const char* total : {"27", "401"}) {
    const std::string keys = fmt::format("total = {}\nstore = ['games_histogram', 'never']", total);
    EXPECT_THAT(MemoryRun(pouring_study(), keys).audit(1), ::testing::IsEmpty());
    for (const char* name : {"most_games", "games_histogram", "never"}) {
      for (const double change : {-1, 1}) {
        MemoryRun run(pouring_study(), keys);
        run.change(name, 0, change);
        EXPECT_FALSE(run.audit(1).empty()) << name << " at " << total;
      }
    }
  }
}

TEST(PouringStudy, StatesItsMemoryAndRefusesWhatItCannotDo) {
  const auto memory_of = [](const char* keys) {
    const Sweep sweep = testing::sweep_of(pouring_study(), keys);
    return pouring_study().plan(sweep)->memory();
  };
  EXPECT_NEAR(memory_of("total = 1.2e6").block, 1.2e11 * 3 / 8, 2e7);
  EXPECT_TRUE(testing::refuses([&] { memory_of("players = [3, 5]\ntotal = [9, 4]"); },
                               {"total of 4", "5 players"}));
  EXPECT_TRUE(testing::refuses([&] { memory_of("total = 1e10"); }, {"of memory"}));
  EXPECT_TRUE(testing::refuses([&] { memory_of("players = 8\ntotal = 1e6"); }, {"of memory"}));
  EXPECT_TRUE(testing::refuses([&] { memory_of("total = 9\nmin_games = 2\nstore = ['never']"); },
                               {"never", "min_games"}));
}

}  // namespace
}  // namespace parlour::cribbage
