// Very quick functions, which study.cpp and bare.cpp both run.
#pragma once

#include <cstdint>

// The rolls of a die until one shows its highest face. Its time goes on a branch that cannot be
// predicted.
template <class Random>
int64_t rolls_until_highest(Random& random, int64_t faces) {
  int64_t rolls = 1;
  while (random.below(faces) != faces - 1) ++rolls;
  return rolls;
}

// This has no such branch, so nothing hides the engine's own work.
template <class Random>
int64_t sum_of_dice(Random& random, int64_t faces, int64_t dice) {
  int64_t sum = 0;
  for (int64_t die = 0; die < dice; ++die) sum += random.below(faces);
  return sum;
}

// The steps of Collatz's rule until the number is below a sixteenth of its start, or is 1.
inline int64_t steps_to_fall(int64_t start) {
  int64_t steps = 0;
  for (int64_t number = start; number > 1 + (start >> 4); ++steps)
    number = number % 2 == 0 ? number / 2 : (3 * number + 1) / 2;
  return steps;
}
