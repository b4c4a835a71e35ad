// Counts the survivors that lead into a cycle, or to a cleared player.
#pragma once

#include <map>

#include "games/cribbage/rules.hpp"

namespace parlour::cribbage {

// The coprime starts of one total that never go bust.
struct SurvivorRow {
  int64_t cleared = 0;
  int64_t cycle = 0;
  int64_t smallest = largest_int64;

  bool operator==(const SurvivorRow&) const = default;
};
using SurvivorRows = std::map<int64_t, SurvivorRow>;  // by total

class Families {
 public:
  Families(int64_t multiplier, int64_t max_total) : stakes_{{multiplier}}, max_total_(max_total) {}

  // Adds every start that ends cleared.
  void add_cleared();

  // Adds a cycle, its mirror image and every start that leads into them, provided that A's share
  // a / total is on a cycle, `games` games after the state that comes before the cycle's least
  // holding. So of all the starts on a cycle and its mirror image, just one and its mirror image
  // have any effect.
  void add_cycle_if_first(int64_t a, int64_t total, int games);

  const SurvivorRows& rows() const { return rows_; }

 private:
  void add_ancestors(Outcome outcome, int64_t poorer, int64_t total);
  void add(Outcome outcome, int64_t total, int64_t starts, int64_t smallest);

  Stakes stakes_;
  int64_t max_total_;
  SurvivorRows rows_;
};

}  // namespace parlour::cribbage
