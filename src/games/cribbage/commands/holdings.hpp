// What `cribbage play` and `cribbage rewind` both read and print.
#pragma once

#include <span>
#include <string>

#include "games/cribbage/big_play.hpp"
#include "study/command.hpp"
#include "study/json.hpp"

namespace parlour::cribbage {

// The arguments A and B.
Holdings read_holdings(const Arguments& arguments);

// Every digit, unless there are very many.
std::string amount_text(const mpz_class& amount);
// A row for each pair, with the winner and the payment of the game that led to it.
std::string games_table(std::span<const Holdings> states);

// A number, or a string of digits above 2^53, where JSON readers begin to round.
Json json_integer(const mpz_class& number);
Json json_states(std::span<const Holdings> states);

}  // namespace parlour::cribbage
