#pragma once

#include <span>
#include <vector>

#include "core/statistics.hpp"
#include "games/cribbage/solver/solver.hpp"
#include "study/sampled.hpp"

namespace parlour::cribbage {

// What some random starts came to.
class RandomTally {
 public:
  explicit RandomTally(const Sweep& sweep);

  // The counts of the four outcomes, then the histogram of the games of starts that end. If
  // mean_games is stored, two wide sums follow: of the games in the last cell, and of their
  // squares.
  std::vector<int64_t> numbers;

  int64_t& count(Outcome outcome) { return numbers[index_of(outcome)]; }
  std::span<const int64_t> histogram() const { return {&numbers[outcome_names.size()], cells_}; }
  int64_t endings() const {
    return numbers[index_of(Outcome::cleared)] + numbers[index_of(Outcome::bust)];
  }
  int64_t undecided() const { return numbers[index_of(Outcome::undecided)]; }
  int64_t starts() const { return endings() + numbers[index_of(Outcome::cycle)] + undecided(); }
  // These need those two sums. Both parts of the mean are NaN if no start ends.
  Moments games_moments() const;
  Mean mean_games() const;
  std::span<int64_t> last_cell_sums() { return std::span(numbers).subspan(place_of_sum(0)); }
  // Fills them in, from the sums of all the games and of their squares.
  void set_last_cell_sums(int128_t sum, int128_t sum_of_squares);

  void add(const Fate& fate);
  // Changes no count of an outcome. `starts` may be negative.
  void add_endings(size_t games, int64_t starts) {
    if (games < cells_ - 1) {
      numbers[outcome_names.size() + games] += starts;
    } else {
      add_to_last_cell(games, starts);
    }
  }

 private:
  void add_to_last_cell(int128_t games, int64_t starts);
  size_t place_of_sum(size_t which) const;

  size_t cells_;
};

// As the datasets of a result give it, and so without the sums of the last cell.
RandomTally stored_tally(const Sweep& sweep, const Stored& stored, int64_t point);

// Draws and solves the starts of cribbage.random.
class RandomSampler {
 public:
  static constexpr Detail detail{.games = true, .of_cycles = false};

  explicit RandomSampler(const Sweep& sweep);

  RandomTally tally(int64_t point, Range starts);
  Pacer& progress() { return solver_.progress; }

 private:
  void count_fates(Outcome usual, int64_t size, RandomTally& tally) const;

  const Sweep& sweep_;
  Solver solver_;
  std::vector<int64_t> a_;
  std::vector<int64_t> b_;
};

}  // namespace parlour::cribbage
