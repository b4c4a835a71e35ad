#pragma once

#include <memory>

#include "games/cribbage/solver/fates.hpp"
#include "games/cribbage/solver/lane_stakes.hpp"

namespace parlour::cribbage {

// Settles any start by playing it, beside a thousand others. Starts wait until there are enough of
// them, so their fates are sure to be written only after finish().
class LanePlayer {
 public:
  // `max_games` limits only multipliers that are not whole.
  LanePlayer(int64_t max_games, Fates& fates, Pacer& progress);
  ~LanePlayer();

  // For the starts that are added next.
  void use(const Stakes& stakes, int64_t largest_total);
  void add(int64_t a, int64_t total, int64_t position);
  void add(const Line& line);
  void finish();

 private:
  template <class Number>
  class Batch;

  template <class Visitor>
  void with_batch(const Visitor& visitor);

  int64_t max_games_;
  Fates& fates_;
  Pacer& progress_;
  int64_t long_batches_ = 0;
  LaneWidth width_ = LaneWidth::floats;
  std::unique_ptr<Batch<float>> floats_;
  std::unique_ptr<Batch<double>> doubles_;
  std::unique_ptr<Batch<int64_t>> integers_;
};

}  // namespace parlour::cribbage
