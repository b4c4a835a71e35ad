#include "games/cribbage/random/starts.hpp"

#include <algorithm>
#include <tuple>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/cribbage/random/starts.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "core/philox-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::HWY_NAMESPACE {

// Fills whole vectors, so up to 15 more than `count`.
void first_draws(const StreamKey& key, int64_t first, size_t count, RandomWords* words) {
  const hn::CappedTag<uint32_t, 16> d;
  for (size_t i = 0; i < count; i += hn::Lanes(d)) {
    hn::Vec<decltype(d)> w0, w1, w2, w3;
    stream_words(d, key, first + i, 0, 0, w0, w1, w2, w3);
    hn::StoreInterleaved4(w0, w1, w2, w3, d, reinterpret_cast<uint32_t*>(words + i));
  }
}

}  // namespace parlour::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour {
HWY_EXPORT(first_draws);

namespace cribbage {
namespace {

class UniformAmounts {
 public:
  explicit UniformAmounts(uint64_t most) : most_(most), least_low_((0 - most) % most) {}

  // False if the draw is rejected.
  bool take(const RandomWords& words, int64_t& a, int64_t& b) const {
    const uint128_t for_a = uint128_t{words[0] | uint64_t{words[1]} << 32} * most_;
    const uint128_t for_b = uint128_t{words[2] | uint64_t{words[3]} << 32} * most_;
    a = static_cast<int64_t>(for_a >> 64) + 1;
    b = static_cast<int64_t>(for_b >> 64) + 1;
    return std::min(static_cast<uint64_t>(for_a), static_cast<uint64_t>(for_b)) >= least_low_;
  }

  std::pair<int64_t, int64_t> from_draw(const StreamKey& key, int64_t start, uint32_t draw) const {
    int64_t a = 0;
    int64_t b = 0;
    while (!take(key.words(start, 0, draw), a, b)) ++draw;
    return {a, b};
  }

 private:
  uint64_t most_;
  uint64_t least_low_;
};

}  // namespace

std::pair<int64_t, int64_t> random_start(const StreamKey& key, int64_t max_amount, int64_t start) {
  return UniformAmounts(max_amount).from_draw(key, start, 0);
}

void draw_starts(const StreamKey& key, int64_t max_amount, int64_t first, std::span<int64_t> a,
                 std::span<int64_t> b) {
  const UniformAmounts amounts(max_amount);
  std::array<RandomWords, 256> words;
  for (size_t done = 0; done < a.size(); done += words.size()) {
    const size_t count = std::min(words.size(), a.size() - done);
    HWY_DYNAMIC_DISPATCH(first_draws)(key, first + done, count, words.data());
    for (size_t i = done; i < done + count; ++i) {
      if (amounts.take(words[i - done], a[i], b[i])) continue;
      std::tie(a[i], b[i]) = amounts.from_draw(key, first + i, 1);
    }
  }
}

}  // namespace cribbage
}  // namespace parlour
#endif
