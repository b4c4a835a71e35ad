#include "games/take/fairness/win_chances.hpp"

#include <algorithm>
#include <bit>

#include "games/take/move_sets.hpp"

namespace parlour::take {
namespace {

// A chance that shrinks for ever would stick among the subnormal numbers, which are slow.
constexpr double least_chance = 1e-290;
// Beside one for each legal move.
constexpr int64_t steps_for_a_pile = 10;

double blend(double best, double mean, double rate) {
  const double chance = best + rate * (mean - best);
  return chance < least_chance ? 0 : chance;
}

}  // namespace

WinChances::WinChances(Moves moves, Convention convention, RandomMoves random,
                       int64_t expected_piles, const Poll& poll)
    : moves_(std::move(moves)),
      when_stuck_(convention == Convention::normal ? Chances{0, 1} : Chances{1, 0}),
      random_(random),
      recent_(static_cast<int64_t>(std::bit_ceil<uint64_t>(moves_.empty() ? 1 : moves_.back()))),
      pacer_(poll, steps_for_a_pile * static_cast<double>(expected_piles) +
                       legal_moves_below(moves_, expected_piles)),
      piles_between_polls_(divide_up(Pacer::usual_stride, steps_for_a_pile + std::ssize(moves_))) {}

// A poll inside the loop over piles would slow it by a fifth.
double WinChances::at(int64_t pile, const Resumable& piece) {
  while (next_pile_ <= pile) {
    const int64_t piles = std::min(pile + 1 - next_pile_, piles_between_polls_);
    fill_below(next_pile_ + piles);
    pacer_.step(piles * (steps_for_a_pile + static_cast<int64_t>(legal_moves_)));
    if (next_pile_ < next_safe_point_) continue;
    next_safe_point_ = next_pile_ + piles_between_polls_;
    piece.safe_point();
  }
  return recent_[pile & (recent_.size() - 1)].on_first_turn;
}

void WinChances::visit(State& state) {
  state(next_pile_, legal_moves_, pacer_);
  state(recent_.all().first(std::min(next_pile_, recent_.size())));
}

void WinChances::fill_below(int64_t end) {
  const int64_t mask = recent_.size() - 1;
  for (; next_pile_ < end; ++next_pile_) {
    if (legal_moves_ < moves_.size() && moves_[legal_moves_] == next_pile_) ++legal_moves_;
    if (legal_moves_ == 0) {
      recent_[next_pile_ & mask] = when_stuck_;
      continue;
    }
    // The largest move first, so that the newest pile is needed last.
    const Chances farthest = recent_[(next_pile_ - moves_[legal_moves_ - 1]) & mask];
    Chances sum{farthest.on_second_turn, farthest.on_first_turn};
    Chances best = sum;
    for (size_t move = legal_moves_ - 1; move-- > 0;) {
      const Chances& left = recent_[(next_pile_ - moves_[move]) & mask];
      sum.on_first_turn += left.on_second_turn;
      sum.on_second_turn += left.on_first_turn;
      best.on_first_turn = std::max(best.on_first_turn, left.on_second_turn);
      best.on_second_turn = std::min(best.on_second_turn, left.on_first_turn);
    }
    const auto count = static_cast<double>(legal_moves_);
    recent_[next_pile_ & mask] = {
        blend(best.on_first_turn, sum.on_first_turn / count, random_.first),
        blend(best.on_second_turn, sum.on_second_turn / count, random_.second)};
  }
}

}  // namespace parlour::take
