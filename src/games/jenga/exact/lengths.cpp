// The distribution of game length, in at most O(R^2) steps.
//
// A row costs 1 if it loses a side first and 2 if it loses its centre, and the game uses rows until
// their cost reaches 3R - 2 (random/length_kernel.cpp says why). With n rows and a cost of c it has
// had 3n - c turns. So it is enough to carry the distribution of the cost from row to row.
#include "games/jenga/exact/lengths.hpp"

#include <algorithm>
#include <vector>

namespace parlour::jenga {

void find_length_chances(const ExactPoint& point, std::span<double> chances) {
  if (point.rows == 0) {
    chances[0] = 1;
    return;
  }
  const double side = point.side();
  const double centre = point.centre();
  const int64_t final_cost = 3 * point.rows - 2;

  // The chance of each cost from `least` on, among the games that go on.
  std::vector<double> costs{1};
  std::vector<double> next;
  int64_t least = 0;
  for (int64_t rows = 1; !costs.empty(); ++rows) {
    next.resize(costs.size() + 1);
    next.front() = side * costs.front();
    for (size_t i = 1; i < costs.size(); ++i) next[i] = side * costs[i] + centre * costs[i - 1];
    next.back() = centre * costs.back();
    ++least;

    while (!next.empty() && least + std::ssize(next) > final_cost) {
      chances[3 * rows - (least + std::ssize(next) - 1)] = next.back();
      next.pop_back();
    }
    while (!next.empty() && next.back() < negligible_chance) next.pop_back();
    const auto first = std::ranges::find_if(next, [](double p) { return p >= negligible_chance; });
    least += first - next.begin();
    costs.assign(first, next.end());
  }
}

}  // namespace parlour::jenga
