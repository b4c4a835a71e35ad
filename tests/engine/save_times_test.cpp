#include "engine/compute/save_times.hpp"

#include <gtest/gtest.h>

namespace parlour {
namespace {

TEST(SaveTimes, ASmallCheckpointComesWithinEveryMinute) {
  SaveTimes times(100);
  times.allow_for(1e6);
  EXPECT_EQ(times.next(), 145);
  times.note_save(146, 1e6, 0.5);
  times.allow_for(1e8);  // which that slow little save says nothing of
  EXPECT_EQ(times.next(), 191);
}

TEST(SaveTimes, ALargeFirstCheckpointWaitsUntilItIsWorthItsLikelyCost) {
  SaveTimes times(0);
  times.allow_for(5e9);
  EXPECT_EQ(times.next(), 200);
}

TEST(SaveTimes, LaterOnesGoByThePaceOfTheDisk) {
  SaveTimes times(0);
  times.note_save(1000, 1e9, 10);
  EXPECT_EQ(times.next(), 1200);
  times.allow_for(1e6);
  EXPECT_EQ(times.next(), 1200);
  times.allow_for(2e9);
  EXPECT_EQ(times.next(), 1400);
}

TEST(SaveTimes, AShorterWaitShortensAllOfThem) {
  SaveTimes times(0, SaveTimes::usual_wait / 10);
  EXPECT_DOUBLE_EQ(times.next(), 4.5);
  times.allow_for(5e9);
  EXPECT_DOUBLE_EQ(times.next(), 20);
}

}  // namespace
}  // namespace parlour
