#include "core/parallel.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <numeric>

#include "system/places.hpp"
#include "system/threads.hpp"

namespace parlour {
namespace {

class Parallel : public ::testing::Test {
 protected:
  Parallel() { start_team(4); }
  ~Parallel() override { set_team_size(1); }
};

TEST_F(Parallel, DoesEachItemOfNestedLoopsOnce) {
  constexpr int64_t outer_items = 3;
  constexpr int64_t inner_items = 1000;
  std::vector<std::atomic<int>> visits(outer_items * inner_items);
  for_each_in_parallel(outer_items, [&](int64_t outer) {
    for_each_in_parallel(inner_items,
                         [&](int64_t inner) { ++visits[outer * inner_items + inner]; });
  });
  EXPECT_TRUE(std::ranges::all_of(visits, [](const auto& count) { return count == 1; }));
}

// These items wait for one another, so on too few threads they would never end.
TEST_F(Parallel, IdleThreadsJoinAnInnerLoop) {
  std::latch all_three(3);
  for_each_in_parallel(2, [&](int64_t outer) {
    if (outer == 0)
      for_each_in_parallel(3, [&](int64_t /*inner*/) { all_three.arrive_and_wait(); });
  });
  EXPECT_TRUE(all_three.try_wait());
}

TEST_F(Parallel, CountsTheTimeOfHelpers) {
  constexpr double seconds_each = 0.02;
  std::latch both(2);
  double counted = 0;
  for_each_in_parallel(2, [&](int64_t outer) {
    if (outer > 0) return;
    const double before = processor_seconds();
    for_each_in_parallel(2, [&](int64_t /*inner*/) {
      both.arrive_and_wait();
      for (const double start = processor_seconds(); processor_seconds() < start + seconds_each;) {
      }
    });
    counted = processor_seconds() - before;
  });
  EXPECT_GE(counted, 2 * seconds_each);
}

TEST_F(Parallel, AnExceptionOfAnyThreadEndsTheLoopAndReachesTheCaller) {
  const auto endless = [] {
    for_each_in_parallel(int64_t{1} << 60, [](int64_t item) {
      if (item == 100) throw std::out_of_range("item 100");
    });
  };
  EXPECT_THROW(endless(), std::out_of_range);
  EXPECT_THROW(for_each_in_parallel(2, [&](int64_t /*outer*/) { endless(); }), std::out_of_range);
}

TEST_F(Parallel, KeepsToWhatFitsAtOnce) {
  std::atomic<int> running = 0;
  std::atomic<int> done = 0;
  for_each_in_parallel(200, 2, [&](int64_t /*item*/) {
    EXPECT_LE(++running, 2);
    std::this_thread::yield();
    --running;
    ++done;
  });
  EXPECT_EQ(done, 200);
}

TEST_F(Parallel, AThreadCanWorkAlone) {
  const OnOneThread alone;
  const std::thread::id own = std::this_thread::get_id();
  for_each_in_parallel(1000, [&](int64_t /*item*/) { EXPECT_EQ(std::this_thread::get_id(), own); });
}

TEST(Places, RanksThatShareProcessorsGetStretchesOfTheirOwn) {
  const Places cores{{0, 4}, {1, 5}, {2, 6}, {3, 7}};
  const std::vector<Processors> both(2, {0, 4, 1, 5, 2, 6, 3, 7});
  EXPECT_EQ(places_of_rank(cores, both, 0), (Places{{0, 4}, {1, 5}}));
  EXPECT_EQ(places_of_rank(cores, both, 1), (Places{{2, 6}, {3, 7}}));
}

TEST(Places, APlaceIsSplitWhereRanksOutnumberPlaces) {
  const Places socket{{0, 1, 2, 3}};
  const std::vector<Processors> allowed{{0, 1, 2, 3}, {4, 5, 6, 7}, {0, 1, 2, 3}};
  EXPECT_EQ(places_of_rank(socket, allowed, 0), (Places{{0, 1}}));
  EXPECT_EQ(places_of_rank(socket, allowed, 2), (Places{{2, 3}}));
  EXPECT_EQ(places_of_rank({{4, 5}, {6, 7}}, allowed, 1), (Places{{4, 5}, {6, 7}}));
}

TEST(Places, ARankThatIsLeftNoProcessorIsNotPinned) {
  const std::vector<Processors> three(3, {0, 1});
  EXPECT_EQ(places_of_rank({{0}, {1}}, three, 2), (Places{{0, 1}}));
  EXPECT_EQ(places_of_rank({}, three, 2), Places());
}

}  // namespace
}  // namespace parlour
