#include "study/audit.hpp"

#include <algorithm>
#include <numeric>

#include "core/parallel.hpp"

namespace parlour {

int64_t Audit::sum_over(int64_t count, const std::function<int64_t(int64_t, Audit&)>& check) {
  const uint64_t first_picks = mix(++picks_);
  std::vector<int64_t> sums(count);
  std::vector<std::vector<std::string>> complaints(count);
  const auto check_one = [&](int64_t i) {
    Audit own(stored, samples, most_at_once_);
    own.picks_ = mix(first_picks + i);
    sums[i] = check(i, own);
    complaints[i] = std::move(own.wrong_);
  };
  for_each_in_parallel(count, most_at_once_, check_one);
  for (std::vector<std::string>& some : complaints)
    std::ranges::move(some, std::back_inserter(wrong_));
  return std::reduce(sums.begin(), sums.end());
}

int64_t Audit::sum_over_picks(int64_t count, const std::function<int64_t(int64_t, Audit&)>& check) {
  const std::vector<int64_t> picked = pick_among(count, samples);
  return sum_over(std::ssize(picked), [&](int64_t i, Audit& own) { return check(picked[i], own); });
}

}  // namespace parlour
