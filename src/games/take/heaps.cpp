#include "games/take/heaps.hpp"

namespace parlour::take {

HeapsSolution solve_heaps(const GrundyTable& table, const std::vector<int64_t>& heaps) {
  HeapsSolution solution;
  for (const int64_t pile : heaps) solution.grundy ^= table.at(pile);
  for (int64_t heap = 0; heap < std::ssize(heaps); ++heap) {
    const int64_t pile = heaps[heap];
    const int64_t wanted = solution.grundy ^ table.at(pile);  // which brings the whole to 0
    for (const int64_t move : table.shape.moves) {
      if (move > pile) break;
      if (table.at(pile - move) == wanted) solution.winning_moves.push_back({heap, move});
    }
  }
  return solution;
}

}  // namespace parlour::take
