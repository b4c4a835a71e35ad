// A log scale is walked by repeated multiplication in MPFR, whose operations are correctly rounded
// and so, unlike libm's, alike everywhere. With 320 bits a million steps err by less than 2^-295 of
// the value. The start is raised by 2^-280 of itself, so that a value that is truly a half (2.5^5 =
// 97.65625) always rounds up.
#include "config/spacing.hpp"

#include <mpfr.h>

#include <algorithm>

#include "core/decimals.hpp"

namespace parlour::config {
namespace {

constexpr int precision = 320;
constexpr int nudge_bits = 280;

class Real {
 public:
  explicit Real(const mpq_class& value) {
    mpfr_init2(value_, precision);
    mpfr_set_q(value_, value.get_mpq_t(), MPFR_RNDN);
  }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(value_); }

  mpfr_ptr get() { return value_; }

 private:
  mpfr_t value_;
};

// `digits` times ten to the power `tens`.
std::optional<Fraction> decimal(int64_t digits, int tens) {
  if (tens == 0) return Fraction{digits};
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, std::abs(tens));
  return close_fraction(tens > 0 ? mpq_class(digits * power)
                                 : mpq_class(digits / mpq_class(power)));
}

// Rounded to that many significant digits, or with 0 to whole numbers. Empty if one does not fit.
std::vector<Value> rounded_log_scale(Fraction from, Fraction to, int64_t count, int significant) {
  unsigned long least_digits = 1;
  for (int digit = 1; digit < significant; ++digit) least_digits *= 10;
  Real ratio(to_big(to) / to_big(from));
  mpfr_rootn_ui(ratio.get(), ratio.get(), std::max<int64_t>(count - 1, 1), MPFR_RNDN);
  // The value is `digits` times ten to the power `tens`.
  Real digits(to_big(from) + (to_big(from) >> nudge_bits));
  int tens = 0;
  std::vector<Value> values;
  for (int64_t i = 0; i < count; ++i) {
    if (significant > 0) {
      for (; mpfr_cmp_ui(digits.get(), least_digits) < 0; --tens) {
        mpfr_mul_ui(digits.get(), digits.get(), 10, MPFR_RNDN);
      }
      for (; mpfr_cmp_ui(digits.get(), 10 * least_digits) >= 0; ++tens) {
        mpfr_div_ui(digits.get(), digits.get(), 10, MPFR_RNDN);
      }
    }
    const auto value = decimal(mpfr_get_si(digits.get(), MPFR_RNDN), tens);
    if (!value) return {};
    values.emplace_back(*value);
    mpfr_mul(digits.get(), digits.get(), ratio.get(), MPFR_RNDN);
  }
  return values;
}

std::vector<Value> without_repeats(std::vector<Value> values) {
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

}  // namespace

std::vector<Value> evenly_spaced_wholes(int64_t from, int64_t to, int64_t count) {
  const int128_t gaps = std::max<int64_t>(count - 1, 1);
  const int128_t least = std::min(from, to);
  std::vector<Value> values;
  for (int64_t i = 0; i < count; ++i) {
    // Measured from the lower end, so that the division rounds down.
    const int128_t offset = (from - least) * (gaps - i) + (to - least) * i;
    values.emplace_back(Fraction{static_cast<int64_t>(least + (2 * offset + gaps) / (2 * gaps))});
  }
  return without_repeats(std::move(values));
}

std::vector<Value> log_spaced(Fraction from, Fraction to, int64_t count, Kind kind) {
  if (kind == Kind::whole) return without_repeats(rounded_log_scale(from, to, count, 0));
  if (count == 1 || from == to) return {from};
  constexpr int usual_digits = 6;
  constexpr int most_digits = 18;
  for (int significant = usual_digits; significant <= most_digits; ++significant) {
    std::vector<Value> values = rounded_log_scale(from, to, count, significant);
    if (values.empty()) break;
    const bool has_its_ends = values.front() == Value(from) && values.back() == Value(to);
    if (significant == usual_digits && has_its_ends) return without_repeats(std::move(values));
    values.front() = from;
    values.back() = to;
    const auto out_of_order = [&](const Value& one, const Value& next) {
      return from < to ? one >= next : one <= next;
    };
    if (std::ranges::adjacent_find(values, out_of_order) == values.end()) return values;
  }
  return {};
}

}  // namespace parlour::config
