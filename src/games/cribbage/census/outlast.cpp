// A lane holds the least holding, in one progression, of the player who is to win the next game.
// Each game doubles the lanes, until every progression has one member or none. Those members then
// play on in rounds of a few games, and the bust ones are dropped after each. All numbers are whole
// and at most multiplier * total until play is bust, so floats are exact for small totals and
// doubles for larger ones. Past those, integer lanes pack after every game, and so keep only the
// products that can be paid: the others may have wrapped.
#include "games/cribbage/census/outlast.hpp"

#include <algorithm>
#include <array>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/cribbage/census/outlast.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/pack-inl.hpp"
#include "games/cribbage/solver/wide_growth-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::cribbage::HWY_NAMESPACE {
namespace {
using parlour::HWY_NAMESPACE::packed;

constexpr size_t most_lanes = 16;
// So many vectors cover the wait for each game.
constexpr size_t vectors = 8;

template <class D, class V>
HWY_INLINE V times(D d, V values, int64_t multiplier) {
  using Number = hn::TFromD<D>;
  if constexpr (std::is_floating_point_v<Number>) {
    return hn::Mul(values, hn::Set(d, static_cast<Number>(multiplier)));
  } else {
    const hn::RebindToUnsigned<D> du;
    return hn::BitCast(d, low_product(du, hn::BitCast(du, values), multiplier));
  }
}

// Returns how many progressions there are.
template <bool counts_games, class D, class Number>
size_t split(D d, const Outlast& counted, Number* holdings, int64_t& played) {
  const int64_t m = counted.multiplier;
  const int64_t total = counted.total;
  // A progression has total / step members, and one more unless it begins past the remainder.
  const auto members = [&](size_t count, int64_t step) {
    return counts_games ? static_cast<int64_t>(count) * (total / step + 1) : 0;
  };
  auto [first, step] = counted.holdings;
  std::array<int64_t, most_lanes> few{first, (total - first) % step};
  played += members(1, step) - int64_t{counts_games && total % step < first};
  size_t count = 2;
  int game = 1;
  for (; game < counted.splits && count < hn::Lanes(d); ++game, count *= 2) {
    step *= m;
    const int64_t remainder = total % step;
    played += members(count, step);
    for (size_t i = 0; i < count; ++i) {
      few[i] *= m;
      const int64_t is_past = -int64_t{remainder < few[i]};
      few[count + i] = remainder - few[i] + (step & is_past);
      if constexpr (counts_games) played += is_past;
    }
  }
  for (size_t i = 0; i < count; ++i) holdings[i] = static_cast<Number>(few[i]);

  for (; game < counted.splits; ++game, count *= 2) {
    step *= m;
    const auto steps = hn::Set(d, static_cast<Number>(step));
    const auto remainder = hn::Set(d, static_cast<Number>(total % step));
    played += members(count, step);
    for (size_t i = 0; i < count; i += hn::Lanes(d)) {
      const auto own = times(d, hn::Load(d, holdings + i), m);
      const auto is_past = hn::Lt(remainder, own);
      // The other player's least holding is (total - own) mod step.
      const auto other = hn::Add(hn::Sub(remainder, own), hn::IfThenElseZero(is_past, steps));
      hn::Store(own, d, holdings + i);
      hn::Store(other, d, holdings + count + i);
      if constexpr (counts_games) played -= hn::CountTrue(d, is_past);
    }
  }
  return count;
}

// A game takes the lead |a - b| to |(m - 1) * total - m * lead|. A lead above the total means bust
// and only grows from there. So few stay solvent that whole vectors are kept, which is quicker than
// packing their lanes. `lead_of` makes a lead from what is stored.
template <bool counts_games, class D, class Real, class LeadOf>
HWY_INLINE size_t keep_solvent(D d, const Outlast& counted, int games, Real* values, size_t count,
                               int64_t& played, const LeadOf& lead_of) {
  constexpr size_t lanes = hn::MaxLanes(D());
  const auto m = hn::Set(d, static_cast<Real>(counted.multiplier));
  const auto total = hn::Set(d, static_cast<Real>(counted.total));
  const auto offset = hn::Set(d, static_cast<Real>((counted.multiplier - 1) * counted.total));
  // The lanes that fill up the last group are bust.
  for (size_t v = 0; v < vectors; ++v) {
    hn::StoreU(hn::Add(total, total), d, values + count + v * lanes);
  }
  size_t kept = 0;
  for (size_t first = 0; first < count; first += vectors * lanes) {
    std::array<hn::Vec<D>, vectors> leads;
    for (size_t v = 0; v < vectors; ++v)
      leads[v] = lead_of(hn::Load(d, values + first + v * lanes));
    for (int game = 0; game < games; ++game) {
      for (auto& lead : leads) {
        if constexpr (counts_games) played += hn::CountTrue(d, hn::Le(lead, total));
        lead = hn::Abs(hn::NegMulAdd(m, lead, offset));
      }
    }
    for (const auto& lead : leads) {
      hn::Store(lead, d, values + kept);
      kept += hn::AllFalse(d, hn::Le(lead, total)) ? 0 : lanes;
    }
  }
  return kept;
}

// Makes the last split's game and those after it, and leaves the poorer holdings of the solvent.
template <bool counts_games, class D, class Real>
size_t play_on(D d, const Outlast& counted, Real* values, size_t count, int64_t& played) {
  // Each leaves about one in fifty.
  const int games_in_round = static_cast<int>(2 + 7 / (counted.multiplier - 2));
  const auto total = static_cast<Real>(counted.total);
  const auto twice_m = hn::Set(d, static_cast<Real>(2 * counted.multiplier));
  int games = std::min(counted.games, games_in_round);
  count = keep_solvent<counts_games>(
      d, counted, games, values, count, played,
      [&](auto held) HWY_ATTR { return hn::Abs(hn::NegMulAdd(twice_m, held, hn::Set(d, total))); });
  while (games < counted.games && count > 0) {
    const int more = std::min(counted.games - games, games_in_round);
    count = keep_solvent<counts_games>(d, counted, more, values, count, played,
                                       [](auto lead) HWY_ATTR { return lead; });
    games += more;
  }
  size_t kept = 0;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto lead = hn::Load(d, values + i);
    const auto solvent = hn::Le(lead, hn::Set(d, total));
    const auto poorer = hn::Mul(hn::Sub(hn::Set(d, total), lead), hn::Set(d, 0.5));
    hn::StoreU(packed(d, poorer, solvent), d, values + kept);
    kept += hn::CountTrue(d, solvent);
  }
  return kept;
}

template <bool counts_games, class D>
size_t play_on(D d, const Outlast& counted, int64_t* values, size_t count, int64_t& played) {
  const int64_t m = counted.multiplier;
  const auto total = hn::Set(d, counted.total);
  const auto unpayable = hn::Set(d, counted.total / m + 1);
  for (int game = 0; game <= counted.games && count > 0; ++game) {
    if (counts_games && game > 0) played += static_cast<int64_t>(count);
    hn::StoreU(total, d, values + count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i += hn::Lanes(d)) {
      const auto held = hn::Load(d, values + i);
      const auto solvent = hn::Lt(held, unpayable);
      const auto won = times(d, held, m);
      hn::StoreU(packed(d, hn::Min(won, hn::Sub(total, won)), solvent), d, values + kept);
      kept += hn::CountTrue(d, solvent);
    }
    count = kept;
  }
  return count;
}

template <bool counts_games, class Number>
int64_t find_with(const Outlast& counted, std::vector<int64_t>& found) {
  const hn::CappedTag<Number, most_lanes> d;
  alignas(64) std::array<Number, (size_t{1} << Outlast::most_splits) + vectors * most_lanes> values;
  int64_t played = 0;
  const size_t progressions = split<counts_games>(d, counted, values.data(), played);
  const size_t count = play_on<counts_games>(d, counted, values.data(), progressions, played);
  for (size_t i = 0; i < count; ++i) found.push_back(static_cast<int64_t>(values[i]));
  return played;
}

template <bool counts_games>
int64_t find_in_narrowest(const Outlast& counted, std::vector<int64_t>& found) {
  const int128_t largest = int128_t{counted.multiplier} * counted.total;
  if (largest <= int64_t{1} << 24) return find_with<counts_games, float>(counted, found);
  if (largest <= Outlast::exact_limit) return find_with<counts_games, double>(counted, found);
  return find_with<counts_games, int64_t>(counted, found);
}

}  // namespace

int64_t find_in_lanes(const Outlast& counted, bool counts_games, std::vector<int64_t>& found) {
  return counts_games ? find_in_narrowest<true>(counted, found)
                      : find_in_narrowest<false>(counted, found);
}

}  // namespace parlour::cribbage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::cribbage {
HWY_EXPORT(find_in_lanes);

void find_outlasting(const Outlast& counted, std::vector<int64_t>& found) {
  HWY_DYNAMIC_DISPATCH(find_in_lanes)(counted, false, found);
}

int64_t find_outlasting_and_count_games(const Outlast& counted, std::vector<int64_t>& found) {
  return HWY_DYNAMIC_DISPATCH(find_in_lanes)(counted, true, found);
}

}  // namespace parlour::cribbage
#endif
