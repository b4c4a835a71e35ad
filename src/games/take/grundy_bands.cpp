// A far move leaves the block, so one load gives the values that it reaches from all the block's
// piles, and a shift turns each into its bit. Only the near moves must go pile by pile. No value
// depends on greater ones, so a pile that reaches all of a band's values waits for the next band.
//
// Gain over going pile by pile: 2 times for "fibonacci" to 2e7, and 2.3 for "squares" to 1e6.

#include "games/take/grundy_bands.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/take/grundy_bands.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace parlour::take::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Values = hn::CappedTag<uint16_t, block_piles>;
using Words = hn::Repartition<uint32_t, Values>;
using BlockOfWords = std::array<uint32_t, block_piles>;
constexpr uint32_t other_values = uint32_t{1} << GrundyBands::values_in_band;

HWY_INLINE hn::Vec<Words> load(const uint32_t* words) { return hn::LoadU(Words(), words); }

// Shifts by lane need 32 bits, so the even piles and the odd ones go separately.
HWY_INLINE void reach_far(ValueRing ring, int64_t first, std::span<const int64_t> moves,
                          int least_value, BlockOfWords& reached) {
  static_assert(std::endian::native == std::endian::little);
  const auto least = hn::Set(Values(), static_cast<uint16_t>(~least_value));
  const auto others = hn::Set(Values(), GrundyBands::values_in_band);
  const auto one = hn::Set(Words(), 1);
  for (int64_t at = 0; at < block_piles; at += hn::MaxLanes(Values())) {
    auto even = hn::Zero(Words());
    auto odd = hn::Zero(Words());
    for (const int64_t move : moves) {
      const auto left = hn::LoadU(Values(), ring.complements + ((first + at - move) & ring.mask));
      const auto shifts = hn::BitCast(Words(), hn::Min(hn::Sub(least, left), others));
      even = hn::Or(even, one << hn::And(shifts, hn::Set(Words(), 0xFFFF)));
      odd = hn::Or(odd, one << hn::ShiftRight<16>(shifts));
    }
    hn::StoreInterleaved2(even, odd, Words(), &reached[at]);
  }
}

// Sets each pile's bit in the band, or that of the other values. The block before lies before
// `bits`.
HWY_INLINE void reach_near(const GrundyBands& state, const BlockOfWords& far, uint32_t* bits) {
  std::array<const uint32_t*, GrundyBands::usual_near_moves> left;
  for (size_t i = 0; i < left.size(); ++i) left[i] = bits - state.near_moves[i];
  const auto further_moves = std::span(state.near_moves).subspan(left.size());
  const auto pass = [&](std::span<const int64_t> further) {
    const uint32_t with_move_1 = state.has_move_1 ? ~uint32_t{0} : 0;
    uint32_t bit = bits[-1];
    HWY_UNROLL(16) for (int64_t pile = 0; pile < block_piles; ++pile) {
      uint32_t reached = far[pile];
      for (const int64_t move : further) reached |= bits[pile - move];
      for (const uint32_t* const values : left) reached |= values[pile];
      const uint32_t unreached = (~reached & ~(bit & with_move_1)) | other_values;
      bit = unreached & -unreached;
      bits[pile] = bit;
    }
  };
  further_moves.empty() ? pass({}) : pass(further_moves);
}

}  // namespace

void fill_by_bands(GrundyBands& state, ValueRing ring, int64_t first,
                   std::span<const int64_t> far_moves) {
  constexpr int64_t lanes = hn::MaxLanes(Words());
  const hn::RebindToSigned<Words> wholes;
  BlockOfWords values{};
  BlockOfWords settled{};  // all ones for a pile with its value in a lower band
  int band = 0;
  for (bool all_settled = false; !all_settled; ++band) {
    const int least_value = band * GrundyBands::values_in_band;
    BlockOfWords far;
    reach_far(ring, first, far_moves, least_value, far);
    uint32_t* const bits = &state.bits[band][block_piles];
    for (int64_t at = 0; at < block_piles; at += lanes) {
      const auto reached = hn::Or(load(&far[at]), load(&settled[at]));
      const auto unreached = hn::Or(hn::Not(reached), hn::Set(Words(), other_values));
      const auto least = hn::And(unreached, hn::Sub(hn::Zero(Words()), unreached));
      hn::StoreU(reached, Words(), &far[at]);
      hn::StoreU(load(bits + at), Words(), bits + at - block_piles);
      hn::StoreU(state.has_near_moves ? hn::Zero(Words()) : least, Words(), bits + at);
    }
    if (state.has_near_moves) reach_near(state, far, bits);
    all_settled = true;
    for (int64_t at = 0; at < block_piles; at += lanes) {
      const auto bit = load(bits + at);
      const auto real = hn::ConvertTo(hn::RebindToFloat<Words>(), hn::BitCast(wholes, bit));
      const auto exponent = hn::ShiftRight<23>(hn::BitCast(Words(), real));
      const auto value = hn::Add(exponent, hn::Set(Words(), least_value - 127));
      const auto in_band = hn::Not(bit == hn::Set(Words(), other_values));
      const auto done = hn::Or(load(&settled[at]), hn::VecFromMask(Words(), in_band));
      hn::StoreU(hn::IfThenElse(in_band, value, load(&values[at])), Words(), &values[at]);
      hn::StoreU(done, Words(), &settled[at]);
      all_settled &= hn::AllFalse(Words(), done == hn::Zero(Words()));
    }
  }
  uint16_t* const block = ring.complements + (first & ring.mask);
  for (int64_t pile = 0; pile < block_piles; ++pile)
    block[pile] = static_cast<uint16_t>(~values[pile]);
  state.bands = std::max(state.bands, band);
  for (; band < state.bands; ++band) state.bits[band] = {};
}

}  // namespace parlour::take::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::take {
HWY_EXPORT(fill_by_bands);

GrundyBands::GrundyBands(std::span<const int64_t> short_moves)
    : near_moves(short_moves.begin(), short_moves.end()),
      has_near_moves(!short_moves.empty()),
      has_move_1(std::erase(near_moves, 1) > 0) {
  near_moves.resize(std::max(near_moves.size(), usual_near_moves));
}

void GrundyBands::fill(ValueRing ring, int64_t first, std::span<const int64_t> far_moves) {
  HWY_DYNAMIC_DISPATCH(fill_by_bands)(*this, ring, first, far_moves);
}

}  // namespace parlour::take
#endif
