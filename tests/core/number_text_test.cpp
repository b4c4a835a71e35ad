#include "core/number_text.hpp"

#include <gtest/gtest.h>

#include <array>
#include <numeric>

#include <random>

#include "core/spelling.hpp"
#include "support/refusal.hpp"

namespace parlour {
namespace {

using testing::refuses;

TEST(NumberText, MeansExactlyWhatWasTyped) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"1000000", "1000000"},
      {"1_000_000", "1000000"},
      {"1e6", "1000000"},
      {"1E+6", "1000000"},
      {"10^6", "1000000"},
      {"2^61-1", "2305843009213693951"},
      {" 2 ^ 61 - 1 ", "2305843009213693951"},
      {"3^4+2^3", "89"},
      {"1.1", "11/10"},
      {"11/10", "11/10"},
      {"22 / 20", "11/10"},
      {".5", "1/2"},
      {"2.", "2"},
      {"010", "10"},
      {"0.08", "2/25"},
      {"2.5e-3", "1/400"},
      {"1/2^10", "1/1024"},
      {"2^-3", "1/8"},
      {"1.5^2", "9/4"},
      {"-2^2", "-4"},
      {"+7", "7"},
      {"-0", "0"},
      {"9007199254740993.0", "9007199254740993"},
      {"1e23", "100000000000000000000000"}};
  for (const auto& [typed, value] : cases)
    EXPECT_EQ(parse_number(typed, "x").get_str(), value) << typed;
}

TEST(NumberText, ReadsBackAnyFraction) {
  std::mt19937_64 random(1);
  const auto draw = [&] { return static_cast<int64_t>(random() >> (1 + random() % 63)); };
  for (int i = 0; i < 2000; ++i) {
    const Fraction number = Fraction::reduced(i % 2 == 0 ? draw() : -draw(), draw() | 1);
    EXPECT_EQ(parse_fraction(number.text(), "x"), number);
  }
}

TEST(Fraction, IsReducedWhetherOrNotItIsADecimal) {
  const std::array<int64_t, 12> factors{
      1, 2, 3, 5, 8, 15, 125, 1'000'000, 1'220'703'125, 1 << 30, 1'000'003, -10};
  const auto expect_reduced = [](int64_t numerator, int64_t denominator) {
    const int64_t common = std::gcd(numerator, denominator) * (denominator < 0 ? -1 : 1);
    EXPECT_EQ(Fraction::reduced(numerator, denominator),
              (Fraction{numerator / common, denominator / common}));
  };
  for (const int64_t shared : factors) {
    for (const int64_t above : factors) {
      for (const int64_t below : factors) expect_reduced(shared * above, shared * below);
    }
    for (const int64_t extreme : {int64_t{0}, largest_int64, -largest_int64})
      expect_reduced(extreme, shared);
  }
  EXPECT_EQ((Fraction{-largest_int64, largest_int64 - 1}.text()),
            "-9223372036854775807/9223372036854775806");
}

TEST(NumberText, RefusesWhatIsNotOneNumber) {
  for (const char* typed : {"",      " ",     "-",     ".",     "e5",       "1e",   "1e1.5", "2^",
                            "2^1.5", "2^3^2", "10-20", "1/2/3", "2^61-1/3", "1__0", "_1",    "1_",
                            "1 000", "--1",   "inf",   "nan",   "5%",       "1.2.3"}) {
    EXPECT_TRUE(refuses([&] { parse_number(typed, "--n"); }, {"--n: ", "is not a number"}))
        << typed;
  }
  EXPECT_TRUE(refuses([] { parse_number("1,5", "x"); }, {"comma", "decimal point"}));
  EXPECT_TRUE(refuses([] { parse_number("1/0", "x"); }, {"divides by zero"}));
  EXPECT_TRUE(refuses([] { parse_number("0^-1", "x"); }, {"divides by zero"}));
}

TEST(NumberText, RefusesHugeNumbersBeforeComputingThem) {
  for (const std::string& typed : std::vector<std::string>{
           "9^999999999", "1e999999999", "1e-999999999", "0.5^99999999999999999999999",
           "1e999999^999999", std::string(1'000'001, '7')}) {
    EXPECT_TRUE(refuses([&] { parse_number(typed, "x"); }, {"the limit is 1,000,000 digits"}));
  }
  EXPECT_EQ(mpz_sizeinbase(parse_big_whole("2^1000000", "x").get_mpz_t(), 2), 1'000'001);
}

TEST(NumberText, KeepsToItsLimits) {
  EXPECT_EQ(parse_whole("2^63-1", "x", 0, largest_int64), largest_int64);
  EXPECT_EQ(parse_whole("1.5e1", "x", 15, 15), 15);
  EXPECT_TRUE(refuses([] { parse_whole("2^63", "x", 0, largest_int64); }, {"too large"}));
  EXPECT_TRUE(refuses([] { parse_whole("2^64+5", "x", 0, 1000); }, {"the most is 1,000"}));
  EXPECT_TRUE(refuses([] { parse_whole("0", "x", 1, 9); }, {"the least is 1"}));
  EXPECT_TRUE(refuses([] { parse_whole("1.5", "x", 1, 9); }, {"not a whole number"}));
  EXPECT_TRUE(refuses([] { parse_big_whole("1e-1", "x"); }, {"not a whole number"}));
  EXPECT_EQ(parse_fraction("2^70/2^71", "x"), (Fraction{1, 2}));
  EXPECT_TRUE(refuses([] { parse_fraction("2^-63", "x"); }, {"below 2^63"}));
  EXPECT_TRUE(refuses([] { parse_fraction("-2^63", "x"); }, {"below 2^63"}));
}

TEST(Spelling, SuggestsTheNearestChoiceAndListsAll) {
  const std::vector<std::string> choices{"take.piles", "jenga.physical", "jenga.random"};
  EXPECT_EQ(find_choice(" Jenga.Random\t", choices, "study", "x"), 2);
  EXPECT_TRUE(
      refuses([&] { find_choice("jenga.radnom", choices, "study", "x"); },
              {"did you mean \"jenga.random\"", "take.piles, jenga.physical, jenga.random"}));
  EXPECT_TRUE(refuses([&] { find_choice("physical", choices, "study", "x"); },
                      {"did you mean \"jenga.physical\""}));
}

TEST(Spelling, ShowsTextOnOneShortLineOfWholeCharacters) {
  EXPECT_TRUE(refuses([] { find_choice("c", {"a\nb"}, "sweep", "x"); }, {"a?b"}));
  EXPECT_EQ(shown("a\nb\x1b[0m"), "a?b?[0m");
  const std::string start(59, 'a');
  EXPECT_EQ(shown(start + "éé"), start + "...");
}

}  // namespace
}  // namespace parlour
