#include <gtest/gtest.h>

#include <array>
#include <fstream>
#include <random>
#include <set>

#include "journal/index.hpp"
#include "journal/lease.hpp"
#include "journal/reader.hpp"
#include "journal/shards.hpp"
#include "journal/writer.hpp"
#include "support/scratch_folder.hpp"

namespace parlour {
namespace {

using testing::ScratchFolder;

constexpr int64_t blocks = 6;
const JournalHeader header{"the config", {{"name", "game.study", 1, 1, blocks}}, {}};

// Block i adds 10^i, so a sum shows how often each was counted.
int64_t amount_of(int64_t block) { return block == 0 ? 1 : 10 * amount_of(block - 1); }

void add_block(JournalWriter& writer, int64_t block) {
  writer.add_chunk({0, block, 0, {block, 7, "chunk"}});
  SweepProgress finished;
  finished.blocks.insert(block);
  finished.chunk_counts[block] = 1;
  finished.totals.add("sum", 0, std::array{amount_of(block)});
  writer.add_block(0, std::move(finished));
  writer.save();
}

// Checks that the totals are those of the counted blocks, and gives the number that are whole.
int64_t whole_blocks_in(const Path& folder) {
  const Recovered found = recover(folder, header, [] {});
  const SweepProgress& sweep = found.progress.sweeps[0];
  int64_t expected = 0;
  for (int64_t block = 0; block < blocks; ++block) {
    if (sweep.blocks.contains(block)) expected += amount_of(block);
  }
  EXPECT_EQ(sweep.blocks.empty() ? 0 : sweep.totals.at("sum", 0)[0], expected);
  return found.whole_blocks();
}

// Three blocks in one summed record, and three in records of their own.
void write_two_runs(const Path& folder) {
  for (const int64_t first : {0, 3}) {
    JournalWriter writer(folder, header, recover(folder, header, [] {}).progress);
    for (int64_t block = first; block < first + 3; ++block) add_block(writer, block);
  }
}

std::string bytes_of(const Path& path) {
  const File file(path, File::for_reading);
  return file.read(0, file.size());
}

TEST(Journal, AFlippedByteAnywhereLosesAtMostOneBlock) {
  const ScratchFolder folder;
  write_two_runs(folder.path());
  ASSERT_EQ(whole_blocks_in(folder.path()), blocks);
  for (const Path& path : journal_files(folder.path())) {
    const std::string sound = bytes_of(path);
    std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
    for (int64_t at = 0; at < std::ssize(sound); ++at) {
      file.seekp(at).put(static_cast<char>(sound[at] ^ (1 << at % 8))).flush();
      ASSERT_GE(whole_blocks_in(folder.path()), blocks - 1) << path << " at " << at;
      ASSERT_GT(recover(folder.path(), header, [] {}).damaged_bytes, 0);
      ASSERT_EQ(read_header(folder.path()).value().identity(), header.identity());
      file.seekp(at).put(sound[at]).flush();
    }
  }
}

TEST(Journal, ACutAnywhereKeepsAllThatCameBefore) {
  const ScratchFolder folder;
  write_two_runs(folder.path());
  for (const Path& path : journal_files(folder.path())) {
    const std::string sound = bytes_of(path);
    std::set<int64_t> counts;
    int64_t before = blocks;
    for (size_t length = sound.size(); length-- > 0;) {
      resize_file(path, length);
      const int64_t whole = whole_blocks_in(folder.path());
      ASSERT_LE(whole, before);
      counts.insert(before = whole);
    }
    EXPECT_EQ(counts, path.extension() == ".totals" ? (std::set<int64_t>{0, 3, 4, 5})
                                                    : (std::set<int64_t>{3, 4, 5}));
    File(path, File::for_writing).append(sound);
  }
}

TEST(Journal, NeverCountsABlockTwice) {
  const ScratchFolder folder;
  JournalWriter one(folder.path(), header);
  JournalWriter other(folder.path(), header);
  for (const int64_t block : {0, 1, 2}) add_block(one, block);
  for (const int64_t block : {2, 3}) add_block(other, block);
  EXPECT_EQ(whole_blocks_in(folder.path()), 4);
}

TEST(Journal, TakesNoRecordOfAnotherJournal) {
  const ScratchFolder folder;
  JournalHeader corrected = header;
  corrected.sweeps[0].model_version = 2;
  JournalWriter writer(folder.path(), corrected);
  add_block(writer, 0);
  EXPECT_EQ(whole_blocks_in(folder.path()), 0);
}

TEST(Journal, KeepsTheCostOfReusedWorkOutsideItsIdentity) {
  JournalHeader reusing = header;
  reusing.reuse.superseded = {"0123456789abcdef"};
  JournalHeader costed = reusing;
  costed.reused_microseconds = {{"name", 1234}};
  EXPECT_NE(reusing.identity(), header.identity());
  EXPECT_EQ(costed.identity(), reusing.identity());
  EXPECT_EQ(JournalHeader::of(costed.record().payload).reused_microseconds,
            costed.reused_microseconds);
}

TEST(Journal, ReadsBackWhatWasReusedWhateverTheSweepsAreCalled) {
  const std::string file = "0123456789abcdef";
  const ReuseList list{
      .takings = {{"a takes from b", file, "c d", false}, {"a", file, "infers from", true}},
      .superseded = {file}};
  EXPECT_EQ(list.text(),
            "/a infers from 0123456789abcdef/infers from\n"
            "/a takes from b takes from 0123456789abcdef/c d\n"
            "all of 0123456789abcdef is kept\n");
  EXPECT_EQ(ReuseList::of(list.text()), list);
  for (const char* damaged : {"/a\n", "/a takes from 0123456789abcdef/b", "something else\n"})
    EXPECT_THROW(ReuseList::of(damaged), Failure) << damaged;
}

TEST(Journal, TotalsDoNotGrowWithTheRun) {
  const ScratchFolder folder;
  const JournalHeader long_run{"", {{"name", "game.study", 1, 1, 200}}, {}};
  JournalWriter writer(folder.path(), long_run, Progress(long_run));
  for (int64_t block = 0; block < 200; ++block) {
    SweepProgress finished;
    finished.blocks.insert(block);
    finished.totals.add("sum", 0, std::vector<int64_t>(50'000, 1));
    writer.add_block(0, std::move(finished));
    writer.save();
    ASSERT_LT(file_size(folder / "all.totals"), 2'000'000);
  }
  const Recovered found = recover(folder.path(), long_run, [] {});
  EXPECT_EQ(found.progress.sweeps[0].totals.at("sum", 0)[49'999], 200);
}

TEST(IndexSet, ComesBackAsItWasWritten) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 50; ++trial) {
    constexpr int64_t end = 20'000;
    IndexSet set;
    std::vector<bool> members(end);
    for (int run = 0; run < trial % 10; ++run) {
      const auto first = static_cast<int64_t>(random() % end);
      const auto last = std::min(end, first + static_cast<int64_t>(random() % (2 << trial % 14)));
      for (int64_t i = first; i < last; ++i) {
        ASSERT_NE(set.insert(i), members[i]);
        members[i] = true;
      }
    }
    ByteWriter writer;
    set.write(writer);
    ByteReader reader(writer.bytes);
    const IndexSet read = IndexSet::read(reader, end);
    for (int64_t i = 0; i < end; ++i) ASSERT_EQ(read.contains(i), members[i]);
  }
}

TEST(Bytes, KeepTheExtremeIntegers) {
  const std::array<int64_t, 6> numbers{0, -1, 63, 64, largest_int64, -largest_int64 - 1};
  ByteWriter writer;
  for (const int64_t number : numbers) writer.whole(number);
  ByteReader reader(writer.bytes);
  for (const int64_t number : numbers) EXPECT_EQ(reader.whole(), number);
  EXPECT_THROW(reader.whole(), Failure);
}

TEST(Shards, GetEachBlockOnce) {
  for (const int64_t count : {1, 2, 3, 7, 16}) {
    for (const int64_t all : {0, 1, 5, 16, 1001}) {
      std::vector<int> times(all);
      for (int64_t index = 0; index < count; ++index) {
        for (int64_t round = 0; round < blocks_of({index, count}, 3, all); ++round) {
          ++times.at(block_of({index, count}, 3, round));
        }
      }
      EXPECT_EQ(times, std::vector<int>(all, 1));
    }
  }
}

TEST(Shards, ShareOutACostThatRepeats) {
  for (int64_t index = 0; index < 16; ++index) {
    int costly = 0;
    for (int64_t round = 0; round < 4000; ++round) {
      costly += block_of({index, 16}, 0, round) % 4 == 0 ? 1 : 0;
    }
    EXPECT_NEAR(costly, 1000, 120);
  }
}

TEST(Lease, HasOneHolderAtATime) {
  const ScratchFolder folder;
  const auto no_waiting = [](const std::string& host) { ADD_FAILURE() << "waited for " << host; };
  std::optional<Lease> first(std::in_place, folder.path(), no_waiting);
  EXPECT_THROW(Lease(folder.path(), no_waiting), BadInput);
  first.reset();
  EXPECT_NO_THROW(Lease(folder.path(), no_waiting));
}

TEST(Lease, GoesToOnlyOneOfAWaiterAndANewcomer) {
  const ScratchFolder folder;
  File(folder / "lease.5", File::for_writing).append("another-host 1 system birth\n");
  std::optional<Lease> newcomer;
  const auto as_the_holder_leaves = [&](const std::string& /*host*/) {
    remove(folder / "lease.5");
    newcomer.emplace(folder.path(), [](const std::string& /*host*/) {});
  };
  EXPECT_THROW(Lease(folder.path(), as_the_holder_leaves), BadInput);
  EXPECT_TRUE(exists(folder / "lease.1"));
  EXPECT_FALSE(exists(folder / "lease.6"));
}

SweepProgress block_that_adds(int64_t block, const std::vector<int64_t>& values) {
  SweepProgress finished;
  finished.blocks.insert(block);
  finished.totals.add("before", 0, std::array<int64_t, 1>{1});
  finished.totals.add("sum", 0, values);
  return finished;
}

TEST(Journal, NeverSavesABlockWhoseTotalsOverflowed) {
  for (const bool saves_between : {false, true}) {
    const ScratchFolder folder;
    JournalWriter writer(folder.path(), header);
    writer.add_block(0, block_that_adds(0, {1, largest_int64}));
    if (saves_between) writer.save();
    EXPECT_THROW((writer.add_block(0, block_that_adds(1, {1, 1})), writer.save()), Failure);
    writer.save();
    const Recovered found = recover(folder.path(), header, [] {});
    EXPECT_EQ(found.whole_blocks(), 1);
    EXPECT_EQ(found.progress.sweeps[0].totals, block_that_adds(0, {1, largest_int64}).totals);
  }
}

TEST(Journal, CarriesOnAfterADraftCouldNotBeOpened) {
  const ScratchFolder folder;
  JournalWriter writer(folder.path(), header);
  const Path draft = journal_files(folder.path()).at(0).replace_extension(".draft");
  create_directory(draft);
  const std::vector<int64_t> enough_to_rewrite(2'000'000, 1);
  writer.add_block(0, block_that_adds(0, enough_to_rewrite));
  EXPECT_THROW(writer.save(), Failure);
  writer.sync();
  remove(draft);
  writer.add_block(0, block_that_adds(1, {1}));
  writer.save();
  EXPECT_EQ(recover(folder.path(), header, [] {}).progress.sweeps[0].totals.at("sum", 0)[0], 2);
}

}  // namespace
}  // namespace parlour
