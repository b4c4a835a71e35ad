#include <parlour/study.hpp>

#include "rules.hpp"

void parlour::user::declare(Catalog& catalog) {
  for (const bool adds : {false, true}) {
    auto study = catalog.sampled(adds ? "dice" : "rolls", "A game of dice", "plays");
    const auto faces = study.axis("faces", "the faces of a die", Whole{1});
    const auto dice = study.setting("dice", "how many to add up", Whole{1, 1000, 16});
    const auto odd = study.chance("odd_chance", "chance of an odd score");
    const auto score = study.mean("mean_score", "mean score");
    study.histogram("scores", "plays with that score", score, study.dimension("score", 128));
    const auto observe = [=](Sample& sample, int64_t value) {
      sample.set(odd, value % 2 == 1);
      sample.set(score, value);
    };
    if (adds) {
      study.play([=](Sample& sample) {
        observe(sample, sum_of_dice(sample.random, sample[faces], sample[dice]));
      });
    } else {
      study.play([=](Sample& sample) {
        observe(sample, rolls_until_highest(sample.random, sample[faces]));
      });
    }
  }

  auto study = catalog.exact("collatz", "How long Collatz's rule takes to fall");
  const auto start = study.axis("start", "the first number", Whole{1, 1'000'000'000});
  const auto steps = study.whole("steps", "the steps");
  study.solve([=](Point& point) { point.set(steps, steps_to_fall(point[start])); });
}
