#include "games/cribbage/random/tally.hpp"

#include "games/cribbage/parameters.hpp"
#include "games/cribbage/random/starts.hpp"
#include "games/cribbage/wide_sum.hpp"

namespace parlour::cribbage {
namespace {

constexpr int64_t starts_at_once = 16384;

bool ends(Outcome outcome) { return outcome == Outcome::cleared || outcome == Outcome::bust; }

}  // namespace

RandomTally::RandomTally(const Sweep& sweep) : cells_(sweep.setting(keys::histogram_length)) {
  numbers.resize(place_of_sum(sweep.stores("mean_games") ? 2 : 0));
}

size_t RandomTally::place_of_sum(size_t which) const {
  return outcome_names.size() + cells_ + which * wide_sum_digits;
}

void RandomTally::add(const Fate& fate) {
  ++count(fate.outcome);
  if (ends(fate.outcome)) add_endings(fate.games, 1);
}

void RandomTally::add_to_last_cell(int128_t games, int64_t starts) {
  numbers[outcome_names.size() + cells_ - 1] += starts;
  if (numbers.size() == place_of_sum(0)) return;
  const auto add_to_sum = [&](size_t which, int128_t term) {
    const std::span digits(&numbers[place_of_sum(which)], wide_sum_digits);
    std::ranges::copy(digits_of(sum_of(digits) + term), digits.begin());
  };
  add_to_sum(0, games * starts);
  add_to_sum(1, games * games * starts);
}

Moments RandomTally::games_moments() const {
  int128_t sum = sum_of({&numbers[place_of_sum(0)], wide_sum_digits});
  int128_t squares = sum_of({&numbers[place_of_sum(1)], wide_sum_digits});
  for (size_t games = 0; games < cells_ - 1; ++games) {
    sum += int128_t{histogram()[games]} * games;
    squares += int128_t{histogram()[games]} * games * games;
  }
  return {endings(), sum, squares, undecided(), starts()};
}

void RandomTally::set_last_cell_sums(int128_t sum, int128_t sum_of_squares) {
  std::ranges::fill(last_cell_sums(), 0);
  const Moments shorter = games_moments();
  std::ranges::copy(digits_of(sum - shorter.sum), &numbers[place_of_sum(0)]);
  std::ranges::copy(digits_of(sum_of_squares - shorter.sum_of_squares), &numbers[place_of_sum(1)]);
}

Mean RandomTally::mean_games() const {
  const Moments moments = games_moments();
  return mean_of(moments.sum, moments.sum_of_squares, moments.count);
}

RandomTally stored_tally(const Sweep& sweep, const Stored& stored, int64_t point) {
  RandomTally tally(sweep);
  for (size_t i = 0; i < outcome_names.size(); ++i) {
    tally.numbers[i] = stored.whole(outcome_names[i], point);
  }
  const int64_t cells = std::ssize(tally.histogram());
  std::ranges::copy(stored.wholes("games_histogram", {point * cells, (point + 1) * cells}),
                    tally.numbers.begin() + outcome_names.size());
  return tally;
}

RandomSampler::RandomSampler(const Sweep& sweep)
    : sweep_(sweep), solver_(sweep.setting(keys::max_games), detail, PeriodTable::none()) {}

RandomTally RandomSampler::tally(int64_t point, Range starts) {
  const Stakes stakes = stakes_at(sweep_, point);
  const int64_t max_amount = sweep_.at(keys::max_amount, point);
  const StreamKey key = sweep_.stream_key(point);
  RandomTally tally(sweep_);
  for (int64_t first = starts.begin; first < starts.end; first += std::ssize(a_)) {
    const int64_t size = std::min(starts_at_once, starts.end - first);
    a_.resize(size);
    b_.resize(size);
    draw_starts(key, max_amount, first, a_, b_);
    solver_.fates.reset(size);
    solver_.use(stakes, 2 * max_amount, {0, size});
    solver_.add(a_, b_, 0);
    solver_.finish();
    count_fates(usual_outcome(stakes.multiplier), size, tally);
    solver_.progress.poll();
  }
  return tally;
}

// Counts every start as usual, then moves those that are not.
void RandomSampler::count_fates(Outcome usual, int64_t size, RandomTally& tally) const {
  const Fates& fates = solver_.fates;
  tally.count(usual) += size;
  if (ends(usual)) {
    for (int64_t i = 0; i < size; ++i) tally.add_endings(fates.games.at(i), 1);
  }
  for (const auto [position, outcome] : fates.unusual) {
    const int64_t games = fates.games.at(position);
    --tally.count(usual);
    if (ends(usual)) tally.add_endings(games, -1);
    tally.add({outcome, games});
  }
}

}  // namespace parlour::cribbage
