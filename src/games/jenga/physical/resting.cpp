#include "games/jenga/physical/resting.hpp"

namespace parlour::jenga::physical {

Resting resting_on(const Row& row) {
  const auto top = [&](int slot) { return row.mass[slot] > 0 ? row.excess[slot] : missing; };
  return resting_on(std::array{top(0), top(1), top(2)});
}

bool is_loose(const Row& row, int slot, float clearance) {
  return row.mass[slot] > 0 && resting_on(row).gap[slot] >= clearance;
}

void lean_rows(std::span<Row> rows) {
  for (int row = 1; row < std::ssize(rows); ++row) {
    rows[row].lean = rows[row - 1].lean;
    rows[row].lean[across_axis(row - 1)] += resting_on(rows[row - 1]).slope;
  }
}

Looseness count_looseness(std::span<const Row> rows, float clearance) {
  Looseness counts{};
  for (const Row& row : rows.first(rows.size() - 1)) {
    int slots = 0;
    for (const int slot : {0, 1, 2}) slots |= is_loose(row, slot, clearance) ? 1 << slot : 0;
    ++counts[looseness_of(slots)];
  }
  return counts;
}

}  // namespace parlour::jenga::physical
