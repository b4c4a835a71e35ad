#pragma once

#include <array>
#include <ostream>

#include "games/cribbage/rules.hpp"

namespace parlour::cribbage {

inline std::ostream& operator<<(std::ostream& out, const Fate& fate) {
  return out << name_of(fate.outcome) << ", games " << fate.games << ", period " << fate.period;
}

struct KnownStart {
  int64_t a;
  int64_t b;
  Stakes stakes;
  Fate fate;
};

// From a separate literal program.
inline constexpr std::array<KnownStart, 10> known_starts{{
    {3, 4, {{2}}, {Outcome::cycle, 0, 3}},
    {1, 11, {{2}}, {Outcome::cycle, 2, 2}},
    {135, 225, {{2}}, {Outcome::cleared, 3, 0}},
    {1, 3, {{3}}, {Outcome::cycle, 0, 2}},
    {2, 7, {{3}}, {Outcome::cleared, 2, 0}},
    {4, 5, {{3}}, {Outcome::bust, 1, 0}},
    {34676, 16493, {{3}}, {Outcome::bust, 49, 0}},
    {3, 4, {{3, 2}, Rounding::down}, {Outcome::cycle, 0, 2}},
    {3, 4, {{3, 2}, Rounding::up}, {Outcome::cycle, 0, 4}},
    {10, 27, {{5, 2}, Rounding::nearest}, {Outcome::bust, 4, 0}},
}};

}  // namespace parlour::cribbage
