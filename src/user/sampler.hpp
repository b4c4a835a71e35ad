// Plays the samples of a user's study, and tallies what they observe.
#pragma once

#include <vector>

#include "study/cursors.hpp"
#include "user/arguments.hpp"
#include "user/batch_sums.hpp"
#include "user/turns.hpp"

namespace parlour::user {

// Where the histograms' cells lie in one list.
struct CellLayout {
  CellLayout(const Sweep& sweep, const detail::Declaration& declared);

  struct Place {
    int64_t offset;
    Range values;  // that have a cell of their own
  };
  std::vector<Place> places;
  int64_t cells = 0;
};

// For one turn.
class Sampler final : public detail::Caller {
 public:
  Sampler(const Sweep& sweep, const detail::Declaration& declared, const ArgumentTables& tables,
          const CellLayout& layout, const Poll& poll);

  // Plays at least one of those samples, and moves `begin` past each that it has tallied. False if
  // the turn has run out of time.
  bool play(int64_t point, Range& samples);

  std::vector<Sums> sums;  // by dataset
  std::vector<int64_t> cells;

 private:
  void end_soon() override { count_ = playing_ + 1; }
  void tally_batch();
  std::span<int64_t> observations_of(size_t dataset);

  const Sweep& sweep_;
  const detail::Declaration& declared_;
  const CellLayout& layout_;
  Arguments arguments_;
  PointTexts streams_;
  std::vector<int64_t> observations_;
  Sample given_;
  uint32_t batch_size_ = 1;
  uint32_t playing_ = 0;
  uint32_t count_ = 0;
};

}  // namespace parlour::user
