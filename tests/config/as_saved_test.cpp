// Configs as people type them and as their editors save them.
#include <filesystem>
#include <fstream>

#include "config/parsing.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"

namespace parlour::testing {
namespace {

using namespace std::string_literals;

constexpr std::string_view clean = R"(output = "données 🎲.h5"
[sweep.s] # a comment
study = "game.sample"
multiplier = [1.1, 2]
convention = "misere"
towers = 1000
)";

std::string repeated(std::string_view part, int times) {
  std::string text;
  for (int i = 0; i < times; ++i) text += part;
  return text;
}

std::string as_utf16(std::u16string_view mark, bool is_big_endian) {
  std::u16string units(mark);
  units += u"output = \"données 🎲.h5\"";
  units.append(clean.begin() + clean.find('\n'), clean.end());
  std::string bytes;
  for (const char16_t unit : units) {
    bytes += static_cast<char>(is_big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(is_big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(AsSaved, HarmlessDifferencesGiveTheCleanResult) {
  const std::vector<std::string> variants{
      "\xef\xbb\xbf"s.append(clean),
      std::string(clean) + "\x1a",
      std::string(trimmed(clean)),
      as_utf16(u"\ufeff", false),
      as_utf16(u"\ufeff", true),
      as_utf16(u"", false),
      as_utf16(u"", true),
      replaced(clean, "\n", "\r\n"),
      replaced(clean, "\n", "\r"),
      replaced(clean, "\n", " \t\n\n  "),
      replaced(clean, " = ", "\u00a0=\u00a0"),
      replaced(clean, "2]", "2\u00a0,\n]"),
      replaced(clean, "a comment", "caf\xe9 \x93it's\x94 [\f\u2028"),
      replaced(clean, "é", "\xe9"),
      replaced(clean, "[sweep.s]", "[ Sweep . \" s \" ]"),
      replaced(clean, "towers", "TOWERS"),
      replaced(clean, "towers", "\" towers \""),
      replaced(clean, "game.sample", " Game.Sample "),
      replaced(clean, "misere", "misère"),
      replaced(clean, "misere", "MISÈRE"),
      replaced(clean, "misere", "mise\u0300re"),
      replaced(clean, "misere", "mis\xe8re"),
      replaced(clean, "1000", "\" 1000 \""),
      replaced(clean, "1.1", "'1.1'"),
      replaced(clean, "\"misere\"", "'''misere'''")};
  for (const std::string& variant : variants) {
    const Config config = parse(variant);
    EXPECT_EQ(resolved_text(config), resolved_text(parse(clean))) << variant;
    EXPECT_EQ(config.output, "données 🎲.h5");
  }
}

TEST(AsSaved, SlipsGetTheirLineCauseAndFix) {
  expect_key_refusals({
      {"multiplier = 1,5", {"comma", "1.5"}},
      {"multiplier = \"1,5\"", {"comma", "1.5"}},
      {"multiplier = { from = 1,5, to = 3 }", {"comma", "1.5"}},
      {"total = 1,000,000", {"comma", "1_000"}},
      {"total = [1,000]", {"comma", "1_000"}},
      {"total = 1 000", {"not a number", "1_000"}},
      {"total = 1, 2", {"[1, 2]"}},
      {"total = [1 2]", {"comma between"}},
      {"total = 1..10", {"{ from = 1"}},
      {"total = 1-10", {"not a number"}},
      {"total = 1979-05-27T", {"not a number"}},
      {"total = 5;", {"semicolon"}},
      {"total =\nmoves = 1", {"expected value"}},
      {"total = [1, 2\nmoves = 1", {"not closed"}},
      {"total = [1, 2,\nmoves = 1", {"not closed"}},
      {"total = [1, }", {"not closed"}},
      {"total = { from = 1,\nto = 2\n[sweep.t]", {"{ is not closed"}},
      {"total = { from = 1, to = 2,, }", {"not TOML"}},
      {"total = { , }", {"not TOML"}},
      {"convention = “misere”", {"curly", "straight"}},
      {"convention = \x93misere\x94", {"curly", "straight"}},
      {"convention = \"misere”", {"curly", "straight"}},
      {"convention = \"misere", {"not closed"}},
      {"multiplier = 3/2", {"write \"3/2\""}},
      {"multiplier = [2, 3/2]", {"write \"3/2\""}},
      {"total = { from = 1, to = 10^6 }", {"write \"10^6\""}},
      {"convention = normal # usual", {"write \"normal\""}},
      {"convention = misère", {"write \"misère\""}},
      {"side chance = 1", {"expected '='", "key = value"}},
      {"towers = 6", {"redefine", "towers"}},
      {"Towers = 6", {"repeated", "c.toml:3"}},
      {"[sweep.s]", {"redefine", "each heading once"}},
      {"[sweep.été]", {"[sweep.\"the name\"]"}},
      {"[.s]", {"[sweep.name]"}},
      {"convention = \"\"\"mis\\\nère\"\"\"", {"on one line"}},
      {"total = 0xf\"é\"", {"one key = value"}},
      {"```", {"Markdown"}},
      {"// a comment", {"with #"}},
  });
  expect_refusals({
      {"", {"c.toml:1: ", "empty", "[sweep.NAME]"}},
      {"\xef\xbb\xbf\r\n# to do\r\n", {"empty"}},
      {"# mine\r\nseed: 1\r\nsweep:\r\n", {"c.toml:2: ", "YAML", "key = value"}},
      {"{\n  \"seed\": 1\n}", {"c.toml:1: ", "JSON"}},
      {"\x89HDF\r\n\x1a\n\0\0"s, {"HDF5", "--config"}},
      {"PK\3\4\0\0"s, {"not a text file"}},
      {R"(output = "C:\Users\x.h5")", {"c.toml:1: ", "backslash"}},
      {R"(output = "results\towers.h5")", {"c.toml:1: ", "use /"}},
      {with_keys("total = [\n1,\n1.5,\n]"), {"c.toml:6: ", "whole"}},
  });
}

TEST(AsSaved, EverySizeHasALimit) {
  std::string sweeps;
  for (int i = 0; i <= 10'000; ++i)
    sweeps.append("[sweep.s").append(std::to_string(i)).append("]\n");
  const std::string million = ".total = { from = 1, to = 9, count = 1e6 }\n";
  expect_key_refusals({{"total = \"9^999999999\"", {"the limit is 1,000 digits"}},
                       {"total = " + repeated("[", 100'000), {"16 levels"}},
                       {"total = " + repeated("{a=", 100'000), {"16 levels"}},
                       {repeated("a.", 100'000) + "a = 1", {"16 levels"}},
                       {repeated("'a'.", 100'000) + "a = 1", {"16 levels"}},
                       {"total = [" + repeated("1,", 1'000'000) + "1]", {"at most 1,000,000"}},
                       {"total = " + repeated("1", 10'001), {"10,000 bytes"}},
                       {"total = '" + repeated("1", 10'001) + "'", {"10,000 bytes"}},
                       {repeated("a", 10'001) + " = 1", {"10,000 bytes"}},
                       {"[sweep." + repeated("a", 201) + "]", {"200 bytes"}}});
  expect_refusals(
      {{sweeps, {"at most 10,000 sweeps"}},
       {repeated("a=1\n", 200'001), {"at most 200,000 keys"}},
       {repeated("a=[" + repeated("1,", 900'000) + "]\n", 5),
        {"c.toml:5: ", "at most 4,000,000 values"}},
       {"[sweep]\na" + million + "b" + million + "c" + million + "d" + million + "e" + million,
        {"c.toml:6: ", "at most 4,000,000"}}});
}

TEST(AsSaved, FilesAreReadFromAnyPath) {
  const std::filesystem::path path = ::testing::TempDir() + "parlour été config.toml";
  const auto read = [&] { return parse(read_config_bytes(path)); };
  std::ofstream(path) << clean << "#" << std::string(100'000, ' ') << "\ntotal = 3";
  EXPECT_EQ(read().sweeps[0].values_of("total").whole(0), 3);
  std::filesystem::resize_file(path, 64'000'001);
  EXPECT_TRUE(refuses(read, {"été config.toml", "64 MB"}));
  std::filesystem::remove(path);
  EXPECT_THROW(read(), Failure);
  EXPECT_THROW(read_config_bytes(path.parent_path()), Failure);
}

}  // namespace
}  // namespace parlour::testing
