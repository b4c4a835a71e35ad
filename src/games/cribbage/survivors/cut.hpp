// Frozen: see Plan.
#pragma once

#include <vector>

#include "games/cribbage/survivors/scan.hpp"

namespace parlour::cribbage {

// One search, cut into parts of nearly equal work. Every survivor is counted in just one part, and
// the depths here decide which.
struct SearchCut {
  // The first winners are left to every part; the next `part_games` tell the parts apart.
  static constexpr int shared_games = 16;

  SearchCut(int64_t multiplier, int64_t max_total);

  // Past 2^62 for searches that are far out of reach.
  double parts() const;
  // Nominal.
  double part_nanoseconds() const;

  Scan scan;           // scan.games is 0 where doubles are too narrow for a scan
  int tree_games = 0;  // the depth at which the scan takes over, or most branches have ended
  int part_games = 0;
};

// The searches of a sweep, by rising multiplier, in blocks.
class SurvivorsCut {
 public:
  // One search in many blocks, or several small searches in one.
  struct Group {
    int64_t first_block = 0;
    Range searches;
    double nanoseconds = 0;  // of each block, nominal
  };

  void add(const SearchCut& search);
  int64_t blocks() const { return blocks_; }
  const Group& group_of(int64_t block) const;

 private:
  std::vector<Group> groups_;
  int64_t blocks_ = 0;
};

}  // namespace parlour::cribbage
