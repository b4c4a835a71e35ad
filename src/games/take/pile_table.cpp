#include "games/take/pile_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/text.hpp"
#include "games/take/search/period_search.hpp"

namespace parlour::take {

std::optional<TableShape> shape_table(const Value& set, Sequence sequence, int64_t greatest_pile,
                                      int64_t max_piles, const Poll& poll,
                                      std::optional<Periodicity> known) {
  const bool needs_period = greatest_pile > max_piles || greatest_pile >= most_table_piles;
  const auto* listed = std::get_if<Moves>(&set);
  if (listed == nullptr && needs_period) return std::nullopt;

  // Where the table could do without, a period is worth only a small share of its cost.
  const int64_t budget = needs_period ? std::min(max_piles, most_table_piles) : greatest_pile / 16;
  if (!known && listed != nullptr && (needs_period || listed->back() < budget)) {
    known = search_period(*listed, sequence, budget, poll);
  }
  if (known && known->decided()) {
    // Winning moves look back by up to the largest move, so they repeat that much later.
    const int64_t size = known->preperiod + listed->back() + known->period;
    if (size <= greatest_pile) return TableShape{*listed, sequence, size, known->period};
  } else if (needs_period) {
    return std::nullopt;
  }
  return TableShape{moves_up_to(set, greatest_pile, poll), sequence, greatest_pile + 1, 0,
                    is_primes(set)};
}

std::string out_of_reach_cause(const Value& set, Sequence sequence, int64_t greatest_pile,
                               int64_t max_piles, std::string_view setting) {
  const std::string no_period =
      std::holds_alternative<std::string>(set)
          ? fmt::format("the infinite set \"{}\" has no proven period", text_of(set))
          : fmt::format("{} for the moves {} does not repeat within that many piles",
                        sequence == Sequence::grundy ? "the Grundy value" : "who wins",
                        shortened_list(text_of(set)));
  if (max_piles >= most_table_piles) {
    return fmt::format(
        "a pile of {} is beyond {}, the most that any {} reaches, and {}; use a "
        "smaller pile",
        with_commas(greatest_pile), with_commas(most_table_piles - 1), setting, no_period);
  }
  return fmt::format("a pile of {} is beyond {} ({}), and {}; raise {} or use a smaller pile",
                     with_commas(greatest_pile), setting, with_commas(max_piles), no_period,
                     setting);
}

int32_t least_winning_move(const WinsTable& wins, int64_t pile) {
  const int64_t position = wins.shape().position_of(pile);
  if (wins.values()[position] == 0) return 0;
  for (const int64_t move : wins.shape().moves) {
    if (move > position) break;
    if (wins.values()[position - move] == 0) return static_cast<int32_t>(move);
  }
  return 0;
}

Zeros<int32_t> least_winning_moves(const WinsTable& wins, const Poll& poll) {
  const int64_t size = wins.shape().size;
  const Moves& moves = wins.shape().moves;
  if (wins.shape().moves_are_primes) return least_winning_primes(moves, wins.values(), poll);
  Zeros<int32_t> least(size);
  Pacer pacer(poll, static_cast<double>(size));
  // A later losing pile is reached by a smaller move, and so overwrites an earlier one.
  for (int64_t loser = 0; loser < size; ++loser) {
    const bool loses = wins.values()[loser] == 0;
    pacer.step_to(loser, loses ? std::ssize(moves) : 1);
    if (!loses) continue;
    for (const int64_t move : moves) {
      if (loser + move >= size) break;
      least[loser + move] = static_cast<int32_t>(move);
    }
  }
  return least;
}

int64_t count_losing(const WinsTable& wins, const Axis& piles, Range indices, const Poll& poll) {
  int64_t losing = 0;
  const Progression* range = piles.progression();
  if (range == nullptr || range->step == 0) {
    for (int64_t index = indices.begin; index < indices.end; ++index) {
      losing += 1 - wins.at(piles.whole(index));
    }
    return losing;
  }

  const TableShape& shape = wins.shape();
  const int64_t least = std::min(piles.whole(indices.begin), piles.whole(indices.end - 1));
  const int64_t step = std::abs(range->step);
  const int64_t inside =
      std::min(indices.size(), divide_up(std::max<int64_t>(0, shape.size - least), step));
  Pacer pacer(poll);
  pacer.for_each(inside, [&](int64_t i) { losing += 1 - wins.values()[least + i * step]; });

  const int64_t beyond = indices.size() - inside;
  if (beyond == 0) return losing;
  const int64_t lap = shape.period / std::gcd(shape.period, step);
  pacer.for_each(std::min(lap, beyond), [&](int64_t i) {
    if (wins.at(least + (inside + i) * step) == 0) losing += divide_up(beyond - i, lap);
  });
  return losing;
}

void find_positions(const TableShape& shape, const Axis& piles, Range indices,
                    std::vector<int64_t>& positions) {
  positions.resize(indices.size());
  const Progression* range = piles.progression();
  if (range == nullptr) {
    for (int64_t i = 0; i < indices.size(); ++i) {
      positions[i] = shape.position_of(piles.whole(indices.begin + i));
    }
    return;
  }

  // Beyond the table, a step through the piles is a step round the period, with no division.
  const int64_t size = shape.size;
  const int64_t period = shape.period;
  const int64_t step = range->step;
  const int64_t turn = period == 0 ? 0 : (step % period + period) % period;
  const int64_t first = piles.whole(indices.begin);
  int64_t position = 0;
  bool was_beyond = false;
  for (int64_t i = 0; i < indices.size(); ++i) {
    const int64_t pile = first + i * step;
    if (was_beyond && pile >= size) {
      position += position + turn < size ? turn : turn - period;
    } else {
      position = shape.position_of(pile);
      was_beyond = pile >= size;
    }
    positions[i] = position;
  }
}

}  // namespace parlour::take
