// Several vectors of starts stay in registers for all the games. Nothing looks for a cycle, and
// nothing stops a lane: one that has gone bust stays bust, so its last state tells.
//
// Where doubles are not exact, they are used all the same. Each game multiplies the error by m, and
// adds a little. A holding that is ever within that error of 0 stays within it. So one that ends
// further below 0 had the right sign after every game, and any other is left undecided.
#include "games/cribbage/solver/first_games.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/cribbage/solver/first_games.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "games/cribbage/solver/real_game-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::cribbage::HWY_NAMESPACE {
namespace {

// The state is the poorer holding, and the constant of a start is its total.
template <class Game>
struct ByHoldings {
  template <class D, class V>
  HWY_INLINE void begin(D /*d*/, V a, V b, V& state, V& constant) const {
    state = hn::Min(a, b);
    constant = hn::Add(a, b);
  }
  template <class D, class V>
  HWY_INLINE V after_game(D d, V state, V constant) const {
    return game(d, state, constant);
  }
  // Whether the poorer holding is below `least`.
  template <class D, class V>
  HWY_INLINE auto is_below(D d, V state, V /*total*/, hn::TFromD<D> least) const {
    return hn::Lt(state, hn::Set(d, least));
  }

  Game game;
};

// With no rounding, a game takes the lead |a - b| to |(m - 1) * total - m * lead|, in a third of
// the operations.
template <class Real>
struct ByLeads {
  template <class D, class V>
  HWY_INLINE void begin(D d, V a, V b, V& state, V& constant) const {
    state = hn::Abs(hn::Sub(a, b));
    constant = hn::Mul(hn::Add(a, b), hn::Set(d, multiplier - 1));
  }
  template <class D, class V>
  HWY_INLINE V after_game(D d, V state, V constant) const {
    return hn::Abs(hn::NegMulAdd(hn::Set(d, multiplier), state, constant));
  }
  template <class D, class V>
  HWY_INLINE auto is_below(D d, V state, V total, Real least) const {
    return hn::Gt(state, hn::Sub(total, hn::Set(d, 2 * least)));
  }

  Real multiplier;
};

template <class D>
HWY_INLINE hn::Vec<D> indices_in_lanes(D d, const int32_t* indices) {
  const auto whole = hn::LoadU(hn::Rebind<int32_t, D>(), indices);
  if constexpr (sizeof(hn::TFromD<D>) == 4) {
    return hn::ConvertTo(d, whole);
  } else {
    return hn::PromoteTo(d, whole);
  }
}

template <class D>
HWY_INLINE uint64_t bits_of_mask(D d, hn::Mask<D> mask) {
  std::array<uint8_t, 8> bytes{};
  hn::StoreMaskBits(d, mask, bytes.data());
  return bytes[0] | uint64_t{bytes[1]} << 8;
}

template <bool counts_games, class Real, class Way>
size_t play_groups(const Way way, int64_t games, Real error, const Line& line,
                   std::span<int32_t> indices, int8_t* bust_games) {
  const hn::CappedTag<Real, 16> d;
  const hn::RebindToSigned<decltype(d)> counts;
  constexpr size_t lanes = hn::MaxLanes(d);
  // Enough to cover the wait for each game, and few enough for the registers and a word of bits.
  constexpr size_t vectors = std::min<size_t>(counts_games ? 4 : 8, 64 / lanes);
  constexpr size_t group = vectors * lanes;
  static_assert(group <= FirstGames::spare_places);
  const auto fixed = hn::Set(d, static_cast<Real>(line.fixed));
  const auto first = hn::Set(d, static_cast<Real>(line.first));
  const auto step = hn::Set(d, static_cast<Real>(line.step));

  std::fill_n(indices.data() + indices.size(), group, 0);
  size_t kept = 0;
  for (size_t done = 0; done < indices.size(); done += group) {
    const int32_t* const some = &indices[done];
    std::array<hn::Vec<decltype(d)>, vectors> states, constants, totals;
    std::array<hn::Vec<decltype(counts)>, vectors> last_games;
    for (size_t v = 0; v < vectors; ++v) {
      const auto amounts = hn::MulAdd(indices_in_lanes(d, some + v * lanes), step, first);
      way.begin(d, amounts, fixed, states[v], constants[v]);
      totals[v] = hn::Add(amounts, fixed);
      last_games[v] = hn::Set(counts, static_cast<int32_t>(games + 1));
    }
    for (int64_t game = 0; game < games; ++game) {
      for (size_t v = 0; v < vectors; ++v) {
        states[v] = way.after_game(d, states[v], constants[v]);
        if constexpr (!counts_games) continue;
        const auto is_bust = hn::VecFromMask(d, way.is_below(d, states[v], totals[v], 0));
        last_games[v] = hn::Add(last_games[v], hn::BitCast(counts, is_bust));
      }
    }

    const size_t size = std::min(group, indices.size() - done);
    uint64_t undecided = UINT64_MAX >> (64 - size);
    alignas(64) std::array<hn::TFromD<decltype(counts)>, group> found;
    for (size_t v = 0; v < vectors; ++v) {
      const auto is_bust = way.is_below(d, states[v], totals[v], -error);
      undecided &= ~(bits_of_mask(d, is_bust) << v * lanes);
      if constexpr (!counts_games) continue;
      hn::Store(hn::IfThenElseZero(hn::RebindMask(counts, is_bust), last_games[v]), counts,
                &found[v * lanes]);
    }
    if constexpr (counts_games) {
      for (size_t i = 0; i < size; ++i) bust_games[some[i]] = static_cast<int8_t>(found[i]);
    }
    for (; undecided != 0; undecided &= undecided - 1) {
      indices[kept++] = some[std::countr_zero(undecided)];
    }
  }
  return kept;
}

// Of the poorer holding in doubles, after all the games.
double greatest_error(const FirstGames& played, int64_t total) {
  // A game adds less than this, and the sum of the powers of m is less than twice the last.
  const double m = played.stakes.multiplier.to_double();
  const double added = 2 + m * static_cast<double>(total) * 0x1p-49;
  return 3 * added * std::pow(m, played.games);
}

}  // namespace

size_t play_first_games(const FirstGames& played, const Line& line, std::span<int32_t> indices,
                        int8_t* bust_games) {
  const auto play = [&](const auto& way, auto error) HWY_ATTR {
    return bust_games == nullptr
               ? play_groups<false>(way, played.games, error, line, indices, bust_games)
               : play_groups<true>(way, played.games, error, line, indices, bust_games);
  };
  const Stakes& stakes = played.stakes;
  const Fraction multiplier = stakes.multiplier;
  const int64_t total = line.total_at(line.size - 1);
  const LaneWidth width = lane_width(stakes, total);
  if (width == LaneWidth::floats) {
    if (!multiplier.is_whole())
      return play(ByHoldings<RealGame<float>>{RealGame<float>(stakes)}, 0.0F);
    return play(ByLeads<float>{static_cast<float>(multiplier.numerator)}, 0.0F);
  }
  if (width == LaneWidth::integers && !multiplier.is_whole() && LongGame::is_exact(stakes, total)) {
    return play(ByHoldings<LongGame>{LongGame(stakes)}, 0.0);
  }
  const double error = width == LaneWidth::doubles ? 0 : greatest_error(played, total);
  if (!multiplier.is_whole())
    return play(ByHoldings<RealGame<double>>{RealGame<double>(stakes)}, error);
  return play(ByLeads<double>{static_cast<double>(multiplier.numerator)}, error);
}

}  // namespace parlour::cribbage::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::cribbage {
HWY_EXPORT(play_first_games);

size_t drop_early_busts(const FirstGames& played, const Line& line, std::span<int32_t> indices,
                        int8_t* bust_games) {
  return HWY_DYNAMIC_DISPATCH(play_first_games)(played, line, indices, bust_games);
}

}  // namespace parlour::cribbage
#endif
