// Every kind of parameter, dataset and random number that <parlour/study.hpp> has in 1.2.0.
#include <array>
#include <parlour/study.hpp>

namespace {

using namespace parlour::user;

void declare_draws(Catalog& catalog) {
  auto study = catalog.sampled("own.draws", "One draw of each kind", "draws");
  const auto sides = study.axis("sides", "a die's sides", Whole{.least = 1, .most = 100});
  const auto bias = study.axis("bias", "a coin's chance of heads", Number{.most = {1}});
  const auto heads = study.chance("heads_chance", "chance of heads");
  const auto roll = study.mean("mean_roll", "mean roll", {.most = 99});
  const auto byte = study.mean("mean_byte", "mean of the top eight bits", {.most = 255});
  const auto percent = study.mean("mean_percent", "mean of a uniform percentage", {.most = 99});
  const auto rising = study.chance("rising_chance", "chance that two normal numbers rise");
  study.histogram("roll_histogram", "draws of that roll", roll, study.dimension("roll", 8));
  study.play([=](Sample& sample) {
    sample.set(heads, sample.random.happens(sample[bias]));
    sample.set(roll, sample.random.below(sample[sides]));
    sample.set(byte, sample.random.bits() >> 56);
    sample.set(percent, static_cast<int>(100 * sample.random.uniform()));
    const double first = sample.random.normal();
    sample.set(rising, first < sample.random.normal());
  });
}

void declare_sums(Catalog& catalog) {
  auto study = catalog.exact("own.sums", "Sums of a set");
  const auto terms = study.axis("terms", "the set", Set{.most = 100});
  const auto scale = study.axis("scale", "a factor", Whole{.most = 1'000'000});
  const auto word = study.setting("word", "a word", Choice{{"yes", "no"}, "yes"});
  const Dimension end = study.dimension("end", 2, 1);
  const auto sum = study.whole("sum", "the scaled sum");
  const auto half = study.real("half", "half of it");
  const auto echo = study.text("echo", "the word");
  const auto ends = study.wholes("ends", "the least and greatest term", end);
  const auto halves = study.reals("halves", "half of each", end);
  study.solve([=](Point& point) {
    const auto set = point[terms];
    int64_t total = 0;
    for (const int64_t term : set) total += term * point[scale];
    point.set(sum, total);
    point.set(half, Ratio{total, 2}.value());
    point.set(echo, point[word]);
    point.set(ends, std::array{set.front(), set.back()});
    point.set(halves, std::array{Ratio{set.front(), 2}.value(), Ratio{set.back(), 2}.value()});
  });
}

}  // namespace

void parlour::user::declare(Catalog& catalog) {
  declare_draws(catalog);
  declare_sums(catalog);
}
