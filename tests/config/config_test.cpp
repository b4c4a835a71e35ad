#include "config/parsing.hpp"
#include "config/time_limit.hpp"

namespace parlour::testing {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view two_sweeps = R"(seed = 1
output = "results/x.h5"
[sweep.b]
study = "game.sample"
total = { from = 1, to = 9 }
towers = 1e3
[sweep.a]
study = "game.sample"
towers = 1
)";

std::string difference(std::string_view there, std::string_view here,
                       const ConfigEdits& edits = {}) {
  return first_difference(parse(there), parse(here, edits)).value_or("none");
}

TEST(Config, ResolvesToOneText) {
  const Config config = parse(two_sweeps, {.only = {"b"}});
  EXPECT_EQ(config.output, "results/x.h5");
  EXPECT_EQ(config.sweeps[0].seed, 1);
  EXPECT_EQ(config.sweeps[0].places.at("towers"), "c.toml:6");
  EXPECT_FALSE(config.sweeps[0].was_given("moves"));
  EXPECT_EQ(resolved_text(config), R"(seed = 1

[sweep.b]
study = "game.sample"
total = { from = 1, to = 9, step = 1 }
multiplier = 2
side_chance = "2/3"
convention = "normal"
moves = [1, 2]
towers = 1000
store = ["games"]
)");
}

TEST(Config, SpellingsOfOneConfigAreTheSameAndTheirTextRunsAgain) {
  const std::vector<Words> groups{
      {"", "total = [10]", "total = { from = 10, to = 11, step = 5 }", "moves = [[2, 1]]",
       "moves = { move_count = 2, up_to = 2 }", "store = ['games', 'mean']", "side_chance = '4/6'"},
      {"total = [1, 2, 3]", "total = { from = 1, to = 3 }",
       "total = { from = 1, to = 3, count = 7 }", "total.from = 1\ntotal.to = 3",
       "[sweep.s.total]\nto = 3\nfrom = 1"},
      {"total = [3, 2, 1]", "total = { from = 3, to = 1, step = -1 }"},
      {"total = [1, 10, 100]", "total = { from = 1, to = 100, count = 3, scale = 'log' }"},
      {"side_chance = [0.5, '2/3', '5/6']", "side_chance = { from = 0.5, to = 0.9, step = '1/6' }"},
      {"moves = [[1, 2], [1, 3], [2, 3]]", "moves = { move_count = 2, up_to = 3 }"},
      {"moves = [[1], [2]]", "moves = { move_count = 1, up_to = 2 }"},
      {"store = ['games', 'density']", "store = ['density_stderr', 'games']"},
      {"store = []"},
      {"[sweep.'a \"b\" \\ é.c']\nstudy = 'game.sample'\ntowers = 1"}};
  for (const Words& group : groups) {
    const std::string text = resolved_text(parse(with_keys(group[0])));
    EXPECT_EQ(resolved_text(parse(text)), text);
    for (const std::string& keys : group)
      EXPECT_EQ(resolved_text(parse(with_keys(keys))), text) << keys;
    for (const Words& other : groups) {
      EXPECT_EQ(difference(text, with_keys(other[0])) == "none", &other == &group);
    }
  }
}

TEST(Config, NamesTheFirstKeyThatDiffers) {
  EXPECT_EQ(difference(two_sweeps, two_sweeps, {.set = {"output=y.h5"}}), "none");
  EXPECT_EQ(difference(two_sweeps, two_sweeps, {.set = {"seed=2"}}), "seed is 1 there and 2 here");
  EXPECT_EQ(difference(two_sweeps, two_sweeps, {.set = {"sweep.a.total=[18,24]"}}),
            "sweep.a.total is 10 there and [18, 24] here");
  EXPECT_EQ(difference(two_sweeps, two_sweeps, {.only = {"a"}}), "sweep.b is there but not here");
  EXPECT_EQ(
      difference(with_keys(""), with_keys(""), {.set = {"sweep.t={study=game.sample,towers=1}"}}),
      "sweep.t is here but not there");
  const std::string start = "total = [1e10, 1e11, 1e12, 1e13, 1e14, 1e15, ";
  EXPECT_EQ(difference(with_keys(start + "7]"), with_keys(start + "8]")),
            "sweep.s.total is ... 7] there and ... 8] here");
}

TEST(Config, SetActsAsIfTheFileHeldTheValue) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"sweep.s.total=[18,24]"}, "total = [18, 24]"},
      {{"sweep.s.total=1", " Sweep.S.TOTAL = 2^4 "}, "total = 16"},
      {{"sweep.s.total={from=1,to=10^2}", "sweep.\"s\".total.to=5"},
       "total = { from = 1, to = 5 }"},
      {{"sweep.s.multiplier=1.1"}, "multiplier = '11/10'"},
      {{"sweep.s.multiplier=[3/2, 2]"}, "multiplier = [1.5, 2]"},
      {{"sweep.s.convention=misere"}, "convention = 'misere'"},
      {{"sweep.s.convention=\"misere\""}, "convention = 'misere'"},
      {{"sweep.s.convention=[misère,normal]"}, "convention = ['misere', 'normal']"},
      {{"sweep.s.moves=2,5"}, "moves = [2, 5]"},
      {{"sweep.s.store=[]"}, "store = []"}};
  for (const auto& [set, keys] : cases) {
    EXPECT_EQ(difference(with_keys(keys), with_keys(""), {.set = set}), "none") << keys;
  }
  EXPECT_EQ(parse(two_sweeps, {.set = {"output=mes données/#1.h5"}}).output, "mes données/#1.h5");
}

TEST(Config, BadEditsAreRefused) {
  const std::vector<Slip> slips{{"seed", {"KEY=VALUE"}},
                                {"=1", {"KEY=VALUE"}},
                                {"a.b.c.d.e=1", {"KEY=VALUE"}},
                                {"seed=", {"value is missing"}},
                                {"sed=1", {"--set: ", "did you mean \"seed\""}},
                                {"seed=[1]\noutput='x'", {"one value"}},
                                {"sweep.bb.towers=1", {"unknown sweep", "did you mean \"b\""}},
                                {"sweep.a.tower=1", {"did you mean \"towers\""}},
                                {"sweep.a.total=[1,2", {"--set sweep.a.total", "not closed"}},
                                {"sweep.a.total=1,5", {"--set: sweep.a.total", "comma"}}};
  for (const Slip& slip : slips) {
    EXPECT_TRUE(refuses(
        [&] {
          parse(two_sweeps, {{slip.text}, {"a"}});
        },
        slip.message))
        << slip.text;
  }
  EXPECT_TRUE(refuses([] { parse(two_sweeps, {.only = {"c"}}); }, {"--only: ", "b, a"}));
}

TEST(Config, OnlyIgnoresFaultsInOtherSweeps) {
  EXPECT_EQ(difference(with_keys(""), with_keys("[sweep.t]\nstudy = 'no'"), {.only = {"S"}}),
            "none");
}

TEST(Config, FaultsOfStructureAreRefused) {
  expect_key_refusals({{"totl = 3", {"did you mean \"total\"", "multiplier, side_chance"}},
                       {"seed = 3", {"move it above"}},
                       {"store = ['densty']", {"did you mean \"density\""}},
                       {"[sweep.Config]\nstudy = 'game.sample'", {"rename it"}},
                       {"[sweep.'a/b']\nstudy = 'game.sample'", {"rename it"}},
                       {"[sweep.'.']\nstudy = 'game.sample'", {"rename it"}},
                       {"[sweep.t]\ntowers = 1", {"`study` is missing", "game.sample"}},
                       {"[sweep.t]\nstudy = 'game.sample'", {"`towers` is missing", "how many"}},
                       {"[t]\nstudy = 'game.sample'", {"[sweep.t]"}}});
  expect_refusals({{"[sweep.s]\nstudy = 'game.simple'", {":2: ", "did you mean \"game.sample\""}},
                   {"[sweep.s]\nstduy = 'game.sample'", {":2: ", "did you mean \"study\""}},
                   {"[sweep.s]\nstudy = 'game.sample'\ntowers = [1, 2]", {":3: ", "one value"}},
                   {"[sweep]\nstudy = 'game.sample'", {"needs a name"}},
                   {"[[sweep]]\nstudy = 'game.sample'", {"single brackets"}},
                   {"[sweeps.s]\nstudy = 'game.sample'", {":1: ", "did you mean \"sweep\""}},
                   {"study = 'game.sample'", {"[sweep.NAME]"}},
                   {"seed = -1\n" + with_keys(""), {":1: seed", "the least is 0"}},
                   {"output = ''\n" + with_keys(""), {":1: output"}},
                   {"seed = 1", {"no sweep"}}});
}

TEST(TimeLimit, IsReadInSeconds) {
  const std::vector<std::pair<std::string, double>> cases{{"11h30m", 41'400},
                                                          {"11H 30min", 41'400},
                                                          {"11:30:00", 41'400},
                                                          {"90s", 90},
                                                          {"0.5s", 0.5},
                                                          {"1m250ms", 60.25},
                                                          {".5h", 1800},
                                                          {"5.s", 5},
                                                          {"1d2h3m4s5ms", 93'784.005},
                                                          {"1.5d", 129'600},
                                                          {"48:00:01", 172'801},
                                                          {"2-00:00:01", 172'801}};
  for (const auto& [text, seconds] : cases) EXPECT_EQ(parse_time_limit(text, "x"), seconds) << text;
  for (const char* text : {"", "90", "11:30", "1h30", "30m1h", "1h1h", "h", "-5s", "1e3s", "1,5h",
                           "1:60:00", "1:00:00:00", "infs", ".s", "1.2.3s", "0s", "10001d"}) {
    EXPECT_TRUE(refuses([&] { parse_time_limit(text, "--time-limit"); }, {"--time-limit: "}))
        << text;
  }
}

}  // namespace
}  // namespace parlour::testing
