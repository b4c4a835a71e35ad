#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string_view>

#include "study/totals.hpp"

namespace parlour {

// A list of counts that each point of a sweep has, such as a histogram, and its place in the
// totals. Neighbouring points may lie end to end under one key, since a key costs more than a point
// of a few samples does.
class CountLists {
 public:
  // A key has 2^key_shift points. It has one in any totals that are saved.
  CountLists(std::string_view name, int64_t length, int key_shift)
      : name_(name), length_(length), key_shift_(key_shift) {}

  int64_t length() const { return length_; }

  // Empty, or all 0, for a point that has no counts.
  std::span<const int64_t> of(const Totals& totals, int64_t point) const {
    const std::span<const int64_t> lists = totals.at(name_, point >> key_shift_);
    return lists.empty() ? lists : lists.subspan(start_of(point), length_);
  }

  // It stays in place as the totals grow.
  std::span<int64_t> to_add_to(Totals& totals, int64_t point) const {
    return totals.to_add_to(name_, point >> key_shift_, length_ << key_shift_)
        .subspan(start_of(point), length_);
  }

  void add(std::span<const int64_t> counts, int64_t point, Totals& totals) const {
    const std::span<int64_t> sums = to_add_to(totals, point);
    std::ranges::transform(sums, counts, sums.begin(), std::plus());
  }

 private:
  int64_t start_of(int64_t point) const { return (point & ((1 << key_shift_) - 1)) * length_; }

  std::string_view name_;
  int64_t length_;
  int key_shift_;
};

}  // namespace parlour
