#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/integers.hpp"

namespace parlour {

// Reads the datasets of a finished sweep, by row-major position.
class Stored {
 public:
  virtual ~Stored() = default;

  virtual int64_t size(std::string_view dataset) const = 0;
  virtual std::vector<int64_t> wholes(std::string_view dataset, Range positions) const = 0;
  virtual std::vector<double> reals(std::string_view dataset, Range positions) const = 0;
  virtual std::vector<std::string> texts(std::string_view dataset, Range positions) const = 0;

  // For a dataset of 8-bit integers.
  virtual std::vector<int8_t> bytes(std::string_view dataset, Range positions) const {
    const std::vector<int64_t> wide = wholes(dataset, positions);
    return {wide.begin(), wide.end()};
  }

  int64_t whole(std::string_view dataset, int64_t at) const {
    return wholes(dataset, {at, at + 1})[0];
  }
  double real(std::string_view dataset, int64_t at) const {
    return reals(dataset, {at, at + 1})[0];
  }
  std::string text(std::string_view dataset, int64_t at) const {
    return texts(dataset, {at, at + 1})[0];
  }
};

}  // namespace parlour
