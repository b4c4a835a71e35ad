// Each losing pile marks the piles one move above it as winners, and a pile that nothing marks
// loses. A polynomial set has thousands of moves, which scatter those marks over the whole table.
// So the piles are taken a segment at a time, which fits the cache. For each move, the losers that
// reach the segment are the next stretch of one sorted list.
//
// A far move is one of two segments or more, so its marks on a segment come from before the last.
// All threads make those, while one finishes the last segment with the near moves. Other sets have
// too many losers to list, and all their moves count as near.
#include "games/take/table/sieve.hpp"

#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>

#include "core/parallel.hpp"
#include "games/take/pile_stream.hpp"

namespace parlour::take {
namespace {

constexpr int64_t segment_piles = 1 << 16;
constexpr int64_t segment_words = segment_piles / 64;

// One thread's marks. A byte for each pile is quicker to set than a bit.
struct Marks {
  void pack() {
    for (int64_t i = 0; i < segment_piles / 8; ++i) {
      uint64_t eight = 0;
      std::memcpy(&eight, &bytes[8 * i], 8);
      reinterpret_cast<uint8_t*>(words.data())[i] = bits_of_bytes(eight);
    }
    bytes.fill(0);
  }

  std::array<uint8_t, segment_piles> bytes{};
  std::array<uint64_t, segment_words> words{};
};

class FarMoves {
 public:
  explicit FarMoves(std::span<const int64_t> moves)
      : moves_(moves), next_losers_(moves.size()), winners_(moves.empty() ? 0 : segment_words) {}

  // Those of the present segment, by word.
  uint64_t winners(int64_t word) const { return winners_.empty() ? 0 : winners_[word]; }

  // Marks the segment after that at `first`, while finish() fills in that one.
  template <class Finish>
  void advance(int64_t first, const Bits& losers, const Finish& finish) {
    if (moves_.empty()) return finish();
    const int64_t next = first + segment_piles;
    const int64_t legal = std::ranges::lower_bound(moves_, next + segment_piles) - moves_.begin();
    const int64_t threads = std::min<int64_t>(team_size(), 1 + legal / (4 * moves_in_a_turn));
    if (std::ssize(marks_) < threads) marks_.resize(threads);
    std::atomic<int64_t> taken = 0;
    std::atomic<int64_t> used = 0;
    for_each_in_parallel(threads, [&](int64_t thread) {
      if (thread == 0) finish();
      if (taken >= legal) return;
      Marks& own = marks_[used++];
      for (int64_t move = 0; (move = taken.fetch_add(moves_in_a_turn)) < legal;) {
        mark(next, {move, std::min(move + moves_in_a_turn, legal)}, own.bytes.data());
      }
      own.pack();
    });
    std::ranges::fill(winners_, 0);
    for (const Marks& some : std::span(marks_).first(used)) {
      for (int64_t word = 0; word < segment_words; ++word) winners_[word] |= some.words[word];
    }
    list_losers(first, losers);
  }

  void visit(State& state) { state(losers_, next_losers_, winners_); }

 private:
  static constexpr int64_t moves_in_a_turn = 64;

  void mark(int64_t first, Range moves, uint8_t* marks) {
    const uint32_t* const losers = losers_.data();
    for (int64_t i = moves.begin; i < moves.end; ++i) {
      if (i + 4 < moves.end) __builtin_prefetch(losers + next_losers_[i + 4]);
      const auto shift = static_cast<uint32_t>(moves_[i] - first);
      const uint32_t* loser = losers + next_losers_[i];
#pragma GCC unroll 4
      for (uint32_t place = 0; (place = *loser + shift) < segment_piles; ++loser) marks[place] = 1;
      next_losers_[i] = loser - losers;
    }
  }

  void list_losers(int64_t first, const Bits& losers) {
    losers_.pop_back();
    for (int64_t pile = first; pile < first + segment_piles; pile += 64) {
      for (uint64_t left = losers.words()[pile / 64]; left != 0; left &= left - 1) {
        losers_.push_back(static_cast<uint32_t>(pile + std::countr_zero(left)));
      }
    }
    losers_.push_back(static_cast<uint32_t>(first + segment_piles));
  }

  std::span<const int64_t> moves_;
  // Their low 32 bits are enough, since they lie closer than that. The last is no loser, but the
  // first pile that is not yet listed, and ends every stretch.
  std::vector<uint32_t> losers_{0};
  std::vector<int64_t> next_losers_;  // for each move
  std::vector<uint64_t> winners_;
  std::vector<Marks> marks_;
};

}  // namespace

void sieve_losers(const TableShape& shape, WinsValues& values, const Poll& poll) {
  const bool has_far_moves = shape.kind == SetKind::polynomial;
  const auto far_moves =
      has_far_moves ? std::ranges::lower_bound(shape.moves, 2 * segment_piles) : shape.moves.end();
  WinsStream stream({shape.moves.begin(), far_moves}, shape.sequence, shape.size, never_stop);
  FarMoves far({far_moves, shape.moves.end()});
  const Resumable work = shape.filling(poll, [&](State& state) { state(values, stream, far); });
  while (values.filled < shape.size) {
    const int64_t first = values.filled;
    const int64_t words = std::min(segment_words, divide_up(shape.size - first, 64));
    const auto finish = [&] {
      uint64_t* const losers = values.losers.words() + first / 64;
      for (int64_t word = 0; word < words; ++word)
        losers[word] = ~stream.sieve_word(far.winners(word));
    };
    values.filled += 64 * words;
    if (values.filled >= shape.size) return finish();
    far.advance(first, values.losers, finish);
    work.safe_point();
    const double share = static_cast<double>(values.filled) / static_cast<double>(shape.size);
    poll(has_far_moves ? std::pow(share, 1.2) : share);
  }
}

}  // namespace parlour::take
