#include "games/take/piles/cost.hpp"

#include <algorithm>
#include <cmath>

#include "games/take/parameters.hpp"
#include "games/take/search/period_search.hpp"
#include "study/plan.hpp"

namespace parlour::take {
namespace {

// The times are fits. A polynomial set has more moves as its piles grow, and more Grundy values
// too, but fewer of its piles lose.
double grundy_time_for_a_pile(SetKind kind, double moves) {
  if (kind == SetKind::primes) return 9;
  if (kind == SetKind::listed) return 4 + moves / 6;
  return 2 + moves * (0.02 + std::pow(moves, 0.7) / 1400);
}

double wins_time_for_a_pile(SetKind kind, double moves) {
  if (kind == SetKind::primes) return 4;
  if (kind == SetKind::polynomial) return 1 + std::pow(moves, 0.45) / 6;
  return 0.4 + std::sqrt(moves) / 8;
}

// That of the short moves, which one thread must make.
double serial_share_of(SetKind kind, double moves) {
  if (kind == SetKind::polynomial) return std::clamp(1.3 / std::sqrt(moves + 1), 0.01, 1.0);
  return kind == SetKind::primes ? 0.4 : 1;
}

double bytes_with_table(const PilesRequest& request, const Value& set, double table_piles) {
  const SetKind kind = kind_of(set);
  const double moves = rough_move_count(set, request.greatest_pile);
  const auto* listed = std::get_if<Moves>(&set);
  const double ring_piles =
      listed == nullptr ? table_piles : std::min(table_piles, static_cast<double>(listed->back()));
  // Beside the table is a ring of up to twice the largest move, or a list of the losers.
  double wins = table_piles / 8 + ring_piles / (kind == SetKind::polynomial ? 16 : 4);
  if (kind == SetKind::primes && request.stores_moves) wins += 2 * table_piles;
  double grundy = 0;
  if (request.needs_grundy_values()) {
    const bool is_wide = kind != SetKind::primes && moves > 255;
    grundy = table_piles * (is_wide ? 2 : 1) + (listed != nullptr ? 3 * ring_piles : 0);
    if (listed == nullptr) grundy += table_piles / 8;  // who wins
    if (listed == nullptr && request.conventions > 1) wins += table_piles / 8;
  }
  return std::max(wins, grundy) + 16 * moves + 20.0 * Plan::usual_chunk_size;
}

}  // namespace

PilesCost::PilesCost(const PilesRequest& request, const Value& set, int64_t piles) {
  const SetKind kind = kind_of(set);
  double table_piles = static_cast<double>(request.greatest_pile) + 1;
  double most_piles = table_piles;
  double passes = 1;
  if (const auto* listed = std::get_if<Moves>(&set)) {
    const double typical = typical_piles({listed->back(), std::ssize(*listed)});
    const int64_t reach = std::min(request.max_piles, greatest_table_pile) + listed->back();
    most_piles = std::min(most_piles, static_cast<double>(reach));
    if (16 * typical < table_piles) {
      table_piles = typical;
      passes = 4;  // with the search for the period
    }
  }
  const double moves = rough_move_count(set, request.greatest_pile);
  grundy_table = request.needs_grundy_values()
                     ? 300 + passes * table_piles * grundy_time_for_a_pile(kind, moves)
                     : 0;
  wins_table = 300 + passes * table_piles * wins_time_for_a_pile(kind, moves);

  const auto conventions = static_cast<double>(request.conventions);
  const double rows = (request.stores_grundy ? 1 : 0) +
                      (request.stores_wins || request.stores_moves ? conventions : 0);
  const double tables = grundy_table + conventions * wins_table;
  time = tables + rows * time_for_a_value * static_cast<double>(piles);
  serial_time = tables * serial_share_of(kind, moves);

  memory = bytes_with_table(request, set, table_piles);
  most_memory = std::max(memory, bytes_with_table(request, set, most_piles));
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
    if (request.needs_grundy_values() && !is_short(Sequence::grundy)) return false;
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
