// Every surviving coprime start, from the rows of the table of survivors.
#pragma once

#include "games/cribbage/survivors/table.hpp"

namespace parlour::cribbage {

// Puts `starts`, and the datasets along `start`, a chunk at a time.
void list_survivors(const SurvivorTable& table, Output& output);

// What listing one multiplier's survivors should take, before they are known.
struct ListingSize {
  ListingSize(int64_t multiplier, int64_t max_total);

  double starts = 0;
  double seconds = 0;
  double memory_bytes = 0;
  double file_bytes = 0;
};

// Plays sample starts of the list, and checks their places in it.
void audit_listing(const SurvivorTable& table, Audit& audit);

}  // namespace parlour::cribbage
