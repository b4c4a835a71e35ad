// A lane holds the first member of one progression, and each game doubles the lanes, until every
// progression has one member or none. Those members then play on in rounds of a few games, and the
// solvent ones are packed together after each. All numbers are whole and at most multiplier * total
// until play is bust, so floats are exact for small totals and doubles for larger ones.
#include "games/cribbage/census/outlast.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/cribbage/census/outlast.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::cribbage::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;
using parlour::HWY_NAMESPACE::packed;

constexpr int games_in_round = 5;
constexpr size_t most_lanes = 16;

// Returns how many progressions there are. Each is the holdings of the last game's winner.
template <bool counts_games, class D, class Real>
size_t split(D d, const Outlast& counted, Real* firsts, int64_t& played) {
  const auto m = hn::Set(d, static_cast<Real>(counted.multiplier));
  firsts[0] = static_cast<Real>(counted.holdings.first);
  size_t count = 1;
  int64_t step = counted.holdings.step;
  for (int game = 0; game < counted.splits; ++game) {
    const auto steps = hn::Set(d, static_cast<Real>(step));
    const auto remainder = hn::Set(d, static_cast<Real>(counted.total % step));
    // A progression has total / step members, and one more unless it begins past the remainder.
    if constexpr (counts_games) played += static_cast<int64_t>(count) * (counted.total / step + 1);
    for (size_t i = 0; i < count; i += hn::Lanes(d)) {
      const auto own = hn::LoadU(d, firsts + i);
      if constexpr (counts_games) {
        played -= hn::CountTrue(d, hn::And(hn::FirstN(d, count - i), hn::Lt(remainder, own)));
      }
      // The other player's least holding is (total - own) mod step.
      const auto other =
          hn::Add(hn::Sub(remainder, own), hn::IfThenElseZero(hn::Lt(remainder, own), steps));
      hn::StoreU(hn::Mul(own, m), d, firsts + i);
      hn::StoreU(hn::Mul(other, m), d, firsts + count + i);
    }
    count *= 2;
    step *= counted.multiplier;
  }
  return count;
}

// A game takes the lead |a - b| to |(m - 1) * total - m * lead|. A lead above the total means bust
// and only grows from there. `lead_of` makes a lead from what is stored.
template <bool counts_games, class D, class Real, class LeadOf>
HWY_INLINE size_t keep_solvent(D d, const Outlast& counted, int games, Real* values, size_t count,
                               int64_t& played, const LeadOf& lead_of) {
  const auto m = hn::Set(d, static_cast<Real>(counted.multiplier));
  const auto total = hn::Set(d, static_cast<Real>(counted.total));
  const auto offset = hn::Set(d, static_cast<Real>((counted.multiplier - 1) * counted.total));
  size_t kept = 0;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    auto lead = hn::Abs(lead_of(hn::LoadU(d, values + i)));
    const auto in_use = hn::FirstN(d, count - i);
    for (int game = 0; game < games; ++game) {
      if constexpr (counts_games) played += hn::CountTrue(d, hn::And(in_use, hn::Le(lead, total)));
      lead = hn::Abs(hn::NegMulAdd(m, lead, offset));
    }
    const auto solvent = hn::And(in_use, hn::Le(lead, total));
    hn::StoreU(packed(d, lead, solvent), d, values + kept);
    kept += hn::CountTrue(d, solvent);
  }
  return kept;
}

template <bool counts_games, class Real>
int64_t find_with(const Outlast& counted, std::vector<int64_t>& found) {
  const hn::CappedTag<Real, most_lanes> d;
  alignas(64) std::array<Real, (size_t{1} << Outlast::most_splits) + most_lanes> values;
  std::fill_n(values.begin(), most_lanes, Real{0});
  int64_t played = 0;
  size_t count = split<counts_games>(d, counted, values.data(), played);

  const auto total = hn::Set(d, static_cast<Real>(counted.total));
  int games = counted.games % games_in_round;
  count = keep_solvent<counts_games>(
      d, counted, games, values.data(), count, played,
      [&](auto holding) HWY_ATTR { return hn::Sub(hn::Sub(total, holding), holding); });
  for (; games < counted.games && count > 0; games += games_in_round) {
    count = keep_solvent<counts_games>(d, counted, games_in_round, values.data(), count, played,
                                       [](auto lead) HWY_ATTR { return lead; });
  }
  for (size_t i = 0; i < count; ++i) {
    found.push_back((counted.total - static_cast<int64_t>(values[i])) / 2);
  }
  return played;
}

}  // namespace

int64_t find_in_lanes(const Outlast& counted, bool counts_games, std::vector<int64_t>& found) {
  if (counted.multiplier * counted.total <= int64_t{1} << 24) {
    return counts_games ? find_with<true, float>(counted, found)
                        : find_with<false, float>(counted, found);
  }
  return counts_games ? find_with<true, double>(counted, found)
                      : find_with<false, double>(counted, found);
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
