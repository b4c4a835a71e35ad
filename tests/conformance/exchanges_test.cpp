// Every exchange between ranks makes them all wait, so their number must not grow with the sweeps.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "engine/compute/schedule.hpp"
#include "games/catalog.hpp"
#include "support/scratch_folder.hpp"

namespace parlour {
namespace {

// The lead of two ranks, of which the other has nothing to add.
class CountingCommunicator : public Communicator {
 public:
  CountingCommunicator() { size = 2; }

  std::vector<double> sum(std::vector<double> values) override {
    ++exchanges;
    return values;
  }

  int exchanges = 0;
};

int exchanges_to_judge(int sweeps) {
  std::string config;
  for (int i = 0; i < sweeps; ++i)
    config +=
        fmt::format("[sweep.s{}]\nstudy = 'jenga.random'\ntowers = 1e8\nprecision = 0.01\n", i);
  const Job job(parse_config(config, "", all_studies()));
  const testing::ScratchFolder folder;
  JournalWriter journal(folder / "", job.header, Progress(job.header));
  Schedule schedule(job, std::vector<SavedBlocks>(sweeps));
  CountingCommunicator ranks;

  EXPECT_EQ(schedule.next_batch().size(), sweeps);
  schedule.judge(journal, ranks);
  return ranks.exchanges;
}

TEST(Exchanges, AreAsFewForManySweepsWithAPrecisionAsForOne) {
  EXPECT_EQ(exchanges_to_judge(20), exchanges_to_judge(1));
}

}  // namespace
}  // namespace parlour
