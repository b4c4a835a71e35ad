// With the primes as moves, both the moves and the losing piles are so many that a sieve takes time
// near the square of the pile. But no move above 5 shares a factor with 30. So the piles of each
// value are listed by their remainder, and a new pile can reach only 8 of the 30 lists. Each list
// turns out to be short, or else so long that nearly every pile which can reach it does so among
// its first few members.
//
// So those members mark the piles that reach them, 64 at a time, by a shift of the primes' bits.
// Threads do that for later segments, as a Wavefront, and then guess each value from its mark and
// the moves 2, 3 and 5. A guess is doubtful if the rest of the lists might change it, or if it
// would join a list, which is so for one pile in a hundred. The thread that finishes a segment
// solves only those, and the piles after them until five guesses in a row have proved right.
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
constexpr std::array<int64_t, 3> short_moves{2, 3, 5};
constexpr std::array<int, 8> remainders_of_primes{1, 7, 11, 13, 17, 19, 23, 29};

template <class Values>
class PrimesFiller {
  static constexpr int most_values = 16;  // 12 are known
  // Who wins is the Grundy value, with all above 0 taken as 1.
  static constexpr bool is_grundy = std::is_same_v<Values, GrundyValues>;
  static constexpr int listed_values = is_grundy ? most_values : 1;

  static constexpr uint32_t listed_bits = is_grundy ? ~uint32_t{0} : 1;
  // For each remainder, a bit for each of some values.
  using ValueSets = std::array<uint32_t, wheel>;

  struct Markers {
    std::array<std::vector<int64_t>, listed_values> piles;
    std::array<std::array<size_t, wheel>, listed_values> counts{};  // from each list
    ValueSets unsure{};  // those that a pile may reach without a mark
    ValueSets closed{};
  };
  using View = std::shared_ptr<const Markers>;

 public:
  struct Part {
    View markers;
    std::vector<uint16_t> marks;
    std::vector<uint16_t> values;   // guesses, until the segment is finished
    std::vector<int32_t> doubtful;  // their places, and then the segment's size
  };

  PrimesFiller(const TableShape& shape, Values& values, size_t long_list)
      : shape_(shape), values_(values), long_list_(long_list), primes_(bits_of_primes(shape)) {}

  void fill(const Poll& poll) {
    const Resumable work = shape_.filling(poll, [&](State& state) {
      state(values_, closed_);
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
    markers->unsure = unsure_with(*markers);
    markers->closed = closed_;
    return markers;
  }

  void begin(Part& part, int64_t first, const View& markers) const {
    part.markers = markers;
    part.marks.resize(std::min(segment_piles(), 64 * divide_up(shape_.size - first, 64)));
    for (size_t done = 0; done < part.marks.size(); done += piles_in_a_turn) {
      const size_t count = std::min(part.marks.size() - done, piles_in_a_turn);
      mark(*markers, first + static_cast<int64_t>(done), {&part.marks[done], count});
    }
    if (first == 0 && shape_.sequence == Sequence::misere_wins) part.marks[0] = part.marks[1] = 1;
    guess(part, first);
    if constexpr (is_grundy) values_.make_room_at(first + std::ssize(part.marks) - 1);
  }

  static void reach(Part& /*part*/, int64_t /*first*/, const View& /*markers*/,
                    std::span<const int64_t> /*moves*/) {}

  void finish(Part& part, int64_t first) {
    const Markers& markers = *part.markers;
    ValueSets unsure = unsure_with(markers);
    bool are_doubts_complete = unsure == markers.unsure;
    auto doubtful = part.doubtful.begin();
    for (int64_t i = 0, right_in_a_row = 0; i < std::ssize(part.values);) {
      const int64_t pile = first + i;
      const int value = solve(part, pile, unsure[pile % wheel]);
      right_in_a_row = value == part.values[i] ? right_in_a_row + 1 : 0;
      part.values[i++] = static_cast<uint16_t>(value);
      if ((1U << value & listed_bits & ~closed_[pile % wheel]) != 0) {
        list(pile, value);
        add_unsure(value, pile % wheel, unsure);
        are_doubts_complete = unsure == markers.unsure;
      }
      if (right_in_a_row < short_moves.back() || !are_doubts_complete) continue;
      while (*doubtful < i) ++doubtful;
      i = *doubtful;
    }
    values_.append(part.values);
  }

 private:
  static constexpr size_t piles_in_a_turn = 4096;

  static uint32_t lowest_clear_bit(uint32_t bits) { return ~bits & (bits + 1); }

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

  // It begins as if the short moves reached nothing before the segment.
  static void guess(Part& part, int64_t first) {
    ValueSets doubted;
    for (int i = 0; i < wheel; ++i)
      doubted[i] = (part.markers->unsure[i] | ~part.markers->closed[i]) & listed_bits;
    const auto piles = static_cast<int32_t>(part.marks.size());
    part.values.resize(piles);
    part.doubtful.clear();
    auto [back_1, back_2, back_3, back_4, back_5] = std::array<uint32_t, 5>{};
    for (int32_t i = 0, remainder = static_cast<int32_t>(first % wheel); i < piles; ++i) {
      const uint32_t bit = lowest_clear_bit(part.marks[i] | back_5 | back_3 | back_2);
      part.values[i] = static_cast<uint16_t>(std::countr_zero(bit));
      if ((bit & doubted[remainder]) != 0) part.doubtful.push_back(int32_t{i});
      back_5 = std::exchange(back_4, std::exchange(back_3, back_2));
      back_2 = std::exchange(back_1, bit & listed_bits);
      remainder = remainder == wheel - 1 ? 0 : remainder + 1;
    }
    part.doubtful.push_back(piles);
  }

  // A pile of the present segment, once those before it are solved.
  int solve(const Part& part, int64_t pile, uint32_t unsure) const {
    uint32_t reached = part.marks[pile - values_.filled];
    for (const int64_t move : short_moves) {
      if (move <= pile) reached |= 1U << value_of(part, pile - move) & listed_bits;
    }
    for (;;) {
      const uint32_t bit = lowest_clear_bit(reached);
      const int value = std::countr_zero(bit);
      if ((unsure & bit) == 0 || !reaches(part, pile, value)) return value;
      reached |= bit;
    }
  }

  int value_of(const Part& part, int64_t pile) const {
    return pile < values_.filled ? values_.at(pile) : part.values[pile - values_.filled];
  }

  ValueSets unsure_with(const Markers& markers) const {
    ValueSets unsure{};
    for (int value = 0; value < listed_values; ++value) {
      for (int remainder = 0; remainder < wheel; ++remainder) {
        const bool all_mark = lists_[value][remainder].size() == markers.counts[value][remainder];
        if (!all_mark || is_closed(value, remainder)) add_unsure(value, remainder, unsure);
      }
    }
    return unsure;
  }

  // For a list with members that make no marks.
  static void add_unsure(int value, int64_t remainder, ValueSets& unsure) {
    for (const int step : remainders_of_primes) unsure[(remainder + step) % wheel] |= 1U << value;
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
      if (move > pile) break;
      if (value == value_of(part, pile - move)) return true;
    }
    return false;
  }

  const TableShape& shape_;
  Values& values_;
  size_t long_list_;
  Bits primes_;
  std::array<std::array<std::vector<int64_t>, wheel>, listed_values> lists_;
  ValueSets closed_{};
};

}  // namespace

Bits bits_of_primes(const TableShape& shape) {
  Bits primes(shape.size);
  constexpr int64_t piece = 1 << 22;  // whole words, so that no two threads write to one
  for_each_in_parallel(divide_up(shape.size, piece), [&](int64_t index) {
    const auto end = std::ranges::lower_bound(shape.moves, (index + 1) * piece);
    for (auto prime = std::ranges::lower_bound(shape.moves, index * piece); prime != end; ++prime)
      primes.set(*prime);
  });
  return primes;
}

template <class Values>
void fill_for_primes(const TableShape& shape, Values& values, const Poll& poll, size_t long_list) {
  PrimesFiller<Values>(shape, values, long_list).fill(poll);
}

template void fill_for_primes(const TableShape&, WinsValues&, const Poll&, size_t);
template void fill_for_primes(const TableShape&, GrundyValues&, const Poll&, size_t);

}  // namespace parlour::take
