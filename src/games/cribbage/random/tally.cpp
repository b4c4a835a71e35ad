#include "games/cribbage/random/tally.hpp"

#include "games/cribbage/parameters.hpp"
#include "games/cribbage/random/starts.hpp"

namespace parlour::cribbage {
namespace {

constexpr int64_t starts_at_once = 16384;

bool ends(Outcome outcome) { return outcome == Outcome::cleared || outcome == Outcome::bust; }

}  // namespace

void RandomTally::add(const Fate& fate) {
  ++count(fate.outcome);
  if (ends(fate.outcome)) ++ending_in(fate.games);
}

RandomTally stored_tally(const Stored& stored, int64_t point) {
  RandomTally tally;
  for (size_t i = 0; i < outcome_names.size(); ++i) {
    tally.numbers[i] = stored.whole(outcome_names[i], point);
  }
  const int64_t first = point * RandomTally::histogram_size;
  std::ranges::copy(stored.wholes("games_histogram", {first, first + RandomTally::histogram_size}),
                    &tally.ending_in(0));
  return tally;
}

RandomSampler::RandomSampler(const Sweep& sweep)
    : sweep_(sweep), solver_(sweep.setting(keys::max_games), detail, no_periods_) {}

RandomTally RandomSampler::tally(int64_t point, Range starts) {
  const Stakes stakes = stakes_at(sweep_, point);
  const int64_t max_amount = sweep_.at(keys::max_amount, point);
  const StreamKey key = sweep_.stream_key(point);
  RandomTally tally;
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
    for (int64_t i = 0; i < size; ++i) ++tally.ending_in(fates.games.at(i));
  }
  for (const auto [position, outcome] : fates.unusual) {
    const int64_t games = fates.games.at(position);
    --tally.count(usual);
    if (ends(usual)) --tally.ending_in(games);
    tally.add({outcome, games});
  }
}

}  // namespace parlour::cribbage
