#include "core/poll.hpp"

#include <gtest/gtest.h>

#include "support/watching.hpp"

namespace parlour {
namespace {

using Shares = std::vector<double>;

TEST(Poll, APartTellsItsShareOfTheWhole) {
  testing::Watching watching;
  const Poll second_half = Poll(watching).part(1, 2);
  second_half(0.5);
  second_half.part(0, 4)(7);  // work that overruns stays within its part
  second_half.held_at(0.5).part(1, 2)(1);
  EXPECT_EQ(watching.shares, (Shares{0.75, 0.625, 0.75}));
}

TEST(Poll, UnequalPartsFollowOneAnother) {
  testing::Watching watching;
  PollParts parts(watching, 8);
  for (const double size : {2, 0, 4, 100}) parts.next(size)(0.5);
  EXPECT_EQ(watching.shares, (Shares{0.125, 0.25, 0.5, 0.875}));
}

TEST(Pacer, PollsOnceInAStride) {
  testing::Watching watching;
  Pacer pacer(watching, 16, 4);
  int64_t sum = 0;
  pacer.for_each(10, [&](int64_t i) { sum += i; });
  pacer.step();
  pacer.step();
  pacer.step_to(15, 4);
  EXPECT_EQ(sum, 45);
  EXPECT_EQ(watching.shares, (Shares{0.25, 0.5, 0.75, 0.9375}));
}

TEST(Pacer, WithNoEndItsShareStandsStill) {
  testing::Watching watching;
  Pacer pacer(Poll(watching).part(1, 4));
  pacer.for_each(2 * Pacer::usual_stride, [](int64_t) {});
  EXPECT_EQ(watching.shares, (Shares{0.25, 0.25}));
}

}  // namespace
}  // namespace parlour
