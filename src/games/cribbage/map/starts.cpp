#include "games/cribbage/map/starts.hpp"

#include "games/cribbage/parameters.hpp"

namespace parlour::cribbage {
namespace {

// Turned round if the amounts fall.
Line line_along(const Amounts& amounts, Range indices, Line line) {
  line.size = indices.size();
  line.step = std::abs(amounts.step());
  line.first = amounts[amounts.step() > 0 ? indices.begin : indices.end - 1];
  if (amounts.step() < 0) {
    line.position = line.position_at(line.size - 1);
    line.stride = -line.stride;
  }
  return line;
}

// What a plane would cost with no table of periods: a factoring for each diagonal, and a small part
// of one for each start.
double factorings(const Amounts& a, const Amounts& b) {
  const auto height = static_cast<double>(a.size());
  const auto width = static_cast<double>(b.size());
  return height + width + height * width / 32;
}

}  // namespace

Amounts::Amounts(const Axis& axis) : size_(axis.size()), greatest_(axis.greatest().numerator) {
  if (const Progression* progression = axis.progression()) {
    first_ = progression->first;
    step_ = progression->step;
  } else {
    for (int64_t i = 0; i < size_; ++i) list_.push_back(axis.whole(i));
  }
}

int64_t Amounts::bound(Range indices) const {
  return list_.empty() ? std::max((*this)[indices.begin], (*this)[indices.end - 1]) : greatest_;
}

Amounts Amounts::first_only() const {
  Amounts one = *this;
  one.size_ = 1;
  one.step_ = 0;
  one.list_ = {(*this)[0]};
  return one;
}

MapStarts::MapStarts(const Sweep& sweep)
    : a(sweep.is_linked(keys::a.name) ? Amounts(sweep.axis(keys::a)).first_only()
                                      : Amounts(sweep.axis(keys::a))),
      b(sweep.axis(keys::b)),
      max_games(sweep.setting(keys::max_games)),
      periods(PeriodTable::repaid_by(factorings(a, b), largest_total())),
      sweep_(sweep),
      multipliers_(sweep.axis(keys::multiplier)) {
  if (sweep.is_linked(keys::a.name)) linked_a_.emplace(sweep.axis(keys::a));
  const Axis& roundings = sweep.axis(keys::rounding);
  for (int64_t i = 0; i < roundings.size(); ++i)
    roundings_.push_back(typed<Rounding>(roundings.value(i)));
}

// A map may have a plane for each start, so this avoids looking the axes up.
Stakes MapStarts::stakes(int64_t plane) const {
  if (sweep_.is_linked(keys::multiplier.name))
    return {multipliers_.fraction(plane), roundings_[plane]};
  const int64_t roundings = std::ssize(roundings_);
  return {multipliers_.fraction(plane / roundings), roundings_[plane % roundings]};
}

bool MapStarts::goes_by_rows(int64_t height, int64_t width) const {
  // Rows lie together in memory, so they win unless they are short.
  return a.step() == 0 || (b.step() != 0 && width >= std::min<int64_t>(height, 256));
}

void MapStarts::solve(const Slab& tile, Solver& solver, const Recall& recall) const {
  const int64_t width = tile.columns.size();
  solver.fates.reset(tile.rows.size() * width);
  int64_t plane = tile.rows.begin / a.size();
  for (int64_t row = tile.rows.begin; row < tile.rows.end; ++plane) {
    const int64_t top = plane * a.size();
    const Range rows{row - top, std::min(tile.rows.end - top, a.size())};
    const int64_t position = (row - tile.rows.begin) * width;
    solver.use(stakes(plane), a.bound(rows) + b.bound(tile.columns),
               {position, position + rows.size() * width});
    if (!recall || !recall(plane, {rows, tile.columns}, position)) {
      add_rectangle(rows, tile.columns, position, solver);
    }
    row += rows.size();
  }
  solver.finish();
}

void MapStarts::add_rectangle(Range rows, Range columns, int64_t position, Solver& solver) const {
  const int64_t width = columns.size();
  if (are_linked()) return add_one_by_one(rows, columns, position, solver);
  if (goes_by_rows(rows.size(), width)) {
    if (b.step() == 0 || width < shortest_line) {
      return add_one_by_one(rows, columns, position, solver);
    }
    for (int64_t row = rows.begin; row < rows.end; ++row, position += width) {
      solver.add(
          line_along(b, columns, {.a_is_fixed = true, .fixed = a[row], .position = position}));
    }
  } else {
    if (rows.size() < shortest_line) return add_one_by_one(rows, columns, position, solver);
    for (int64_t column = columns.begin; column < columns.end; ++column, ++position) {
      solver.add(line_along(
          a, rows,
          {.a_is_fixed = false, .fixed = b[column], .position = position, .stride = width}));
    }
  }
}

void MapStarts::add_one_by_one(Range rows, Range columns, int64_t position, Solver& solver) const {
  std::array<int64_t, 256> some_a;
  std::array<int64_t, 256> some_b;
  size_t size = 0;
  const auto hand_over = [&] {
    solver.add({some_a.data(), size}, {some_b.data(), size}, position);
    position += static_cast<int64_t>(size);
    size = 0;
  };
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    for (int64_t column = columns.begin; column < columns.end; ++column) {
      if (size == some_a.size()) hand_over();
      some_a[size] = a_at(row, column);
      some_b[size++] = b[column];
    }
  }
  hand_over();
}

}  // namespace parlour::cribbage
