#include "games/take/table/table.hpp"

#include <gtest/gtest.h>

#include "games/take/pile_stream.hpp"
#include "games/take/table/primes.hpp"
#include "games/take/table/winning_moves.hpp"
#include "support/each_simd_target.hpp"
#include "support/stopping.hpp"

namespace parlour::take {
namespace {

TableShape shape_of(const Value& set, Sequence sequence, int64_t piles) {
  return {moves_up_to(set, piles - 1), sequence, piles, 0, kind_of(set)};
}

// A value follows from those below it, so a table is right if each of its piles obeys the rules.
// Gives the first that does not, among every `step`-th from `first` on, or else -1.
template <class Table>
int64_t first_wrong_pile(const Table& table, int64_t first = 0, int64_t step = 1) {
  const TableShape& shape = table.shape;
  std::vector<int64_t> reached_from(shape.moves.size() + 2, -1);
  for (int64_t pile = first; pile < shape.size; pile += step) {
    for (const int64_t move : shape.moves) {
      if (move > pile) break;
      reached_from[table.at(pile - move)] = pile;
    }
    int value = 0;
    while (reached_from[value] == pile) ++value;
    if (shape.sequence != Sequence::grundy) value = std::min(value, 1);
    if (shape.sequence == Sequence::misere_wins && pile < shape.moves[0]) value = 1;
    if (table.at(pile) != value) return pile;
  }
  return -1;
}

template <class Table>
std::vector<int> values_of(const Table& table) {
  std::vector<int> values(table.shape.size);
  for (int64_t pile = 0; pile < table.shape.size; ++pile) values[pile] = table.at(pile);
  return values;
}

TEST(TakeTable, GrundyTilesFollowTheRulesOverSeveralSegments) {
  const testing::OnThreads threads(3);
  for (const auto& [set, piles] : {std::pair{"squares", 60'001},
                                   {"triangular", 40'003},
                                   {"cubes", 270'000},
                                   {"fibonacci", 400'000},
                                   {"factorials", 630'373}}) {
    const GrundyTable table(shape_of(set, Sequence::grundy, piles), never_stop);
    EXPECT_EQ(first_wrong_pile(table), -1) << set;
    testing::on_each_simd_target(
        [&] { EXPECT_EQ(values_of(GrundyTable(table.shape, never_stop)), values_of(table)); });
  }
}

// No named set has such values so early, so this one is made up.
TEST(TakeTable, GrundyTilesGoOnPastOneByte) {
  TableShape shape{{1, 2}, Sequence::grundy, 12'500, 0, SetKind::polynomial};
  for (int64_t move = 32; move < 1300; ++move) shape.moves.push_back(move < 1200 ? move : 7 * move);
  for (int64_t move = 3; move < 9; ++move) shape.moves.push_back(move);
  std::ranges::sort(shape.moves);
  GrundyTable table(shape, never_stop);
  ASSERT_TRUE(table.values.is_wide());
  EXPECT_EQ(first_wrong_pile(table), -1);
  const std::vector<int> values = values_of(table);
  testing::on_each_simd_target(
      [&] { EXPECT_EQ(values_of(GrundyTable(shape, never_stop)), values); });

  std::vector<int32_t> read(1000);
  table.values.read(11'500, read);
  EXPECT_EQ(read, std::vector(values.begin() + 11'500, values.end()));
  EXPECT_EQ(first_wrong_pile(wins_from(std::move(table), never_stop)), -1);
}

TEST(TakeTable, TheSieveFollowsTheRulesWithFarMoves) {
  const testing::OnThreads threads(3);
  for (const Sequence sequence : {Sequence::wins, Sequence::misere_wins}) {
    for (const char* set : {"squares", "triangular", "cubes", "fibonacci"}) {
      const WinsTable table(shape_of(set, sequence, 700'001), never_stop);
      std::vector<uint8_t> streamed(700'001);
      WinsStream(table.shape.moves, sequence, 1, never_stop).next(streamed);
      EXPECT_EQ(values_of(table), std::vector<int>(streamed.begin(), streamed.end())) << set;
      EXPECT_EQ(first_wrong_pile(table, 0, 41), -1) << set;
    }
  }
}

TEST(TakeTable, ThePrimesFollowTheRulesHoweverFewPilesAreListed) {
  const testing::OnThreads threads(3);
  const auto check = [](auto table, auto with_short_lists) {
    table.fill(never_stop);
    EXPECT_EQ(first_wrong_pile(table, 0, 97), -1);
    fill_for_primes(table.shape, with_short_lists.values, never_stop, 3);
    for (int64_t pile = 0; pile < table.shape.size; ++pile)
      ASSERT_EQ(with_short_lists.at(pile), table.at(pile)) << pile;
  };
  const TableShape grundy = shape_of("primes", Sequence::grundy, 140'000);
  check(GrundyTable(grundy), GrundyTable(grundy));
  const TableShape wins = shape_of("primes", Sequence::misere_wins, 140'000);
  check(WinsTable(wins), WinsTable(wins));
}

// Guesses are kept only after the first few segments, and are most often wrong where one begins.
TEST(TakeTable, ThePrimesFollowTheRulesWhereTheyAreGuessed) {
  constexpr int64_t segment = 1 << 16;
  const auto check = [](auto alone, auto shared) {
    alone.fill(never_stop);
    EXPECT_EQ(first_wrong_pile(alone, 4 * segment, 499), -1);
    for (int64_t first = 0; first < 8; ++first)
      EXPECT_EQ(first_wrong_pile(alone, first, segment), -1);
    const testing::OnThreads threads(3);
    shared.fill(never_stop);
    EXPECT_TRUE(values_of(shared) == values_of(alone));
  };
  const TableShape grundy = shape_of("primes", Sequence::grundy, 16 * segment);
  check(GrundyTable(grundy), GrundyTable(grundy));
  const TableShape wins = shape_of("primes", Sequence::misere_wins, 16 * segment);
  check(WinsTable(wins), WinsTable(wins));
}

TEST(TakeTable, ThePrimesAreListedAcrossSegments) {
  const testing::OnThreads threads(3);
  EXPECT_EQ(moves_up_to("primes", 1), Moves{});
  EXPECT_EQ(moves_up_to("primes", 2), Moves{2});
  EXPECT_EQ(moves_up_to("primes", 17), (Moves{2, 3, 5, 7, 11, 13, 17}));
  EXPECT_EQ(moves_up_to("primes", 65'537).back(), 65'537);
  EXPECT_EQ(moves_up_to("primes", 40'000'000).size(), 2'433'654U);
}

TEST(TakeTable, TheLeastWinningMovesFollowTheRules) {
  for (const char* set : {"squares", "primes"}) {
    const WinsTable table(shape_of(set, Sequence::wins, 200'000), never_stop);
    const std::vector<int> wins = values_of(table);
    std::vector<int64_t> piles;
    for (int64_t pile = 199'999; pile >= 0; pile -= pile % 7 == 0 ? 1001 : 1) piles.push_back(pile);
    std::vector<int64_t> found(piles.size());
    Pacer pacer;
    WinningMoves(table).find<int64_t>(piles, found, pacer);
    for (size_t i = 0; i < piles.size(); ++i)
      ASSERT_EQ(found[i], literal_winning_move(table.shape.moves, wins, piles[i])) << set;
  }
}

template <class Table>
void expect_same_after_stops(const Value& set, Sequence sequence) {
  const TableShape shape = shape_of(set, sequence, 500'000);
  const testing::OnThreads threads(3);
  testing::Stopping stopping(1);
  const Table stopped = stopping.run([&](const Poll& poll) { return Table(shape, poll); });
  EXPECT_GE(stopping.stops, 2) << text_of(set);
  EXPECT_EQ(values_of(stopped), values_of(Table(shape, never_stop))) << text_of(set);
}

TEST(TakeTable, FillingGoesOnFromACheckpoint) {
  for (const Value& set :
       {Value("cubes"), Value("primes"), Value("fibonacci"), Value(Moves{3, 70, 1001})}) {
    expect_same_after_stops<GrundyTable>(set, Sequence::grundy);
    expect_same_after_stops<WinsTable>(set, Sequence::misere_wins);
  }
}

}  // namespace
}  // namespace parlour::take
