// What `take solve` and `take play` both read and print.
#pragma once

#include <string>

#include "games/take/pile_table.hpp"
#include "study/command.hpp"

namespace parlour::take {

struct TakeGame {
  explicit TakeGame(const Arguments& arguments);

  // Who wins the piles up to `greatest_pile`. Refuses a pile that is out of reach.
  WinsTable wins_up_to(int64_t greatest_pile,
                       std::optional<Periodicity> known = std::nullopt) const;
  // A sentence that gives the pile, the moves and the convention.
  std::string rules_text() const;

  int64_t pile;
  Value set;
  Convention convention;
  int64_t max_piles;
};

// Those that TakeGame reads, and one more.
std::vector<Option> take_game_options(const Option& last);

// "1 counter", "1,000 counters"
std::string counters_text(int64_t count);

}  // namespace parlour::take
