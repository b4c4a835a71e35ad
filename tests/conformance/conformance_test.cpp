// What every study must do, shown on the example that it declares.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <deque>
#include <set>

#include "cluster/merge.hpp"
#include "core/simd.hpp"
#include "engine/run.hpp"
#include "engine/verify.hpp"
#include "games/catalog.hpp"
#include "study/named.hpp"
#include "support/each_simd_target.hpp"
#include "support/memory_run.hpp"
#include "support/scratch_folder.hpp"
#include "system/log.hpp"
#include "system/threads.hpp"
#include "user/studies.hpp"

namespace parlour {

namespace user {
void declare_two_multipliers(Catalog& catalog);
void declare_all_in(Catalog& catalog);
void declare_own_moves(Catalog& catalog);
}  // namespace user

void PrintTo(const Study* study, std::ostream* stream) { *stream << study->name; }

namespace {

using ::testing::IsEmpty;

// The built-in ones, and those of examples/ with a sweep for each.
const Studies& tested_studies() {
  static const Studies studies = [] {
    static std::deque<Study> examples;
    Studies all = all_studies();
    const auto add = [&](void (*declare)(user::Catalog&), Example example) {
      Study& study =
          examples.emplace_back(user::studies_of(declare, {"example", "code"}, all).at(0));
      study.example = std::move(example);
      all.push_back(&study);
    };
    add(user::declare_two_multipliers,
        {"multiplier_a = 2\nmultiplier_b = [2, 3, 4]\ntotal = { from = 2, to = 200 }",
         "ae0644548bc71794"});
    add(user::declare_all_in,
        {"a = [1, 5]\nb = 2\nc = 3\npoorer_win_chance = ['1/2', '3/4']\nplays = 2e4",
         "2d1850f0fc3ae0ff"});
    add(user::declare_own_moves,
        {"first_moves = [[1, 2], [2, 3]]\nsecond_moves = [[1, 3], [2, 5]]\npiles = 40",
         "16ba573044f5169a"});
    return all;
  }();
  return studies;
}

class Conformance : public ::testing::TestWithParam<const Study*> {
 protected:
  Conformance() { log::show_from(log::Level::off); }

  Config config(const std::string& name = "example", const ConfigEdits& edits = {}) const {
    return parse_config(
        fmt::format("seed = 1\n[sweep.{}]\nstudy = '{}'\n{}", name, study.name, study.example.keys),
        "example", tested_studies(), edits);
  }
  Path write(Config wanted, int threads = 2, std::optional<Shard> shard = {}) const {
    Path path = folder / unique_name();
    Communicator alone;
    Stop stop;
    start_team(threads);
    run(Job(std::move(wanted), shard), tested_studies(), {path}, alone, stop);
    return path;
  }
  static StoredGroup only_sweep(const Path& path) {
    const ResultFile file(path);
    return file.sweep(parse_config(file.config_text(), "", tested_studies()).sweeps.at(0).name);
  }
  void expect_pinned(const Path& path) const {
    EXPECT_EQ(only_sweep(path).text_attribute("digest"), study.example.digest);
  }

  const Study& study = *GetParam();
  testing::ScratchFolder folder;
};

TEST_P(Conformance, ExplainsAllThatItDeclares) {
  EXPECT_FALSE(study.help.empty() || study.item.empty());
  for (const Parameter& parameter : study.parameters)
    EXPECT_NE(parameter.help, "") << parameter.name;
  std::set<std::string> names;
  for (const Dataset& dataset : study.datasets) {
    EXPECT_NE(dataset.help, "") << dataset.name;
    EXPECT_TRUE(names.insert(dataset.name).second) << dataset.name;
    if (!dataset.stored_with.empty()) {
      EXPECT_NE(find_named(study.datasets, dataset.stored_with), nullptr) << dataset.name;
    }
  }
}

TEST_P(Conformance, PutsNoValueTwiceAndTakesBlocksInAnyOrder) {
  const testing::MemoryRun backwards(study, study.example.keys, 1);
  const Plan& plan = backwards.plan();
  EXPECT_GT(plan.blocks(), 1);
  EXPECT_GT(plan.items(), 0);
  for (int64_t block = 0; block < plan.blocks(); ++block) EXPECT_GT(plan.weight(block), 0);
  EXPECT_EQ(backwards.findings().text(), only_sweep(write(config())).text_attribute("findings"));
}

TEST_P(Conformance, HasOneDigestForAnyThreads) {
  for (const int threads : {1, 2, 7}) expect_pinned(write(config(), threads));
}

TEST_P(Conformance, HasOneDigestOnEverySimdTarget) {
  testing::on_each_simd_target([&] { expect_pinned(write(config())); });
}

TEST_P(Conformance, HasOneDigestForAnyShards) {
  for (const int64_t count : {1, 3, 7}) {
    std::vector<Path> parts;
    for (int64_t index = count; index-- > 0;)
      parts.push_back(write(config(), 2, Shard{index, count}));
    const Path merged = folder / unique_name();
    merge(parts, tested_studies(), {merged}, Stop());
    expect_pinned(merged);
  }
}

TEST_P(Conformance, RunsAgainFromItsStoredConfigUnderAnyName) {
  const std::string stored = ResultFile(write(config("another_name"))).config_text();
  Config again = parse_config(stored, "/config", tested_studies());
  EXPECT_EQ(resolved_text(again), stored);
  expect_pinned(write(std::move(again)));
}

TEST_P(Conformance, GivesTheSameValuesWhateverIsStored) {
  std::vector<std::string> choices{""};
  std::string all;
  for (const Dataset& dataset : study.datasets) {
    if (!dataset.is_optional()) continue;
    choices.push_back("'" + dataset.name + "',");
    all += choices.back();
  }
  if (all.empty()) return;
  const auto storing = [&](const std::string& list) {
    return only_sweep(write(config("example", {{"sweep.example.store=[" + list + "]"}})));
  };
  const StoredGroup everything = storing(all);
  for (const std::string& choice : choices) {
    const StoredGroup some = storing(choice);
    for (const std::string& name : some.names()) {
      EXPECT_EQ(some.digest(name), everything.digest(name)) << name << " with " << choice;
    }
  }
}

TEST_P(Conformance, PassesVerify) {
  const Verdict verdict = verify_sweep(config().sweeps[0], only_sweep(write(config())), {4});
  EXPECT_THAT(verdict.wrong, IsEmpty());
  EXPECT_EQ(verdict.checked.size(), 3);
}

INSTANTIATE_TEST_SUITE_P(EveryStudy, Conformance, ::testing::ValuesIn(tested_studies()),
                         [](const auto& each) {
                           std::string name = each.param->name;
                           std::ranges::replace(name, '.', '_');
                           return name;
                         });

}  // namespace
}  // namespace parlour
