// What `take solve` and `take play` both read and print.
#pragma once

#include <string>

#include "games/take/table/table.hpp"
#include "study/command.hpp"

namespace parlour::take {

struct TakeGame {
  explicit TakeGame(const Arguments& arguments);

  // Who wins the piles up to `greatest_pile`. Refuses a pile that is out of reach.
  WinsTable wins_up_to(int64_t greatest_pile,
                       std::optional<Periodicity> known = std::nullopt) const;
  // Refuses that pile as out of reach.
  [[noreturn]] void refuse_pile(Sequence sequence, int64_t greatest_pile) const;
  // A sentence that gives the piles, the moves and the convention.
  std::string rules_text() const;

  std::vector<int64_t> heaps;  // only `solve` takes more than one
  int64_t pile;                // the greatest of them
  Value set;
  Convention convention;
  int64_t max_piles;
};

// Those that TakeGame reads, of which the first is PILE, and one more.
std::vector<Option> take_game_options(const Option& pile, const Option& last);

// "1 counter", "1,000 counters"
std::string counters_text(int64_t count);

}  // namespace parlour::take
