#include "games/take/piles/cost.hpp"

#include <algorithm>
#include <cmath>

#include "games/take/parameters.hpp"
#include "games/take/search/period_search.hpp"
#include "study/plan.hpp"

namespace parlour::take {
namespace {

// The times are fits. A named set has more moves as its piles grow, and each move then costs more
// too: the values take more bands, and the tables leave the cache.
double grundy_time_for_a_pile(const Value& set, double moves) {
  if (is_primes(set)) return 70;
  if (std::holds_alternative<Moves>(set)) return 4 + moves / 6;
  return 4 + moves * std::min(0.15 + std::pow(moves / 3600, 2), 1.4);
}

double wins_time_for_a_pile(const Value& set, double moves) {
  if (is_primes(set)) return 25;
  if (std::holds_alternative<Moves>(set)) return 1 + std::sqrt(moves) / 2;
  return 2 + std::pow(moves, 1.3) / 700;
}

double bytes_with_table(const PilesRequest& request, const Value& set, int64_t piles,
                        double table_piles) {
  const auto* listed = std::get_if<Moves>(&set);
  const double ring_piles =
      listed == nullptr ? table_piles : std::min(table_piles, static_cast<double>(listed->back()));
  const bool tables_moves = request.tables_winning_moves(set, piles, table_piles);
  const double wins = table_piles + std::max(ring_piles / 5, tables_moves ? 4 * table_piles : 0);
  // The primes have no ring, but list every pile by its value.
  const double grundy =
      request.stores_grundy ? 2 * table_piles + (is_primes(set) ? 5 : 3) * ring_piles : 0;
  return std::max(wins, grundy) + 16 * rough_move_count(set, request.greatest_pile) +
         20.0 * Plan::usual_chunk_size;
}

}  // namespace

PilesCost::PilesCost(const PilesRequest& request, const Value& set, int64_t piles) {
  double table_piles = static_cast<double>(request.greatest_pile) + 1;
  double most_piles = table_piles;
  double passes = 1;
  if (const auto* listed = std::get_if<Moves>(&set)) {
    const double typical = typical_piles({listed->back(), std::ssize(*listed)});
    const int64_t reach = std::min(request.max_piles, most_table_piles) + listed->back();
    most_piles = std::min(most_piles, static_cast<double>(reach));
    if (16 * typical < table_piles) {
      table_piles = typical;
      passes = 4;  // with the search for the period
    }
  }
  const double moves = rough_move_count(set, request.greatest_pile);
  grundy_table =
      request.stores_grundy ? 300 + passes * table_piles * grundy_time_for_a_pile(set, moves) : 0;
  wins_table = 300 + passes * table_piles * wins_time_for_a_pile(set, moves);

  const double rows_of_wins = request.stores_wins || request.stores_moves ? 1 : 0;
  const double values = time_for_a_value * static_cast<double>(piles);
  time = (request.stores_grundy ? grundy_table + values : 0) +
         static_cast<double>(request.conventions) *
             (wins_table * (request.stores_moves ? 2 : 1) + rows_of_wins * values);

  memory = bytes_with_table(request, set, piles, table_piles);
  // The longest table that also holds the winning moves may be a shorter one.
  const double most_with_moves = std::min(most_piles, 4 * static_cast<double>(piles));
  most_memory = std::max({memory, bytes_with_table(request, set, piles, most_piles),
                          bytes_with_table(request, set, piles, most_with_moves)});
}

bool has_only_short_periods(const PilesRequest& request) {
  constexpr int64_t short_table = 1'000'000;
  if (request.greatest_pile <= short_table) return true;
  double steps_left = 3e8;
  SetReader reader(request.sets, 0);
  for (int64_t index = 0; index < request.sets.size(); ++index) {
    const auto* moves = std::get_if<Moves>(&reader.next());
    if (moves == nullptr) continue;
    const auto count = static_cast<double>(moves->size());
    const auto is_short = [&](Sequence sequence) {
      if (moves->back() > short_table || steps_left < count * short_table) return false;
      const Periodicity found = search_period(*moves, sequence, short_table, never_stop);
      steps_left -=
          count * static_cast<double>(500 + found.preperiod + found.period + moves->back());
      return found.decided();
    };
    if (request.stores_grundy && !is_short(Sequence::grundy)) return false;
    for (int64_t i = 0; i < request.conventions; ++i) {
      if (!is_short(request.sequence_of(index * request.conventions + i))) return false;
    }
  }
  return true;
}

Sweep smaller_piles(const PilesRequest& request, int64_t set, double scale) {
  const auto scaled = [&](int64_t whole) {
    return static_cast<int64_t>(std::ceil(scale * static_cast<double>(whole)));
  };
  // A sparse axis stays as sparse, and a short one as long, so that its values compress alike.
  const int64_t greatest = scaled(request.greatest_pile);
  const int64_t piles = request.piles.size();
  const int64_t count = std::min(std::max(scaled(piles), std::min<int64_t>(piles, 1000)), greatest);
  const Progression* range = request.piles.progression();
  const int64_t step = count == 1 ? 0
                                  : std::min(range != nullptr ? std::abs(range->step) : greatest,
                                             greatest / (count - 1));
  const Progression rising{greatest - step * (count - 1), step};
  return sweep_of_point(request.sweep, set * request.conventions * piles,
                        Axis(std::string(keys::pile.name), Kind::whole, rising, count));
}

}  // namespace parlour::take
