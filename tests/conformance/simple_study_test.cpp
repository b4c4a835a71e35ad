// A whole exact study, as short as one can be, and what the plan then does for it.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <atomic>

#include "engine/reuse/reuse.hpp"
#include "engine/run.hpp"
#include "result/reader.hpp"
#include "study/exact.hpp"
#include "study/study.hpp"
#include "support/scratch_folder.hpp"
#include "system/log.hpp"

namespace parlour {
namespace {

constexpr AxisKey<int64_t> start{"start"};
std::atomic<int64_t> starts_solved;

int64_t collatz_steps(int64_t number) {
  int64_t steps = 0;
  for (; number != 1; ++steps) number = number % 2 == 0 ? number / 2 : 3 * number + 1;
  return steps;
}

class CollatzPlan : public WholePointsPlan {
 public:
  explicit CollatzPlan(const Sweep& sweep) : WholePointsPlan(sweep, Tiling(sweep.shape(), 1000)) {}

  std::string audit(Audit& audit) const override {
    for (const int64_t point : audit.pick_among(sweep_.points(), audit.samples)) {
      audit.expect_equal("steps", sweep_.point_text(point), audit.stored.whole("steps", point),
                         collatz_steps(sweep_.at(start, point)));
    }
    return "some starts played again";
  }

 private:
  double nanoseconds(int64_t /*point*/) const override { return 200; }

  void solve(const Unsolved& unsolved, Columns& columns) const override {
    const Column<int64_t> steps = columns.wholes("steps");
    unsolved.for_each([&](int64_t point, const Poll& /*poll*/) {
      steps[point] = collatz_steps(sweep_.at(start, point));
      ++starts_solved;
    });
  }
};

const Study& collatz_study() {
  static const Study study{
      .name = "collatz.steps",
      .help = "How many steps of Collatz's rule lead from each start to 1",
      .item = "starts",
      .parameters = {declare(start,
                             {.help = "the first number", .least = {1}, .most = {1'000'000}})},
      .datasets = {{.name = "steps", .dimensions = {"start"}, .help = "the steps to 1"}},
      .plan = make_plan<CollatzPlan>};
  return study;
}

TEST(SimpleExactStudy, RunsAndReusesWithNoCodeOfItsOwn) {
  log::show_from(log::Level::off);
  const testing::ScratchFolder folder;
  const Studies studies{&collatz_study()};
  const auto run_to = [&](int64_t last, const std::vector<Path>& reused) {
    Path path = folder / unique_name();
    const std::string text =
        fmt::format("[sweep.s]\nstudy = 'collatz.steps'\nstart = {{ from = 1, to = {} }}", last);
    Job job(parse_config(text, "c.toml", studies));
    reuse_results(job, reused, path, studies);
    Communicator alone;
    Stop stop;
    starts_solved = 0;
    run(job, studies, {path}, alone, stop);
    return path;
  };

  const Path grown = run_to(4000, {run_to(2500, {})});
  EXPECT_EQ(starts_solved, 1500);
  const StoredGroup sweep = ResultFile(grown).sweep("s");
  EXPECT_EQ(sweep.whole("steps", 27 - 1), 111);  // OEIS A006577
  EXPECT_EQ(sweep.whole("steps", 3711 - 1), 237);
  EXPECT_EQ(sweep.text_attribute("digest"),
            ResultFile(run_to(4000, {})).sweep("s").text_attribute("digest"));
}

}  // namespace
}  // namespace parlour
