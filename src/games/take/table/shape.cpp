#include "games/take/table/shape.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "games/take/search/period_search.hpp"

namespace parlour::take {

SetKind kind_of(const Value& set) {
  if (std::holds_alternative<Moves>(set)) return SetKind::listed;
  if (is_primes(set)) return SetKind::primes;
  const bool has_few_moves = set == Value("fibonacci") || set == Value("factorials");
  return has_few_moves ? SetKind::exponential : SetKind::polynomial;
}

Resumable TableShape::filling(const Poll& poll, VisitState state) const {
  if (static_cast<double>(size) * static_cast<double>(moves.size()) < 1e6) return {};
  return {poll, {"table", {static_cast<int64_t>(sequence), size}, moves}, std::move(state)};
}

std::optional<TableShape> shape_table(const Value& set, Sequence sequence, int64_t greatest_pile,
                                      int64_t max_piles, const Poll& poll,
                                      std::optional<Periodicity> known) {
  const bool needs_period = greatest_pile > std::min(max_piles, greatest_table_pile);
  const auto* listed = std::get_if<Moves>(&set);
  if (listed == nullptr && needs_period) return std::nullopt;

  // Where the table could do without, a period is worth only a small share of its time. But a very
  // long table costs much memory too.
  constexpr int64_t very_long = int64_t{1} << 31;
  const int64_t budget = needs_period || greatest_pile >= very_long
                             ? std::min({max_piles, greatest_pile, greatest_table_pile})
                             : greatest_pile / 16;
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
                    kind_of(set)};
}

std::string out_of_reach_cause(const Value& set, Sequence sequence, int64_t greatest_pile,
                               int64_t max_piles, std::string_view setting) {
  const std::string no_period =
      std::holds_alternative<std::string>(set)
          ? fmt::format("the infinite set \"{}\" has no proven period", text_of(set))
          : fmt::format("{} for the moves {} does not repeat within that many piles",
                        sequence == Sequence::grundy ? "the Grundy value" : "who wins",
                        shortened_list(text_of(set)));
  if (max_piles >= greatest_table_pile) {
    return fmt::format(
        "a pile of {} is beyond {}, the most that any {} reaches, and {}; use a "
        "smaller pile",
        with_commas(greatest_pile), with_commas(greatest_table_pile), setting, no_period);
  }
  return fmt::format("a pile of {} is beyond {} ({}), and {}; raise {} or use a smaller pile",
                     with_commas(greatest_pile), setting, with_commas(max_piles), no_period,
                     setting);
}

void find_positions(const TableShape& shape, const Axis& piles, int64_t first_index,
                    std::span<int64_t> positions) {
  const Progression* range = piles.progression();
  if (range == nullptr) {
    for (int64_t i = 0; i < std::ssize(positions); ++i) {
      positions[i] = shape.position_of(piles.whole(first_index + i));
    }
    return;
  }

  const int64_t step = range->step;
  const int64_t first = piles.whole(first_index);
  if (shape.period == 0) {
    for (int64_t i = 0; int64_t & position : positions) position = first + i++ * step;
    return;
  }

  // Beyond the table, a step through the piles is a step round the period, with no division.
  const int64_t size = shape.size;
  const int64_t period = shape.period;
  const int64_t turn = (step % period + period) % period;
  int64_t position = 0;
  bool was_beyond = false;
  for (int64_t i = 0; i < std::ssize(positions); ++i) {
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
