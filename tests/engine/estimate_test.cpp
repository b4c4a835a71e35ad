// The made-up studies spin on their thread's own clock, so their costs are the same on any machine.
#include "engine/estimate/estimate.hpp"

#include <gtest/gtest.h>

#include <atomic>

#include "core/stopwatch.hpp"
#include "engine/estimate/footprint.hpp"
#include "engine/estimate/forecast.hpp"

namespace parlour {
namespace {

// Polls with a share that rises steadily from `from` to `to`.
void spin(double seconds, const Poll& poll, double from = 0, double to = 0) {
  for (const Stopwatch clock(CLOCK_THREAD_CPUTIME_ID); clock.seconds() < seconds;)
    poll(from + (to - from) * clock.seconds() / seconds);
}

class MadeUpPlan : public Plan {
 public:
  explicit MadeUpPlan(const Sweep& sweep) : sweep_(sweep) {}

  double items() const override { return 1; }
  Memory memory() const override { return {}; }
  int64_t blocks() const override { return 1; }
  Table findings(const Stored& /*stored*/, const Totals& /*totals*/) const override { return {}; }
  std::string audit(Audit& /*audit*/) const override { return {}; }

 protected:
  const Sweep& sweep_;
};

template <class MadeUp>
Estimate estimate_of() {
  Study study{"test.cost"};
  study.parameters = {{.name = "milliseconds", .default_value = "100000"}};
  study.plan = make_plan<MadeUp>;
  const Job job(parse_config("[sweep.s]\nstudy = 'test.cost'", "cost.toml", {&study}));
  return estimate(job, 0, 1, [] {});
}

void expect_about(Bounds found, double truth) {
  EXPECT_GT(found.low, truth / 2);
  EXPECT_LT(found.high, truth * 2);
}

class WithTable : public MadeUpPlan {
 public:
  using MadeUpPlan::MadeUpPlan;

  int64_t blocks() const override { return 10'000; }
  void build_shared_tables(const Poll& poll) const override {
    if (!is_built_.exchange(true)) spin(0.4, poll);
  }
  void compute(int64_t /*block*/, BlockOutput& output) const override {
    build_shared_tables(output);
    spin(2e-4, output);
  }

 private:
  mutable std::atomic<bool> is_built_ = false;
};

TEST(Estimate, CountsASharedTableOnceAndNotInEveryBlock) {
  expect_about(estimate_of<WithTable>().seconds_in_blocks, 0.4 + 10'000 * 2e-4);
}

class WithSetUp : public MadeUpPlan {
 public:
  using MadeUpPlan::MadeUpPlan;

  void compute(int64_t /*block*/, BlockOutput& output) const override {
    spin(0.8, output, 0, 1e-5);
    spin(20, output, 1e-5, 1);
  }
};

TEST(Estimate, DoesNotScaleASetUpByItsTinyShare) {
  expect_about(estimate_of<WithSetUp>().seconds_in_blocks, 20.8);
}

class Searching : public MadeUpPlan {
 public:
  using MadeUpPlan::MadeUpPlan;

  void compute(int64_t /*block*/, BlockOutput& output) const override {
    spin(100, output, 1e-5, 1e-5);
  }
};

TEST(Estimate, GivesALowerBoundForABlockThatShowsNoProgress) {
  const Estimate found = estimate_of<Searching>();
  EXPECT_TRUE(found.seconds_in_blocks.is_lower_bound());
  EXPECT_TRUE(found.longest_block_seconds.is_lower_bound());
  EXPECT_LT(found.seconds_in_blocks.figure(), 100);
}

// Its pace is steady, and a hundred times too slow.
class WithMiniature : public MadeUpPlan {
 public:
  using MadeUpPlan::MadeUpPlan;

  double weight(int64_t /*block*/) const override { return 3e9 * seconds(); }
  std::optional<Sweep> miniature(int64_t /*block*/, double scale) const override {
    return scaled_point(sweep_, 0, milliseconds, scale);
  }
  void compute(int64_t /*block*/, BlockOutput& output) const override {
    spin(seconds(), output, 0, 0.01);
  }

 private:
  static constexpr AxisKey<int64_t> milliseconds{"milliseconds"};

  double seconds() const { return 1e-3 * static_cast<double>(sweep_.at(milliseconds, 0)); }
};

TEST(Estimate, TrustsAMiniatureOverThePaceOfALongBlock) {
  expect_about(estimate_of<WithMiniature>().seconds_in_blocks, 100);
}

// Or every run of many piles would first spend seconds on finding whether its file fits the disk.
TEST(Footprint, AScaleOfWholeNumbersIsNotCountedAsText) {
  Study study{"test.scale"};
  study.parameters = {{.name = "pile"}};
  study.datasets = {{.name = "wins", .type = Type::int8, .dimensions = {"pile"}}};
  study.plan = make_plan<Searching>;
  const Job job(parse_config("[sweep.s]\nstudy = 'test.scale'\npile = {from=1, to=1e6}",
                             "scale.toml", {&study}));
  EXPECT_EQ(raw_bytes(job.sweeps[0]), 1e6 + 8e6);
}

TEST(Forecast, WaitsUntilTwoLapsAgreeOnThePace) {
  Forecast forecast;
  forecast.note(1, 0.001);
  EXPECT_FALSE(forecast.seconds());
  forecast.note(2, 0.1);
  EXPECT_FALSE(forecast.seconds());
  forecast.note(3, 0.2);
  EXPECT_NEAR(forecast.seconds().value_or(0), 11, 1e-9);
}

}  // namespace
}  // namespace parlour
