// A released study gains an axis and a setting, and must still give what it gave.
#include <gmock/gmock.h>

#include "engine/run.hpp"
#include "games/catalog.hpp"
#include "result/reader.hpp"
#include "support/scratch_folder.hpp"
#include "system/log.hpp"

namespace parlour {
namespace {

constexpr AxisKey<int64_t> wind{"wind"};
constexpr SettingKey<int64_t> patience{"patience"};

Study with_later_parameters(Study study) {
  const auto first_setting = std::ranges::find(study.parameters, Role::setting, &Parameter::role);
  const auto axes = first_setting - study.parameters.begin();
  study.parameters.insert(first_setting,
                          declare(wind, {.default_value = "0", .added_later = true}));
  study.parameters.push_back(declare(patience, {.default_value = "5", .added_later = true}));
  for (Dataset& dataset : study.datasets) {
    dataset.dimensions.insert(dataset.dimensions.begin() + axes, std::string(wind.name));
  }
  return study;
}

class AddedLater : public ::testing::Test {
 protected:
  AddedLater() { log::show_from(log::Level::off); }

  static Config config(const Study& study, const std::string& keys) {
    const std::string text = "[sweep.s]\nstudy = 'jenga.random'\nlayers = [4, 9]\ntowers = 999\n";
    return parse_config(text + keys, "c.toml", {&study});
  }
  StoredGroup result(const Study& study, const std::string& keys) const {
    const Path path = folder / unique_name();
    Communicator alone;
    Stop stop;
    run(Job(config(study, keys)), {&study}, {path}, alone, stop);
    return ResultFile(path).sweep("s");
  }

  const Study& released = jenga::random_study();
  const Study later = with_later_parameters(released);
  testing::ScratchFolder folder;
};

TEST_F(AddedLater, IsAbsentAtItsDefault) {
  for (const char* keys : {"", "wind = 0\npatience = 5", "wind = [0]"}) {
    EXPECT_EQ(resolved_text(config(later, keys)), resolved_text(config(released, "")));
    EXPECT_EQ(result(later, keys).text_attribute("digest"),
              result(released, "").text_attribute("digest"));
    EXPECT_THROW(result(later, keys).whole_attribute("patience"), Failure);
    const Sweep sweep = config(later, keys).sweeps[0];
    EXPECT_EQ(sweep.at(wind, 1), 0);
    EXPECT_EQ(sweep.setting(patience), 5);
  }
}

TEST_F(AddedLater, LeavesTheRandomKeyOfEachPointThatHasItsDefault) {
  const std::vector<double> before = result(released, "").reals("mean_turns", {0, 2});
  const StoredGroup windy = result(later, "wind = [3, 0]\npatience = 6");
  EXPECT_EQ(windy.shape("mean_turns"), (Shape{2, 1, 1, 1, 2}));
  EXPECT_EQ(windy.whole_attribute("patience"), 6);
  for (const int64_t layers : {0, 1}) {
    EXPECT_NE(windy.real("mean_turns", 2 * layers), before[layers]);
    EXPECT_EQ(windy.real("mean_turns", 2 * layers + 1), before[layers]);
  }
}

TEST_F(AddedLater, IsNamedWhereTwoConfigsDiffer) {
  EXPECT_EQ(first_difference(config(later, ""), config(later, "wind = 2")),
            "sweep.s.wind is 0 there and 2 here");
}

}  // namespace
}  // namespace parlour
