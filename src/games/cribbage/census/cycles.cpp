// A state is the least of a cycle if play comes back to it before falling below it. Most plays fall
// within a few games, so they go in rounds of growing length, and the rest are packed together
// after each. A lane only plays and keeps its lowest state of the round, which tells all:
//
// - If that is below the start, the start is not the least of a cycle.
// - If it is the start, play has come back.
// - If it is the lowest of the round before too, or the least of a known cycle, play is caught in a
//   cycle above the start.
#include "games/cribbage/census/cycles.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/cribbage/census/cycles.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/pack-inl.hpp"
#include "games/cribbage/solver/real_game-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::cribbage::HWY_NAMESPACE {
namespace {
using parlour::HWY_NAMESPACE::packed;

template <class Number, class Game>
class Plays {
 public:
  explicit Plays(const CycleSearch& search)
      : search_(search), game_(search.stakes), total_(static_cast<Number>(search.total)) {
    for (const int64_t least : search.known)
      known_[known_count_++ % known_.size()] = static_cast<Number>(least);
  }

  void try_each(std::span<const int64_t> states) {
    for (size_t i = 0; i < states.size(); ++i) starts_[i] = static_cast<Number>(states[i]);
    play_all(states.size());
  }

  void try_after(Range states) {
    const D d;
    for (int64_t first = states.begin; first < states.end; first += most) {
      const size_t count = std::min<size_t>(states.end - first, most);
      auto before = hn::Add(hn::Set(d, static_cast<Number>(first)), hn::Iota(d, 0));
      for (size_t i = 0; i < count; i += lanes) {
        hn::Store(game_(d, before, hn::Set(d, total_)), d, &starts_[i]);
        before = hn::Add(before, hn::Set(d, lanes));
      }
      play_all(count);
    }
  }

 private:
  using D = hn::CappedTag<Number, 16>;
  using V = hn::Vec<D>;
  static constexpr size_t lanes = hn::MaxLanes(D());
  // Enough to cover the wait for each game, and few enough for the registers.
  static constexpr size_t vectors = 6;
  static constexpr size_t group = vectors * lanes;
  static constexpr size_t most = CycleSearch::most_at_once;
  static constexpr int64_t first_round = 4;
  static constexpr int64_t long_round = 32;
  static constexpr int64_t games_between_polls = 1 << 16;

  void play_all(size_t count) {
    count = play_round<true>(count, first_round);
    for (int64_t played = first_round; count > 0;) {
      const int64_t games = std::max(played / 2, first_round);
      count = play_round<false>(count, games);
      played += games;
    }
  }

  // Returns how many plays go on.
  template <bool is_first>
  size_t play_round(size_t count, int64_t games) {
    const D d;
    const V total = hn::Set(d, total_);
    const auto game = game_;
    // The lanes that fill up the last group are sure to fall below their start.
    for (size_t i = count; i < count + group; i += lanes) {
      hn::StoreU(total, d, &starts_[i]);
      hn::StoreU(hn::Zero(d), d, &states_[i]);
    }
    size_t kept = 0;
    for (size_t first = 0; first < count; first += group) {
      std::array<V, vectors> states;
      std::array<V, vectors> lowest;
      for (size_t v = 0; v < vectors; ++v) {
        states[v] = hn::Load(d, &(is_first ? starts_ : states_)[first + v * lanes]);
        lowest[v] = total;
      }
      for (int64_t left = games;;
           search_.pacer.step(games_between_polls * group / CycleSearch::games_in_a_step)) {
        for (int64_t some = std::min(left, games_between_polls); some > 0; --some) {
          for (size_t v = 0; v < vectors; ++v) {
            states[v] = game(d, states[v], total);
            lowest[v] = lesser(lowest[v], states[v]);
          }
        }
        left -= games_between_polls;
        if (HWY_LIKELY(left <= 0)) break;
      }
      if (games >= long_round) stop_in_known_cycles(lowest);
      kept = keep_playing<is_first>(first, states, lowest, kept);
    }
    search_.pacer.step(static_cast<int64_t>(count) * (games % games_between_polls) /
                       CycleSearch::games_in_a_step);
    for (; returns_ > 0; --returns_) {
      const Number least = returned_[returns_ - 1];
      known_[known_count_++ % known_.size()] = least;
      search_.found(static_cast<int64_t>(least));
    }
    return kept;
  }

  // This only saves time. Each least state has been reported already, so none is lost.
  HWY_INLINE void stop_in_known_cycles(std::array<V, vectors>& lowest) const {
    for (size_t i = 0; i < std::min(known_count_, known_.size()); ++i) {
      const V least = hn::Set(D(), known_[i]);
      for (V& low : lowest) low = hn::IfThenZeroElse(hn::Eq(low, least), low);
    }
  }

  template <bool is_first>
  HWY_INLINE size_t keep_playing(size_t first, const std::array<V, vectors>& states,
                                 const std::array<V, vectors>& lowest, size_t kept) {
    const D d;
    std::array<V, vectors> starts;
    std::array<hn::Mask<D>, vectors> goes_on;
    auto some_returned = hn::FirstN(d, 0);
    for (size_t v = 0; v < vectors; ++v) {
      starts[v] = hn::Load(d, &starts_[first + v * lanes]);
      some_returned = hn::Or(some_returned, hn::Eq(lowest[v], starts[v]));
      goes_on[v] = hn::Gt(lowest[v], starts[v]);
      if constexpr (is_first) continue;
      const V earlier = hn::Load(d, &earlier_lowest_[first + v * lanes]);
      goes_on[v] = hn::AndNot(hn::Eq(lowest[v], earlier), goes_on[v]);
    }
    if (HWY_UNLIKELY(!hn::AllFalse(d, some_returned))) {
      for (size_t v = 0; v < vectors; ++v) {
        const auto has_returned = hn::Eq(lowest[v], starts[v]);
        hn::StoreU(packed(d, starts[v], has_returned), d, &returned_[returns_]);
        returns_ += hn::CountTrue(d, has_returned);
      }
    }
    for (size_t v = 0; v < vectors; ++v) {
      const V start = packed(d, starts[v], goes_on[v]);
      const V state = packed(d, states[v], goes_on[v]);
      const V low = packed(d, lowest[v], goes_on[v]);
      hn::StoreU(start, d, &starts_[kept]);
      hn::StoreU(state, d, &states_[kept]);
      hn::StoreU(low, d, &earlier_lowest_[kept]);
      kept += hn::CountTrue(d, goes_on[v]);
    }
    return kept;
  }

  using Column = std::array<Number, most + group + 16>;
  alignas(64) Column starts_;
  alignas(64) Column states_;
  alignas(64) Column earlier_lowest_;
  alignas(64) Column returned_;
  size_t returns_ = 0;
  std::array<Number, 8> known_{};  // the least states of the last cycles to be found
  size_t known_count_ = 0;
  const CycleSearch& search_;
  Game game_;
  Number total_;
};

// For amounts that no lane holds. A wide product takes one instruction here, and many in lanes.
class SinglePlays {
 public:
  explicit SinglePlays(const CycleSearch& search)
      : search_(search), grown_(growth_of(search.stakes)) {}

  void try_each(std::span<const int64_t> states) {
    for (size_t i = 0; i < states.size(); ++i) plays_[i] = {states[i], states[i], states[i]};
    play_all(states.size());
  }

  void try_after(Range states) {
    for (int64_t before = states.begin; before < states.end;) {
      size_t count = 0;
      for (; count < plays_.size() && before < states.end; ++before) {
        const int64_t start = search_.total - grown_(before);
        plays_[count++] = {start, start, start};
      }
      play_all(count);
    }
  }

 private:
  struct Play {
    int64_t start;
    int64_t state;
    int64_t mark;  // Brent's, for a play that is caught in a cycle above its start
  };

  void play_all(size_t count) {
    const RoundedLine grown = grown_;
    const int64_t total = search_.total;
    const int64_t least_ending = least_winner_of(search_.stakes)(total);
    for (int64_t games = 1; count > 0; ++games) {
      const bool moves_marks = (games & (games - 1)) == 0;
      size_t kept = 0;
      for (const auto [start, state, mark] : std::span(plays_).first(count)) {
        const int64_t won = grown(state);
        const int64_t next = std::min(won, total - won);
        if (next == start) [[unlikely]] {
          search_.found(start);
        }
        plays_[kept] = {start, next, moves_marks ? next : mark};
        kept += static_cast<size_t>(next > start) & static_cast<size_t>(next < least_ending) &
                static_cast<size_t>(next != mark);
      }
      search_.pacer.step(static_cast<int64_t>(count));
      count = kept;
    }
  }

  const CycleSearch& search_;
  RoundedLine grown_;
  std::array<Play, CycleSearch::most_at_once> plays_;
};

template <class Use>
HWY_INLINE void with_plays(const CycleSearch& search, const Use& use) {
  const CycleSearch alike{shortened(search.stakes, search.total), search.total, search.pacer,
                          search.found, search.known};
  const LaneWidth width = lane_width(alike.stakes, alike.total);
  if (width == LaneWidth::floats) return use(Plays<float, RealGame<float>>(alike));
  if (width == LaneWidth::doubles) return use(Plays<double, RealGame<double>>(alike));
  if (LongGame::is_exact(alike.stakes, alike.total)) return use(Plays<double, LongGame>(alike));
  use(SinglePlays(alike));
}

}  // namespace

void least_among(const CycleSearch& search, std::span<const int64_t> states) {
  with_plays(search, [&](auto&& plays) HWY_ATTR { plays.try_each(states); });
}

void least_after(const CycleSearch& search, Range states) {
  with_plays(search, [&](auto&& plays) HWY_ATTR { plays.try_after(states); });
}

}  // namespace parlour::cribbage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::cribbage {
HWY_EXPORT(least_among);
HWY_EXPORT(least_after);

// If the players have changed places when the state comes round, they go round again. But A wins a
// tie, so after one they are always in the same places.
Cycle cycle_through(int64_t state, const RoundedLine& grown, int64_t total, Pacer& pacer) {
  int64_t length = 0;
  bool changes_places = false;
  bool has_tie = false;
  int64_t least = state;
  for (const int64_t start = state; state != start || length == 0; ++length) {
    const int64_t won = grown(state);
    changes_places ^= won > total - won;
    has_tie |= won == total - won;
    state = std::min(won, total - won);
    least = std::min(least, state);
    pacer.step();
  }
  if (has_tie) return {length, 1, least};
  return changes_places ? Cycle{2 * length, 1, least} : Cycle{length, 2, least};
}

void find_least_states(const CycleSearch& search, std::span<const int64_t> states) {
  HWY_DYNAMIC_DISPATCH(least_among)(search, states);
}

void find_least_states_after(const CycleSearch& search, Range states) {
  HWY_DYNAMIC_DISPATCH(least_after)(search, states);
}

}  // namespace parlour::cribbage
#endif
