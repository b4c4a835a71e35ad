// Whether a tower stands, by the literal rule. Lengths are in millimetres.
#pragma once

#include <array>
#include <span>

#include "core/integers.hpp"

namespace parlour::jenga::physical {

inline constexpr float block_length = 75;
inline constexpr float block_width = 25;
inline constexpr float block_height = 15;

// The fall row of a tower that stands.
inline constexpr int no_fall = -1;

// Along x and along y.
using Pair = std::array<float, 2>;

struct Row {
  std::array<float, 3> mass{};    // of the block in each slot; 0 where there is none
  Pair offset{};                  // of its centre from that of the row below
  std::array<float, 3> excess{};  // each block's thickness less block_height
  std::array<double, 2> lean{};   // radians; lean_rows (resting.hpp) keeps it up to date
};

// The axis that a row's blocks run along, and the one that its slots lie across.
constexpr int along_axis(int64_t row) { return static_cast<int>(row & 1); }
constexpr int across_axis(int64_t row) { return 1 - along_axis(row); }

constexpr double slot_centre(int slot) { return (slot - 1) * double{block_width}; }

// Empty unless low < high.
struct Interval {
  double low = 0;
  double high = 0;
};

// What holds a row up, and what it has to hold. Positions are measured from the row's centre.
struct Support {
  // The rows cross at right angles, so the convex hull of their overlap is a rectangle.
  std::array<Interval, 2> contact;
  // Where the line of gravity through the centre of mass of this row and all above meets it.
  std::array<double, 2> line{};

  bool has_contact() const {
    return contact[0].low < contact[0].high && contact[1].low < contact[1].high;
  }
  // How far inside the nearest edge of the contact the line is; negative if it is outside.
  double margin() const;
  bool holds() const { return has_contact() && margin() >= 0; }
};

// `rows` begin at the table, and none is empty. `tilt` is in radians.
Support support_of(std::span<const Row> rows, Pair tilt, int row);

// The least margin of any row.
double least_margin(std::span<const Row> rows, Pair tilt);

// The lowest row whose support does not hold, or no_fall.
int falling_row(std::span<const Row> rows, Pair tilt);

}  // namespace parlour::jenga::physical
