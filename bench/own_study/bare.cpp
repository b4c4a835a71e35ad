// The functions of rules.hpp in bare OpenMP loops, which store nothing on disk. A thread has one
// xoshiro256++ for all its samples.
//
// usage: own_study_baseline rolls|dice|collatz COUNT [FACES DICE]
#include <omp.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <memory>
#include <string>

#include "rules.hpp"

namespace {

struct Generator {
  int64_t below(int64_t count) {
    auto& [a, b, c, d] = state;
    const uint64_t drawn = std::rotl(a + d, 23) + a;
    const uint64_t shifted = b << 17;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = std::rotl(d, 45);
    return static_cast<int64_t>(__uint128_t{drawn} * static_cast<uint64_t>(count) >> 64);
  }

  std::array<uint64_t, 4> state;
};

template <class Play>
void sample(int64_t count, const Play& play) {
  int64_t odd = 0;
  int64_t sum = 0;
  int64_t squares = 0;
  int64_t scores[128] = {};
#pragma omp parallel reduction(+ : odd, sum, squares, scores)
  {
    Generator random{{0x9E3779B97F4A7C15 * (omp_get_thread_num() + 1U), 0xBF58476D1CE4E5B9, 3, 4}};
#pragma omp for
    for (int64_t i = 0; i < count; ++i) {
      const int64_t score = play(random);
      odd += score % 2;
      sum += score;
      squares += score * score;
      ++scores[std::min<int64_t>(score, 127)];
    }
  }
  std::printf("%ld %ld %ld %ld\n", odd, sum, squares, scores[count % 128]);
}

}  // namespace

int main(int /*count*/, char** words) {
  const std::string game = words[1];
  const int64_t count = std::stoll(words[2]);
  if (game == "collatz") {
    const auto steps = std::make_unique_for_overwrite<int64_t[]>(count);
#pragma omp parallel for schedule(dynamic, 4096)
    for (int64_t i = 0; i < count; ++i) steps[i] = steps_to_fall(i + 1);
    std::printf("%ld\n", steps[count / 2]);
    return 0;
  }
  const int64_t faces = std::stoll(words[3]);
  const int64_t dice = std::stoll(words[4]);
  if (game == "dice") {
    sample(count, [=](Generator& random) { return sum_of_dice(random, faces, dice); });
  } else {
    sample(count, [=](Generator& random) { return rolls_until_highest(random, faces); });
  }
}
