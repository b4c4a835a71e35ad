// Between exact fractions and the decimals that people and programs write.
#pragma once

#include <gmpxx.h>

#include <optional>
#include <string>
#include <string_view>

#include "core/fraction.hpp"

namespace parlour {

inline mpq_class to_big(Fraction number) { return {number.numerator, number.denominator}; }

// Empty if its numerator or denominator needs more than 63 bits.
std::optional<Fraction> exact_fraction(const mpq_class& number);

// The number itself if it fits, and otherwise the simplest fraction that is the same double. Empty
// if that does not fit either.
std::optional<Fraction> close_fraction(const mpq_class& number);

// What a long decimal that a program printed was meant to be: 10/3, for 3.3333333333333335.
struct MeantFraction {
  Fraction fraction;
  bool is_same_double;  // if not, arithmetic has left the decimal slightly off it
};

// Empty unless the decimal has 15 digits or more, and is within a relative 1e-13 of another number
// whose denominator is at most 1,000. `decimal` must be one that parse_fraction() takes.
std::optional<MeantFraction> fraction_meant_by(std::string_view decimal);

// As it was most likely typed: 0.6, but 2/3. It reads back as the same number.
std::string typed_text(Fraction number);

}  // namespace parlour
