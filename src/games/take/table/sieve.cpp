// Each losing pile marks the piles one move above it as winners, and a pile that nothing marks
// loses. A polynomial set has thousands of moves, which scatter those marks over the whole table.
// So the piles are taken a segment at a time, which fits the cache. For each far move, the losers
// that reach the segment are a stretch of one sorted list. Threads share those moves as a
// Wavefront.
//
// Other sets have too many losers to list, and all their moves count as near.
#include "games/take/table/sieve.hpp"

#include <bit>
#include <cstring>
#include <memory>

#include "games/take/pile_stream.hpp"
#include "games/take/table/wavefront.hpp"

namespace parlour::take {
namespace {

constexpr int64_t piles_in_a_segment = 1 << 15;

// Makes the near moves from one segment. far_winners(word) is what the other moves have marked.
template <class FarWinners>
void sieve_segment(const TableShape& shape, WinsStream& near, WinsValues& values,
                   const FarWinners& far_winners) {
  const int64_t words = divide_up(std::min(piles_in_a_segment, shape.size - values.filled), 64);
  uint64_t* const losers = values.losers.words() + values.filled / 64;
  for (int64_t word = 0; word < words; ++word) losers[word] = ~near.sieve_word(far_winners(word));
  values.filled += 64 * words;
}

class FarSieve {
  // The list is indexed by runs of so many piles. A stretch is of whole runs, and so its marks may
  // fall that far outside the segment.
  static constexpr int64_t run = 1024;

 public:
  struct Part {
    std::vector<uint8_t> marks;  // a byte for each pile is quicker to set than a bit
    std::vector<uint64_t> winners;
  };
  // The low 32 bits of each loser, which are enough to place it in a segment.
  using List = std::shared_ptr<Zeros<uint32_t>>;

  FarSieve(const TableShape& shape, std::span<const int64_t> far_moves, WinsStream& near,
           WinsValues& values)
      : shape_(shape),
        far_moves_(far_moves),
        near_(near),
        values_(values),
        losers_before_(shape.size / run + 2) {
    list_losers();
  }

  static int64_t segment_piles() { return piles_in_a_segment; }
  std::span<const int64_t> far_moves() const { return far_moves_; }
  List view() const { return list_; }

  static void begin(Part& part, int64_t /*first*/, const List& /*list*/) {
    part.marks.assign(piles_in_a_segment + 2 * run, 0);
    part.winners.assign(piles_in_a_segment / 64, 0);
  }

  void reach(Part& part, int64_t first, const List& list, std::span<const int64_t> moves) const {
    const uint32_t* const losers = list->data();
    uint8_t* const marks = part.marks.data();
    const auto start_for = [&](size_t move) {
      return &losers_before_[std::max<int64_t>(first - moves[std::min(move, moves.size() - 1)], 0) /
                             run];
    };
    for (size_t i = 0; i < moves.size(); ++i) {
      __builtin_prefetch(start_for(i + 8));
      __builtin_prefetch(start_for(i + 8) + piles_in_a_segment / run);
      __builtin_prefetch(losers + *start_for(i + 4));
      __builtin_prefetch(losers + *start_for(i + 4) + 16);
      const auto shift = static_cast<uint32_t>(moves[i] - first + run);
      const uint64_t end_pile = first + piles_in_a_segment - moves[i];
      const uint32_t* const end = losers + losers_before_[(end_pile + run - 1) / run];
#pragma GCC unroll 4
      for (const uint32_t* loser = losers + *start_for(i); loser != end; ++loser)
        marks[*loser + shift] = 1;
    }
    if (moves.front() == far_moves_.front()) pack(part);
  }

  void finish(const Part& part, int64_t /*first*/) {
    sieve_segment(shape_, near_, values_, [&](int64_t word) { return part.winners[word]; });
    list_losers();
  }

 private:
  static void pack(Part& part) {
    for (int64_t i = 0; i < piles_in_a_segment / 8; ++i) {
      uint64_t eight = 0;
      std::memcpy(&eight, &part.marks[run + 8 * i], 8);
      reinterpret_cast<uint8_t*>(part.winners.data())[i] = bits_of_bytes(eight);
    }
  }

  // Other threads go on reading the list that they were given, so a full one is copied.
  void list_losers() {
    for (; run * (listed_runs_ + 1) <= values_.filled; ++listed_runs_) {
      int64_t count = losers_before_[listed_runs_];
      if (count + run > list_->size()) {
        const List shorter =
            std::exchange(list_, std::make_shared<Zeros<uint32_t>>(2 * (count + run)));
        std::copy_n(shorter->data(), count, list_->data());
      }
      for (int64_t pile = run * listed_runs_; pile < run * (listed_runs_ + 1); pile += 64) {
        for (uint64_t left = values_.losers.words()[pile / 64]; left != 0; left &= left - 1)
          (*list_)[count++] = static_cast<uint32_t>(pile + std::countr_zero(left));
      }
      losers_before_[listed_runs_ + 1] = count;
    }
  }

  const TableShape& shape_;
  std::span<const int64_t> far_moves_;
  WinsStream& near_;
  WinsValues& values_;
  List list_ = std::make_shared<Zeros<uint32_t>>();
  Zeros<int64_t> losers_before_;  // each run
  int64_t listed_runs_ = 0;
};

}  // namespace

void sieve_losers(const TableShape& shape, WinsValues& values, const Poll& poll) {
  const auto far = shape.kind == SetKind::polynomial
                       ? std::ranges::lower_bound(shape.moves, 2 * piles_in_a_segment)
                       : shape.moves.end();
  WinsStream near({shape.moves.begin(), far}, shape.sequence, shape.size, never_stop);
  const Resumable work = shape.filling(poll, [&](State& state) { state(values, near); });
  if (far != shape.moves.end()) {
    FarSieve sieve(shape, {far, shape.moves.end()}, near, values);
    return Wavefront(sieve, values.filled).fill(shape.size, work, poll, 1.2);
  }
  while (values.filled < shape.size) {
    sieve_segment(shape, near, values, [](int64_t /*word*/) { return uint64_t{0}; });
    if (values.filled >= shape.size) return;
    work.safe_point();
    poll(static_cast<double>(values.filled) / static_cast<double>(shape.size));
  }
}

}  // namespace parlour::take
