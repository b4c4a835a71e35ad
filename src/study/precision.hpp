// Stopping a point once its estimate is precise enough.
//
// A point is judged only at the rungs of a fixed ladder of sample counts, and stops at the first
// rung that passes. So its values are those of a plain sweep with that many samples, however the
// work was shared out or interrupted.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/statistics.hpp"
#include "study/sweep.hpp"

namespace parlour {

// An estimate, and half the width of its 95% interval.
struct Margin {
  double estimate = 0;
  double half_width = 0;
};

Margin margin_of(const Chance& chance);
// A mean's standard error is small or 0 while a rare value has not turned up, so its margin has a
// floor: a value `unseen_distance` from the mean may be that rare. docs/methods/precision.md gives
// the coverage.
Margin margin_of(const Mean& mean, int64_t count, double unseen_distance);

// What a sweep asks of each point.
class Precision {
 public:
  explicit Precision(const Sweep& sweep);

  const std::string& dataset() const { return dataset_; }
  // Half the interval's width, divided by what it may be, so 1 or less passes. It is infinite where
  // nothing would do.
  double shortfall(const Margin& margin) const;
  // The ways of passing this one that an estimate which failed the other may still have. Empty if
  // there are none.
  std::optional<Precision> beyond(const Precision& other) const;

 private:
  std::string dataset_;
  Fraction relative_;
  Fraction absolute_;
};

// The rungs, and the slices of samples that lead up to each. Frozen: see Plan.
class Ladder {
 public:
  static constexpr int64_t first_rung = 1024;
  // Every slice begins at a multiple of this.
  static constexpr int64_t alignment = 64;

  // `samples_in_block` is as many as make a block of the usual length.
  Ladder(int64_t most_samples, int64_t samples_in_block);

  int rungs() const { return static_cast<int>(rungs_.size()); }
  int64_t samples_at(int rung) const { return rungs_[rung].samples.end; }
  // The first rung with at least that many samples.
  int rung_that_holds(int64_t samples) const;

  int64_t slices() const { return slices_up_to(rungs() - 1); }
  int64_t slices_up_to(int rung) const { return rungs_[rung].slices.end; }
  int rung_of(int64_t slice) const;
  Range samples_of(int64_t slice) const;

 private:
  struct Rung {
    Range samples;  // those that it adds
    Range slices;
    int64_t slice_size;
  };

  std::vector<Rung> rungs_;
};

}  // namespace parlour
