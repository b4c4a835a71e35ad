// The table of survivors as it is stored, with its summary and its audit.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "study/plan.hpp"

namespace parlour::cribbage {

// Sorted by multiplier, then by total.
struct SurvivorTable {
  std::vector<int64_t> multiplier, total, cleared, cycle, smallest;

  static SurvivorTable read(const Stored& stored);
  void put(Output& output) const;

  // Of each row.
  std::vector<int64_t> starts() const;
  Range rows_of(int64_t wanted_multiplier) const;
  Table findings(std::span<const int64_t> multipliers) const;
  std::string audit(std::span<const int64_t> multipliers, int64_t max_total, Audit& audit) const;
};

}  // namespace parlour::cribbage
