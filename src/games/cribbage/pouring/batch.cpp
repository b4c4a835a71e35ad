// A lane holds one start. The players who sit out a game stay in order, so the two new holdings are
// merged in by carrying each along the others, keeping the smaller at every step. Nothing branches
// on a holding. Sums are modulo 2^32, and every one that is used is at most the total.
#include "games/cribbage/pouring/batch.hpp"

#include <algorithm>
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
using parlour::HWY_NAMESPACE::packing_orders;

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

// See starts.hpp. Column k has the excess of the k richest players, and column 2 half of that.
template <int players>
using Excesses = std::array<StartBatch::Column, players + 1>;

template <int players>
HWY_INLINE void find_excesses(const BatchRules rules, const StartBatch& starts, BatchGame game,
                              Excesses<players>& excesses) {
  const D d;
  std::array<const uint32_t*, players> others{};
  for (int place = 0, count = 0; place < players; ++place) {
    if (place != game.winner && place != game.loser) others[count++] = starts.column(place);
  }
  const size_t count = starts.count;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const V held = hn::Load(d, starts.column(game.winner) + i);
    const V both = hn::Add(held, hn::Load(d, starts.column(game.loser) + i));
    V first = winners_holding(rules, game.is_undone, held, both);
    V second = hn::Sub(both, first);
    V rest = hn::Set(d, rules.total);
    HWY_UNROLL(8) for (int parts = players; parts > 2; --parts) {
      const V other = hn::Load(d, others[players - parts] + i);
      const V lower = hn::Min(other, first);
      const V lowest = hn::Min(lower, second);
      first = hn::Max(other, first);
      second = hn::Max(lower, second);
      const V level = hn::Mul(lowest, hn::Set(d, static_cast<uint32_t>(parts)));
      hn::Store(hn::Sub(rest, level), d, &excesses[parts][i]);
      rest = hn::Sub(rest, lowest);
    }
    hn::Store(hn::ShiftRight<1>(hn::Sub(hn::Max(first, second), hn::Min(first, second))), d,
              &excesses[2][i]);
  }
}

// The splits of n into three parts are the nearest whole number to n^2 / 12. Those into four are
// the nearest to (n^3 + 3 n^2) / 144, less n / 16 if n is odd. Neither is off by more than a third,
// so doubles give them exactly below 2^48 starts, which would need 100 TB. The splits into more
// parts come from tables.
template <int players>
void number_starts(const BatchRules& rules, const StartNumbers& numbering, const StartBatch& starts,
                   BatchGame game, BatchNumbers& numbers) {
  alignas(64) Excesses<players> excesses;
  find_excesses<players>(rules, starts, game, excesses);

  const hn::Repartition<double, D> reals;
  const hn::RebindToSigned<decltype(reals)> wholes;
  const hn::Rebind<int32_t, decltype(reals)> halves;
  // A sum with 2^52 in it is rounded to a whole number, which lies in its low bits.
  constexpr double shifted = 0x1p52;
  const auto last = hn::Set(wholes, numbering.size() - 1 + std::bit_cast<int64_t>(shifted));
  const size_t count = starts.count;
  for (size_t i = 0; i < count; i += hn::Lanes(reals)) {
    const auto excess_of = [&](int parts) HWY_ATTR {
      return hn::LoadU(halves, reinterpret_cast<const int32_t*>(&excesses[parts][i]));
    };
    auto later = hn::PromoteTo(reals, excess_of(2)) + hn::Set(reals, shifted);
    if constexpr (players >= 3) {
      const auto n = hn::PromoteTo(reals, excess_of(3));
      later = hn::MulAdd(n * n, hn::Set(reals, 1.0 / 12), later);
    }
    if constexpr (players >= 4) {
      const auto n = hn::PromoteTo(reals, excess_of(4));
      const auto odd = hn::PromoteTo(reals, hn::And(excess_of(4), hn::Set(halves, 1)));
      const auto square = hn::MulAdd(n + hn::Set(reals, 3), n, odd * hn::Set(reals, -9));
      later = hn::MulAdd(square, n * hn::Set(reals, 1.0 / 144), later);
    }
    hn::StoreU(hn::Sub(last, hn::BitCast(wholes, later)), wholes, &numbers[i]);
  }
  if constexpr (players >= 5) {
    std::array<const int64_t*, players + 1> splits{};
    for (int parts = 5; parts <= players; ++parts) splits[parts] = numbering.splits_into(parts);
    HWY_UNROLL(4) for (size_t i = 0; i < count; ++i) {
      int64_t later = 0;
      for (int parts = 5; parts <= players; ++parts) later += splits[parts][excesses[parts][i]];
      numbers[i] -= later;
    }
  }
}

// `is_kept` gives the mask for the starts from a place on. The two batches may be the same.
template <class IsKept>
HWY_INLINE void copy_some(int players, const StartBatch& from, StartBatch& to,
                          const IsKept& is_kept) {
  const D d;
  const hn::RebindToSigned<D> wholes;
  const size_t count = from.count;
  size_t kept = 0;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto mask = hn::And(hn::FirstN(d, count - i), is_kept(i));
    const auto order = hn::IndicesFromVec(d, hn::BitCast(wholes, packed(d, hn::Iota(d, 0), mask)));
    for (int column = 0; column <= players; ++column) {
      hn::StoreU(hn::TableLookupLanes(hn::Load(d, from.column(column) + i), order), d,
                 to.column(column) + kept);
    }
    kept += hn::CountTrue(d, mask);
  }
  to.count = kept;
}

}  // namespace

size_t tags_in_lanes(int players, std::span<const uint64_t> words, uint32_t first_tag,
                     StartBatch& starts) {
  const hn::CappedTag<int32_t, 8> d;
  auto* const tags = reinterpret_cast<int32_t*>(starts.column(players));
  size_t count = starts.count;
  size_t taken = 0;
  for (; taken < words.size() && count + 64 <= StartBatch::most_starts; ++taken) {
    while (taken + 4 < words.size() &&
           (words[taken] | words[taken + 1] | words[taken + 2] | words[taken + 3]) == 0)
      taken += 4;
    const uint64_t word = words[taken];
    const auto first = static_cast<int32_t>(first_tag + 64 * taken);
    if ((word & (word - 1)) == 0) {
      tags[count] = first + std::countr_zero(word);
      count += word != 0 ? 1 : 0;
      continue;
    }
    auto firsts = hn::Set(d, first);
    HWY_UNROLL(8) for (int byte = 0; byte < 8; ++byte) {
      const auto bits = static_cast<uint8_t>(word >> 8 * byte);
      for (size_t i = 0; i < 8; i += hn::Lanes(d))
        hn::StoreU(firsts + hn::Load(d, &packing_orders<8>[bits][i]), d, tags + count + i);
      count += hwy::PopCount(bits);
      firsts += hn::Set(d, 8);
    }
  }
  starts.count = count;
  return taken;
}

// A vector may write past its row's starts, and those of the next row then replace that.
void holdings_in_lanes(int players, StartWalk& walk, int64_t base, StartBatch& starts) {
  const D d;
  const uint32_t* const tags = starts.column(players);
  const size_t count = starts.count;
  for (size_t i = 0; i < count;) {
    walk.go_to_row_of(base + tags[i]);
    const Rising& first = walk.first_of_row();
    const V tag = hn::LoadU(d, tags + i);
    const V along = hn::Sub(tag, hn::Set(d, static_cast<uint32_t>(walk.row().begin - base)));
    for (int place = 0; place < players - 2; ++place)
      hn::StoreU(hn::Set(d, first[place]), d, starts.column(place) + i);
    hn::StoreU(hn::Set(d, first[players - 2]) + along, d, starts.column(players - 2) + i);
    hn::StoreU(hn::Set(d, first[players - 1]) - along, d, starts.column(players - 1) + i);
    const auto last_tag = static_cast<uint32_t>(walk.row().end - 1 - base);
    if (i + hn::Lanes(d) <= count && tags[i + hn::Lanes(d) - 1] <= last_tag) {
      i += hn::Lanes(d);
    } else {
      i += hn::CountTrue(d, hn::And(hn::FirstN(d, count - i), at_most(tag, hn::Set(d, last_tag))));
    }
  }
}

// In most rounds few words have a bit, so the others are only read, and only in one table.
int64_t settle_in_lanes(std::span<uint64_t> reached, std::span<uint64_t> settled) {
  constexpr size_t line = 8;
  size_t count = 0;
  const auto settle = [&](size_t first, size_t words) HWY_ATTR {
    uint64_t any = 0;
    for (size_t i = first; i < first + words; ++i) any |= reached[i];
    if (any == 0) return;
    for (size_t i = first; i < first + words; ++i) {
      const uint64_t found = reached[i] & ~settled[i];
      reached[i] = found;
      settled[i] |= found;
      count += hwy::PopCount(found);
    }
  };
  size_t first = 0;
  for (; first + line <= reached.size(); first += line) settle(first, line);
  settle(first, reached.size() - first);
  return static_cast<int64_t>(count);
}

void numbers_in_lanes(const BatchRules& rules, const StartNumbers& numbering,
                      const StartBatch& starts, BatchGame game, BatchNumbers& numbers) {
  static constexpr std::array by_players{
      number_starts<2>, number_starts<3>, number_starts<4>,           number_starts<5>,
      number_starts<6>, number_starts<7>, number_starts<most_players>};
  by_players[rules.players - 2](rules, numbering, starts, game, numbers);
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
HWY_EXPORT(tags_in_lanes);
HWY_EXPORT(holdings_in_lanes);
HWY_EXPORT(settle_in_lanes);
HWY_EXPORT(numbers_in_lanes);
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

size_t add_tags(int players, std::span<const uint64_t> words, uint32_t first_tag,
                StartBatch& starts) {
  return HWY_DYNAMIC_DISPATCH(tags_in_lanes)(players, words, first_tag, starts);
}

void write_holdings(int players, StartWalk& walk, int64_t base, StartBatch& starts) {
  HWY_DYNAMIC_DISPATCH(holdings_in_lanes)(players, walk, base, starts);
}

int64_t settle_reached(std::span<uint64_t> reached, std::span<uint64_t> settled) {
  return HWY_DYNAMIC_DISPATCH(settle_in_lanes)(reached, settled);
}

void find_numbers(const BatchRules& rules, const StartNumbers& numbering, const StartBatch& starts,
                  BatchGame game, BatchNumbers& numbers) {
  HWY_DYNAMIC_DISPATCH(numbers_in_lanes)(rules, numbering, starts, game, numbers);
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
