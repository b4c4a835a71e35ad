// Periods of Grundy values, for a set of moves in each lane.
//
// A lane holds the value v as the bit 2^v. The values that a pile can reach are then an OR over the
// moves, and its own is the lowest clear bit. All lanes advance by a round of piles at a time, and
// one that has finished takes a new set at once. A set whose values outgrow 16-bit lanes starts
// again in 32-bit ones.
//
// Each set's past is kept in a row of its own: for every pile, a code for its value in the low bits
// and a hash of the window that ends there in the rest. Now and then the newest entry is looked for
// in the row. The hash only proposes a period, and comparing the codes proves it and gives the
// preperiod, so no pile is computed twice.
//
// A further move matters exactly if it joins two piles of equal value.

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>

#include "games/take/search/lanes.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/take/search/grundy_lanes.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace parlour::take::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

constexpr int64_t round_piles = 32;
constexpr int64_t longest_row = int64_t{1} << 17;

template <class Word>
constexpr int code_bits = sizeof(Word) == 2 ? 4 : 5;
template <class Word>
constexpr Word code_mask = (1 << code_bits<Word>)-1;

// The entries of one set's piles 0..length-1, with room to read a stride before and after them.
template <class Word>
class Row {
 public:
  int64_t length() const { return length_; }
  void clear() { length_ = 0; }

  Word* extend(int64_t count) {
    length_ += count;
    if (length_ + 2 * stride > std::ssize(words_)) words_.resize(2 * (length_ + stride));
    return &words_[stride + length_ - count];
  }

  // Empty unless the last `window` values have been seen before.
  std::optional<Periodicity> periodicity(int64_t window) const {
    const int64_t last = length_ - 1;
    const auto newest = hn::Set(D(), words_[stride + last]);
    for (int64_t first = last - stride; first + stride >= window; first -= stride) {
      auto any = load(first) == newest;
      for (int64_t at = lanes; at < stride; at += lanes)
        any = hn::Or(any, load(first + at) == newest);
      if (hn::AllFalse(D(), any)) continue;
      uint64_t hits = 0;
      for (int64_t at = 0; at < stride; at += lanes)
        hits |= bits_of(load(first + at) == newest) << at;
      for (; hits != 0; hits ^= std::bit_floor(hits)) {
        const int64_t end = first + static_cast<int64_t>(std::bit_width(hits));
        const int64_t preperiod = start_of_agreement(end, length_ - end);
        if (end - preperiod >= window) return Periodicity{preperiod, length_ - end};
      }
    }
    return std::nullopt;
  }

  bool has_equal_values_apart(int64_t distance) const {
    const int64_t pairs = length_ - distance;
    for (int64_t first = 0; first < pairs; first += lanes) {
      const uint64_t equal = bits_of(same_values(first, distance));
      if (equal != 0) return first + std::countr_zero(equal) < pairs;
    }
    return false;
  }

 private:
  using D = hn::CappedTag<Word, 32>;
  static constexpr int64_t lanes = hn::MaxLanes(D());
  static constexpr int64_t stride = 64;  // entries searched at a time

  HWY_INLINE hn::Vec<D> load(int64_t pile) const { return hn::LoadU(D(), &words_[stride + pile]); }

  HWY_INLINE hn::Mask<D> same_values(int64_t first, int64_t distance) const {
    const auto changes = hn::Xor(load(first), load(first + distance));
    return hn::And(changes, hn::Set(D(), code_mask<Word>)) == hn::Zero(D());
  }

  static HWY_INLINE uint64_t bits_of(hn::Mask<D> mask) {
    static_assert(std::endian::native == std::endian::little);
    uint64_t bits = 0;
    hn::StoreMaskBits(D(), mask, reinterpret_cast<uint8_t*>(&bits));
    return bits;
  }

  // The least pile from which, up to `end`, each value equals the one `distance` later.
  HWY_INLINE int64_t start_of_agreement(int64_t end, int64_t distance) const {
    for (int64_t first = end - lanes; first + lanes > 0; first -= lanes) {
      const uint64_t unequal = bits_of(same_values(first, distance)) ^ ((uint64_t{1} << lanes) - 1);
      if (unequal == 0) continue;
      return std::max<int64_t>(0, first + static_cast<int64_t>(std::bit_width(unequal)));
    }
    return 0;
  }

  std::vector<Word> words_;
  int64_t length_ = 0;
};

template <class Word>
class GrundyLanes final : public Lanes {
 public:
  // `wider` takes the sets whose values are too large, and may be null.
  GrundyLanes(int64_t window, std::unique_ptr<Lanes> wider)
      : window_(window), wider_(std::move(wider)) {
    for (int64_t pile = 0; pile < window; ++pile) {
      oldest_factor_ = static_cast<Word>(uint64_t{oldest_factor_} * hash_factor);
    }
  }

  void feed(std::span<const LaneSet> sets, std::vector<Solved>& solved) override {
    for (const LaneSet& lane_set : sets) {
      while (idle_ == 0) run_round(solved);
      start(std::countr_zero(idle_), lane_set);
    }
  }

  void drain(std::vector<Solved>& solved) override {
    while (idle_ != all_lanes) run_round(solved);
    if (wider_) wider_->drain(solved);
  }

 private:
  using D = hn::CappedTag<Word, 32>;
  using V = hn::Vec<D>;
  static constexpr int64_t lanes = hn::MaxLanes(D());
  static constexpr uint64_t all_lanes = (uint64_t{1} << lanes) - 1;
  static constexpr int word_bits = 8 * sizeof(Word);
  // Each shift of a de Bruijn sequence has other top bits.
  static constexpr auto de_bruijn = static_cast<Word>(word_bits == 16 ? 0x09AF : 0x077CB531);
  static constexpr auto hash_factor = static_cast<Word>(0x9E3779B5);
  // Piles are computed four at a time. Moves below this stay within the four.
  static constexpr int first_far_move = 4;

  struct alignas(64) Column {
    std::array<Word, lanes> words{};

    HWY_INLINE V load() const { return hn::Load(D(), words.data()); }
    HWY_INLINE void store(V values) { hn::Store(values, D(), words.data()); }
  };
  struct Lane {
    LaneSet lane_set;
    Row<Word> row;
    int64_t next_search = 0;
  };

  void start(int lane, const LaneSet& lane_set) {
    idle_ &= idle_ - 1;
    lanes_[lane].lane_set = lane_set;
    lanes_[lane].row.clear();
    lanes_[lane].next_search = window_ + 1;
    continuing_.words[lane] = 0;
    for (size_t piece = 0; piece < move_pieces_.size(); ++piece) {
      move_pieces_[piece].words[lane] = static_cast<Word>(lane_set.moves >> (piece * word_bits));
    }
  }

  // All ones in the lanes whose set has that move.
  HWY_INLINE V lanes_with(int move) const {
    const V bit = hn::Set(D(), static_cast<Word>(1U << ((move - 1) % word_bits)));
    return hn::VecFromMask(D(), hn::TestBit(move_pieces_[(move - 1) / word_bits].load(), bit));
  }

  static HWY_INLINE V code_of(V value) {
    return hn::ShiftRight<word_bits - code_bits<Word>>(hn::Mul(value, hn::Set(D(), de_bruijn)));
  }

  // Fills entries_ with each lane's next round of piles, and sets a lane of least_ to 0 if it had
  // a value too large.
  void compute_round() {
    // A new set's past has no values at all, which is how it lacks the moves beyond its pile.
    Column* const round = &values_[largest_move_in_lanes + first_far_move];
    const V continuing = continuing_.load();
    for (int64_t pile = -std::max<int64_t>(window_, first_far_move); pile < 0; ++pile) {
      round[pile].store(hn::And(round[pile + round_piles].load(), continuing));
    }
    V hash = hn::And(hash_.load(), continuing);
    V least = hn::Not(hn::Zero(D()));
    continuing_.store(least);

    MoveBits in_use = 0;
    for (const Lane& lane : lanes_) in_use |= lane.lane_set.moves;
    size_t far_count = 0;
    for (in_use &= ~(bit_of(first_far_move) - 1); in_use != 0; in_use &= in_use - 1, ++far_count) {
      far_moves_[far_count] = std::countr_zero(in_use) + 1;
      far_lanes_[far_count].store(lanes_with(static_cast<int>(far_moves_[far_count])));
    }
    const V with1 = lanes_with(1), with2 = lanes_with(2), with3 = lanes_with(3);

    const auto entry_of = [&](Column* pile, V reached) HWY_ATTR {
      reached = hn::OrAnd(reached, with3, pile[-3].load());
      reached = hn::OrAnd(reached, with2, pile[-2].load());
      reached = hn::OrAnd(reached, with1, pile[-1].load());
      const V value = hn::AndNot(reached, hn::Add(reached, hn::Set(D(), 1)));
      const V leaving = hn::Mul(code_of(pile[-window_].load()), hn::Set(D(), oldest_factor_));
      const V code = code_of(value);
      pile->store(value);
      least = hn::Min(least, value);
      hash = hn::Add(hn::Mul(hash, hn::Set(D(), hash_factor)), hn::Sub(code, leaving));
      return hn::OrAnd(code, hash, hn::Set(D(), static_cast<Word>(~code_mask<Word>)));
    };
    for (int64_t first = 0; first < round_piles; first += 4) {
      Column* const pile = round + first;
      V reached0 = hn::Zero(D());
      V reached1 = hn::Zero(D());
      V reached2 = hn::Zero(D());
      V reached3 = hn::Zero(D());
      // The longest moves first, since the shortest must wait for the four piles before.
      for (size_t far = far_count; far-- > 0;) {
        const V with = far_lanes_[far].load();
        const Column* const left = pile - far_moves_[far];
        reached0 = hn::OrAnd(reached0, with, left[0].load());
        reached1 = hn::OrAnd(reached1, with, left[1].load());
        reached2 = hn::OrAnd(reached2, with, left[2].load());
        reached3 = hn::OrAnd(reached3, with, left[3].load());
      }
      const V entry0 = entry_of(pile, reached0);
      const V entry1 = entry_of(pile + 1, reached1);
      const V entry2 = entry_of(pile + 2, reached2);
      const V entry3 = entry_of(pile + 3, reached3);
      hn::StoreInterleaved4(entry0, entry1, entry2, entry3, D(), &entries_[first * lanes]);
    }
    hash_.store(hash);
    least_.store(least);
  }

  void run_round(std::vector<Solved>& solved) {
    compute_round();
    uint64_t due = 0;
    for (int64_t index = 0; index < lanes; ++index) {
      if ((idle_ >> index & 1) != 0) continue;
      Lane& lane = lanes_[index];
      Word* const end = lane.row.extend(round_piles);
      for (int64_t first = 0; first < round_piles; first += 4) {
        std::memcpy(end + first, &entries_[first * lanes + 4 * index], 4 * sizeof(Word));
      }
      due |= uint64_t{lane.row.length() >= lane.next_search || least_.words[index] == 0} << index;
    }
    for (; due != 0; due &= due - 1) {
      const int index = std::countr_zero(due);
      if (settle(lanes_[index], least_.words[index] == 0, solved)) idle_ |= uint64_t{1} << index;
    }
  }

  // Whether the lane has finished with its set.
  HWY_INLINE bool settle(Lane& lane, bool overflowed, std::vector<Solved>& solved) {
    if (overflowed && wider_) {
      wider_->feed({&lane.lane_set, 1}, solved);
      return true;
    }
    if (overflowed || lane.row.length() > longest_row) {
      solved.push_back(given_up(lane.lane_set));
      return true;
    }
    const std::optional<Periodicity> periodicity = lane.row.periodicity(window_);
    if (!periodicity) {
      lane.next_search = lane.row.length() + lane.row.length() / 4;
      return false;
    }
    MoveBits mattering = 0;
    for (MoveBits left = lane.lane_set.optional; left != 0; left &= left - 1) {
      const int bit = std::countr_zero(left);
      mattering |= MoveBits{lane.row.has_equal_values_apart(bit + 1)} << bit;
    }
    solved.push_back({lane.lane_set, *periodicity, mattering});
    return true;
  }

  std::array<Column, largest_move_in_lanes + first_far_move + round_piles> values_;
  std::array<Column, 64 / word_bits> move_pieces_;
  std::array<Column, largest_move_in_lanes> far_lanes_;
  Column continuing_;  // 0 in a lane that has just taken a new set
  Column hash_;
  Column least_;
  std::array<Word, round_piles * lanes> entries_{};  // by fours of piles, then by lane
  std::array<int64_t, largest_move_in_lanes> far_moves_{};
  std::array<Lane, lanes> lanes_;
  uint64_t idle_ = all_lanes;
  int64_t window_;
  Word oldest_factor_ = 1;
  std::unique_ptr<Lanes> wider_;
};

}  // namespace

std::unique_ptr<Lanes> new_grundy_lanes(int64_t window) {
  return std::make_unique<GrundyLanes<uint16_t>>(
      window, std::make_unique<GrundyLanes<uint32_t>>(window, nullptr));
}

}  // namespace parlour::take::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::take {
HWY_EXPORT(new_grundy_lanes);

std::unique_ptr<Lanes> make_grundy_lanes(int64_t window) {
  return HWY_DYNAMIC_DISPATCH(new_grundy_lanes)(window);
}

}  // namespace parlour::take
#endif
