// The engine and its files, driven by a made-up study whose values are known without them.
#include <gmock/gmock.h>

#include <array>
#include <bit>
#include <cmath>

#include "chunk/digest.hpp"
#include "core/errors.hpp"
#include "core/simd.hpp"
#include "engine/run.hpp"
#include "engine/verify.hpp"
#include "journal/reader.hpp"
#include "support/each_simd_target.hpp"
#include "support/scratch_folder.hpp"
#include "system/log.hpp"
#include "system/threads.hpp"

namespace parlour {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::ScratchFolder;
using ::testing::ThrowsMessage;

constexpr int64_t rows = 7;
constexpr int64_t columns = 1500;
constexpr int64_t positions = rows * columns;

// Zeros, then numbers of `bits` bits with both signs and both extremes.
int64_t number_at(int64_t position, int bits) {
  if (position < 2 * columns) return 0;
  if (position % 100 < 2)
    return (position % 2 == 0 ? largest_int64 : ~largest_int64) >> (64 - bits);
  return static_cast<int64_t>(mix(position)) >> (64 - bits);
}

double real_at(int64_t position) {
  return position % 3 == 0 ? -std::nan("7") : static_cast<double>(number_at(position, 40)) / 7;
}

struct Tampering {
  int64_t chunk_size = 1000;
  int64_t kernel_error = 0;
  std::function<void(int64_t block)> before_block = [](int64_t) {};
} tampering;

class Sampler : public Plan {
 public:
  explicit Sampler(const Sweep& /*sweep*/) {}

  int64_t chunk_size(std::string_view /*dataset*/) const override { return tampering.chunk_size; }
  double items() const override { return positions; }
  Memory memory() const override { return {}; }
  int64_t blocks() const override { return tiles_.count(); }

  void compute(int64_t block, BlockOutput& output) const override {
    tampering.before_block(block);
    const Range range = tiles_.range(block);
    const auto put = [&]<class Element>(const char* name, Element /*of_type*/) {
      std::vector<Element> values;
      for (int64_t at = range.begin; at < range.end; ++at) {
        values.push_back(std::is_integral_v<Element>
                             ? static_cast<Element>(number_at(at, 8 * sizeof(Element)))
                             : static_cast<Element>(real_at(at)));
      }
      output.put(name, range.begin, std::span<const Element>(values));
    };
    put("bytes", int8_t{});
    put("widened_8", int8_t{});
    put("widened_16", int16_t{});
    put("widened_32", int32_t{});
    put("full_64", int64_t{});
    put("reals", double{});
    output.totals.add("count", 0, std::array{range.size() + tampering.kernel_error});
  }

  void finish(const Totals& totals, Output& output) const override {
    const std::vector<int64_t> count(rows, totals.at("count", 0)[0]);
    output.put("count", 0, count);
  }
  Table findings(const Stored& stored, const Totals& /*totals*/) const override {
    return {{"count"}, {{with_commas(stored.whole("count", 0))}}};
  }
  std::string audit(Audit& audit) const override {
    audit.expect_equal("count", "row 0", audit.stored.whole("count", 0), positions);
    return "the count";
  }

 private:
  Tiling tiles_{{rows, columns}, tampering.chunk_size};
};

Study sampler_study() {
  Study study{"test.sampler"};
  study.parameters = {{.name = "row", .default_value = "{ from = 1, to = 7 }"},
                      {.name = "column", .default_value = "{ from = 1, to = 1500 }"}};
  const std::vector<std::string> both{"row", "column"};
  study.datasets = {{"bytes", Type::int8, both},       {"widened_8", Type::int64, both},
                    {"widened_16", Type::int32, both}, {"widened_32", Type::int64, both},
                    {"full_64", Type::int64, both},    {"reals", Type::float64, both},
                    {"count", Type::int64, {"row"}}};
  study.plan = make_plan<Sampler>;
  return study;
}

class Engine : public ::testing::Test {
 protected:
  Engine() {
    tampering = {};
    log::show_from(log::Level::off);
  }

  Config config() const { return parse_config("sweep.s.study = 'test.sampler'", "", {&study}); }
  void run_to(const std::string& name, Stop& stop, int threads = 1) const {
    Communicator alone;
    start_team(threads);
    run(Job(config()), {&study}, {folder / name}, alone, stop);
  }
  StoredGroup result(const std::string& name, int threads = 2) const {
    Stop stop;
    run_to(name, stop, threads);
    return ResultFile(folder / name).sweep("s");
  }
  void stop_in_block(int64_t last, const std::string& name) const {
    Stop stop;
    tampering.before_block = [&](int64_t block) {
      if (block == last) stop.request();
    };
    EXPECT_THROW(run_to(name, stop), Stopped);
    tampering = {};
  }
  std::vector<int64_t> blocks_to_finish(const std::string& name) const {
    std::vector<int64_t> computed;
    tampering.before_block = [&](int64_t block) { computed.push_back(block); };
    EXPECT_EQ(result(name, 1).whole("count", 0), positions);
    tampering = {};
    return computed;
  }

  Study study = sampler_study();
  ScratchFolder folder;
};

// HDF5's own filters read the chunks back, so they referee ours.
TEST_F(Engine, StoresEveryTypeExactlyWithOneDigestForAnyChunks) {
  std::set<std::string> digests;
  testing::on_each_simd_target([&] {
    for (const int64_t chunk_size : {333, 1500, 4500, 1 << 17}) {
      tampering.chunk_size = chunk_size;
      const StoredGroup stored = result(simd_target_in_use() + std::to_string(chunk_size));
      digests.insert(stored.text_attribute("digest"));
      for (const auto& [name, bits] : std::map<std::string, int>{{"bytes", 8},
                                                                 {"widened_8", 8},
                                                                 {"widened_16", 16},
                                                                 {"widened_32", 32},
                                                                 {"full_64", 64}}) {
        const std::vector<int64_t> values = stored.wholes(name, {0, positions});
        for (int64_t at = 0; at < positions; ++at)
          ASSERT_EQ(values[at], number_at(at, bits)) << name;
      }
      const std::vector<double> reals = stored.reals("reals", {1400, 7600});
      for (int64_t at = 1400; at < 7600; ++at) {
        ASSERT_EQ(std::bit_cast<int64_t>(reals[at - 1400]), bits_of(real_at(at)));
      }
      EXPECT_THAT(verify_sweep(config().sweeps[0], stored, {}).wrong, IsEmpty());
    }
  });
  EXPECT_EQ(digests.size(), 1);
}

TEST_F(Engine, ResumesWithOnlyTheBlocksThatAreLeft) {
  stop_in_block(10, "out");
  EXPECT_FALSE(exists(folder / "out"));
  EXPECT_EQ(blocks_to_finish("out"), (std::vector<int64_t>{11, 12, 13}));
  EXPECT_FALSE(exists(folder / "out.partial"));
  EXPECT_THAT(blocks_to_finish("out"), IsEmpty());
}

TEST_F(Engine, ComputesALostChunkAgainWithoutCountingItsBlockTwice) {
  stop_in_block(12, "out");
  for (const Path& file : journal_files(folder / "out.partial")) {
    if (file.extension() == ".chunks") resize_file(file, file_size(file) - 1);
  }
  EXPECT_EQ(blocks_to_finish("out"), (std::vector<int64_t>{12, 13}));
  EXPECT_EQ(result("out").text_attribute("digest"), result("plain").text_attribute("digest"));
}

TEST_F(Engine, KeepsFinishedBlocksWhenOneFails) {
  tampering.before_block = [](int64_t block) {
    if (block == 12) throw Failure("block 12 broke");
  };
  EXPECT_THAT([&] { result("out", 1); }, ThrowsMessage<Failure>(HasSubstr("block 12 broke")));
  EXPECT_EQ(blocks_to_finish("out"), (std::vector<int64_t>{12, 13}));
}

TEST_F(Engine, NeverTakesTheWorkOfAnotherModelVersion) {
  stop_in_block(3, "half");
  const StoredGroup whole = result("whole");
  study.model_version = 2;
  for (const char* name : {"half", "whole"}) {
    EXPECT_THAT([&] { result(name); }, ThrowsMessage<BadInput>(HasSubstr("model_version is 1")));
  }
  EXPECT_THAT(verify_sweep(config().sweeps[0], whole, {}).wrong, Contains(HasSubstr("corrected")));
}

TEST_F(Engine, VerifyCatchesAWrongKernelThatLeftOnlyTotals) {
  tampering.kernel_error = 1;
  const StoredGroup wrong = result("out");
  EXPECT_THAT(verify_sweep(config().sweeps[0], wrong, {}).wrong,
              Contains(HasSubstr("the rules give")));
  tampering.kernel_error = 0;
  EXPECT_THAT(verify_sweep(config().sweeps[0], wrong, {}).wrong,
              Contains(HasSubstr("comes out otherwise")));
}

TEST(Digest, NoticesAnyChangeOrSwapButNotZeros) {
  std::vector<int64_t> values{0, 1, -1, int64_t{1} << 32, largest_int64, 5};
  std::set<uint64_t> sums{value_sum(values, 4093)};
  size_t variants = 1;
  for (size_t i = 0; i < values.size(); ++i) {
    for (int bit = 0; bit < 64; ++bit, ++variants) {
      std::vector<int64_t> changed = values;
      changed[i] ^= static_cast<int64_t>(uint64_t{1} << bit);
      sums.insert(value_sum(changed, 4093));
    }
    for (size_t j = 0; j < i; ++j, ++variants) {
      std::vector<int64_t> swapped = values;
      std::swap(swapped[i], swapped[j]);
      sums.insert(value_sum(swapped, 4093));
    }
  }
  EXPECT_EQ(sums.size(), variants);
  EXPECT_EQ(value_sum(std::span<const int64_t>(values).subspan(1), 4094), value_sum(values, 4093));
}

}  // namespace
}  // namespace parlour
