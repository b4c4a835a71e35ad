#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <atomic>
#include <cmath>
#include <numeric>

#include "declared.hpp"
#include "engine/reuse/reuse.hpp"
#include "engine/run.hpp"
#include "result/reader.hpp"
#include "support/memory_run.hpp"
#include "support/refusal.hpp"
#include "support/scratch_folder.hpp"
#include "support/stopping.hpp"
#include "system/log.hpp"
#include "user/turns.hpp"

namespace parlour::user {
namespace {

using ::testing::HasSubstr;
using ::testing::IsEmpty;
using testing::MemoryRun;
using ::testing::ThrowsMessage;

std::atomic<int64_t> calls;

void declare_echo(Catalog& catalog) {
  auto study = catalog.exact("echo", "x");
  const auto whole = study.axis("whole", "x", Whole{-9, 1'000'000});
  const auto length = study.setting("length", "x", Whole{0, 1'000'000, 2});
  const auto number = study.axis("number", "x", Number{.default_value = Ratio{1}});
  const auto word = study.axis("word", "x", Choice{{"no", "yes"}, "no"});
  const auto set = study.axis("set", "x", Set{.default_value = {1}});
  const auto fault = study.setting("fault", "x", Whole{.default_value = 0});
  const auto text = study.text("text", "x");
  const auto twice = study.whole("twice", "x", {-18, 2'000'000});
  const auto share = study.real("share", "x");
  const auto row = study.wholes("row", "x", study.dimension("step", length, 1), {-9, 2'000'000});
  study.solve([=](Point& point) {
    ++calls;
    const int64_t how = point[whole] == 7 ? point[fault] : 0;
    if (how == 1) throw std::runtime_error("seven");
    point.set(text, fmt::format("whole={} number={} word={} set={}{}", point[whole],
                                Fraction{point[number].numerator, point[number].denominator}.text(),
                                point[word], fmt::join(point[set], ","), how == 2 ? "\xff" : ""));
    if (how != 3) point.set(twice, how == 4 ? -19 : 2 * point[whole]);
    point.set(share, how == 7 ? static_cast<double>(calls) : point[number].value());
    std::vector<int64_t> values(point[length] + (how == 5 ? 1 : 0));
    std::iota(values.begin(), values.end(), point[whole]);
    point.set(row, values);
    if (how == 6) point.set(DatasetOf<double>{0}, 1);
  });
}

TEST(UsersExactStudy, IsGivenEachPointsOwnValues) {
  const Study& study = study_declared_by(declare_echo);
  const std::string axes =
      "whole = { from = 40, to = -9, step = -7 }\nword = ['yes', 'no']\n"
      "set = { move_count = 2, up_to = 5 }\n"
      "number = [0.5, 3, 2, '1/3', 7, 0.25, 9, 1]\n";
  for (const char* links : {"", "together = ['whole', 'number']"}) {
    const MemoryRun run(study, axes + links);
    for (int64_t point = 0; point < run.sweep().points(); ++point) {
      ASSERT_EQ(run.text("text", point), run.sweep().point_text(point));
      const int64_t whole = run.sweep().at(AxisKey<int64_t>{"whole"}, point);
      ASSERT_EQ(run.whole("twice", point), 2 * whole);
      ASSERT_EQ(run.whole("row", 2 * point + 1), whole + 1);
      ASSERT_EQ(run.real("share", point),
                run.sweep().at(AxisKey<Fraction>{"number"}, point).to_double());
    }
    EXPECT_THAT(run.audit(8), IsEmpty());
  }
  const MemoryRun long_rows(study, "whole = [1, 5]\nlength = 300_001");
  EXPECT_EQ(long_rows.whole("row", 600'001), 300'005);
  EXPECT_TRUE(
      testing::refuses([&] { MemoryRun(study, "whole = 1\nlength = 0"); }, {"length", "step"}));
}

TEST(UsersExactStudy, AFaultNamesThePointAndTheDataset) {
  const Study& study = study_declared_by(declare_echo);
  const std::string keys = "whole = { from = 1, to = 900 }\nfault = ";
  int fault = 0;
  for (const std::string cause : {"seven", "text is given a text that is not UTF-8",
                                  "twice is not set", "twice is set to -19, but its `least` is -18",
                                  "row is given 3 values, but its dimension step has 2",
                                  "the function used a handle that is not this study's"}) {
    EXPECT_THAT(
        [&] { MemoryRun(study, keys + std::to_string(++fault)); },
        ThrowsMessage<Failure>(HasSubstr("echo at whole=7 number=1 word=no set=1: " + cause)));
  }
  EXPECT_THAT(MemoryRun(study, "whole = 7\nfault = 7").audit(1),
              ::testing::ElementsAre(HasSubstr("share: whole=7")));
}

void declare_draws(Catalog& catalog) {
  auto study = catalog.sampled("draws", "x", "draws");
  const auto count = study.axis("count", "x", Whole{0});
  const auto fault = study.setting("fault", "x", Whole{.default_value = 0});
  const auto third = study.chance("third", "x");
  const auto below = study.mean("below", "x", {.most = int64_t{1} << 40});
  const auto normal = study.mean("normal", "x", {-100, 100});
  const auto uniform = study.mean("uniform", "x");
  study.histogram("belows", "x", below, study.dimension("value", 3, 1));
  study.histogram("normals", "x", normal, study.dimension("fifth", 32, -16));
  study.play([=](Sample& sample) {
    const int64_t call = ++calls;
    const int64_t drawn = sample.random.below(sample[count]);
    const int64_t how = drawn == 999 ? sample[fault] : 0;
    if (how == 1) throw 1;
    sample.set(below, how == 2 ? -1 : drawn);
    if (how != 3) sample.set(third, sample.random.happens({1, 3}));
    const double first = sample.random.normal();
    const double both = (first + sample.random.normal() + sample.random.normal()) / std::sqrt(3);
    sample.set(normal, std::llround(std::floor(5 * (drawn % 2 == 0 ? first : both))));
    sample.set(uniform, sample[fault] == 4 ? call : std::llround(1000 * sample.random.uniform()));
  });
}

TEST(UsersSampledStudy, DrawsWithTheRightChances) {
  constexpr double draws = 400'000;
  const MemoryRun run(study_declared_by(declare_draws), "count = [5, '2^40']\ndraws = 4e5", 1);
  EXPECT_NEAR(run.real("third", 0), 1.0 / 3, 4 * std::sqrt(2 / 9.0 / draws));
  EXPECT_NEAR(run.real("uniform", 0), 500, 4 * 289 / std::sqrt(draws));
  EXPECT_NEAR(run.real("below", 1) / 0x1p40, 0.5, 4 * 0.289 / std::sqrt(draws));
  EXPECT_NEAR(run.real("below_stderr", 1) / 0x1p40 * std::sqrt(12 * draws), 1, 0.005);
  EXPECT_NEAR(run.real("normal", 0), -0.5, 4 * 5 / std::sqrt(draws));
  const std::vector<double> shares{0.4, 0.2, 0.4};  // the outer cells hold two values each
  for (int cell = 0; cell < 3; ++cell)
    EXPECT_NEAR(static_cast<double>(run.whole("belows", cell)) / draws, shares[cell], 0.003);

  double chi_square = 0;
  const auto share_below = [](int cell) {
    return cell == 0 ? 0 : cell == 32 ? 1 : std::erfc((16 - cell) / 5.0 / std::sqrt(2)) / 2;
  };
  for (int cell = 0; cell < 32; ++cell) {
    const double expected = draws * (share_below(cell + 1) - share_below(cell));
    chi_square +=
        std::pow(static_cast<double>(run.whole("normals", cell)) - expected, 2) / expected;
  }
  EXPECT_LT(chi_square, 65);  // with 31 degrees of freedom, 3 in 10,000 are above it
}

// This count is 3/8 of 2^64, so a plain product would give a multiple of 3 with that chance.
TEST(UsersSampledStudy, WholeNumbersHaveNoBias) {
  const auto declare_one = [](Catalog& catalog) {
    auto study = catalog.sampled("bias", "x", "draws");
    study.axis("unused", "x", Whole{});
    const auto multiple = study.chance("multiple", "x");
    study.play([=](Sample& sample) {
      sample.set(multiple, sample.random.below(int64_t{3} << 61) % 3 == 0);
    });
  };
  EXPECT_NEAR(
      MemoryRun(study_declared_by(declare_one), "unused = 0\ndraws = 1e5").real("multiple", 0),
      1.0 / 3, 0.006);
}

TEST(UsersSampledStudy, AFaultNamesThePointAndTheSample) {
  const Study& study = study_declared_by(declare_draws);
  const auto message_of = [&](int fault, int64_t draws) -> std::string {
    try {
      MemoryRun(study, fmt::format("count = 1000\nfault = {}\ndraws = {}", fault, draws));
    } catch (const Failure& failure) {
      return failure.what();
    }
    return "";
  };
  int fault = 0;
  for (const char* cause : {"no std::exception", "below is set to -1", "third is not set"}) {
    const std::string message = message_of(++fault, 50'000);
    EXPECT_THAT(message,
                ::testing::AllOf(HasSubstr("draws at count=1000, sample "), HasSubstr(cause)));
    // That sample is at fault when it is the last of fewer, which are played from the last block.
    const int64_t sample = std::stoll(message.substr(message.find("sample ") + 7));
    EXPECT_EQ(message_of(fault, sample + 1), message);
  }
  EXPECT_THAT([&] { MemoryRun(study, "count = 0\ndraws = 1"); },
              ThrowsMessage<Failure>(HasSubstr("sample 0: random.below() was given 0")));
  EXPECT_THAT(MemoryRun(study, "count = 9\nfault = 4\ndraws = 99").audit(1),
              ::testing::ElementsAre(HasSubstr("uniform: sample 0 of count=9")));
  EXPECT_TRUE(testing::refuses(
      [&] { MemoryRun(study, "count = 9\ndraws = 99\nprecision = 0.1\nprecision_of = 'uniform'"); },
      {"uniform", ".most"}));
}

// Gives the calls that growing the first sweep into the second takes.
int64_t calls_to_grow(const Study& study, const std::string& first, const std::string& second) {
  log::show_from(log::Level::off);
  const testing::ScratchFolder folder;
  const auto write = [&](const std::string& keys, const std::vector<Path>& reused) {
    Path path = folder / unique_name();
    Job job(
        parse_config(fmt::format("[sweep.s]\nstudy = '{}'\n{}", study.name, keys), "c", {&study}));
    reuse_results(job, reused, path, {&study});
    Communicator alone;
    Stop stop;
    calls = 0;
    run(job, {&study}, {path}, alone, stop);
    return path;
  };
  const auto digest_of = [](const Path& path) {
    return ResultFile(path).sweep("s").text_attribute("digest");
  };
  const std::string fresh = digest_of(write(second, {}));
  EXPECT_EQ(digest_of(write(second, {write(first, {})})), fresh) << second;
  return calls;
}

TEST(UsersStudy, ReusesWhatItCanAndKeepsItsDigest) {
  const Study& echo = study_declared_by(declare_echo);
  EXPECT_EQ(calls_to_grow(echo, "whole = { from = 1, to = 300 }", "whole = { from = 1, to = 500 }"),
            200);
  EXPECT_EQ(calls_to_grow(echo, "whole = { from = 1, to = 300 }", "whole = { from = 1, to = 300 }"),
            0);
  const Study& draws = study_declared_by(declare_draws);
  // The sums behind the second mean are too large for a double to tell.
  EXPECT_EQ(calls_to_grow(draws, "count = [5, '2^40']\ndraws = 6400",
                          "count = [5, '2^40']\ndraws = 9000"),
            2 * 2600);
  const std::string many = "count = { from = 1, to = 300 }\ndraws = ";
  EXPECT_EQ(calls_to_grow(draws, many + "64", many + "70"), 300 * 6);
  const std::string huge = "count = { from = 1e12, to = 1.09e12, step = 3e8 }\ndraws = ";
  EXPECT_EQ(calls_to_grow(draws, huge + "64", huge + "70"), 301 * 70);
}

TEST(Turns, MakeEachCallOnceOnManyThreadsAndAfterStops) {
  const testing::OnThreads threads(3);
  testing::Stopping stopping(2);
  const std::vector<int> made = stopping.run([](const Poll& poll) {
    std::vector<int> times(5000);
    call_in_turns(
        std::ssize(times), poll, {"calls", {}}, [&](State& state) { state(times); },
        [&](Range& left, const Poll& /*poll*/) {
          const int64_t end = std::min<int64_t>(left.end, left.begin + 1 + mix(left.begin) % 90);
          while (left.begin < end) ++times[left.begin++];
        });
    return times;
  });
  EXPECT_EQ(made, std::vector<int>(5000, 1));
  EXPECT_GE(stopping.stops, 3);
}

}  // namespace
}  // namespace parlour::user
