#include <fmt/format.h>
#include <gmpxx.h>

#include <random>

#include "config/parsing.hpp"

namespace parlour::testing {
namespace {

Axis axis_of(const std::string& key) {
  return parse(with_keys(key)).sweeps[0].values_of(key.substr(0, key.find(' ')));
}

std::string values_of(const std::string& key) {
  const Axis axis = axis_of(key);
  std::string text;
  for (int64_t i = 0; i < axis.size(); ++i) text.append(i == 0 ? "" : " ").append(axis.text(i));
  return text;
}

TEST(Axes, HoldTheValuesThatWereAskedFor) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {R"(total = [1e6, "10^5", 1_000, "7", 0x10, 2.0])", "1000000 100000 1000 7 16 2"},
      {"total = 9007199254740993.0", "9007199254740993"},
      {R"(multiplier = [2, 3, 2.5, "4/3"])", "2 3 5/2 4/3"},
      {"multiplier = 1.000000000000000001", "1000000000000000001/1000000000000000000"},
      {"multiplier = { from = 1.1, to = 2.0, step = 0.1 }",
       "11/10 6/5 13/10 7/5 3/2 8/5 17/10 9/5 19/10 2"},
      {"total = { from = 2, to = 4 }", "2 3 4"},
      {"total = { from = 6, to = 29, step = 6 }", "6 12 18 24"},
      {"total = { from = 9, to = 2, step = -3 }", "9 6 3"},
      {"side_chance = { from = 0, to = 1.2, step = 0.5 }", "0 1/2 1"},
      {"side_chance = { from = 0, to = 1, count = 4 }", "0 1/3 2/3 1"},
      {"total = { from = 0, to = 5, count = 3 }", "0 3 5"},
      {"total = { from = 5, to = 0, count = 3 }", "5 3 0"},
      {"total = { from = 1, to = 3, count = 50 }", "1 2 3"},
      {"total = { from = 4, to = 9, count = 1 }", "4"},
      {"side_chance = { from = 1, to = 1, count = 9 }", "1"},
      {R"(total = { from = 0, to = "2^63-1", count = 3 })",
       "0 4611686018427387904 9223372036854775807"},
      {R"(total = { from = 1, to = 1e18, count = 4, scale = "log" })",
       "1 1000000 1000000000000 1000000000000000000"},
      {R"(total = { from = 1, to = 4, count = 9, scale = "log" })", "1 2 3 4"},
      {R"(total = { from = "2^63-1", to = 1, count = 3, scale = "log" })",
       "9223372036854775807 3037000500 1"},
      {R"(side_chance = { from = 0.01, to = 1, count = 5, scale = "log" })",
       "1/100 79057/2500000 1/10 79057/250000 1"},
      // 2.5^5 = 97.65625 lies half way between two numbers of six digits.
      {R"(multiplier = { from = "2.5^4", to = "2.5^6", count = 3, scale = "log" })",
       "625/16 976563/10000 15625/64"},
      {"multiplier = { from = 1.0000001, to = 1.0000004, count = 4, scale = 'log' }",
       "10000001/10000000 5000001/5000000 10000003/10000000 2500001/2500000"},
      {R"(convention = ["misere", "normal"])", "misere normal"},
      {"moves = [5, 2, 7]", "2,5,7"},
      {R"(moves = ["1", "2"])", "1,2"},
      {"moves = 3", "3"},
      {R"(moves = [[1, 2], "primes", "2,5,7"])", "1,2 primes 2,5,7"},
      {"moves = { move_count = 2, up_to = 4 }", "1,2 1,3 1,4 2,3 2,4 3,4"}};
  for (const auto& [key, values] : cases) EXPECT_EQ(values_of(key), values) << key;
}

TEST(Axes, SteppedRangesAreNotExpanded) {
  const Axis axis = axis_of(R"(total = { from = 1, to = "2^63-1" })");
  EXPECT_EQ(axis.size(), largest_int64);
  EXPECT_EQ(axis.whole(largest_int64 - 1), largest_int64);
}

// Value i of n + 1 is the nth root of from^(n - i) * to^i, which integers alone can round.
TEST(Axes, LogScalesAgreeWithIntegerRoots) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 100; ++trial) {
    const auto draw = [&] { return static_cast<int64_t>(random() >> (1 + random() % 63)) | 1; };
    const int64_t from = draw();
    const int64_t to = draw();
    const int gaps = 1 + static_cast<int>(random() % 30);
    std::vector<Value> expected;
    for (int i = 0; i <= gaps; ++i) {
      mpz_class twice = 1;
      for (int factor = 0; factor < gaps; ++factor) twice *= 2 * mpz_class(factor < i ? to : from);
      mpz_root(twice.get_mpz_t(), twice.get_mpz_t(), gaps);
      const Value rounded = Fraction{mpz_class((twice + 1) / 2).get_si()};
      if (expected.empty() || expected.back() != rounded) expected.push_back(rounded);
    }
    const std::string key = fmt::format(
        "total = {{ from = {}, to = {}, count = {}, scale = 'log' }}", from, to, gaps + 1);
    EXPECT_TRUE(axis_of(key) == Axis("total", Kind::whole, expected)) << key;
  }
}

TEST(Axes, FaultsAreRefusedWithTheirLineAndCause) {
  expect_key_refusals({
      {"total = 1.5", {"sweep.s.total", "not a whole number"}},
      {"total = -1", {"the least is 0"}},
      {"total = 99999999999999999999", {"too large"}},
      {"total = []", {"empty"}},
      {"total = [1, 1e3, 2, 1000]", {"1000 is repeated"}},
      {"total = [[1, 2]]", {"one value is needed"}},
      {"multiplier = 1", {"must be above 1"}},
      {"side_chance = 1.01", {"the most is 1"}},
      {"total = { from = 1, to = 9, step = 0 }", {"step is zero"}},
      {"total = { from = 9, to = 1 }", {"empty"}},
      {"total = { from = 1, to = 9, step = 0.5 }", {"total.step", "not a whole number"}},
      {"total = { from = 1 }", {"`to` is missing"}},
      {"total = { form = 1, to = 2 }", {"did you mean \"from\""}},
      {"total = { from = 1, to = 9, step = 1, count = 9 }", {"not both"}},
      {"total = { from = 1, to = 9, count = 0 }", {"the least is 1"}},
      {"total = { from = 1, to = 9, count = 1_000_001 }", {"the most is 1,000,000"}},
      {"total = { from = 1, to = 9, scale = 'log' }", {"needs `count`"}},
      {"total = { from = 0, to = 9, count = 3, scale = 'log' }", {"above 0"}},
      {"total = { from = 1, to = 9, count = 3, scale = 'lg' }", {"did you mean \"log\""}},
      {"total = { from = 0, to = '2^63-1' }", {"64 bits"}},
      {"side_chance = { from = 0, to = 2, step = 0.5 }", {"the most is 1"}},
      {"side_chance = { from = '1/3^39', to = 1, step = '1/2^40' }", {"63 bits"}},
      {"side_chance = { from = 0.5, to = 0.500000000000000002, count = 50, scale = 'log' }",
       {"63 bits"}},
      {"convention = 'miser'", {"did you mean \"misere\"", "normal, misere"}},
      {"convention = { from = 1, to = 2 }", {"no range"}},
      {"moves = [1, 2, 1]", {"1 is repeated"}},
      {"moves = [[1, 2], [2, 1]]", {"1,2 is repeated"}},
      {"moves = [[]]", {"empty"}},
      {"moves = [0, 1]", {"the least is 1"}},
      {"moves = [1, [2, 3]]", {"only numbers"}},
      {"moves = 'square'", {"did you mean \"squares\""}},
      {"moves = { move_count = 5, up_to = 4 }", {"empty"}},
      {"moves = { move_count = 41, up_to = 50 }", {"the most is 40"}},
      {"moves = { move_count = 30, up_to = 1e9 }", {"64 bits"}},
  });
}

TEST(Axes, OneValueIsReadFromACommandLine) {
  const auto read = [](std::string_view text, std::string_view name) {
    return text_of(parse_value(text, sample_study().parameter(name), "--at"));
  };
  EXPECT_EQ(read("2, 1", "moves"), "1,2");
  EXPECT_EQ(read("[2,1]", "moves"), "1,2");
  EXPECT_EQ(read("Primes", "moves"), "primes");
  EXPECT_EQ(read("1.5", "multiplier"), "3/2");
  EXPECT_TRUE(refuses([&] { read("1,,2", "moves"); }, {"--at: ", "not a number"}));
  std::string many = "1";
  for (int move = 2; move <= 40; ++move) many.append(",").append(std::to_string(move));
  EXPECT_EQ(read(many, "moves"), many);
  EXPECT_TRUE(refuses([&] { read(many + ",41,42", "moves"); }, {"at most 40"}));
}

}  // namespace
}  // namespace parlour::testing
