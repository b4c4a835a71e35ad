#include "core/decimals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/number_text.hpp"

namespace parlour {
namespace {

// The fraction with the least denominator strictly between 0 <= low < high, by continued fractions.
mpq_class simplest_between(const mpq_class& low, const mpq_class& high) {
  const mpz_class whole = low.get_num() / low.get_den();
  if (whole + 1 < high) return mpq_class(whole + 1);
  const mpq_class above_high = 1 / (high - whole);
  if (low == whole) return whole + mpq_class(1, above_high.get_num() / above_high.get_den() + 1);
  return whole + 1 / simplest_between(above_high, 1 / (low - whole));
}

// Above this, numbers round to a greater double.
mpq_class halfway_to_next(double number) {
  return (mpq_class(number) + std::nextafter(number, INFINITY)) / 2;
}

mpq_class simplest_of_same_double(const mpq_class& positive) {
  double nearest = positive.get_d();  // GMP rounds down
  const int side = cmp(positive, halfway_to_next(nearest));
  const bool is_odd = (std::bit_cast<uint64_t>(nearest) & 1) != 0;
  if (side > 0 || (side == 0 && is_odd)) nearest = std::nextafter(nearest, INFINITY);
  return simplest_between(halfway_to_next(std::nextafter(nearest, 0)), halfway_to_next(nearest));
}

// Empty if the digits never end, or are too many to read.
std::optional<std::string> decimal_text(Fraction number) {
  constexpr int most_places = 20;
  const int128_t size = number.numerator < 0 ? -int128_t{number.numerator} : number.numerator;
  std::string text =
      fmt::format("{}{}.", number.numerator < 0 ? "-" : "", size / number.denominator);
  int128_t rest = size % number.denominator;
  for (int place = 0; place < most_places; ++place) {
    text += static_cast<char>('0' + 10 * rest / number.denominator);
    rest = 10 * rest % number.denominator;
    if (rest == 0) return text;
  }
  return std::nullopt;
}

int64_t significant_digits(std::string_view decimal) {
  decimal = decimal.substr(0, decimal.find_first_of("eE"));
  decimal.remove_prefix(std::min(decimal.find_first_of("123456789"), decimal.size()));
  return std::ranges::count_if(decimal, [](char letter) { return letter >= '0' && letter <= '9'; });
}

}  // namespace

std::optional<Fraction> exact_fraction(const mpq_class& number) {
  if (abs(number.get_num()) > largest_int64 || number.get_den() > largest_int64)
    return std::nullopt;
  return Fraction{number.get_num().get_si(), number.get_den().get_si()};
}

std::optional<Fraction> close_fraction(const mpq_class& number) {
  if (const std::optional<Fraction> exact = exact_fraction(number)) return exact;
  const mpq_class size = abs(number);
  if (size > largest_int64 || size * largest_int64 < 1) return std::nullopt;
  return exact_fraction(sgn(number) * simplest_of_same_double(size));
}

std::optional<MeantFraction> fraction_meant_by(std::string_view decimal) {
  constexpr int64_t fewest_digits = 15;
  constexpr int64_t greatest_denominator = 1000;
  const bool is_decimal = decimal.find_first_of("/^") == std::string_view::npos;
  if (!is_decimal || significant_digits(decimal) < fewest_digits) return std::nullopt;
  const mpq_class number = parse_number(decimal, "");
  if (number.get_den() <= greatest_denominator) return std::nullopt;

  const auto if_simple = [&](const mpq_class& size) {
    return size.get_den() <= greatest_denominator ? exact_fraction(sgn(number) * size)
                                                  : std::nullopt;
  };
  const mpq_class size = abs(number);
  if (const auto same = if_simple(simplest_of_same_double(size))) return MeantFraction{*same, true};
  const mpq_class slack = size / 10'000'000'000'000;
  if (const auto near = if_simple(simplest_between(size - slack, size + slack)))
    return MeantFraction{*near, false};
  return std::nullopt;
}

std::string typed_text(Fraction number) {
  if (number.is_whole()) return number.text();
  if (const std::optional<std::string> digits = decimal_text(number)) return *digits;
  // So long a fraction was hardly typed: it stands for a double that a program printed.
  constexpr int64_t longest_typed = 1'000'000;
  std::string of_double = fmt::format("{}", number.nearest_double());
  if (number.denominator > longest_typed && close_fraction(parse_number(of_double, "")) == number) {
    return of_double;
  }
  return number.text();
}

}  // namespace parlour
