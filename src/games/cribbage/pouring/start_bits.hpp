// A bit for each start of a total, and a way for many threads to set them.
#pragma once

#include <algorithm>
#include <bit>
#include <mutex>
#include <span>
#include <vector>

#include "core/state.hpp"
#include "core/zeros.hpp"
#include "games/cribbage/pouring/batch.hpp"

namespace parlour::cribbage {

class StartBits {
 public:
  explicit StartBits(int64_t words) : words_(words) {}

  std::span<uint64_t> words(Range some) { return words_.all().subspan(some.begin, some.size()); }
  bool has(uint64_t bit) const { return (words_.data()[bit / 64] >> bit % 64 & 1) != 0; }
  void clear(uint64_t bit) { words_.data()[bit / 64] &= ~(uint64_t{1} << bit % 64); }

  // Neighbours often share a word, and would each wait for the one before. So they are kept apart.
  template <class Offset>
  void set_all(int64_t first_word, std::span<const Offset> offsets) {
    uint64_t* const words = words_.data() + first_word;
    const auto set = [words](uint64_t bit) { words[bit / 64] |= uint64_t{1} << bit % 64; };
    const size_t quarter = offsets.size() / 4;
    for (size_t i = 0; i < quarter; ++i) {
      for (size_t part = 0; part < 4; ++part) set(offsets[part * quarter + i]);
    }
    for (const Offset offset : offsets.subspan(4 * quarter)) set(offset);
  }

  void visit(State& state) { state(words_.all()); }

 private:
  Zeros<uint64_t> words_;
};

// An atomic write for each bit takes three times as long as a plain one. So the table has regions,
// each with a lock, and a thread gathers many bits for a region before it sets them.
struct Regions {
  Regions(int64_t words, int threads)
      : shift(std::clamp(static_cast<int>(std::bit_width<uint64_t>(8 * words / threads)), 6, 32)),
        locks(threads == 1 ? 0 : (64 * words >> shift) + 1) {}

  struct alignas(64) Lock {
    std::mutex mutex;
  };

  const int shift;          // from a bit to its region
  std::vector<Lock> locks;  // none if there is one thread
};

// A thread has one at a time. The bits are all set once this ends.
class BitSetter {
 public:
  BitSetter(StartBits& bits, Regions& regions)
      : bits_(bits), regions_(regions), counts_(regions.locks.size()) {
    gathered_.resize(std::max(gathered_.size(), counts_.size() * room));
  }
  BitSetter(const BitSetter&) = delete;
  BitSetter& operator=(const BitSetter&) = delete;
  ~BitSetter() {
    for (int64_t region = 0; region < std::ssize(counts_); ++region) {
      if (counts_[region] > 0) set_gathered(region, true);
    }
  }

  // At most, for a setter on each of so many threads.
  static double bytes_of_all(int threads) { return 16.0 * threads * threads * room * 4; }

  // At most a batch of them. Neighbours usually share a region.
  void set(std::span<const int64_t> numbers) {
    if (counts_.empty()) return bits_.set_all(0, numbers);
    const int shift = regions_.shift;
    while (!numbers.empty()) {
      const int64_t region = numbers[0] >> shift;
      const int64_t first = region << shift;
      uint32_t* const offsets = &gathered_[region * room + counts_[region]];
      size_t count = 0;
      for (; count + 8 <= numbers.size(); count += 8) {
        uint64_t all = 0;
        for (size_t i = count; i < count + 8; ++i) {
          all |= numbers[i] - first;
          offsets[i] = static_cast<uint32_t>(numbers[i] - first);
        }
        if (all >> shift != 0) break;
      }
      for (; count < numbers.size() && numbers[count] >> shift == region; ++count)
        offsets[count] = static_cast<uint32_t>(numbers[count] - first);
      numbers = numbers.subspan(count);
      counts_[region] += static_cast<int64_t>(count);
      if (counts_[region] >= enough) set_gathered(region, counts_[region] >= most);
    }
  }

 private:
  static constexpr int64_t enough = 1024;
  static constexpr int64_t most = 3 * enough;
  static constexpr int64_t room = most + StartBatch::most_starts;

  void set_gathered(int64_t region, bool waits) {
    std::mutex& mutex = regions_.locks[region].mutex;
    const auto lock = waits ? std::unique_lock(mutex) : std::unique_lock(mutex, std::try_to_lock);
    if (!lock) return;
    bits_.set_all<uint32_t>((region << regions_.shift) / 64,
                            std::span(gathered_).subspan(region * room, counts_[region]));
    counts_[region] = 0;
  }

  static std::vector<uint32_t>& room_of_thread() {
    thread_local std::vector<uint32_t> kept;
    return kept;
  }

  StartBits& bits_;
  Regions& regions_;
  std::vector<int64_t> counts_;
  std::vector<uint32_t>& gathered_ = room_of_thread();
};

}  // namespace parlour::cribbage
