// A simulated cluster, with the real dealer and stocks, and a clock of its own.
#include "engine/compute/dealing.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <queue>

namespace parlour {
namespace {

struct Cluster {
  int ranks = 0;
  int threads = 0;
  std::function<double(int rank)> speed;
  double latency = 0.02;  // from a round's requests to its deals
};

struct Work {
  int64_t positions = 0;
  std::function<double(int64_t position)> seconds;
  IsWanted is_wanted = [](int64_t) { return true; };
};

class Simulation {
 public:
  Simulation(const Cluster& cluster, const Work& work)
      : cluster_(cluster), work_(work), times_done_(work.positions) {
    for (int rank = 0; rank < cluster.ranks; ++rank) {
      ranks_.push_back({Backlog(work.is_wanted), cluster.speed(rank)});
      for (int thread = 0; thread < cluster.threads; ++thread) ranks_.back().free_at.push(0);
    }
    Dealer dealer(work.positions, work.is_wanted);
    for (double now = 0; !ranks_[0].backlog.is_last(); ++rounds) now = play_round(dealer, now);
    for (Rank& rank : ranks_) work_until(rank, INFINITY);
  }

  bool does_each_wanted_block_once() const {
    for (int64_t position = 0; position < work_.positions; ++position) {
      if (times_done_[position] != (work_.is_wanted(position) ? 1 : 0)) return false;
    }
    return true;
  }

  double ideal_seconds() const {
    double speed = 0;
    for (const Rank& rank : ranks_) speed += rank.speed * cluster_.threads;
    return work_done_ / speed;
  }

  double seconds = 0;
  int64_t rounds = 0;

 private:
  struct Rank {
    Backlog backlog;
    double speed;
    double dealt_at = 0;
    std::priority_queue<double, std::vector<double>, std::greater<>> free_at;  // of each thread
  };

  void work_until(Rank& rank, double time) {
    while (rank.free_at.top() <= time) {
      const std::optional<int64_t> position = rank.backlog.next_position();
      if (!position) return;
      rank.backlog.begin_next_position();
      ++times_done_[*position];
      const double cost = work_.seconds(*position);
      const double end = std::max(rank.free_at.top(), rank.dealt_at) + cost / rank.speed;
      rank.free_at.pop();
      rank.free_at.push(end);
      work_done_ += cost;
      seconds = std::max(seconds, end);
    }
  }

  static int free_threads(const Rank& rank, double time) {
    int count = 0;
    for (auto times = rank.free_at; !times.empty() && times.top() <= time; times.pop()) ++count;
    return count;
  }

  double play_round(Dealer& dealer, double now) {
    std::vector<Request> requests;
    for (Rank& rank : ranks_) {
      work_until(rank, now);
      requests.push_back(rank.backlog.request(cluster_.threads, free_threads(rank, now)));
    }
    const std::vector<Deal> deals = dealer.deal(requests);
    now += cluster_.latency;
    for (size_t i = 0; i < ranks_.size(); ++i) {
      work_until(ranks_[i], now);
      ranks_[i].backlog.receive(deals[i]);
      ranks_[i].dealt_at = now;
    }
    return now + 0.1;
  }

  Cluster cluster_;
  Work work_;
  std::vector<Rank> ranks_;
  std::vector<uint8_t> times_done_;
  double work_done_ = 0;
};

// From 0 to 1, the same at every call.
double chance(int64_t number) { return static_cast<double>(mix(number) % 1000) / 1000; }

// The fastest nodes are four times as fast as the slowest.
double unequal(int rank) { return 1 + 3 * chance(rank); }

void expect_within(double factor, const Simulation& run) {
  EXPECT_TRUE(run.does_each_wanted_block_once());
  EXPECT_LT(run.seconds, factor * run.ideal_seconds());
  std::cout << run.seconds << " s against an ideal " << run.ideal_seconds() << " s, in "
            << run.rounds << " rounds\n";
}

// Dealt evenly in advance, these would take 2.5 times the ideal.
TEST(Dealing, KeepsAThousandUnequalRanksBusyWithLittleTraffic) {
  const Simulation run({1000, 4, unequal},
                       {1'200'000, [](int64_t position) { return chance(position); }});
  expect_within(1.03, run);
  const double bytes = static_cast<double>(run.rounds * 1000 * (sizeof(Request) + sizeof(Deal)));
  EXPECT_LT(bytes / run.seconds, 1e6);
}

TEST(Dealing, KeepsUpWithBlocksFarShorterThanARound) {
  expect_within(1.06, Simulation({4, 1, unequal}, {2'000'000, [](int64_t) { return 1e-4; }}));
}

// The ranks that meet the step have asked for thousands of blocks, and one gets all the dear ones.
TEST(Dealing, TakesBackWhatARankCannotBeginSoon) {
  const auto seconds = [](int64_t position) { return position < 200'000 ? 1e-4 : 2.0; };
  expect_within(1.1, Simulation({8, 2, unequal}, {201'000, seconds}));
}

TEST(Dealing, GivesEachOfFewLongBlocksAThreadOfItsOwn) {
  const Work every_eighth{8 * 90, [](int64_t) { return 100.0; },
                          [](int64_t position) { return position % 8 == 0; }};
  const Simulation run({25, 4, [](int) { return 1.0; }}, every_eighth);
  EXPECT_TRUE(run.does_each_wanted_block_once());
  EXPECT_LT(run.seconds, 102);
}

TEST(Dealing, DoesEachWantedBlockOnceOnAnyCluster) {
  for (int64_t seed = 0; seed < 300; ++seed) {
    const auto draw = [&](int which, int most) {
      return static_cast<int>(mix(seed * 8 + which) % most);
    };
    const double density = chance(seed);
    const Work work{
        draw(0, 400), [&](int64_t position) { return std::pow(chance(position + seed), 8) * 3; },
        [&](int64_t position) { return chance(position / (1 + draw(1, 9)) + seed) < density; }};
    const Simulation run({1 + draw(2, 12), 1 + draw(3, 5), unequal, 0.3 * chance(seed + 1)}, work);
    EXPECT_TRUE(run.does_each_wanted_block_once()) << "seed " << seed;
  }
}

}  // namespace
}  // namespace parlour
