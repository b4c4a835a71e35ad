// The made-up study spins on its thread's own clock, so its costs are the same on any machine.
#include "engine/estimate.hpp"

#include <gtest/gtest.h>

#include <utility>

#include "system/stopwatch.hpp"

namespace parlour {
namespace {

constexpr double table_seconds = 0.4;
constexpr double block_seconds = 2e-4;
constexpr int64_t table_blocks = 10'000;

void spin(double seconds, const StopCheck& poll) {
  for (const Stopwatch clock(CLOCK_THREAD_CPUTIME_ID); clock.seconds() < seconds;) poll();
}

class PlanWithTable : public Plan {
 public:
  explicit PlanWithTable(const Sweep& /*sweep*/) {}

  double items() const override { return table_blocks; }
  Memory memory() const override { return {}; }
  int64_t blocks() const override { return table_blocks; }
  int64_t chunk_size(std::string_view /*dataset*/) const override { return 1; }

  void build_shared_tables(const Poll& poll) const override {
    if (!std::exchange(is_built_, true)) spin(table_seconds, [&] { poll(0); });
  }
  void compute(int64_t /*block*/, BlockOutput& output) const override {
    build_shared_tables(output);
    spin(block_seconds, [] {});
  }
  Table findings(const Stored& /*stored*/, const Totals& /*totals*/) const override { return {}; }
  std::string audit(Audit& /*audit*/) const override { return {}; }

 private:
  mutable bool is_built_ = false;
};

TEST(Estimate, CountsASharedTableOnceAndNotInEveryBlock) {
  Study study{"test.table"};
  study.parameters = {{.name = "size", .default_value = "1"}};
  study.plan = make_plan<PlanWithTable>;
  const Job job(parse_config("[sweep.s]\nstudy = 'test.table'", "table.toml", {&study}));
  const Estimate found = estimate(job.sweeps[0], [] {});
  EXPECT_FALSE(found.is_lower_bound);
  EXPECT_GT(found.cpu_seconds, table_seconds + table_blocks * block_seconds - 0.05);
  // Counting half the table in just one of the sampled blocks would give 10 s.
  EXPECT_LT(found.cpu_seconds, 6);
}

}  // namespace
}  // namespace parlour
