#include "core/decimals.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "core/number_text.hpp"
#include "support/refusal.hpp"

namespace parlour {
namespace {

TEST(Decimals, ADoubleThatAProgramPrintsComesBackAsItself) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    const double number = std::ldexp(static_cast<double>(random() >> 11), trial % 40 - 80);
    for (const std::string& text : {fmt::format("{}", number), fmt::format("{:.18e}", -number)}) {
      const Fraction read = parse_fraction(text, "x");
      ASSERT_EQ(std::abs(read.nearest_double()), number) << text;
      ASSERT_EQ(parse_fraction(typed_text(read), "x"), read) << text;
    }
  }
}

TEST(Decimals, TooManyDigitsGiveTheSimplestFraction) {
  EXPECT_EQ(parse_fraction("0.333333333333333333333333", "x"), (Fraction{1, 3}));
  EXPECT_EQ(parse_fraction("0.1000000000000000055511151231257827", "x"), (Fraction{1, 10}));
  EXPECT_EQ(parse_fraction("0.3333333333333333", "x").denominator, 10'000'000'000'000'000);
  EXPECT_TRUE(testing::refuses([] { parse_fraction("1e-30", "x"); }, {"too near 0"}));
  EXPECT_TRUE(testing::refuses([] { parse_fraction("1/3^50", "x"); }, {"too many digits"}));
}

TEST(Decimals, TheNearestDoubleIsNearerThanItsNeighbours) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 5000; ++trial) {
    const auto part = [&] { return static_cast<int64_t>(random() >> (1 + random() % 20)) | 1; };
    const Fraction number = Fraction::reduced(part(), part());
    const double nearest = number.nearest_double();
    const auto error = [&](double value) { return mpq_class(abs(to_big(number) - value)); };
    ASSERT_LE(error(nearest), error(std::nextafter(nearest, 0))) << number.text();
    ASSERT_LE(error(nearest), error(std::nextafter(nearest, INFINITY))) << number.text();
  }
}

TEST(Decimals, ThatAProgramPrintedMeanTheirSimpleFractions) {
  std::mt19937_64 random(4);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto denominator = static_cast<int64_t>(1 + random() % 1000);
    const Fraction meant =
        Fraction::reduced(denominator + static_cast<int64_t>(random() % 5000), denominator);
    const std::string printed = fmt::format("{:.17g}", meant.nearest_double());
    const MeantFraction as_it_stands{parse_fraction(printed, "x"), true};
    const MeantFraction found = fraction_meant_by(printed).value_or(as_it_stands);
    ASSERT_TRUE(found.fraction == meant && found.is_same_double) << printed;
    const std::string missed = fmt::format("{:#.17g}", meant.nearest_double() * (1 + 3e-14));
    const MeantFraction near = fraction_meant_by(missed).value_or(as_it_stands);
    ASSERT_TRUE(near.fraction == meant && !near.is_same_double) << missed;
  }
  for (const char* exact : {"2.0000000000001", "2.00000000001000", "3.14159265358979312"})
    EXPECT_FALSE(fraction_meant_by(exact)) << exact;
}

TEST(Decimals, AreShownAsTheyWereTyped) {
  for (const char* text :
       {"0.6", "2/3", "7", "-2.5", "0.12244897959183673", "0.0021544346900318843"}) {
    EXPECT_EQ(typed_text(parse_fraction(text, "x")), text);
  }
}

}  // namespace
}  // namespace parlour
