// What the fast methods read and write: lines of starts in, fates out.
#pragma once

#include <vector>

#include "core/poll.hpp"
#include "games/cribbage/rules.hpp"
#include "games/cribbage/solver/narrow_column.hpp"

namespace parlour::cribbage {

// Starts in which one amount is fixed and the other rises evenly: part of a row or column of a map.
struct Line {
  bool a_is_fixed = true;
  int64_t fixed = 0;
  int64_t first = 0;  // of the other amount
  int64_t step = 1;   // at least 1
  int64_t size = 0;
  int64_t position = 0;  // of the first start's fate
  int64_t stride = 1;    // from one position to the next; it may be negative

  int64_t amount_at(int64_t index) const { return first + index * step; }
  int64_t a_at(int64_t index) const { return a_is_fixed ? fixed : amount_at(index); }
  int64_t total_at(int64_t index) const { return fixed + amount_at(index); }
  int64_t position_at(int64_t index) const { return position + index * stride; }
};

// What to work out for each start. The less is wanted, the faster it goes.
struct Detail {
  bool outcome = false;
  bool games = false;
  bool period = false;
  bool of_cycles = true;  // if not, `games` and `period` mean nothing for a start that cycles

  bool measures_cycles() const { return of_cycles && (games || period); }
};
inline constexpr Detail full_detail{true, true, true};

// What nearly all starts come to. Only the others are counted one by one.
inline Outcome usual_outcome(Fraction multiplier) {
  return multiplier > Fraction{2} ? Outcome::bust : Outcome::cycle;
}

// The fates of some starts, by position.
struct Fates {
  struct Unusual {
    int32_t position;
    Outcome outcome;
  };

  explicit Fates(Detail wanted) : detail(wanted) {}

  // For a size below 2^31.
  void reset(int64_t size) {
    if (detail.outcome) outcomes.resize(size);
    games.reset(size);
    periods.reset(size);
    unusual.clear();
  }
  // Comes before anything else is written to these positions.
  void expect(Range positions, Outcome usual) {
    if (!detail.outcome) return;
    std::fill_n(outcomes.data() + positions.begin, positions.size(), static_cast<int8_t>(usual));
  }
  void set(int64_t position, const Fate& fate, Outcome usual) {
    if (fate.outcome != usual) {
      unusual.push_back({static_cast<int32_t>(position), fate.outcome});
      if (detail.outcome) outcomes[position] = static_cast<int8_t>(fate.outcome);
    }
    if (detail.games) games.set(position, fate.games);
    if (detail.period) periods.set(position, fate.period);
  }
  // Needs full detail.
  Fate at(int64_t position) const {
    return {static_cast<Outcome>(outcomes[position]), games.at(position), periods.at(position)};
  }

  Detail detail;
  std::vector<int8_t> outcomes;
  NarrowColumn games;
  NarrowColumn periods;
  std::vector<Unusual> unusual;  // whatever the detail, and in no order
};

// The stride of a pacer whose steps are the starts that are settled.
inline constexpr int64_t starts_between_polls = 1024;

}  // namespace parlour::cribbage
