// A tile is 32 piles, whose codes are a byte each. So one load gives the codes that a move reaches
// from a whole tile, and a few vector steps turn each into its bit in a band of 32 codes. A pile's
// code is the lowest bit that no move has set. Only moves shorter than a tile go pile by pile.
//
// The tiles are taken a segment at a time, and threads share the far moves as a Wavefront.
//
// A GrundyStream serves any set, but has one thread and two bytes a pile, and keeps no table.
#include "games/take/table/grundy_tiles.hpp"

#include <array>
#include <bit>
#include <cmath>

#include "games/take/table/wavefront.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/take/table/grundy_tiles.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace parlour::take::HWY_NAMESPACE {
namespace tiles {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

constexpr int64_t tile_piles = 32;
using Bytes = hn::CappedTag<uint8_t, tile_piles>;
using Words = hn::Repartition<uint32_t, Bytes>;
// For each pile of a tile, the codes of one band that it reaches.
using Reached = std::array<uint32_t, tile_piles>;

// The table as it was at some moment, which stays true while another thread appends to it.
struct Codes {
  explicit Codes(const GrundyValues& values)
      : low(values.low_bytes()),
        high(values.is_wide() ? values.high_bytes() : nullptr),
        bands(values.greatest_code() / 32 + 1) {}

  const uint8_t* low;
  const uint8_t* high;
  int bands;
};

template <bool is_wide>
HWY_INLINE void reach_band(Codes codes, int64_t first, std::span<const int64_t> moves, int band,
                           Reached& reached) {
  static_assert(std::endian::native == std::endian::little);
  const auto all = [](int byte) HWY_ATTR { return hn::Set(Bytes(), static_cast<uint8_t>(byte)); };
  const auto powers =
      hn::BitCast(Bytes(), hn::Set(hn::Repartition<uint64_t, Bytes>(), 0x8040201008040201));
  Reached found;
  for (int64_t at = 0; at < tile_piles; at += hn::MaxLanes(Bytes())) {
    hn::Vec<Bytes> eights[4] = {all(0), all(0), all(0), all(0)};  // NOLINT(*-avoid-c-arrays)
    for (const int64_t move : moves) {
      const auto low = hn::LoadU(Bytes(), codes.low + first + at - move);
      auto bit = hn::TableLookupBytes(powers, hn::And(low, all(7)));
      if constexpr (is_wide) {
        const auto high = hn::LoadU(Bytes(), codes.high + first + at - move);
        bit = hn::IfThenElseZero(high == all(band / 8), bit);
      }
      const auto eight = hn::AndNot(all(7), low);
      HWY_UNROLL(4) for (int i = 0; i < 4; ++i) {
        eights[i] = hn::Or(eights[i], hn::IfThenElseZero(eight == all(32 * band + 8 * i), bit));
      }
    }
    hn::StoreInterleaved4(eights[0], eights[1], eights[2], eights[3], Bytes(),
                          reinterpret_cast<uint8_t*>(&found[at]));
  }
  for (int64_t at = 0; at < tile_piles; at += hn::MaxLanes(Words())) {
    hn::StoreU(hn::Or(hn::LoadU(Words(), &reached[at]), hn::LoadU(Words(), &found[at])), Words(),
               &reached[at]);
  }
}

// Adds what those of the moves that the tile allows reach, in each of the table's bands.
HWY_INLINE void reach_all_bands(Codes codes, int64_t first, std::span<const int64_t> moves,
                                Reached* bands, int64_t stride) {
  while (!moves.empty() && moves.back() >= first + tile_piles)
    moves = moves.first(moves.size() - 1);
  for (int band = 0; band < codes.bands; ++band) {
    if (codes.high != nullptr) {
      reach_band<true>(codes, first, moves, band, bands[band * stride]);
    } else {
      reach_band<false>(codes, first, moves, band, bands[band * stride]);
    }
  }
}

class Filler {
 public:
  // What the far moves reach from a segment, by band and tile.
  struct Part {
    int bands = 0;
    std::vector<Reached> reached;
  };

  Filler(const TableShape& shape, GrundyValues& values)
      : values_(values),
        size_(shape.size),
        segment_piles_(
            std::clamp<int64_t>(std::bit_floor((1U << 21) / shape.moves.size()), 512, 32'768)) {
    const auto middle = std::ranges::lower_bound(shape.moves, tile_piles);
    const auto far = std::ranges::lower_bound(shape.moves, 2 * segment_piles_);
    middle_moves_ = {middle, far};
    far_moves_ = {far, shape.moves.end()};
    const auto near = std::ranges::upper_bound(shape.moves, 2);
    if (shape.moves[0] != 1 || middle - near > std::ssize(near_moves_))
      throw std::logic_error("tiles need the move 1, and few others that are short");
    has_move_2_ = *(near - 1) == 2;
    near_moves_.fill(*(middle - 1));
    std::reverse_copy(near, middle, near_moves_.end() - (middle - near));
  }

  int64_t segment_piles() const { return segment_piles_; }
  std::span<const int64_t> far_moves() const { return far_moves_; }
  Codes view() const { return Codes(values_); }

  void begin(Part& part, int64_t first, Codes /*codes*/) {
    part.bands = 0;
    values_.make_room_at(first + (tiles_from(first) - 1) * tile_piles);
  }

  // A few tiles and moves at a time, so that the codes that they read stay in the cache for every
  // band.
  void reach(Part& part, int64_t first, Codes codes, std::span<const int64_t> moves) const {
    constexpr size_t few_moves = 64;
    const int64_t few_tiles = std::max<int64_t>(8, segment_piles_ / 512);
    const int64_t tiles = tiles_from(first);
    part.reached.resize(tiles * part.bands);
    part.reached.resize(tiles * codes.bands);
    part.bands = codes.bands;
    for (int64_t begin = 0; begin < tiles; begin += few_tiles) {
      for (size_t i = 0; i < moves.size(); i += few_moves) {
        const auto some = moves.subspan(i, std::min(few_moves, moves.size() - i));
        for (int64_t tile = begin; tile < std::min(begin + few_tiles, tiles); ++tile)
          reach_all_bands(codes, first + tile * tile_piles, some, &part.reached[tile], tiles);
      }
    }
  }

  void finish(const Part& part, int64_t first) {
    std::vector<Reached> reached;
    const int64_t tiles = tiles_from(first);
    for (int64_t tile = 0; tile < tiles; ++tile) {
      const Codes codes(values_);
      reached.resize(codes.bands + 1);  // a tile adds at most a band's worth of codes
      recent_bits_.resize(codes.bands + 1);
      for (int band = 0; band <= codes.bands; ++band)
        reached[band] = band < part.bands ? part.reached[band * tiles + tile] : Reached{};
      reach_all_bands(codes, values_.filled, middle_moves_, reached.data(), 1);
      finish_tile(reached);
    }
  }

  void visit(State& state) { state(values_, recent_bits_); }

 private:
  int64_t tiles_from(int64_t first) const {
    return divide_up(std::min(segment_piles_, size_ - first), tile_piles);
  }

  // No code depends on greater ones, so a pile that reaches a whole band waits for the next.
  HWY_INLINE void finish_tile(std::span<Reached> reached) {
    constexpr int64_t lanes = hn::MaxLanes(Words());
    const hn::RebindToSigned<Words> wholes;
    const hn::Rebind<uint16_t, Words> halves;
    const auto zero = hn::Zero(Words());
    Reached codes{};  // 0 until it is known
    std::array<uint16_t, tile_piles> values;
    bool is_done = false;
    size_t band = 0;
    for (; !is_done; ++band) {
      uint32_t* const bits = &recent_bits_[band][tile_piles];
      for (int64_t at = 0; at < tile_piles; at += lanes) {
        const auto known = hn::VecFromMask(Words(), hn::LoadU(Words(), &codes[at]) != zero);
        const auto barred = band == 0 ? hn::Set(Words(), 1) : known;
        hn::StoreU(hn::Or(hn::LoadU(Words(), &reached[band][at]), barred), Words(),
                   &reached[band][at]);
        hn::StoreU(hn::LoadU(Words(), bits + at), Words(), bits + at - tile_piles);
      }
      if (near_moves_[0] == near_moves_[most_near_moves - 2]) {
        reach_near<2>(reached[band], bits);
      } else {
        reach_near<most_near_moves>(reached[band], bits);
      }
      is_done = true;
      for (int64_t at = 0; at < tile_piles; at += lanes) {
        const auto bit = hn::LoadU(Words(), bits + at);
        const auto real = hn::ConvertTo(hn::RebindToFloat<Words>(), hn::BitCast(wholes, bit));
        const auto exponent = hn::ShiftRight<23>(hn::BitCast(Words(), hn::Abs(real)));
        const auto in_band =
            hn::Add(exponent, hn::Set(Words(), static_cast<uint32_t>(32 * band - 127)));
        const auto code = hn::IfThenElse(bit == zero, hn::LoadU(Words(), &codes[at]), in_band);
        const auto value = hn::BitCast(wholes, hn::Sub(code, hn::Set(Words(), 1)));
        hn::StoreU(code, Words(), &codes[at]);
        hn::StoreU(hn::DemoteTo(halves, value), halves, &values[at]);
        is_done &= hn::AllFalse(Words(), code == zero);
      }
    }
    for (; band < reached.size(); ++band) recent_bits_[band] = {};
    values_.append(values);
  }

  // Gives each pile the bit of its code, or none if that is in another band. The last two bits
  // are still in registers.
  template <size_t count>
  HWY_INLINE void reach_near(const Reached& by_longer_moves, uint32_t* bits) const {
    std::array<const uint32_t*, count> left;
    for (size_t i = 0; i < count; ++i) left[i] = bits - near_moves_[most_near_moves - count + i];
    const uint32_t with_move_2 = has_move_2_ ? ~uint32_t{0} : 0;
    uint32_t bit = bits[-1];
    uint32_t bit_before = bits[-2];
    HWY_UNROLL(32) for (int64_t pile = 0; pile < tile_piles; ++pile) {
      uint32_t reached = by_longer_moves[pile];
      for (const uint32_t* const earlier : left) reached |= earlier[pile];
      reached |= bit_before & with_move_2;
      asm("" : "+r"(reached));  // or the compiler would put the latest bit first
      reached |= bit;
      bit_before = bit;
      bit = ~reached & (reached + 1);
      bits[pile] = bit;
    }
  }

  static constexpr size_t most_near_moves = 6;

  GrundyValues& values_;
  int64_t size_;
  int64_t segment_piles_;
  std::array<int64_t, most_near_moves> near_moves_;  // from 3 on; falling, with the first repeated
  bool has_move_2_;
  std::span<const int64_t> middle_moves_;
  std::span<const int64_t> far_moves_;
  // For each band, the bits of the tile before and of this one.
  std::vector<std::array<uint32_t, 2 * tile_piles>> recent_bits_;
};

}  // namespace
}  // namespace tiles

void fill_tiles(const TableShape& shape, GrundyValues& values, const Poll& poll) {
  tiles::Filler filler(shape, values);
  const Resumable work = shape.filling(poll, [&](State& state) { state(filler); });
  // Later piles have more moves, and more bands.
  const double in_first_half = std::max<double>(
      1, static_cast<double>(std::ranges::lower_bound(shape.moves, shape.size / 2) -
                             shape.moves.begin()));
  const double growth =
      1 + 1.6 * std::log2(static_cast<double>(shape.moves.size()) / in_first_half);
  Wavefront(filler, values.filled).fill(shape.size, work, poll, growth);
}

}  // namespace parlour::take::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::take {
HWY_EXPORT(fill_tiles);

void fill_by_tiles(const TableShape& shape, GrundyValues& values, const Poll& poll) {
  HWY_DYNAMIC_DISPATCH(fill_tiles)(shape, values, poll);
}

}  // namespace parlour::take
#endif
