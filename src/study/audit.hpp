#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "study/stored.hpp"

namespace parlour {

// What `parlour verify` gives a study, to check sample items by the literal rules.
class Audit {
 public:
  // `most_at_once` is the number of checks that fit in memory together.
  Audit(const Stored& values, int64_t sample_count, int64_t most_at_once = largest_int64)
      : stored(values), samples(sample_count), most_at_once_(most_at_once) {}

  const Stored& stored;
  const int64_t samples;  // about how many items to check; each may take up to about 0.1 s

  // A number in 0..count-1. Every audit draws the same sequence.
  int64_t pick(int64_t count) { return static_cast<int64_t>(mix(++picks_) % count); }
  // `most` such numbers, or each of them once if there are no more than that.
  std::vector<int64_t> pick_among(int64_t count, int64_t most) {
    std::vector<int64_t> picked(std::min(count, most));
    for (int64_t i = 0; i < std::ssize(picked); ++i) picked[i] = count <= most ? i : pick(count);
    return picked;
  }

  // Makes checks 0..count-1 on all threads, each with an audit of its own, and adds up what they
  // return. The picks and the reports are the same for any threads.
  int64_t sum_over(int64_t count, const std::function<int64_t(int64_t, Audit&)>& check);
  // The same, for `samples` numbers that are picked among 0..count-1.
  int64_t sum_over_picks(int64_t count, const std::function<int64_t(int64_t, Audit&)>& check);

  // `what` gives the item, the value found and the value that the rules give.
  void report_wrong(std::string_view dataset, std::string_view what) {
    wrong_.push_back(std::string(dataset).append(": ").append(what));
  }
  void expect_equal(std::string_view dataset, std::string_view item, int64_t found,
                    int64_t by_the_rules) {
    if (found == by_the_rules) return;
    report_wrong(dataset, std::string(item) + " has " + std::to_string(found) +
                              ", but the rules give " + std::to_string(by_the_rules));
  }
  const std::vector<std::string>& wrong() const { return wrong_; }

 private:
  int64_t most_at_once_;
  uint64_t picks_ = 0;
  std::vector<std::string> wrong_;
};

}  // namespace parlour
