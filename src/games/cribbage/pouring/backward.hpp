// The games that every start of one total needs.
#pragma once

#include <functional>

#include "core/poll.hpp"
#include "core/state.hpp"
#include "games/cribbage/pouring/batch.hpp"

namespace parlour::cribbage {

struct PouringTotal {
  int64_t multiplier = 2;
  int64_t players = 3;
  int64_t total = 3;  // from `players` to largest_pouring_total
};

struct PouringCensus {
  std::vector<int64_t> histogram{0};  // starts by the games that they need, up to the most
  int64_t never = 0;
  Purses hardest;  // the first of those that need the most; empty if none can be cleared

  int64_t most_games() const { return hardest.empty() ? -1 : std::ssize(histogram) - 1; }
  void visit(State& state) { state(histogram, never, hardest); }
  bool operator==(const PouringCensus&) const = default;
};

// Is told of all the starts that can be cleared, some at a time and by several threads at once.
using StartVisit = std::function<void(const StartBatch& starts, int64_t games)>;

PouringCensus search_backwards(const PouringTotal& searched, const Poll& poll,
                               const StartVisit& visit = nullptr);

// Both are estimates, and take any total.
double backward_search_bytes(const PouringTotal& searched);
double backward_search_nanoseconds(const PouringTotal& searched);

}  // namespace parlour::cribbage
