// Digests depend on values and their positions alone: not on chunks, nor on the order of work.
// docs/format.md defines them.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "study/output.hpp"
#include "study/tiling.hpp"

namespace parlour {

// What the values from position `first` on add, modulo 2^64, to their dataset's sum.
uint64_t value_sum(const Values& values, int64_t first);

// A float's bits, with one form for every NaN.
int64_t bits_of(double value);

std::string dataset_digest(const Shape& shape, uint64_t sum);
// From the digest of each dataset, scales included, by its name.
std::string sweep_digest(std::string_view study,
                         const std::map<std::string, std::string>& datasets);

std::string hex_of(uint64_t digest);

}  // namespace parlour
