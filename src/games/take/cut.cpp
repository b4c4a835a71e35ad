// Times here are nominal nanoseconds: they do not follow the kernels as those change. A square root
// is the same on every machine.
#include "games/take/cut.hpp"

#include <algorithm>
#include <cmath>

#include "games/take/parameters.hpp"
#include "study/plan.hpp"

namespace parlour::take {
namespace {

// The preperiod + period + largest move.
double nominal_piles(SetSizes sizes) {
  const auto largest = static_cast<double>(sizes.largest_move);
  return largest * (sizes.move_count <= 2 ? 4 : std::clamp(std::sqrt(largest), 4.0, 100.0));
}

double nominal_search_time(SetSizes sizes, Sequence sequence) {
  const bool grundy = sequence == Sequence::grundy;
  const double piles = nominal_piles(sizes);
  if (sizes.largest_move <= 51) return 30 + piles * (grundy ? 2 : 0.2);
  return 300 + piles * (grundy ? 8 + 2 * static_cast<double>(sizes.move_count) : 8);
}

// Of one set of take.piles.
struct TableTimes {
  double grundy = 0;  // 0 unless it is stored
  double wins = 0;    // for one convention
};

TableTimes nominal_table_times(const Value& set, int64_t greatest_pile, bool with_grundy) {
  const double moves = rough_move_count(set, greatest_pile);
  double piles = static_cast<double>(greatest_pile) + 1;
  if (const auto* listed = std::get_if<Moves>(&set)) {
    const double until_repeat = nominal_piles({listed->back(), std::ssize(*listed)});
    if (16 * until_repeat < piles) piles = 4 * until_repeat;  // with the search for the period
  }
  const bool primes = is_primes(set);
  return {with_grundy ? 300 + piles * (primes ? 70 : 2 + moves / 2) : 0,
          300 + piles * (primes ? 25 : 2 + std::sqrt(moves) / 2)};
}

}  // namespace

int64_t sets_in_block(SetSizes sizes, Sequence sequence) {
  return static_cast<int64_t>(
      std::clamp(2e7 / nominal_search_time(sizes, sequence), 1.0, 65'536.0));
}

// Blocks differ in their small moves, which nearly always matter, so little sharing is lost.
int64_t open_moves_in_block(int64_t largest_move, Sequence sequence) {
  if (sequence == Sequence::grundy) return std::clamp<int64_t>(largest_move - 8, 14, 21);
  return std::clamp<int64_t>(largest_move - 8, 18, 26);
}

// From five moves on, the mean period doubles with every four or five counters of the largest move.
// Most sets of any count have many moves, and who wins them soon repeats.
double nominal_symmetric_time(SetSizes sizes, Sequence sequence) {
  if (sizes.move_count >= 1 && sizes.move_count <= 4) return nominal_search_time(sizes, sequence);
  const bool grundy = sequence == Sequence::grundy;
  const int64_t doublings = 2 * sizes.largest_move / 9 + (grundy ? 6 : 2);
  const int64_t most_doublings = sizes.move_count == 0 && !grundy ? 13 : 28;
  return 300 + static_cast<double>(int64_t{1} << std::min(doublings, most_doublings));
}

int64_t symmetric_sets_in_block(SetSizes sizes, Sequence sequence, int64_t sets) {
  constexpr int64_t most_blocks_of_a_point = int64_t{1} << 24;
  const double nominal = std::clamp(5e7 / nominal_symmetric_time(sizes, sequence), 1.0, 65'536.0);
  return std::max(static_cast<int64_t>(nominal), divide_up(sets, most_blocks_of_a_point));
}

Tiling tile_games(const Sweep& sweep) {
  const Axis& piles = sweep.axis(keys::pile);
  const auto steps_per_pile =
      static_cast<double>(10 + sizes_of(sweep.axis(keys::moves)).move_count);
  const double game_time = 500 + static_cast<double>(piles.greatest().numerator) * steps_per_pile;
  Shape shape = sweep.shape();
  shape.pop_back();
  return {shape,
          std::min(static_cast<int64_t>(2e7 / game_time), Plan::usual_chunk_size / piles.size())};
}

PilesCut::PilesCut(const Sweep& sweep)
    : sets(sweep.axis(keys::moves).size()),
      piles(sweep.axis(keys::pile).size()),
      piles_in_slice(piles) {
  constexpr int64_t chunk = Plan::usual_chunk_size;
  const int64_t conventions = sweep.points() / sets / piles;
  const int64_t greatest_pile = sweep.axis(keys::pile).greatest().numerator;
  const bool with_grundy = sweep.stores("grundy");
  const bool with_moves = sweep.stores("winning_move");
  const bool with_wins = with_moves || sweep.stores("first_player_wins");
  const double row_time = 3 * static_cast<double>(piles);

  double longest_time = 0;
  double tables_time = 0;
  for (const Value& set : telling_sets(sweep.axis(keys::moves))) {
    const TableTimes table =
        nominal_table_times(set, greatest_pile, with_grundy || sweep.stores("first_pile"));
    const double grundy_time = table.grundy + (with_grundy ? row_time : 0);
    const double wins_time = table.wins * (with_moves ? 2 : 1) + (with_wins ? row_time : 0);
    longest_time =
        std::max(longest_time, grundy_time + static_cast<double>(conventions) * wins_time);
    tables_time = std::max(tables_time, table.grundy + table.wins);
  }

  const bool stores_rows = with_wins || with_grundy;
  const int64_t room = chunk / conventions / (stores_rows ? piles : 1);
  sets_in_block = std::max<int64_t>(1, std::min(room, static_cast<int64_t>(2e7 / longest_time)));
  const double slice = std::max(4e6, 2 * tables_time);
  if (stores_rows && slice < static_cast<double>(piles)) {
    piles_in_slice = divide_up(static_cast<int64_t>(slice), chunk) * chunk;
  }
  slices = divide_up(piles, piles_in_slice);
}

Range PilesCut::sets_of(int64_t block) const {
  const int64_t first = block / slices * sets_in_block;
  return {first, first + std::min(sets_in_block, sets - first)};
}

Range PilesCut::piles_of(int64_t block) const {
  const int64_t first = block % slices * piles_in_slice;
  return {first, first + std::min(piles_in_slice, piles - first)};
}

}  // namespace parlour::take
