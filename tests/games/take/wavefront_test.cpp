#include "games/take/table/wavefront.hpp"

#include <gtest/gtest.h>

#include <stdexcept>

#include "support/stopping.hpp"

namespace parlour::take {
namespace {

// A segment is one pile, whose value is 1 + the sum of those that its moves reach.
struct SumFiller {
  struct Part {
    uint64_t sum = 0;
  };

  static int64_t segment_piles() { return 1; }
  std::span<const int64_t> far_moves() const { return moves; }
  int64_t view() const { return filled; }
  static void begin(Part& part, int64_t /*pile*/, int64_t /*filled*/) { part.sum = 1; }
  void reach(Part& part, int64_t pile, int64_t seen, std::span<const int64_t> some) const {
    EXPECT_LT(pile - some.front(), seen);
    if (pile == failing_pile) throw std::runtime_error("failed");
    for (const int64_t move : some) part.sum += values[pile - move];
  }
  void finish(const Part& part, int64_t pile) {
    EXPECT_EQ(pile, filled++);
    values[pile] = part.sum;
  }

  std::vector<int64_t> moves{2, 3, 7, 20, 21, 90, 300};
  std::vector<uint64_t> values = std::vector<uint64_t>(3000);
  int64_t filled = 0;
  int64_t failing_pile = -1;
};

TEST(Wavefront, MakesEachMoveOnceAndOnlyToFinishedPiles) {
  SumFiller by_rule;
  for (int64_t pile = 0; pile < std::ssize(by_rule.values); ++pile) {
    by_rule.values[pile] = 1;
    for (const int64_t move : by_rule.moves)
      by_rule.values[pile] += move <= pile ? by_rule.values[pile - move] : 0;
  }
  for (const int count : {1, 2, 7}) {
    const testing::OnThreads threads(count);
    SumFiller filler;
    Wavefront(filler, 0).fill(std::ssize(filler.values), {}, never_stop, 1);
    EXPECT_EQ(filler.values, by_rule.values) << count;
  }
}

TEST(Wavefront, AFailureLeavesNoThreadWaiting) {
  const testing::OnThreads threads(4);
  SumFiller filler{.failing_pile = 1000};
  EXPECT_THROW(Wavefront(filler, 0).fill(3000, {}, never_stop, 1), std::runtime_error);
  EXPECT_LE(filler.filled, 1000);
}

}  // namespace
}  // namespace parlour::take
