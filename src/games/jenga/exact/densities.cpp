// Exact row densities.
//
// The numbers of full and half rows (those with a side gone) form a Markov chain. Rows of one kind
// are alike, so to follow one row it is enough to know, for each state of the chain, the chance of
// being there with that row full, and with it half. The starting rows are alike too, which leaves
// 2R + 1 rows to follow. They are followed eight at a time, from the turn at which the first of
// them becomes playable, so that the states stay in cache and the arithmetic fills vectors. Each
// row's sums are made in one fixed order, so no vector width can change a bit of them.
//
// Those passes depend only on the chain's own chances at their first turn, so threads share them.
#include "games/jenga/exact/densities.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <map>
#include <mutex>

#include "core/resumable.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/jenga/exact/densities.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

constexpr int64_t rows_together = 8;
constexpr hn::CappedTag<double, rows_together> lanes;
using ForEachRow = std::array<double, rows_together>;

// Of one state of the chain.
template <size_t rows>
struct Chances {
  double chance = 0;
  [[no_unique_address]] std::array<double, rows> with_row_full{};
  [[no_unique_address]] std::array<double, rows> with_row_half{};
};

// The states after some number of turns.
template <size_t rows>
class States {
 public:
  using State = Chances<rows>;

  explicit States(int64_t starting_rows)
      : starting_rows_(starting_rows), states_((starting_rows + 1) * (starting_rows + 1)) {}

  int64_t turn = 0;

  // A full row has at most two blocks to give and a half row one, and at most `most_blocks` remain.
  int64_t most_blocks() const { return 2 * (starting_rows_ + turn / 3) - turn; }
  int64_t least_full() const { return std::max<int64_t>(starting_rows_ + turn / 3 - turn, 0); }

  // For each `full`, there is room for up to 2 (R - full) half rows.
  State& at(int64_t full, int64_t half) { return states_[index(full, half)]; }
  const State& or_nothing(int64_t full, int64_t half) const {
    static constexpr State nothing;
    const bool is_possible = full >= least_full() && half >= 0 && 2 * full + half <= most_blocks();
    return is_possible ? states_[index(full, half)] : nothing;
  }

  template <class Visit>
  void for_each(const Visit& visit) {
    for (int64_t full = least_full(); 2 * full <= most_blocks(); ++full) {
      for (int64_t half = 0; 2 * full + half <= most_blocks(); ++half) {
        visit(full, half, at(full, half));
      }
    }
  }

 private:
  int64_t index(int64_t full, int64_t half) const {
    return (starting_rows_ - full) * (starting_rows_ - full) + half;
  }

  int64_t starting_rows_;
  std::vector<State> states_;
};

class Chain {
 public:
  explicit Chain(const ExactPoint& point)
      : weight_(point.full_weight()), side_(point.side()), centre_(point.centre()) {}

  // It shows each new state to see(), while that is still at hand.
  template <size_t rows, class See>
  void play_turn(const States<rows>& before, States<rows>& after, const See& see) const {
    after.turn = before.turn + 1;
    const int64_t new_rows = after.turn % 3 == 0 ? 1 : 0;
    after.for_each([&](int64_t full, int64_t half, Chances<rows>& state) HWY_ATTR {
      if (full >= new_rows && reach(before, full - new_rows, half, state)) return see(state);
      state = {};
    });
  }

 private:
  // Finds the state that has these rows left once a block is out, and before any row is added,
  // unless its chance is negligible.
  template <size_t rows>
  HWY_INLINE bool reach(const States<rows>& before, int64_t full_rows, int64_t half_rows,
                        Chances<rows>& state) const {
    using State = Chances<rows>;
    const State& by_side = before.or_nothing(full_rows + 1, half_rows - 1);
    const State& by_centre = before.or_nothing(full_rows + 1, half_rows);
    const State& by_half = before.or_nothing(full_rows, half_rows + 1);
    if (by_side.chance + by_centre.chance + by_half.chance < negligible_chance) return false;

    // The chance, in each of those three states, that one particular row makes that move.
    const auto full = static_cast<double>(full_rows);
    const auto half = static_cast<double>(half_rows);
    const double side = half_rows == 0 ? 0 : side_ * weight_ / (weight_ * (full + 1) + (half - 1));
    const double centre = centre_ * weight_ / (weight_ * (full + 1) + half);
    const double last = 1 / (weight_ * full + (half + 1));

    const double any_side = (full + 1) * side;
    const double any_centre = (full + 1) * centre;
    const double any_last = (half + 1) * last;
    state.chance =
        any_side * by_side.chance + any_centre * by_centre.chance + any_last * by_half.chance;
    if constexpr (rows > 0) {
      for (size_t i = 0; i < rows; i += hn::Lanes(lanes)) {
        const auto times = [i](double factor, const ForEachRow& chances) HWY_ATTR {
          return hn::Set(lanes, factor) * hn::LoadU(lanes, &chances[i]);
        };
        hn::StoreU(times(full * side, by_side.with_row_full) +
                       times(full * centre, by_centre.with_row_full) +
                       times(any_last, by_half.with_row_full),
                   lanes, &state.with_row_full[i]);
        hn::StoreU(
            times(any_side, by_side.with_row_half) + times(any_centre, by_centre.with_row_half) +
                times(half * last, by_half.with_row_half) + times(side, by_side.with_row_full),
            lanes, &state.with_row_half[i]);
      }
    }
    return true;
  }

  double weight_;
  double side_;
  double centre_;
};

using FollowedStates = States<rows_together>;

struct RowSums {
  void add(const FollowedStates::State& state) {
    for (size_t i = 0; i < rows_together; i += hn::Lanes(lanes)) {
      hn::StoreU(hn::LoadU(lanes, &full[i]) + hn::LoadU(lanes, &state.with_row_full[i]), lanes,
                 &full[i]);
      hn::StoreU(hn::LoadU(lanes, &half[i]) + hn::LoadU(lanes, &state.with_row_half[i]), lanes,
                 &half[i]);
    }
  }

  ForEachRow full{};
  ForEachRow half{};
};

constexpr int64_t turns_between_passes = 3 * rows_together;

// The work that is left falls with the fourth power of the turns that are left.
double share_before(int64_t first_turn, int64_t last_turn) {
  const double left =
      std::max(1 - static_cast<double>(first_turn) / static_cast<double>(last_turn), 0.0);
  return 1 - left * left * left * left;
}

// Gives each pass the chain's chances at its first turn. Passes are begun in order, but may ask in
// another, so those that the chain goes by are kept for them.
class PassStarts {
 public:
  PassStarts(const ExactPoint& point, int64_t first_pass)
      : chain_(point), now_(point.rows), next_(point.rows), next_pass_(first_pass) {
    now_.at(point.rows, 0).chance = 1;
  }

  States<0> take(int64_t pass) {
    const std::lock_guard lock(mutex_);
    for (; next_pass_ <= pass; ++next_pass_) {
      for (; now_.turn < next_pass_ * turns_between_passes; std::swap(now_, next_))
        chain_.play_turn(now_, next_, [](const Chances<0>& /*state*/) {});
      kept_.emplace(next_pass_, now_);
    }
    return std::move(kept_.extract(pass).mapped());
  }

 private:
  const Chain chain_;
  std::mutex mutex_;
  States<0> now_;
  States<0> next_;
  int64_t next_pass_;
  std::map<int64_t, States<0>> kept_;
};

// Row R - 1 + k becomes playable after 3k turns.
void follow_rows(const ExactPoint& point, States<0> start, std::span<double> densities,
                 const Poll& poll) {
  const Chain chain(point);
  FollowedStates now(point.rows);
  FollowedStates next(point.rows);
  now.turn = start.turn;
  RowSums sums;
  start.for_each([&](int64_t full, int64_t half, const auto& state) {
    sums.add(now.at(full, half) = {state.chance, {state.chance}});
  });
  const int64_t first_row = point.rows - 1 + start.turn / 3;
  for (;; std::swap(now, next)) {
    poll(0);
    for (int64_t i = 0; i <= std::min((now.turn - start.turn) / 3, rows_together - 1); ++i) {
      densities[now.turn * 3 * point.rows + first_row + i] =
          sums.half[i] + (1 + point.side()) * sums.full[i];
    }
    if (now.turn + 1 == 6 * point.rows) return;
    const int64_t turns = now.turn + 1 - start.turn;
    RowSums next_sums;
    if (turns % 3 == 0 && turns < turns_between_passes) {
      chain.play_turn(now, next, [&](auto& state) HWY_ATTR {
        state.with_row_full[turns / 3] = state.chance;
        next_sums.add(state);
      });
    } else {
      chain.play_turn(now, next, [&](const auto& state) HWY_ATTR { next_sums.add(state); });
    }
    sums = next_sums;
  }
}

}  // namespace

std::vector<double> row_densities_in_lanes(const ExactPoint& point, const Poll& poll) {
  const int64_t rows = 3 * point.rows;
  const int64_t last_turn = 6 * point.rows;
  std::vector<double> densities((last_turn + 1) * rows);
  int64_t next = 0;
  const auto bits = [](double number) { return std::bit_cast<int64_t>(number); };
  const Resumable work(poll,
                       {"densities", {point.rows, bits(point.side()), bits(point.full_weight())}},
                       [&](State& state) { state(next, std::span(densities)); });
  PassStarts starts(point, next);
  std::atomic<int64_t> done = next;
  work.for_each(next, divide_up(last_turn, turns_between_passes), never_stop, [&](int64_t pass) {
    follow_rows(point, starts.take(pass), densities,
                poll.held_at(share_before(done * turns_between_passes, last_turn)));
    ++done;
  });
  for (int64_t turn = 0; turn < last_turn; ++turn) {
    std::fill_n(&densities[turn * rows], point.rows - 1, densities[turn * rows + point.rows - 1]);
  }
  return densities;
}

}  // namespace parlour::jenga::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::jenga {
HWY_EXPORT(row_densities_in_lanes);

std::vector<double> find_row_densities(const ExactPoint& point, const Poll& poll) {
  return HWY_DYNAMIC_DISPATCH(row_densities_in_lanes)(point, poll);
}

double row_densities_bytes(int64_t starting_rows) {
  const auto side = static_cast<double>(starting_rows + 1);
  return side * side *
         (2 * sizeof(HWY_STATIC_DISPATCH(FollowedStates)::State) + 27 * sizeof(double));
}

}  // namespace parlour::jenga
#endif
