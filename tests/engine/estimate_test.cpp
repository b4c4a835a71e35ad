// The made-up study spins on its thread's own clock, so its costs are the same on any machine.
#include "engine/estimate.hpp"

#include <gtest/gtest.h>

#include <array>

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

  // The table has two halves. The first block that needs one builds it.
  void compute(int64_t block, BlockOutput& output) const override {
    bool& is_built = are_built_.at(block < table_blocks / 3 ? 0 : 1);
    if (!is_built) spin(table_seconds / 2, [&] { output.poll(building_shared_table); });
    is_built = true;
    spin(block_seconds, [] {});
  }
  Table findings(const Stored& /*stored*/, const Totals& /*totals*/) const override { return {}; }
  std::string audit(Audit& /*audit*/) const override { return {}; }

 private:
  mutable std::array<bool, 2> are_built_{};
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
