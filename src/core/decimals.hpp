// Between exact fractions and the decimals that people and programs write.
#pragma once

#include <gmpxx.h>

#include <optional>
#include <string>

#include "core/fraction.hpp"

namespace parlour {

inline mpq_class to_big(Fraction number) { return {number.numerator, number.denominator}; }

// Empty if its numerator or denominator needs more than 63 bits.
std::optional<Fraction> exact_fraction(const mpq_class& number);

// The number itself if it fits, and otherwise the simplest fraction that is the same double. Empty
// if that does not fit either.
std::optional<Fraction> close_fraction(const mpq_class& number);

// As it was most likely typed: 0.6, but 2/3. It reads back as the same number.
std::string typed_text(Fraction number);

}  // namespace parlour
