// Counts a map's outcomes by bin. A cell is one place in [multiplier, rounding, a_bin, b_bin].
#pragma once

#include <array>
#include <string>

#include "games/cribbage/map/starts.hpp"
#include "study/output.hpp"

namespace parlour::cribbage {

// Value number i of n falls in bin floor(i * count / n).
class Bins {
 public:
  Bins(int64_t values, int64_t most_bins) : values_(values), count_(std::min(values, most_bins)) {}

  int64_t count() const { return count_; }
  int64_t of(int64_t index) const {
    return count_ == 1 ? 0 : static_cast<int64_t>(uint128_t(index) * count_ / values_);
  }
  Range indices(int64_t bin) const { return {first_index(bin), first_index(bin + 1)}; }
  // Each bin's first value.
  Axis scale(std::string name, const Amounts& amounts) const;

 private:
  int64_t first_index(int64_t bin) const {
    return static_cast<int64_t>((uint128_t(bin) * values_ + count_ - 1) / count_);
  }

  int64_t values_;
  int64_t count_;
};

// Only the unusual outcomes are counted; the usual one is the rest of its cell.
class MapBins {
 public:
  MapBins(const MapStarts& starts, int64_t most_bins)
      : a(starts.a.size(), most_bins), b(starts.b.size(), most_bins), starts_(starts) {}

  int64_t cells_per_plane() const { return a.count() * b.count(); }
  int64_t cells() const { return starts_.planes() * cells_per_plane(); }

  // Counts the fates of a tile that begins at that position. A block adds its counts to the totals
  // once, since neighbouring tiles share most cells.
  using Counts = std::array<Totals::Lists, outcome_names.size()>;
  void count(std::span<const Fates::Unusual> unusual, int64_t first_position, Counts& counts) const;
  static void add(const Counts& counts, Totals& totals);
  // Counts a whole plane, as the plane of an earlier map with the same bins was counted.
  void restore(const EarlierPoint& earlier, int64_t plane, Totals& totals) const;
  // Puts the four counts of some cells.
  void put(const Totals& totals, Range cells, Output& output) const;
  // The four counts of all the cells of one multiplier and rounding.
  std::array<int64_t, outcome_names.size()> in_plane(const Totals& totals, int64_t plane) const;

  const Bins a;
  const Bins b;

 private:
  const MapStarts& starts_;
};

}  // namespace parlour::cribbage
