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

  uint64_t& word(int64_t index) { return words_[index]; }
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

// For one thread. The bits are all set once this ends.
class BitSetter {
 public:
  BitSetter(StartBits& bits, Regions& regions)
      : bits_(bits),
        regions_(regions),
        counts_(regions.locks.size()),
        gathered_(std::ssize(counts_) * room) {}
  BitSetter(const BitSetter&) = delete;
  BitSetter& operator=(const BitSetter&) = delete;
  ~BitSetter() {
    for (int64_t region = 0; region < std::ssize(counts_); ++region) {
      if (counts_[region] > 0) set_gathered(region);
    }
  }

  // At most a batch of them. Neighbours usually share a region.
  void set(std::span<const int64_t> numbers) {
    if (counts_.empty()) return bits_.set_all(0, numbers);
    const int shift = regions_.shift;
    for (size_t i = 0; i < numbers.size();) {
      const int64_t region = numbers[i] >> shift;
      const int64_t first = region << shift;
      uint32_t* const begin = &gathered_[region * room];
      uint32_t* end = begin + counts_[region];
      for (uint64_t offset = 0; i < numbers.size() && (offset = numbers[i] - first) >> shift == 0;
           ++i)
        *end++ = static_cast<uint32_t>(offset);
      counts_[region] = end - begin;
      if (counts_[region] >= enough) set_gathered(region);
    }
  }

 private:
  static constexpr int64_t enough = 1024;
  static constexpr int64_t room = enough + StartBatch::most_starts;

  void set_gathered(int64_t region) {
    const std::scoped_lock lock(regions_.locks[region].mutex);
    bits_.set_all<uint32_t>((region << regions_.shift) / 64,
                            gathered_.all().subspan(region * room, counts_[region]));
    counts_[region] = 0;
  }

  StartBits& bits_;
  Regions& regions_;
  std::vector<int64_t> counts_;
  Zeros<uint32_t> gathered_;
};

}  // namespace parlour::cribbage
