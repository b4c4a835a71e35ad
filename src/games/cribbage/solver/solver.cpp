#include "games/cribbage/solver/solver.hpp"

namespace parlour::cribbage {

void Solver::use(const Stakes& stakes, int64_t largest_total, Range positions) {
  const Outcome usual = usual_outcome(stakes.multiplier);
  fates.expect(positions, usual);
  is_doubling_ = stakes.multiplier == Fraction{2};
  has_gaps_ = usual == Outcome::bust;
  repays_gap_table_ = has_gaps_ && positions.size() >= 1024;
  if (is_doubling_) return;
  const Stakes played = shortened(stakes, largest_total);
  lanes_.use(played, largest_total);
  if (has_gaps_) gaps_.use(played);
}

void Solver::add(const Line& line) {
  if (is_doubling_) return doubling_.settle(line);
  if (has_gaps_) return gaps_.settle(line);
  lanes_.add(line);
}

void Solver::add(std::span<const int64_t> a, std::span<const int64_t> b, int64_t first_position) {
  if (repays_gap_table_) return gaps_.settle(a, b, first_position);
  for (int64_t i = 0; i < std::ssize(a); ++i) {
    if (is_doubling_) {
      doubling_.settle(a[i], a[i] + b[i], first_position + i);
    } else {
      lanes_.add(a[i], a[i] + b[i], first_position + i);
    }
  }
}

}  // namespace parlour::cribbage
