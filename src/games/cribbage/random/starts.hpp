// The random stream of cribbage.random. Start k takes the words w0..w3 of key.words(k, 0, draw) for
// draw = 0, 1, ... With n = max_amount, the products (w0 + 2^32 w1) n and (w2 + 2^32 w3) n have
// a - 1 and b - 1 as their high 64 bits. The first draw counts in which the low 64 bits of both are
// at least 2^64 mod n, which makes the amounts exactly uniform (Lemire's method).
#pragma once

#include <span>
#include <utility>

#include "core/philox.hpp"

namespace parlour::cribbage {

std::pair<int64_t, int64_t> random_start(const StreamKey& key, int64_t max_amount, int64_t start);

// The same for the starts from `first` on, in SIMD lanes.
void draw_starts(const StreamKey& key, int64_t max_amount, int64_t first, std::span<int64_t> a,
                 std::span<int64_t> b);

}  // namespace parlour::cribbage
