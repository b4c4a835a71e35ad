#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "core/errors.hpp"
#include "games/catalog.hpp"
#include "games/take/heaps.hpp"
#include "games/take/move_sets.hpp"
#include "games/take/parameters.hpp"
#include "games/take/random_sets.hpp"
#include "games/take/strategy.hpp"
#include "support/memory_run.hpp"
#include "support/watching.hpp"

namespace parlour::take {
namespace {

using testing::MemoryRun;
using Wholes = std::vector<int64_t>;

constexpr std::string_view chances = "first_player_win_chance";
const std::string both_conventions = "convention = ['misere', 'normal']\n";

std::string refusal_of(const Study& study, const std::string& keys) {
  try {
    const MemoryRun run(study, keys);
  } catch (const BadInput& refusal) {
    return refusal.what();
  }
  return "";
}

// Every value of a sweep under `both_conventions`, against the literal rules.
void expect_literal_piles(const std::string& keys) {
  SCOPED_TRACE(keys);
  const MemoryRun run(piles_study(), both_conventions + keys);
  const Axis& sets = run.sweep().axis(keys::moves);
  const Axis& piles = run.sweep().axis(keys::pile);
  const int64_t greatest = piles.greatest().numerator;
  Wholes losing, wins, moves, grundy;
  for (int64_t index = 0; index < sets.size(); ++index) {
    const Moves set = moves_up_to(sets.value(index), greatest);
    for (const Sequence sequence : {Sequence::misere_wins, Sequence::wins, Sequence::grundy}) {
      const std::vector<int32_t> values = literal_values(set, sequence, greatest + 1);
      if (sequence != Sequence::grundy) losing.push_back(0);
      for (int64_t i = 0; i < piles.size(); ++i) {
        const int64_t pile = piles.whole(i);
        (sequence == Sequence::grundy ? grundy : wins).push_back(values[pile]);
        if (sequence == Sequence::grundy) continue;
        moves.push_back(literal_winning_move(set, values, pile));
        losing.back() += 1 - values[pile];
      }
    }
  }
  EXPECT_EQ(run.wholes("losing_piles"), losing);
  EXPECT_EQ(run.wholes("first_player_wins"), wins);
  EXPECT_EQ(run.wholes("winning_move"), moves);
  EXPECT_EQ(run.wholes("grundy"), grundy);
  EXPECT_EQ(run.audit(4), std::vector<std::string>{});
  EXPECT_EQ(
      MemoryRun(piles_study(), both_conventions + keys + "\nstore = []").wholes("losing_piles"),
      losing);
}

TEST(TakePiles, TakeTwoMatchesTheKnownValues) {
  const MemoryRun run(piles_study(), both_conventions + "pile = { from = 0, to = 11 }");
  EXPECT_EQ(run.wholes("first_player_wins", {0, 12}), (Wholes{1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1}));
  EXPECT_EQ(run.wholes("first_player_wins", {12, 24}),
            (Wholes{0, 1, 1, 0, 1, 1, 0, 1, 1, 0, 1, 1}));
  EXPECT_EQ(run.wholes("winning_move", {12, 24}), (Wholes{0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 2}));
  EXPECT_EQ(run.wholes("losing_piles"), (Wholes{4, 4}));
}

TEST(TakePiles, SubtractASquareMatchesOeisA030193) {
  const MemoryRun run(piles_study(),
                      "moves = 'squares'\npile = { from = 0, to = 65535 }\n"
                      "store = ['first_player_wins']");
  Wholes losing;
  for (int64_t pile = 0; pile <= 34; ++pile) {
    if (run.whole("first_player_wins", pile) == 0) losing.push_back(pile);
  }
  EXPECT_EQ(losing, (Wholes{0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34}));
  EXPECT_EQ(run.whole("losing_piles", 0), 2053);
}

TEST(TakePiles, NamedSetsHaveTheirMembers) {
  EXPECT_EQ(moves_up_to("cubes", 64), (Moves{1, 8, 27, 64}));
  EXPECT_EQ(moves_up_to("triangular", 21), (Moves{1, 3, 6, 10, 15, 21}));
  EXPECT_EQ(moves_up_to("cubes", largest_int32).back(), 1290 * 1290 * 1290);
  EXPECT_EQ(moves_up_to("triangular", largest_int32).back(), 65'535 * 32'768);
  EXPECT_EQ(moves_up_to("squares", 25), (Moves{1, 4, 9, 16, 25}));
  EXPECT_EQ(moves_up_to("primes", 25), (Moves{2, 3, 5, 7, 11, 13, 17, 19, 23}));
  EXPECT_EQ(moves_up_to("fibonacci", 21), (Moves{1, 2, 3, 5, 8, 13, 21}));
  EXPECT_EQ(moves_up_to("factorials", 120), (Moves{1, 2, 6, 24, 120}));
}

TEST(TakePiles, EveryKindOfAxisFollowsTheRules) {
  for (const char* piles :
       {"0", "1", "[700, 3, 2999, 64]", "{ from = 0, to = 3000 }",
        "{ from = 5, to = 3000, step = 22 }", "[2900, 1900, 900]", "[3000, 2000, 1000, 0]"}) {
    expect_literal_piles(fmt::format(
        "moves = [[1], [2, 4, 7], [2, 5, 7], [31, 64, 65], [5, 4000], [9000], 'squares', 'primes', "
        "'fibonacci', 'factorials']\npile = {}",
        piles));
  }
  expect_literal_piles("moves = { move_count = 3, up_to = 12 }\npile = { from = 0, to = 900 }");
}

TEST(TakePiles, CubesAndTriangularNumbersFollowTheRules) {
  expect_literal_piles("moves = ['cubes', 'triangular']\npile = { from = 0, to = 5000 }");
}

// Against a search of the whole game, which uses no Grundy values.
TEST(TakeHeaps, TheWinningMovesAreThoseOfTheWholeGame) {
  constexpr int64_t piles = 12;
  RandomSets random(7);
  for (int64_t largest = 1; largest <= 9; ++largest) {
    const Moves moves = random.next(largest);
    const GrundyTable table({moves, Sequence::grundy, piles}, never_stop);
    std::map<Wholes, bool> wins;
    for (int64_t start = 0; start < piles * piles * piles; ++start) {
      const Wholes heaps{start / piles / piles, start / piles % piles, start % piles};
      std::vector<std::array<int64_t, 2>> winning;
      for (int64_t heap = 0; heap < 3; ++heap) {
        for (const int64_t move : moves) {
          Wholes left = heaps;
          left[heap] -= move;
          if (left[heap] >= 0 && !wins.at(left)) winning.push_back({heap, move});
        }
      }
      wins[heaps] = !winning.empty();
      const HeapsSolution solution = solve_heaps(table, heaps);
      ASSERT_EQ(solution.winning_moves, winning) << text_of(moves) << " at " << text_of(heaps);
      ASSERT_EQ(solution.grundy != 0, wins[heaps]);
    }
  }
}

TEST(TakePiles, RandomRangesBeyondMaxPilesFollowTheRules) {
  RandomSets random(3);
  for (int trial = 0; trial < 100; ++trial) {
    const int64_t first = random.below(300);
    expect_literal_piles(
        fmt::format("moves = [{}]\nmax_piles = 200\npile = {{ from = {}, to = {}, step = {} }}",
                    text_of(random.next(1 + random.below(10))), first, first + random.below(2000),
                    1 + random.below(50)));
  }
}

TEST(TakePiles, ALongAxisIsCutIntoSlices) {
  const MemoryRun run(
      piles_study(),
      "moves = [2, 4, 7]\npile = { from = 0, to = 4.2e6 }\nstore = ['winning_move']");
  ASSERT_EQ(run.plan().blocks(), 2);
  const std::vector<int32_t> wins = literal_values({2, 4, 7}, Sequence::wins, 4'200'001);
  EXPECT_EQ(run.whole("losing_piles", 0), std::ranges::count(wins, 0));
  for (int64_t pile = 0; pile <= 4'200'000; pile += 1000) {
    ASSERT_EQ(run.whole("winning_move", pile), literal_winning_move({2, 4, 7}, wins, pile));
  }
}

TEST(TakePiles, APeriodReachesTheGreatestPile) {
  // 2^63 - 1 leaves 1 on division by 3.
  const MemoryRun last(piles_study(), "pile = { from = '2^63-3', to = '2^63-1' }");
  EXPECT_EQ(last.wholes("grundy"), (Wholes{2, 0, 1}));
  EXPECT_EQ(last.wholes("winning_move"), (Wholes{2, 0, 1}));
  EXPECT_EQ(last.audit(1), std::vector<std::string>{});
  const MemoryRun all(piles_study(), "pile = { from = 1, to = '2^63-1' }\nstore = []");
  EXPECT_EQ(all.whole("losing_piles", 0), largest_int64 / 3);
  EXPECT_EQ(all.audit(1), std::vector<std::string>{});
}

TEST(TakePiles, APileOutOfReachIsRefusedByName) {
  for (const char* keys :
       {"moves = 'squares'\npile = 101\nmax_piles = 100", "moves = 'primes'\npile = 1e18",
        "moves = 'primes'\npile = 2e12\nmax_piles = 1e13",
        "moves = [2, 5, 7]\npile = 22\nmax_piles = 21",
        "moves = [2, 4, 7]\npile = 99\nmax_piles = 10"}) {
    EXPECT_NE(refusal_of(piles_study(), keys).find("max_piles"), std::string::npos) << keys;
  }
  for (const char* keys : {"moves = 'squares'\npile = 100\nmax_piles = 100",
                           "moves = [2, 5, 7]\npile = 1e18\nmax_piles = 22",
                           "moves = [2, 4, 7]\npile = 99\nmax_piles = 10\nstore = []"}) {
    EXPECT_EQ(refusal_of(piles_study(), keys), "");
  }
  EXPECT_NE(refusal_of(fairness_study(), "pile = 11\nmax_piles = 10").find("max_piles"),
            std::string::npos);
}

TEST(TakePiles, TheAuditNoticesAWrongValue) {
  for (const char* dataset : {"losing_piles", "first_player_wins", "winning_move", "grundy"}) {
    MemoryRun run(piles_study(), "moves = [2, 5, 7]\npile = [1e15, 4, 9]");
    run.change(dataset, 0, 1);
    EXPECT_EQ(run.audit(1).size(), 1) << dataset;
  }
}

// OEIS A355556, A019307 and A297963.
TEST(TakePiles, FirstPilesMatchTheKnownValues) {
  const MemoryRun run(
      piles_study(),
      "moves = ['factorials', 'fibonacci', [1, 2]]\npile = [5, 630373]\nstore = ['first_pile']");
  const Wholes factorials{0,     1,      2,  6,  5050, 5056, 5064, 40520,
                          40696, 630373, -1, -1, -1,   -1,   -1,   -1};
  EXPECT_EQ(run.wholes("first_pile", {0, 16}), factorials);
  EXPECT_EQ(run.wholes("first_pile", {16, 32}),
            (Wholes{0, 1, 2, 3, 8, 9, 144, 145, 167, 627, 2677, 2725, 2726, 12071, 48652, 206025}));
  EXPECT_EQ(run.wholes("first_pile", {32, 36}), (Wholes{0, 1, 2, -1}));
  EXPECT_EQ(run.audit(3), std::vector<std::string>{});
  const MemoryRun squares(piles_study(), "moves = 'squares'\npile = 1053\nstore = ['first_pile']");
  EXPECT_EQ(squares.wholes("first_pile"),
            (Wholes{0, 1, 4, 25, 28, 29, 75, 103, 200, 234, 315, 364, 479, 633, 802}));
}

TEST(TakePiles, LosingPilesBelowCoverWholePowers) {
  const auto counts = [](const std::string& keys) {
    const MemoryRun run(piles_study(), keys + "\nstore = ['losing_piles_below']");
    EXPECT_EQ(run.audit(2), std::vector<std::string>{});
    return run.wholes("losing_piles_below");
  };
  EXPECT_EQ(counts("pile = 0"), Wholes{1});
  EXPECT_EQ(counts("pile = 14"), (Wholes{1, 1, 2, 3}));
  EXPECT_EQ(counts(both_conventions + "pile = 15"), (Wholes{0, 1, 1, 3, 5, 1, 1, 2, 3, 6}));
  EXPECT_EQ(counts("moves = 'squares'\npile = 65535").back(), 2053);
  const Wholes all = counts("pile = '2^63-1'");
  EXPECT_EQ(all.size(), 64U);
  EXPECT_EQ(all.back(), largest_int64 / 3 + 1);
}

TEST(TakePiles, TheAuditNoticesAWrongSummary) {
  for (const char* dataset : {"first_pile", "losing_piles_below"}) {
    MemoryRun run(piles_study(),
                  fmt::format("moves = 'cubes'\npile = 900\nstore = ['{}']", dataset));
    run.change(dataset, 2, 1);
    EXPECT_EQ(run.audit(1).size(), 1) << dataset;
  }
}

TEST(TakeStrategy, SaysWhichPilesToLeave) {
  const auto text = [](const Moves& moves, Sequence sequence) {
    return strategy_text(WinsTable({moves, sequence, 1000}, never_stop),
                         literal_periodicity(moves, sequence, 1000));
  };
  EXPECT_EQ(text({1, 2}, Sequence::wins), "leave a multiple of 3");
  EXPECT_EQ(text({1, 2}, Sequence::misere_wins), "leave 1 more than a multiple of 3");
  EXPECT_EQ(text({1, 3}, Sequence::misere_wins), "leave an odd number");
  EXPECT_EQ(text({1, 3, 4}, Sequence::wins),
            "leave a pile whose remainder on division by 7 is 0 or 2");
  EXPECT_EQ(text({2, 4, 7}, Sequence::wins),
            "leave a multiple of 3, if that is at least 4; or else leave 0 or 1");
  EXPECT_EQ(text({20}, Sequence::wins), "");
}

TEST(TakePiles, ListingManyPrimesPolls) {
  testing::Watching stop(1);
  EXPECT_THROW(shape_table("primes", Sequence::wins, 10'000'000, 10'000'000, stop), Failure);
}

TEST(TakeFairness, RandomTakeTwoMatchesTheKnownValues) {
  const MemoryRun run(fairness_study(),
                      "random_move_first = 1\nrandom_move_second = 1\npile = { from = 0, to = 6 }");
  EXPECT_EQ(run.reals(chances), (std::vector{0.0, 1.0, 0.5, 0.25, 0.625, 0.5625, 0.40625}));
}

TEST(TakeFairness, PerfectPlayersWinExactlyTheWinningPiles) {
  const std::string keys =
      both_conventions + "moves = [[2, 5, 7], [3, 70]]\npile = { from = 0, to = 500 }";
  const Wholes wins = MemoryRun(piles_study(), keys).wholes("first_player_wins");
  EXPECT_EQ(MemoryRun(fairness_study(), keys).reals(chances),
            std::vector<double>(wins.begin(), wins.end()));
}

// From 3 the first player leaves 2, where a random second player blunders half the time. A random
// first player beats a perfect one from 5 only by taking 2, and then 1 from 1 or 2 from 2.
TEST(TakeFairness, EachRateBelongsToItsPlayer) {
  const MemoryRun run(fairness_study(),
                      "random_move_first = [0, 1]\nrandom_move_second = [0, 1]\npile = [3, 5]");
  EXPECT_EQ(run.reals(chances), (std::vector{0.0, 1.0, 0.5, 1.0, 0.0, 0.25, 0.25, 0.5625}));
}

TEST(TakeFairness, EveryKindOfAxisFollowsTheRules) {
  for (const char* axis : {"0", "[700, 3, 64]", "[900, 600, 300]", "{ from = 2, to = 140000 }"}) {
    const MemoryRun run(fairness_study(),
                        fmt::format("{}moves = [[2, 3, 8], [4, 65]]\nrandom_move_first = 0.1\n"
                                    "random_move_second = [0, '1/3']\npile = {}",
                                    both_conventions, axis));
    const Axis& piles = run.sweep().axis(keys::pile);
    const std::vector<double> found = run.reals(chances);
    for (int64_t game = 0; game < 8; ++game) {
      const std::vector<double> expected =
          literal_win_chances(game < 4 ? Moves{2, 3, 8} : Moves{4, 65},
                              game % 4 < 2 ? Convention::misere : Convention::normal,
                              {0.1, game % 2 == 0 ? 0 : 1.0 / 3}, piles.greatest().numerator + 1);
      for (int64_t i = 0; i < piles.size(); ++i) {
        ASSERT_NEAR(found[game * piles.size() + i], expected[piles.whole(i)], 1e-11) << axis;
      }
    }
    EXPECT_EQ(run.audit(2), std::vector<std::string>{});
  }
}

TEST(TakeFairness, TheAuditNoticesAWrongValue) {
  MemoryRun run(fairness_study(), "random_move_first = 0.2\npile = { from = 0, to = 20 }");
  run.change(chances, 7, 1e-9);
  EXPECT_EQ(run.audit(1).size(), 1);
}

}  // namespace
}  // namespace parlour::take
