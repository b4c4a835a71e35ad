// With the primes as moves, both the moves and the losing piles are so many that a sieve takes time
// near the square of the pile. But no move above 5 shares a factor with 30. So the piles of each
// value are listed by their remainder, and a new pile can reach only 8 of the 30 lists. Each list
// turns out to be short, or else so long that nearly every pile which can reach it does so among
// its first few members.
//
// So those members mark the piles that reach them, 64 at a time, by a shift of the primes' bits.
// Threads do that for later segments, as a Wavefront. The one that finishes a segment trusts a
// mark, and where there is none it looks through the rest of the lists.
#include "games/take/table/primes.hpp"

#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <utility>

#include "core/errors.hpp"
#include "games/take/table/wavefront.hpp"

namespace parlour::take {
namespace {

constexpr int wheel = 30;
constexpr std::array<int, 8> remainders_of_primes{1, 7, 11, 13, 17, 19, 23, 29};

template <class Values>
class PrimesFiller {
  static constexpr int most_values = 16;  // 12 are known
  // Who wins is the Grundy value, with all above 0 taken as 1.
  static constexpr bool is_grundy = std::is_same_v<Values, GrundyValues>;
  static constexpr int listed_values = is_grundy ? most_values : 1;

  struct Markers {
    std::array<std::vector<int64_t>, listed_values> piles;
    std::array<std::array<size_t, wheel>, listed_values> counts{};  // from each list
  };
  using View = std::shared_ptr<const Markers>;

 public:
  struct Part {
    View markers;
    std::vector<uint16_t> marks;
  };

  PrimesFiller(const TableShape& shape, Values& values, size_t long_list)
      : shape_(shape), values_(values), long_list_(long_list), primes_(bits_of_primes(shape)) {}

  void fill(const Poll& poll) {
    const Resumable work = shape_.filling(poll, [&](State& state) {
      state(values_, recent_, closed_);
      for (auto& lists : lists_) state(std::span(lists.data(), lists.size()));
    });
    Wavefront(*this, values_.filled).fill(shape_.size, work, poll, 1);
  }

  static int64_t segment_piles() { return 1 << 16; }
  static std::span<const int64_t> far_moves() { return {}; }

  View view() const {
    constexpr size_t short_list = 64;
    constexpr size_t first_few = 12;
    const auto markers = std::make_shared<Markers>();
    for (int value = 0; value < listed_values; ++value) {
      std::vector<int64_t>& piles = markers->piles[value];
      for (int remainder = 0; remainder < wheel; ++remainder) {
        const std::vector<int64_t>& list = lists_[value][remainder];
        const size_t count = list.size() <= short_list ? list.size() : first_few;
        piles.insert(piles.end(), list.data(), list.data() + count);
        markers->counts[value][remainder] = count;
      }
    }
    return markers;
  }

  void begin(Part& part, int64_t first, const View& markers) const {
    part.markers = markers;
    part.marks.resize(std::min(segment_piles(), 64 * divide_up(shape_.size - first, 64)));
    for (std::span left(part.marks); !left.empty(); first += piles_in_a_turn) {
      const std::span some = left.first(std::min(left.size(), piles_in_a_turn));
      mark(*markers, first, some);
      left = left.subspan(some.size());
    }
  }

  static void reach(Part& /*part*/, int64_t /*first*/, const View& /*markers*/,
                    std::span<const int64_t> /*moves*/) {}

  // Writes each pile's value over its mark.
  void finish(Part& part, int64_t first) {
    const int64_t piles = std::ssize(part.marks);
    std::array<uint32_t, wheel> unsure{};  // the values that a pile may reach without a mark
    const auto note = [&](int value, int64_t remainder) {
      if (lists_[value][remainder].size() == part.markers->counts[value][remainder] &&
          !is_closed(value, remainder))
        return;
      for (const int step : remainders_of_primes) unsure[(remainder + step) % wheel] |= 1U << value;
    };
    for (int i = 0; i < wheel * listed_values; ++i) note(i / wheel, i % wheel);

    auto [back_1, back_2, back_3, back_4, back_5] = recent_;
    uint16_t* const marks = part.marks.data();
    if (first == 0 && shape_.sequence == Sequence::misere_wins) marks[0] = marks[1] = 1;
    for (int64_t i = 0, remainder = first % wheel; i < piles; ++i) {
      uint32_t reached = marks[i] | back_5 | back_3 | back_2;
      uint32_t bit = ~reached & (reached + 1);
      while ((unsure[remainder] & bit) != 0 && reaches(part, first + i, std::countr_zero(bit))) {
        reached |= bit;
        bit = ~reached & (reached + 1);
      }
      const int value = is_grundy ? std::countr_zero(bit) : static_cast<int>(reached & 1);
      marks[i] = static_cast<uint16_t>(value);
      if (!is_grundy) bit &= 1;
      if ((bit & ~closed_[remainder]) != 0) {
        list(first + i, value);
        note(value, remainder);
      }
      back_5 = std::exchange(back_4, std::exchange(back_3, back_2));
      back_2 = std::exchange(back_1, bit);
      remainder = remainder == wheel - 1 ? 0 : remainder + 1;
    }
    recent_ = {back_1, back_2, back_3, back_4, back_5};
    values_.append(part.marks);
  }

 private:
  static constexpr size_t piles_in_a_turn = 4096;

  // Bit v of a pile's mark says that it reaches the value v.
  void mark(const Markers& markers, int64_t first, std::span<uint16_t> marks) const {
    static_assert(std::endian::native == std::endian::little);
    const int64_t words = std::ssize(marks) / 64;
    std::array<uint64_t, piles_in_a_turn / 4> fours{};
    for (int value = 0; value < listed_values && !markers.piles[value].empty(); ++value) {
      std::array<uint64_t, piles_in_a_turn / 64> reaching{};
      for (const int64_t marker : markers.piles[value]) {
        const uint64_t* const from = primes_.words() + (first - marker) / 64;
        const int64_t shift = (first - marker) % 64;
        for (int64_t i = 0; i < words; ++i)
          reaching[i] |= from[i] >> shift | from[i + 1] << 1 << (63 - shift);
      }
      for (int64_t i = 0; i < words; ++i) {
        for (int four = 0; four < 16; ++four) {
          const uint64_t spread = (reaching[i] >> 4 * four & 15) * 0x0000200040008001;
          fours[16 * i + four] |= (spread & 0x0001000100010001) << value;
        }
      }
    }
    std::memcpy(marks.data(), fours.data(), marks.size_bytes());
  }

  bool is_closed(int value, int64_t remainder) const {
    return (closed_[remainder] >> value & 1) != 0;
  }

  // A list is closed once it is so dense that it saves little beside trying every prime.
  void list(int64_t pile, int value) {
    if (value == most_values) throw Failure("a Grundy value of \"primes\" is above 15");
    std::vector<int64_t>& piles = lists_[value][pile % wheel];
    piles.push_back(pile);
    if (piles.size() >= long_list_ && 1024 * std::ssize(piles) > pile)
      closed_[pile % wheel] |= 1U << value;
  }

  // For a pile of the present segment that has no such mark.
  bool reaches(const Part& part, int64_t pile, int value) const {
    bool is_all_listed = true;
    for (const int step : remainders_of_primes) {
      const int64_t remainder = (pile + step) % wheel;
      const std::span<const int64_t> piles = lists_[value][remainder];
      for (const int64_t earlier : piles.subspan(part.markers->counts[value][remainder])) {
        if (primes_.has(pile - earlier)) return true;
      }
      is_all_listed &= !is_closed(value, remainder);
    }
    if (is_all_listed) return false;
    for (const int64_t move : shape_.moves) {
      const int64_t left = pile - move;
      if (left < 0) break;
      if (value == (left < values_.filled ? values_.at(left) : part.marks[left - values_.filled]))
        return true;
    }
    return false;
  }

  const TableShape& shape_;
  Values& values_;
  size_t long_list_;
  Bits primes_;
  std::array<std::array<std::vector<int64_t>, wheel>, listed_values> lists_;
  std::array<uint32_t, wheel> closed_{};  // by remainder, a bit for each value
  std::array<uint32_t, 5> recent_{};      // the bits of the last values
};

}  // namespace

Bits bits_of_primes(const TableShape& shape) {
  Bits primes(shape.size);
  for (const int64_t prime : shape.moves) primes.set(prime);
  return primes;
}

template <class Values>
void fill_for_primes(const TableShape& shape, Values& values, const Poll& poll, size_t long_list) {
  PrimesFiller<Values>(shape, values, long_list).fill(poll);
}

template void fill_for_primes(const TableShape&, WinsValues&, const Poll&, size_t);
template void fill_for_primes(const TableShape&, GrundyValues&, const Poll&, size_t);

}  // namespace parlour::take
