// A lane holds one start. The players who sit out a game stay in order, so the two new holdings are
// merged in by carrying each along the others, keeping the smaller at every step. Nothing branches
// on a holding. Sums are modulo 2^32, and every one that is used is at most the total.
#include "games/cribbage/pouring/batch.hpp"

#include <bit>

#include "games/cribbage/montgomery.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/cribbage/pouring/batch.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/pack-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::cribbage::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;
using parlour::HWY_NAMESPACE::packed;

using D = hn::CappedTag<uint32_t, 16>;
using V = hn::Vec<D>;

HWY_INLINE auto at_most(V amount, V limit) { return hn::Eq(hn::Min(amount, limit), amount); }

HWY_INLINE V quotient(const BatchRules& rules, V multiple) {
  return hn::ShiftRightSame(hn::Mul(multiple, hn::Set(D(), rules.inverse)), rules.shift);
}

HWY_INLINE V winners_holding(const BatchRules& rules, bool is_undone, V held, V both) {
  if (is_undone) return quotient(rules, held);
  const D d;
  const V grown = hn::Mul(held, hn::Set(d, rules.multiplier));
  const auto is_exact = at_most(held, hn::Set(d, rules.most_to_win_with));
  return hn::IfThenElse(hn::AndNot(at_most(both, grown), is_exact), grown, held);
}

// `is_kept` gives the mask for the starts from a place on. The two batches may be the same.
template <class IsKept>
HWY_INLINE void copy_some(int players, const StartBatch& from, StartBatch& to,
                          const IsKept& is_kept) {
  const D d;
  const size_t count = from.count;
  size_t kept = 0;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto mask = hn::And(hn::FirstN(d, count - i), is_kept(i));
    for (int column = 0; column <= players; ++column) {
      hn::StoreU(packed(d, hn::Load(d, from.column(column) + i), mask), d,
                 to.column(column) + kept);
    }
    kept += hn::CountTrue(d, mask);
  }
  to.count = kept;
}

}  // namespace

void excesses_in_lanes(const BatchRules rules, const StartBatch& starts, BatchGame game,
                       StartBatch& excesses) {
  const D d;
  std::array<const uint32_t*, most_players> others{};
  for (int place = 0, count = 0; place < rules.players; ++place) {
    if (place != game.winner && place != game.loser) others[count++] = starts.column(place);
  }
  const size_t count = starts.count;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const V held = hn::Load(d, starts.column(game.winner) + i);
    const V both = hn::Add(held, hn::Load(d, starts.column(game.loser) + i));
    V first = winners_holding(rules, game.is_undone, held, both);
    V second = hn::Sub(both, first);
    V rest = hn::Set(d, rules.total);
    for (int place = 0; place < rules.players - 2; ++place) {
      const V other = hn::Load(d, others[place] + i);
      const V lower = hn::Min(other, first);
      const V lowest = hn::Min(lower, second);
      first = hn::Max(other, first);
      second = hn::Max(lower, second);
      const V level = hn::Mul(lowest, hn::Set(d, static_cast<uint32_t>(rules.players - place)));
      hn::Store(hn::Sub(rest, level), d, excesses.column(place) + i);
      rest = hn::Sub(rest, lowest);
    }
    hn::Store(hn::Sub(hn::Max(first, second), hn::Min(first, second)), d,
              excesses.column(rules.players - 2) + i);
  }
}

void winners_in_lanes(const BatchRules rules, const StartBatch& starts, int player,
                      StartBatch& copied) {
  const D d;
  copy_some(rules.players, starts, copied, [&](size_t i) HWY_ATTR {
    const V held = hn::Load(d, starts.column(player) + i);
    const V before = quotient(rules, held);
    return hn::And(at_most(before, hn::Set(d, rules.most_to_win_with)),
                   hn::Eq(hn::Mul(before, hn::Set(d, rules.multiplier)), held));
  });
}

void drop_in_lanes(int players, const StartBatch::Column& flags, StartBatch& starts) {
  const D d;
  copy_some(players, starts, starts,
            [&](size_t i) HWY_ATTR { return hn::Eq(hn::LoadU(d, &flags[i]), hn::Zero(d)); });
}

}  // namespace parlour::cribbage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::cribbage {
HWY_EXPORT(excesses_in_lanes);
HWY_EXPORT(winners_in_lanes);
HWY_EXPORT(drop_in_lanes);

BatchRules::BatchRules(int player_count, uint32_t multiplier_used, uint32_t total_held)
    : players(player_count),
      multiplier(multiplier_used),
      total(total_held),
      most_to_win_with(total / multiplier),
      inverse(
          static_cast<uint32_t>(inverse_modulo_word(multiplier >> std::countr_zero(multiplier)))),
      shift(std::countr_zero(multiplier)) {}

void find_excesses(const BatchRules& rules, const StartBatch& starts, BatchGame game,
                   StartBatch& excesses) {
  HWY_DYNAMIC_DISPATCH(excesses_in_lanes)(rules, starts, game, excesses);
}

void copy_possible_winners(const BatchRules& rules, const StartBatch& starts, int player,
                           StartBatch& copied) {
  HWY_DYNAMIC_DISPATCH(winners_in_lanes)(rules, starts, player, copied);
}

void drop_flagged(const BatchRules& rules, const StartBatch::Column& flags, StartBatch& starts) {
  HWY_DYNAMIC_DISPATCH(drop_in_lanes)(rules.players, flags, starts);
}

}  // namespace parlour::cribbage
#endif
