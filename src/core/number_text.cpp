// number  = [sign] power [ "/" power | sign power ]
// power   = decimal [ "^" [sign] digits ]
// decimal = digits [ "." digits ] [ "e" [sign] digits ]
//
// A sum must begin with a "^", so that a range such as 10-20 is refused and not subtracted. The
// size of a power is checked before it is computed.
#include "core/number_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "core/decimals.hpp"
#include "core/errors.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"

namespace parlour {
namespace {

constexpr int64_t most_digits_of_any_number = 1'000'000;
// A config may list a million numbers that must fit 64 bits, so each of those has to be quick.
constexpr int64_t most_digits_of_a_small_number = 1'000;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

[[noreturn]] void refuse(std::string_view text, std::string_view place, std::string_view cause) {
  throw BadInput(fmt::format("{}: \"{}\" {}", place, shown(text), cause));
}

class NumberReader {
 public:
  NumberReader(std::string_view text, std::string_view place, int64_t most_digits)
      : text_(text), place_(place), rest_(trimmed(text)), most_digits_(most_digits) {}

  mpq_class number() {
    const int leading_sign = sign();
    mpq_class value = leading_sign * power();
    if (take_operator('/')) {
      const mpq_class divisor = power();
      if (divisor == 0) refuse(text_, place_, "divides by zero");
      value /= divisor;
    } else if (saw_power_ && take_operator('+')) {
      value += power();
    } else if (saw_power_ && take_operator('-')) {
      value -= power();
    }
    if (!rest_.empty()) refuse_spelling();
    return value;
  }

 private:
  bool take(char wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool take_operator(char wanted) {
    if (!trimmed(rest_).starts_with(wanted)) return false;
    rest_ = trimmed(trimmed(rest_).substr(1));
    return true;
  }

  int sign() { return !take('+') && take('-') ? -1 : 1; }

  // Perhaps none. An underscore may stand between two of them.
  std::string digits() {
    std::string found;
    while (!rest_.empty() && is_digit(rest_[0])) {
      found += rest_[0];
      check_size(static_cast<double>(found.size()));
      rest_.remove_prefix(rest_.size() > 2 && rest_[1] == '_' && is_digit(rest_[2]) ? 2 : 1);
    }
    return found;
  }

  int64_t exponent() {
    const int exponent_sign = sign();
    const std::string found = digits();
    if (found.empty()) refuse_spelling();
    int64_t value = 0;
    for (const char digit : found) value = std::min(10 * value + (digit - '0'), largest_int32);
    return exponent_sign * value;
  }

  mpq_class decimal() {
    const std::string before_point = digits();
    const std::string after_point = take('.') ? digits() : "";
    if (before_point.empty() && after_point.empty()) refuse_spelling();
    const int64_t shift = (take('e') || take('E') ? exponent() : 0) - std::ssize(after_point);
    mpq_class value(mpz_class(before_point + after_point, 10));
    if (shift != 0) value *= raised(10, shift);
    return value;
  }

  mpq_class power() {
    mpq_class base = decimal();
    if (!take_operator('^')) return base;
    saw_power_ = true;
    return raised(base, exponent());
  }

  mpq_class raised(const mpq_class& base, int64_t to) const {
    if (base == 0 && to < 0) refuse(text_, place_, "divides by zero");
    long twos = 0;
    const double lead = mpz_get_d_2exp(&twos, std::max(base.get_num(), base.get_den()).get_mpz_t());
    check_size(std::log10(2.0) * (std::log2(lead) + static_cast<double>(twos)) *
               static_cast<double>(std::abs(to)));
    mpq_class result;
    mpz_pow_ui(result.get_num_mpz_t(), base.get_num_mpz_t(), std::abs(to));
    mpz_pow_ui(result.get_den_mpz_t(), base.get_den_mpz_t(), std::abs(to));
    if (to < 0) result = 1 / result;
    return result;
  }

  void check_size(double digit_count) const {
    if (digit_count <= static_cast<double>(most_digits_)) return;
    refuse(
        text_, place_,
        fmt::format("is too large or too fine: the limit is {} digits", with_commas(most_digits_)));
  }

  [[noreturn]] void refuse_spelling() const {
    refuse(text_, place_,
           rest_.starts_with(',')
               ? "has a comma; write one number, with a decimal point (1.5) and with its "
                 "thousands unmarked or as in 1_000"
               : "is not a number; write it like 1000, 1_000, 1e3, 10^3, 2^61-1, 1.1 or 11/10");
  }

  std::string_view text_;
  std::string_view place_;
  std::string_view rest_;
  int64_t most_digits_;
  bool saw_power_ = false;
};

mpz_class read_whole(std::string_view text, std::string_view place, int64_t most_digits) {
  const mpq_class number = NumberReader(text, place, most_digits).number();
  if (number.get_den() != 1) refuse(text, place, "is not a whole number, and one is needed here");
  return number.get_num();
}

}  // namespace

mpq_class parse_number(std::string_view text, std::string_view place) {
  return NumberReader(text, place, most_digits_of_any_number).number();
}

mpz_class parse_big_whole(std::string_view text, std::string_view place) {
  return read_whole(text, place, most_digits_of_any_number);
}

int64_t parse_whole(std::string_view text, std::string_view place, int64_t least, int64_t most) {
  const mpz_class whole = read_whole(text, place, most_digits_of_a_small_number);
  if (whole < least) refuse(text, place, "is too small: the least is " + with_commas(least));
  if (whole > most) refuse(text, place, "is too large: the most is " + with_commas(most));
  return whole.get_si();
}

Fraction parse_fraction(std::string_view text, std::string_view place) {
  const mpq_class number = NumberReader(text, place, most_digits_of_a_small_number).number();
  const bool is_decimal = text.find_first_of("/^") == std::string_view::npos;
  if (const auto fraction = is_decimal ? close_fraction(number) : exact_fraction(number))
    return *fraction;
  refuse(
      text, place,
      is_decimal
          ? "is too large or too near 0: its size must be from 1.1e-19 to 9.2e18"
          : "has too many digits: as a fraction, its numerator and denominator must be below 2^63");
}

}  // namespace parlour
