// Perfect play, as moves and in words.
#pragma once

#include "games/take/table/table.hpp"

namespace parlour::take {

Moves winning_moves(const WinsTable& wins, int64_t pile);

// The least winning move, else the least legal one, else 0.
int64_t perfect_move(const WinsTable& wins, int64_t pile);

// The first moves of the game in which both players choose so.
std::vector<int64_t> perfect_line(const WinsTable& wins, int64_t pile, int64_t most);

// "2", "1 or 2", "1, 3 or 4", or the first few of a long list.
std::string choice_text(const std::vector<int64_t>& numbers);

// Which piles to leave, as in "leave a multiple of 3". Empty unless that is simple to say. The
// table must reach preperiod + period, or else hold more losing piles than this.
inline constexpr int64_t most_losing_piles_in_a_strategy = 20;
std::string strategy_text(const WinsTable& wins, Periodicity repeats);

// Up to `most` losing piles from the range.
std::vector<int64_t> losing_piles(const WinsTable& wins, Range piles, int64_t most);

}  // namespace parlour::take
