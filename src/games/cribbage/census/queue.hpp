// Members stand in a queue and leave it one by one, each named by how many are still ahead of it.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/integers.hpp"
#include "core/state.hpp"

namespace parlour::cribbage {

// For each of 16 groups, the members that are left in the groups before it, less 2^15.
struct alignas(32) QueueNode {
  std::array<int16_t, 16> before;
};

// It is cut into blocks, each of which is a queue of its own.
class ShrinkingQueue {
 public:
  static constexpr int64_t largest_block = 1 << 16;
  static constexpr double bytes_for_a_member = 0.7;

  // The block size is 16, 256, 4,096 or 65,536. Smaller blocks are quicker.
  ShrinkingQueue(int64_t size, int64_t block_size);

  // A rank among those left in a block, as the counts of a node are kept.
  static int16_t kept_rank(int64_t rank) { return static_cast<int16_t>(rank + INT16_MIN); }
  // The members with these blocks and kept ranks leave in this order. Each block is replaced by the
  // member's place in the full queue, and the ranks are used up.
  void remove(std::span<int64_t> blocks, int16_t* ranks);

  void visit(State& state) { state(levels_, leaves_); }

 private:
  std::vector<std::vector<QueueNode>> levels_;  // from the top of the blocks' trees down
  std::vector<uint64_t> leaves_;                // the places of those left, in four bits each
};

}  // namespace parlour::cribbage
