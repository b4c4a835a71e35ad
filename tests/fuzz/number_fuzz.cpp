#include <limits>

#include "core/decimals.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "fuzz/fuzzing.hpp"

namespace parlour::testing {
namespace {

void fuzz(std::string_view input) {
  Fraction number;
  try {
    number = parse_fraction(input, "fuzz");
  } catch (const BadInput&) {
    return;
  }
  require(number == Fraction::reduced(number.numerator, number.denominator), "lowest terms");
  const mpq_class typed = parse_number(input, "fuzz");
  if (exact_fraction(typed)) {
    require(typed.get_str() == number.text(), "both readers agree");
  } else {
    const mpq_class error = abs(to_big(number) / typed - 1);
    require(error <= std::numeric_limits<double>::epsilon(), "a long decimal keeps its double");
  }
  require(parse_fraction(number.text(), "fuzz") == number, "its text reads back");
}

}  // namespace
}  // namespace parlour::testing

PARLOUR_FUZZ_TARGET(parlour::testing::fuzz)
