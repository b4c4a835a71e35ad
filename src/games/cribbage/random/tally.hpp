#pragma once

#include <array>
#include <vector>

#include "games/cribbage/solver/solver.hpp"
#include "study/sweep.hpp"

namespace parlour::cribbage {

// What some random starts came to.
struct RandomTally {
  static constexpr int64_t histogram_size = 256;

  // The counts of the four outcomes, then the histogram of the games of starts that end.
  std::array<int64_t, outcome_names.size() + histogram_size> numbers{};

  int64_t& count(Outcome outcome) { return numbers[index_of(outcome)]; }
  int64_t& ending_in(int64_t games) {
    return numbers[outcome_names.size() + std::min(games, histogram_size - 1)];
  }
  int64_t endings() const {
    return numbers[index_of(Outcome::cleared)] + numbers[index_of(Outcome::bust)];
  }
  void add(const Fate& fate);
};

// As the datasets of a result give it.
RandomTally stored_tally(const Stored& stored, int64_t point);

// Draws and solves the starts of cribbage.random.
class RandomSampler {
 public:
  static constexpr Detail detail{.games = true, .of_cycles = false};

  explicit RandomSampler(const Sweep& sweep);

  RandomTally tally(int64_t point, Range starts);
  SettledStarts& progress() { return solver_.progress; }

 private:
  void count_fates(Outcome usual, int64_t size, RandomTally& tally) const;

  const Sweep& sweep_;
  PeriodTable no_periods_{0};
  Solver solver_;
  std::vector<int64_t> a_;
  std::vector<int64_t> b_;
};

}  // namespace parlour::cribbage
