// Saved work names blocks by number, so every cut must stay as it was released.
// tests/release/VERSION/cuts.txt has a line for each of many shapes, written by that release:
//
//   study | keys, with ; between them | blocks | each dataset's chunk | BLOCK DIGEST ...
//
// A block's digest covers the positions and values that it puts, and its totals.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "chunk/digest.hpp"
#include "core/spelling.hpp"
#include "engine/compute/block_run.hpp"
#include "games/catalog.hpp"
#include "journal/shards.hpp"

namespace parlour {
namespace {

struct ReleasedCut {
  std::string study;
  std::string keys;
  std::string blocks;
  std::string chunks;
  std::string digests;

  Job job() const {
    const std::string text =
        fmt::format("[sweep.s]\nstudy = '{}'\n{}", study, replaced(keys, ";", "\n"));
    return Job(parse_config(text, "cuts.txt", all_studies()));
  }
};

ReleasedCut cut_in(const std::string& line) {
  std::istringstream fields(line);
  ReleasedCut cut;
  for (std::string* field : {&cut.study, &cut.keys, &cut.blocks, &cut.chunks, &cut.digests}) {
    std::getline(fields, *field, '|');
    *field = std::string(trimmed(*field));
  }
  return cut;
}

std::vector<ReleasedCut> released_cuts() {
  std::vector<ReleasedCut> cuts;
  for (const auto& entry : std::filesystem::directory_iterator(PARLOUR_TESTS_FOLDER "/release")) {
    if (!entry.is_directory()) continue;
    std::ifstream file(entry.path() / "cuts.txt");
    EXPECT_TRUE(file.is_open()) << entry.path();
    for (std::string line; std::getline(file, line);) cuts.push_back(cut_in(line));
  }
  return cuts;
}

TEST(ReleasedCuts, KeepTheirBlocksAndChunks) {
  std::set<std::string> studies;
  for (const ReleasedCut& cut : released_cuts()) {
    const Job job = cut.job();
    std::vector<int64_t> chunks;
    for (const Array& array : job.sweeps[0].layout.arrays)
      chunks.push_back(array.chunks.tile_size());
    EXPECT_EQ(std::to_string(job.sweeps[0].plan->blocks()), cut.blocks) << cut.keys;
    EXPECT_EQ(fmt::format("{}", fmt::join(chunks, " ")), cut.chunks) << cut.keys;
    studies.insert(cut.study);
  }
  EXPECT_EQ(studies.size(), 13);
}

TEST(ReleasedCuts, KeepWhatEachBlockHolds) {
  std::set<std::string> studies;
  for (const ReleasedCut& cut : released_cuts()) {
    const Job job = cut.job();
    std::istringstream digests(cut.digests);
    int64_t block = 0;
    for (std::string digest; digests >> block >> digest;) {
      BlockRun run(
          job.sweeps[0], [](int64_t, const Chunk&) {}, never_stop);
      job.sweeps[0].plan->compute(block, run);
      EXPECT_EQ(hex_of(run.digest()), digest) << "block " << block << " of " << cut.keys;
      studies.insert(cut.study);
    }
  }
  EXPECT_EQ(studies.size(), 13);
}

TEST(ReleasedCuts, KeepTheirShards) {
  uint64_t digest = 0;
  for (const int64_t count : {1, 2, 3, 7, 16, 1000, 1'000'000}) {
    for (const int64_t index : {int64_t{0}, count / 2, count - 1}) {
      for (int64_t sweep = 0; sweep < 3; ++sweep) {
        for (int64_t number = 0; number < 2000; ++number) {
          digest = mix(digest + block_of({index, count}, sweep, number));
          digest = mix(digest + blocks_of({index, count}, sweep, number * number));
        }
      }
    }
  }
  EXPECT_EQ(hex_of(digest), "66c4e20fc11a5af9");
}

}  // namespace
}  // namespace parlour
