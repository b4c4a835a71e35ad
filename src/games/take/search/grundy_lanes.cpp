// Periods of Grundy values, for a set of moves in each lane.
//
// A lane holds the value v as the bit 2^v. The values that a pile can reach are then an OR over the
// moves, and its own is the lowest clear bit. All lanes advance by a round of piles at a time, and
// one that has finished takes a new set at once.
//
// A lane also keeps a hash of the window that ends at each recent pile. After a round, the nearest
// hash that equals the newest proposes a period. Each set's past lies in a row of its own, with a
// byte for each pile, and comparing those proves the period and gives the preperiod. So no pile is
// computed twice. A period too long for the hashes is looked for in the row, now and then.
//
// A value above 15 becomes no bit at all. The smaller values do not depend on it, so they stay
// right, and the high ones are filled in once the others repeat.
//
// A further move matters exactly if it joins two piles of equal value.
//
// Gain of lanes for moves above 64 over searching one by one: 29% for all three-move sets to 128.

#include <algorithm>
#include <array>
#include <bit>

#include "games/take/search/code_row.hpp"
#include "games/take/search/lanes.hpp"
#include "games/take/search/row_search.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/take/search/grundy_lanes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace parlour::take::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Word = uint16_t;
using D = hn::CappedTag<Word, 32>;
using V = hn::Vec<D>;
using Bytes = hn::Repartition<uint8_t, D>;
// For AND and OR alone. With integer vectors, g++ copies every running OR at every turn of a loop.
using BitsTag = hn::Repartition<float, D>;
using Bits = hn::Vec<BitsTag>;
constexpr int64_t lanes = hn::MaxLanes(D());
constexpr int word_bits = 16;

constexpr int64_t round_piles = 64;
constexpr int64_t hashed_piles = 256;
constexpr int64_t first_row_search = 1024;
// Moves from 8 up are tried for eight piles at once, those from 4 for four, and the rest for one.
constexpr MoveBits near_moves = bit_of(4) - 1;
constexpr MoveBits middle_moves = bit_of(8) - bit_of(4);
// Each shift of this has other top five bits, and never five zeros.
constexpr Word code_factor = 0x08CF;
constexpr Word hash_factor = 0x79B5;

struct alignas(hn::MaxLanes(Bytes())) Column {
  std::array<Word, lanes> words{};

  HWY_INLINE V load() const { return hn::Load(D(), words.data()); }
  HWY_INLINE Bits bits() const { return hn::BitCast(BitsTag(), load()); }
  HWY_INLINE void store(V values) { hn::Store(values, D(), words.data()); }
};

HWY_INLINE V all(Word value) { return hn::Set(D(), value); }

// Bit k: the byte k after `first` equals the one `distance` later, for 64 bytes.
HWY_INLINE uint64_t equal_codes(const uint8_t* first, int64_t distance) {
  static_assert(std::endian::native == std::endian::little);
  uint64_t equal = 0;
  for (int64_t at = 0; at < 64; at += 2 * lanes) {
    const auto same = hn::LoadU(Bytes(), first + at) == hn::LoadU(Bytes(), first + at + distance);
    uint64_t bits = 0;
    hn::StoreMaskBits(Bytes(), same, reinterpret_cast<uint8_t*>(&bits));
    equal |= bits << at;
  }
  return equal;
}

// The least pile from which each value in the row equals the one `lag` later.
HWY_INLINE int64_t start_of_agreement(const CodeRow& row, int64_t lag) {
  for (int64_t first = row.length() - lag - 128;; first -= 128) {
    const uint64_t low = ~equal_codes(row.data() + first, lag);
    const uint64_t high = ~equal_codes(row.data() + first + 64, lag);
    const int64_t in_high = high != 0 ? 1 : 0;
    const uint64_t unequal = (low & (in_high - 1)) | high;
    if (unequal != 0) return first + 64 * in_high + 64 - std::countl_zero(unequal);
  }
}

// The first pile with the value of the one `distance` below it, or else none within the row.
HWY_INLINE int64_t first_joined_pile(const CodeRow& row, int64_t distance) {
  for (int64_t pile = distance;; pile += 128) {
    const uint8_t* const first = row.data() + pile - distance;
    const int64_t low = std::countr_zero(equal_codes(first, distance));
    const int64_t high = std::countr_zero(equal_codes(first + 64, distance));
    const int64_t offset = low + (high & -(low / 64));
    if (offset < 128 || pile + 128 >= row.length()) return pile + offset;
  }
}

// Pairs the parts of `Part` bits of vectors `apart` apart, within each 16 bytes.
template <class Part, int apart>
HWY_INLINE void interleave(V (&vectors)[8]) {
  const hn::Repartition<Part, D> parts;
  V paired[8];
  for (int pair = 0; pair < 4; ++pair) {
    const int first = pair / apart * 2 * apart + pair % apart;
    const auto a = hn::BitCast(parts, vectors[first]);
    const auto b = hn::BitCast(parts, vectors[first + apart]);
    paired[2 * pair] = hn::BitCast(D(), hn::InterleaveLower(parts, a, b));
    paired[2 * pair + 1] = hn::BitCast(D(), hn::InterleaveUpper(parts, a, b));
  }
  for (int i = 0; i < 8; ++i) vectors[i] = paired[i];
}

// Each 16 bytes go to the row of a lane, eight lanes after that of the 16 before.
template <class Tag>
HWY_INLINE void store_in_rows(Tag tag, hn::Vec<Tag> bytes, uint8_t* const* rows, int64_t offset) {
  constexpr size_t size = hn::MaxLanes(Tag());
  if constexpr (size == 16) {
    hn::StoreU(bytes, tag, rows[0] + offset);
  } else {
    const hn::Half<Tag> half;
    store_in_rows(half, hn::LowerHalf(half, bytes), rows, offset);
    store_in_rows(half, hn::UpperHalf(half, bytes), rows + size / 4, offset);
  }
}

// Some moves that at least one lane has. Sets that are solved together tend to share most of
// theirs, and a shared move needs no mask.
struct MoveList {
  struct Partial {
    Column lanes_with;
    int64_t offset;
  };

  // ORs in what the moves reach from `count` piles in a row.
  template <int count>
  HWY_INLINE void reach(const Column* piles, Bits* reached) const {
    for (const Partial& move : std::span(partial.data(), partial_count)) {
      const Bits with = move.lanes_with.bits();
      const Column* const left = left_by(piles, move.offset);
      for (int i = 0; i < count; ++i)
        reached[i] = hn::Or(reached[i], hn::And(with, left[i].bits()));
    }
    for (const int64_t offset : std::span(shared.data(), shared_count)) {
      const Column* const left = left_by(piles, offset);
      for (int i = 0; i < count; ++i) reached[i] = hn::Or(reached[i], left[i].bits());
    }
  }

  // A move is kept as the bytes from a pile's column back to the one that it leaves.
  static constexpr int64_t offset_of(int64_t move) { return -move * int64_t{sizeof(Column)}; }
  static HWY_INLINE const Column* left_by(const Column* pile, int64_t offset) {
    return reinterpret_cast<const Column*>(reinterpret_cast<const char*>(pile) + offset);
  }

  size_t partial_count = 0;
  size_t shared_count = 0;
  std::array<int64_t, largest_move_in_wide_lanes> shared;
  std::array<Partial, largest_move_in_wide_lanes> partial;
};

class GrundyLanes final : public Lanes {
 public:
  GrundyLanes(int64_t window, int64_t max_piles)
      : window_(window),
        longest_row_(std::min(max_piles, CodeRow::longest) + window),
        code_ring_(std::bit_ceil<uint64_t>(std::max(window, round_piles))) {
    for (int64_t pile = 0; pile < window; ++pile) {
      oldest_factor_ = static_cast<Word>(uint64_t{oldest_factor_} * hash_factor);
    }
  }

  void feed(std::span<const LaneSet> sets, LaneResults& results) override {
    for (const LaneSet& lane_set : sets) {
      while (idle_ == 0) run_round(results);
      start(std::countr_zero(idle_), lane_set);
    }
  }

  void drain(LaneResults& results) override {
    while (idle_ != all_lanes) run_round(results);
  }

 private:
  static constexpr uint64_t all_lanes = (uint64_t{1} << lanes) - 1;

  struct Lane {
    LaneSet lane_set;
    CodeRow row;
    int64_t next_search = 0;
  };

  void start(int lane, const LaneSet& lane_set) {
    idle_ &= idle_ - 1;
    lanes_[lane].lane_set = lane_set;
    lanes_[lane].row.clear();
    lanes_[lane].next_search = first_row_search;
    moves_[lane] = {lane_set.moves, lane_set.high_moves};
    continuing_.words[lane] = 0;
    for (int piece = 0; piece < 4; ++piece) {
      const int shift = piece * word_bits;
      move_pieces_[piece].words[lane] = static_cast<Word>(lane_set.moves >> shift);
      move_pieces_[4 + piece].words[lane] = static_cast<Word>(lane_set.high_moves >> shift);
    }
  }

  // All ones in the lanes whose set has that move.
  HWY_INLINE V lanes_with(int64_t move) const {
    const auto bit = static_cast<uint64_t>(move - 1);
    const V piece = move_pieces_[bit / word_bits].load();
    return hn::VecFromMask(D(), hn::TestBit(piece, all(static_cast<Word>(1U << bit % word_bits))));
  }

  // Appends the moves among `in_any`, whose bit 0 is the move `first_move`.
  HWY_INLINE void list(MoveList& moves, int64_t first_move, MoveBits in_any, MoveBits in_all) {
    size_t count = moves.shared_count;
    for (MoveBits bits = in_any & in_all; bits != 0; bits &= bits - 1) {
      moves.shared[count++] = MoveList::offset_of(first_move + std::countr_zero(bits));
    }
    moves.shared_count = count;
    count = moves.partial_count;
    for (MoveBits bits = in_any & ~in_all; bits != 0; bits &= bits - 1) {
      MoveList::Partial& move = moves.partial[count++];
      move.lanes_with.store(lanes_with(first_move + std::countr_zero(bits)));
      move.offset = MoveList::offset_of(first_move + std::countr_zero(bits));
    }
    moves.partial_count = count;
  }

  void list_moves() {
    std::array<MoveBits, 2> in_any{};
    std::array<MoveBits, 2> in_all{~MoveBits{0}, ~MoveBits{0}};
    for (const std::array<MoveBits, 2>& moves : moves_) {
      for (int word = 0; word < 2; ++word) {
        in_any[word] |= moves[word];
        in_all[word] &= moves[word];
      }
    }
    middle_.shared_count = middle_.partial_count = far_.shared_count = far_.partial_count = 0;
    list(middle_, 1, in_any[0] & middle_moves, in_all[0]);
    list(far_, 1, in_any[0] & ~(near_moves | middle_moves), in_all[0]);
    list(far_, 65, in_any[1], in_all[1]);
  }

  // Computes each lane's next round of piles.
  void compute_round() {
    // A new set's past has no values at all, which is how it lacks the moves beyond its pile.
    Column* const round = &values_[largest_move_in_wide_lanes];
    const V continuing = continuing_.load();
    for (int64_t pile = -window_; pile < 0; ++pile) {
      round[pile].store(hn::And(round[pile + round_piles].load(), continuing));
    }
    list_moves();
    const V with1 = lanes_with(1), with2 = lanes_with(2), with3 = lanes_with(3);

    V back1 = round[-1].load(), back2 = round[-2].load(), back3 = round[-3].load();
    const auto finish_pile = [&](int64_t pile, V reached) HWY_ATTR {
      reached = hn::OrAnd(reached, with3, back3);
      reached = hn::OrAnd(reached, with2, back2);
      reached = hn::OrAnd(reached, with1, back1);
      const V value = hn::AndNot(reached, hn::Add(reached, all(1)));
      back3 = back2;
      back2 = back1;
      back1 = value;
      round[pile].store(value);
    };
    for (int64_t first = 0; first < round_piles; first += 8) {
      Bits reached[8];
      for (Bits& values : reached) values = hn::Zero(BitsTag());
      far_.reach<8>(round + first, reached);
      HWY_UNROLL(2) for (int half = 0; half < 8; half += 4) {
        middle_.reach<4>(round + first + half, reached + half);
        HWY_UNROLL(4) for (int i = half; i < half + 4; ++i) {
          finish_pile(first + i, hn::BitCast(D(), reached[i]));
        }
      }
    }
  }

  // Hashes the round's windows, and turns its columns into rows of codes, 16 piles at a time.
  void record_round() {
    std::array<uint8_t*, lanes> ends;
    for (int64_t lane = 0; lane < lanes; ++lane) ends[lane] = lanes_[lane].row.extend(round_piles);
    const Column* const values = &values_[largest_move_in_wide_lanes];
    const size_t code_mask = code_ring_ - 1;
    const size_t first_leaving = clock_ - window_;
    Column* const codes = &codes_[clock_ & code_mask];
    Column* const hashes = &hashes_[clock_ % hashed_piles];
    const V oldest_factor = all(oldest_factor_);
    V hash = hashes_[(clock_ + hashed_piles - 1) % hashed_piles].load();
    const auto code_of = [&](int64_t pile) HWY_ATTR {
      const V code = hn::ShiftRight<word_bits - 5>(hn::Mul(values[pile].load(), all(code_factor)));
      const V leaving = hn::Mul(codes_[(first_leaving + pile) & code_mask].load(), oldest_factor);
      hash = hn::Add(hn::Mul(hash, all(hash_factor)), hn::Sub(code, leaving));
      codes[pile].store(code);
      hashes[pile].store(hash);
      return code;
    };
    auto least = hn::BitCast(Bytes(), hn::Or(least_codes_.load(), hn::Not(continuing_.load())));
    for (int64_t first = 0; first < round_piles; first += 16) {
      V vectors[8];
      HWY_UNROLL(8) for (int64_t pair = 0; pair < 8; ++pair) {
        const V even = code_of(first + 2 * pair);
        vectors[pair] = hn::Or(even, hn::ShiftLeft<8>(code_of(first + 2 * pair + 1)));
        least = hn::Min(least, hn::BitCast(Bytes(), vectors[pair]));
      }
      interleave<uint16_t, 1>(vectors);
      interleave<uint32_t, 2>(vectors);
      interleave<uint64_t, 4>(vectors);
      for (int lane = 0; lane < 8; ++lane) {
        store_in_rows(Bytes(), hn::BitCast(Bytes(), vectors[lane]), &ends[lane], first);
      }
    }
    least_codes_.store(hn::BitCast(D(), least));
  }

  // Finds the nearest 16 hashes that hold each lane's newest, and returns the lanes that have some.
  uint64_t look_back() {
    const V newest = hashes_[(clock_ - 1) % hashed_piles].load();
    V nearest = all(0);
    V lag = all(0);
    for (int64_t back = hashed_piles; back > 0; back -= word_bits) {
      const Column* const hashes = &hashes_[(clock_ + hashed_piles - back) % hashed_piles];
      V matches = all(0);
      // An average with all ones or with none shifts that bit in at the top.
      for (int i = 0; i < word_bits; ++i) {
        matches = hn::AverageRound(matches, hn::VecFromMask(D(), hashes[i].load() == newest));
      }
      if (back == word_bits) matches = hn::And(matches, all(0x7FFF));  // not the newest itself
      const auto none = matches == all(0);
      nearest = hn::IfThenElse(none, nearest, matches);
      lag = hn::IfThenElse(none, lag, all(static_cast<Word>(back)));
    }
    matches_.store(nearest);
    match_lags_.store(lag);
    uint64_t unmatched = 0;
    hn::StoreMaskBits(D(), nearest == all(0), reinterpret_cast<uint8_t*>(&unmatched));
    return unmatched ^ all_lanes;
  }

  void run_round(LaneResults& results) {
    compute_round();
    record_round();
    continuing_.store(all(0xFFFF));
    clock_ += round_piles;
    for (uint64_t left = look_back() & ~idle_; left != 0; left &= left - 1) {
      try_nearest_match(std::countr_zero(left), results);
    }
    uint64_t due = 0;
    for (int64_t lane = 0; lane < lanes; ++lane) {
      due |= uint64_t{lanes_[lane].row.length() >= lanes_[lane].next_search} << lane;
    }
    for (; due != 0; due &= due - 1) search_row(std::countr_zero(due), results);
  }

  // A shorter period would have matched too, so this one is the least if it is one at all.
  HWY_INLINE void try_nearest_match(int lane, LaneResults& results) {
    const CodeRow& row = lanes_[lane].row;
    const int64_t lag =
        match_lags_.words[lane] - word_bits + std::countl_zero(matches_.words[lane]);
    if (lag + window_ > row.length()) return;
    const int64_t preperiod = start_of_agreement(row, lag);
    if (preperiod + lag + window_ <= row.length()) finish(lane, {preperiod, lag}, results);
  }

  void search_row(int lane, LaneResults& results) {
    CodeRow& row = lanes_[lane].row;
    if ((idle_ >> lane & 1) != 0) return row.clear();
    const Periodicity found = periodicity_in_row(row.codes(), window_);
    if (found.decided() || row.length() >= longest_row_) return finish(lane, found, results);
    lanes_[lane].next_search = std::min(row.length() + row.length() / 2, longest_row_);
  }

  // Takes the periodicity of the values up to 15.
  HWY_INLINE void finish(int lane, Periodicity found, LaneResults& results) {
    idle_ |= uint64_t{1} << lane;
    LaneSet& family = lanes_[lane].lane_set;
    CodeRow& row = lanes_[lane].row;
    const Word least_codes = least_codes_.words[lane];
    if (found.decided() && ((least_codes & 0xFF) == 0 || least_codes >> 8 == 0)) {
      found = row.fill_in_high_values(family, window_, found.period);
    }
    if (found.decided()) {
      if (family.optional != 0) split(family, row, results);
      results.add(family, found);
    } else {
      results.give_up(family);
    }
    moves_[lane] = {};
    row.clear();
  }

  static HWY_INLINE void split(LaneSet& family, const CodeRow& row, LaneResults& results) {
    std::array<int64_t, 64> order;  // the pile at which a move matters, and then 64 - move
    size_t count = 0;
    for (MoveBits left = family.optional; left != 0; left &= left - 1) {
      const int64_t move = std::countr_zero(left) + 1;
      const int64_t pile = first_joined_pile(row, move);
      int64_t key = 64 * pile + 64 - move;
      for (size_t place = 0; place < count; ++place) {
        const int64_t other = order[place];
        order[place] = std::min(key, other);
        key = std::max(key, other);
      }
      order[count] = key;
      count += pile < row.length() ? 1 : 0;
    }
    for (size_t i = 0; i < count; ++i) results.split_off(family, bit_of(64 - (order[i] & 63)));
  }

  std::array<Column, largest_move_in_wide_lanes + round_piles> values_;
  std::array<Column, largest_move_in_wide_lanes> codes_;  // a ring, of which code_ring_ are used
  std::array<Column, hashed_piles> hashes_;               // a ring
  std::array<Column, largest_move_in_wide_lanes / word_bits> move_pieces_;
  MoveList middle_;
  MoveList far_;
  Column continuing_;   // 0 in a lane that has just taken a new set
  Column least_codes_;  // of the even piles and of the odd ones
  Column matches_;      // bit k: the hash match_lags_ - 1 - k piles back equals the newest
  Column match_lags_;
  std::array<std::array<MoveBits, 2>, lanes> moves_{};
  std::array<Lane, lanes> lanes_;
  uint64_t idle_ = all_lanes;
  size_t clock_ = 0;  // the piles of all rounds so far
  int64_t window_;
  int64_t longest_row_;
  size_t code_ring_;
  Word oldest_factor_ = 1;
};

}  // namespace

std::unique_ptr<Lanes> new_grundy_lanes(int64_t window, int64_t max_piles) {
  return std::make_unique<GrundyLanes>(window, max_piles);
}

}  // namespace parlour::take::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::take {
HWY_EXPORT(new_grundy_lanes);

std::unique_ptr<Lanes> make_grundy_lanes(int64_t window, int64_t max_piles) {
  return HWY_DYNAMIC_DISPATCH(new_grundy_lanes)(window, max_piles);
}

}  // namespace parlour::take
#endif
