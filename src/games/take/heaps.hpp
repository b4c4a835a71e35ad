// Several heaps under normal play: a move takes from any one of them.
#pragma once

#include <array>
#include <vector>

#include "games/take/table/table.hpp"

namespace parlour::take {

struct HeapsSolution {
  int64_t grundy = 0;                                 // 0 where the player to move loses
  std::vector<std::array<int64_t, 2>> winning_moves;  // the heap's index and the move, sorted
};

// By the theorem of Sprague and Grundy. The table must reach every heap.
HeapsSolution solve_heaps(const GrundyTable& table, const std::vector<int64_t>& heaps);

}  // namespace parlour::take
