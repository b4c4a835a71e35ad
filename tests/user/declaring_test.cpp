#include <gmock/gmock.h>

#include "declared.hpp"
#include "study/user_code.hpp"
#include "support/memory_run.hpp"
#include "support/refusal.hpp"

namespace parlour::user {
namespace {

using testing::refuses;

// Whether a sound exact study is refused once `spoil` has added to it.
::testing::AssertionResult refuses_exact(const std::function<void(ExactStudy&)>& spoil,
                                         const std::vector<std::string_view>& parts) {
  static std::function<void(ExactStudy&)> current;
  current = spoil;
  const auto declare_one = [](Catalog& catalog) {
    auto study = catalog.exact("game", "a game");
    study.axis("size", "its size", Whole{});
    study.whole("score", "its score");
    study.solve([](Point& /*point*/) {});
    current(study);
  };
  return refuses([&] { study_declared_by(declare_one); }, parts);
}

TEST(Declaring, NamesAWrongName) {
  for (const char* name : {"size", "score"})
    EXPECT_TRUE(
        refuses_exact([=](auto& study) { study.real(name, "x"); }, {"game", name, "twice"}));
  for (const char* name : {"Size", "two words", "1st", "a/b", ""})
    EXPECT_TRUE(refuses_exact([=](auto& study) { study.real(name, "x"); }, {name, "lower-case"}));
  for (const char* name : {"seed", "store", "point", "digest", "threads", "mean_stderr"})
    EXPECT_TRUE(
        refuses_exact([=](auto& study) { study.setting(name, "x", Whole{}); }, {name, "itself"}));
  EXPECT_TRUE(refuses_exact([](auto& study) { study.dimension("size", 3); }, {"size", "twice"}));
  EXPECT_TRUE(refuses_exact(
      [](auto& study) {
        study.axis("side", "x", Choice{{"left", "left"}});
      },
      {"side", "left twice"}));
}

TEST(Declaring, NamesAWrongLimitOrDefault) {
  EXPECT_TRUE(refuses_exact(
      [](auto& study) {
        study.axis("n", "x", Whole{5, 4});
      },
      {"n", "no value"}));
  EXPECT_TRUE(refuses_exact(
      [](auto& study) {
        study.axis("n", "x", Whole{1, 4, 5});
      },
      {"default of n", "4"}));
  EXPECT_TRUE(refuses_exact(
      [](auto& study) {
        study.axis("p", "x", Number{.most = {1, 0}});
      },
      {"p", "denominator"}));
  EXPECT_TRUE(refuses_exact(
      [](auto& study) {
        study.axis("side", "x", Choice{{"left"}, "up"});
      },
      {"default of side", "left"}));
  EXPECT_TRUE(refuses_exact([](auto& study) { study.whole("n", "x", {1, 0}); }, {"n", "above"}));
  EXPECT_TRUE(refuses_exact([](auto& study) { study.text("note", " "); }, {"note", "help"}));
  EXPECT_TRUE(
      refuses_exact([](auto& study) { study.dimension("step", study.axis("n", "x", Whole{})); },
                    {"step", "as a setting"}));
  EXPECT_TRUE(refuses_exact([](auto& study) { study.reals("all", "x", Dimension{7}); },
                            {"all", "another study"}));
}

TEST(Declaring, NamesWhatIsMissing) {
  const auto lacks = [](void (*declare_one)(Catalog&), std::string_view part) {
    return refuses([&] { study_declared_by(declare_one); }, {part});
  };
  EXPECT_TRUE(lacks([](Catalog& /*catalog*/) {}, "adds no study"));
  EXPECT_TRUE(lacks([](Catalog& catalog) { catalog.exact("game", "x"); }, "no axis"));
  EXPECT_TRUE(lacks([](Catalog& catalog) { catalog.exact("game", "x").axis("n", "x", Whole{}); },
                    "no dataset"));
  EXPECT_TRUE(lacks(
      [](Catalog& catalog) {
        auto study = catalog.sampled("game", "x", "plays");
        study.axis("n", "x", Whole{});
        study.chance("win_chance", "x");
      },
      "play()"));
}

void declare_every_kind(Catalog& catalog) {
  auto study = catalog.sampled("every.kind", "x", "samples");
  study.setting("rule", "x", Choice{{"plain", "strict"}, "strict"});
  study.axis("share", "x",
             Number{.least = {0}, .most = {1}, .above_least = true, .below_most = true});
  study.axis("moves", "x", Set{9, {3, 1}});
  const auto size = study.mean("size", "x", {.most = 1'000'000'000'000'000});
  study.play([=](Sample& sample) { sample.set(size, 1); });
}

TEST(Declaring, GivesLimitsDefaultsAndAnExample) {
  const Study& study = study_declared_by(declare_every_kind);
  const Sweep sweep = testing::sweep_of(study, study.example.keys);
  EXPECT_EQ(sweep.point_text(0), "share=1/2 moves=1,3");
  EXPECT_EQ(sweep.values_of("rule").text(0), "strict");
  EXPECT_TRUE(refuses([&] { testing::sweep_of(study, "share = 1\nsamples = 1"); }, {"below 1"}));
  EXPECT_TRUE(refuses([&] { study.plan(testing::sweep_of(study, "share = 0.1\nsamples = 1e9")); },
                      {"size", "overflow", "21,267,647"}));
}

TEST(Declaring, AFileDescribesTheStudyToOtherPrograms) {
  const std::string text = declarations_text({&study_declared_by(declare_every_kind)});
  const Studies described = studies_declared_in(text);
  EXPECT_EQ(declarations_text(described), text);
  EXPECT_FALSE(described.at(0)->plan);
  EXPECT_THROW(studies_declared_in(text.substr(1)), Failure);
}

}  // namespace
}  // namespace parlour::user
