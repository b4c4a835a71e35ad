// A run can be stopped only where it polls, and --dry-run believes the share that it is told.
#include <gtest/gtest.h>
#include <sys/resource.h>

#include "games/catalog.hpp"
#include "games/take/table/table.hpp"
#include "support/memory_run.hpp"
#include "support/watching.hpp"

#include <utility>

namespace parlour::take {
namespace {

// Keeps the shares of a sweep's first block, and stops it at the last poll that is wanted.
class Polled : public BlockOutput {
 public:
  Polled(const Study& study, std::string_view keys, size_t most_polls) : most_polls_(most_polls) {
    const Sweep sweep = testing::sweep_of(study, keys);
    try {
      study.plan(sweep)->compute(0, *this);
    } catch (const Enough&) {
      was_stopped = true;
    }
  }

  void put(std::string_view /*dataset*/, int64_t /*first*/, Values /*values*/) override {}
  void poll(double share_done) override {
    shares.push_back(share_done);
    if (shares.size() == most_polls_) throw Enough();
  }

  std::vector<double> shares;
  bool was_stopped = false;

 private:
  struct Enough : std::exception {};

  size_t most_polls_;
};

int64_t peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

// Each of these would fill a gigabyte or more.
TEST(TakePolling, ALargeTableIsNotFilledBeforeTheFirstPolls) {
  const int64_t before = peak_megabytes();
  for (const char* keys : {"moves = 'fibonacci'\npile = 999999999",
                           "moves = 'fibonacci'\npile = 999999999\nstore = ['winning_move']",
                           "moves = [1e8]\nconvention = 'misere'\npile = 999999999\nstore = []"}) {
    EXPECT_TRUE(Polled(piles_study(), keys, 2).was_stopped) << keys;
  }
  EXPECT_TRUE(Polled(fairness_study(), "moves = [1, 1e8]\npile = 1e8", 2).was_stopped);
  // The sanitizers keep a byte of their own for every eight.
  EXPECT_LT(peak_megabytes() - before, 900);
}

TEST(TakePolling, LongRunsOfWinningPilesPoll) {
  constexpr int64_t piles = 10'000'000;
  testing::Watching watching;
  const WinsTable wins({{piles}, Sequence::misere_wins, piles}, watching);
  EXPECT_GE(std::exchange(watching.shares, {}).size(), 2U);
  EXPECT_EQ(count_losing(wins, Axis::counting("pile", piles), {0, piles}, watching), 0);
  EXPECT_GE(watching.shares.size(), 2U);
}

// These piles lie far apart, so each may try every move.
TEST(TakePolling, LookingForWinningMovesPolls) {
  const std::string keys = "moves = 'squares'\npile = { from = 0, to = 8e6, step = 70 }\nstore = ";
  const Polled without(piles_study(), keys + "['first_player_wins']", 1'000'000);
  const Polled with(piles_study(), keys + "['winning_move']", 1'000'000);
  EXPECT_GT(with.shares.size(), without.shares.size() + 10);
}

TEST(TakePolling, ASearchForAPeriodClaimsNoShare) {
  const std::string set = "moves = [1, 3e6]\n";
  const std::vector<double> none(2, 0);
  EXPECT_EQ(Polled(periods_study(), set + "sequence = ['grundy', 'wins']", 2).shares, none);
  EXPECT_EQ(Polled(piles_study(), set + "pile = 1e18", 2).shares, none);
  EXPECT_EQ(Polled(census_study(), "move_count = 2\nlargest_move = 3e6", 2).shares, none);
}

TEST(TakePolling, ManyShortSearchesReportTheSetsThatAreDone) {
  const Polled polled(periods_study(), "moves = { move_count = 2, up_to = 40 }", 100);
  ASSERT_FALSE(polled.shares.empty());
  EXPECT_DOUBLE_EQ(polled.shares[0], 128.0 / 780);
}

}  // namespace
}  // namespace parlour::take
