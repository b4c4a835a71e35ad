// Numbers as users type them, in configs and on the command line: 1000000, 1_000_000, 1e6, 10^6,
// 2^61-1, 1.1 or 11/10. Each means exactly what was typed. `place` opens any error message, as in
// "--multiplier" or "sweep.toml:7: total".
#pragma once

#include <gmpxx.h>

#include <string_view>

#include "core/fraction.hpp"

namespace parlour {

mpq_class parse_number(std::string_view text, std::string_view place);

// Refuses a number that is not whole.
mpz_class parse_big_whole(std::string_view text, std::string_view place);

// Refuses a number that is not whole or lies outside least..most.
int64_t parse_whole(std::string_view text, std::string_view place, int64_t least, int64_t most);

// Refuses a number whose numerator or denominator needs more than 63 bits. A plain decimal with too
// many digits for that, as programs print, stands for the simplest fraction that is the same
// double.
Fraction parse_fraction(std::string_view text, std::string_view place);

}  // namespace parlour
