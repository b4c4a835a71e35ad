// A game is a chain of about seven dependent steps, so one start alone leaves the processor mostly
// idle. Here the inner loop runs across starts instead, with no branch: a lane that has stopped
// keeps its holding. Small amounts ride in floating-point lanes, which round a product down in two
// instructions where integers need a division. Every value is a whole number that the type holds
// exactly (RealStakes), so all targets agree, with or without a fused multiply-add.
// Larger amounts ride in 64-bit integer lanes (WideStakes), through the same loop.
#include "games/cribbage/solver/lane_round.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/cribbage/solver/lane_round.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "games/cribbage/solver/wide_growth-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::cribbage::HWY_NAMESPACE {

template <class Real>
struct RealGrowth {
  template <class D, class V>
  HWY_INLINE V operator()(D d, const Lanes<Real>& lanes, size_t i, V holding) const {
    const auto grown =
        hn::MulAdd(holding, hn::Load(d, &lanes.ratio[i]), hn::Load(d, &lanes.offset[i]));
    return hn::Floor(grown);
  }
};

template <WideStakes::Quotient way>
struct WideGrowth {
  // Gives no more than total + 1, which is enough to show a bust.
  template <class D, class V>
  HWY_INLINE V operator()(D d, const Lanes<int64_t>& lanes, size_t i, V holding) const {
    const hn::RebindToUnsigned<D> du;
    const auto held = hn::BitCast(du, hn::Min(holding, hn::Set(d, stakes.ruinous)));
    const auto grown =
        hn::Add(low_product(du, held, stakes.whole), fraction_part<way>(du, stakes, held));
    const auto bust = hn::Add(hn::Load(d, &lanes.total[i]), hn::Set(d, 1));
    return hn::BitCast(d, hn::Min(grown, hn::BitCast(du, bust)));
  }

  WideStakes stakes;
};

// Plays are longest below doubling. The poorer holding then never outgrows the total, so nothing
// needs a limit, and the whole part needs no product.
template <WideStakes::Quotient way>
struct WideGrowthBelowDoubling {
  template <class D, class V>
  HWY_INLINE V operator()(D d, const Lanes<int64_t>& /*lanes*/, size_t /*i*/, V holding) const {
    const hn::RebindToUnsigned<D> du;
    const auto gain = fraction_part<way>(du, stakes, hn::BitCast(du, holding));
    return hn::Add(holding, hn::BitCast(d, gain));
  }

  WideStakes stakes;
};

template <class D, class V, class Number, class Growth>
HWY_INLINE V after_game(D d, const Lanes<Number>& lanes, size_t i, V a, const Growth& growth) {
  const V total = hn::Load(d, &lanes.total[i]);
  const V b = hn::Sub(total, a);
  const V grown = growth(d, lanes, i, hn::Min(a, b));
  return hn::IfThenElse(hn::Gt(a, b), hn::Sub(total, grown), grown);
}

template <bool mark_trails, class Number, class Growth>
void play_group(Lanes<Number>& lanes, size_t begin, size_t end, const Round round,
                const Growth growth) {
  const hn::CappedTag<Number, 16> d;
  const auto zero = hn::Zero(d);
  const auto one = hn::Set(d, 1);
  for (size_t i = begin; i < end; i += hn::Lanes(d)) hn::Store(zero, d, &lanes.played[i]);
  for (int64_t game = 0; game < round.length; ++game) {
    // A mark that has just been set equals a, and must not stop the lane.
    const auto is_later = hn::Gt(hn::Set(d, static_cast<Number>(game)), zero);
    const auto games_before = hn::Set(d, static_cast<Number>(round.first + game));
    for (size_t i = begin; i < end; i += hn::Lanes(d)) {
      const auto a = hn::Load(d, &lanes.a[i]);
      const auto mark = hn::Load(d, &lanes.mark[i]);
      const auto has_met = hn::And(hn::Eq(a, mark), is_later);
      const auto next = after_game(d, lanes, i, a, growth);
      auto played = hn::Load(d, &lanes.played[i]);
      if constexpr (mark_trails) {
        const auto waits = hn::Lt(games_before, hn::Load(d, &lanes.period[i]));
        const auto next_mark = hn::IfThenElse(waits, mark, after_game(d, lanes, i, mark, growth));
        hn::Store(next_mark, d, &lanes.mark[i]);
        hn::Store(next, d, &lanes.a[i]);
        played = hn::Add(played, hn::IfThenZeroElse(has_met, one));
      } else {
        const auto poorer = hn::Min(a, hn::Sub(hn::Load(d, &lanes.total[i]), a));
        const auto plays = hn::AndNot(has_met, hn::Gt(poorer, zero));
        hn::Store(hn::IfThenElse(plays, next, a), d, &lanes.a[i]);
        played = hn::Add(played, hn::IfThenElseZero(plays, one));
      }
      hn::Store(played, d, &lanes.played[i]);
    }
  }
}

template <class Number, class Growth>
void play_all(Lanes<Number>& lanes, const Round& round, const Growth& growth) {
  // The lanes that fill up the last vector rest at 0.
  for (size_t i = lanes.size; i % 16 != 0; ++i) {
    lanes.a[i] = 0;
    lanes.total[i] = 0;
    lanes.mark[i] = 0;
    lanes.offset[i] = 0;
  }
  constexpr size_t group = 256;  // stays in the first-level cache
  for (size_t begin = 0; begin < lanes.size; begin += group) {
    const size_t end = std::min(begin + group, lanes.size);
    round.mark_trails ? play_group<true>(lanes, begin, end, round, growth)
                      : play_group<false>(lanes, begin, end, round, growth);
  }
}

void play_floats(Lanes<float>& lanes, const Round& round) {
  play_all(lanes, round, RealGrowth<float>{});
}

void play_doubles(Lanes<double>& lanes, const Round& round) {
  play_all(lanes, round, RealGrowth<double>{});
}

template <WideStakes::Quotient way>
void play_wide(Lanes<int64_t>& lanes, const Round& round, const WideStakes& stakes) {
  if (stakes.whole == 1) return play_all(lanes, round, WideGrowthBelowDoubling<way>{stakes});
  play_all(lanes, round, WideGrowth<way>{stakes});
}

void play_integers(Lanes<int64_t>& lanes, const Round& round, const WideStakes& stakes) {
  using Quotient = WideStakes::Quotient;
  switch (stakes.quotient) {
    case Quotient::none: return play_all(lanes, round, WideGrowth<Quotient::none>{stakes});
    case Quotient::direct: return play_wide<Quotient::direct>(lanes, round, stakes);
    case Quotient::checked: return play_wide<Quotient::checked>(lanes, round, stakes);
  }
}

}  // namespace parlour::cribbage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::cribbage {
HWY_EXPORT(play_floats);
HWY_EXPORT(play_doubles);
HWY_EXPORT(play_integers);

void play_round(Lanes<float>& lanes, const Round& round) {
  HWY_DYNAMIC_DISPATCH(play_floats)(lanes, round);
}

void play_round(Lanes<double>& lanes, const Round& round) {
  HWY_DYNAMIC_DISPATCH(play_doubles)(lanes, round);
}

void play_round(Lanes<int64_t>& lanes, const Round& round, const WideStakes& stakes) {
  HWY_DYNAMIC_DISPATCH(play_integers)(lanes, round, stakes);
}

}  // namespace parlour::cribbage
#endif
