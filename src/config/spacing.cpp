// A log scale is walked by repeated multiplication in MPFR, whose operations are correctly rounded
// and so, unlike libm's, alike everywhere. With 320 bits a million steps err by less than 2^-295 of
// the value. The start is raised by 2^-280 of itself, so that a value that is truly a half (2.5^5 =
// 97.65625) always rounds up.
#include "config/spacing.hpp"

#include <mpfr.h>

#include <algorithm>

#include "core/number_text.hpp"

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

void add_unless_repeat(std::vector<Value>& values, Fraction value) {
  if (values.empty() || std::get<Fraction>(values.back()) != value) values.emplace_back(value);
}

// `digits` times ten to the power `tens`.
std::optional<Fraction> decimal(int64_t digits, int tens) {
  Fraction value{digits};
  for (; tens > 0; --tens) {
    const auto larger = checked_product(value.numerator, 10);
    if (!larger) return std::nullopt;
    value.numerator = *larger;
  }
  for (const int64_t prime : {2, 5}) {
    for (int left = -tens; left > 0; --left) {
      if (value.numerator % prime == 0) {
        value.numerator /= prime;
      } else if (__builtin_mul_overflow(value.denominator, prime, &value.denominator)) {
        return std::nullopt;
      }
    }
  }
  return value;
}

}  // namespace

std::vector<Value> evenly_spaced_wholes(int64_t from, int64_t to, int64_t count) {
  const int128_t gaps = std::max<int64_t>(count - 1, 1);
  const int128_t least = std::min(from, to);
  std::vector<Value> values;
  for (int64_t i = 0; i < count; ++i) {
    // Measured from the lower end, so that the division rounds down.
    const int128_t offset = (from - least) * (gaps - i) + (to - least) * i;
    add_unless_repeat(values, {static_cast<int64_t>(least + (2 * offset + gaps) / (2 * gaps))});
  }
  return values;
}

std::vector<Value> log_spaced(Fraction from, Fraction to, int64_t count, Kind kind) {
  constexpr unsigned long least_digits = 100'000;  // the least number of six digits
  Real ratio(to_big(to) / to_big(from));
  mpfr_rootn_ui(ratio.get(), ratio.get(), std::max<int64_t>(count - 1, 1), MPFR_RNDN);
  // The value is `digits` times ten to the power `tens`.
  Real digits(to_big(from) + (to_big(from) >> nudge_bits));
  int tens = 0;
  std::vector<Value> values;
  for (int64_t i = 0; i < count; ++i) {
    if (kind == Kind::fraction) {
      for (; mpfr_cmp_ui(digits.get(), least_digits) < 0; --tens) {
        mpfr_mul_ui(digits.get(), digits.get(), 10, MPFR_RNDN);
      }
      for (; mpfr_cmp_ui(digits.get(), 10 * least_digits) >= 0; ++tens) {
        mpfr_div_ui(digits.get(), digits.get(), 10, MPFR_RNDN);
      }
    }
    const auto value = decimal(mpfr_get_si(digits.get(), MPFR_RNDN), tens);
    if (!value) return {};
    add_unless_repeat(values, *value);
    mpfr_mul(digits.get(), digits.get(), ratio.get(), MPFR_RNDN);
  }
  return values;
}

}  // namespace parlour::config
