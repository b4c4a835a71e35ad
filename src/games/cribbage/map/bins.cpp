#include "games/cribbage/map/bins.hpp"

#include <array>
#include <map>

namespace parlour::cribbage {
namespace {

// The totals keep each outcome under its name, in lists of this many cells.
constexpr int64_t cells_per_key = 512;

std::vector<int64_t> counts_in(const Totals& totals, std::string_view outcome, Range cells) {
  std::vector<int64_t> counts(cells.size());
  for (int64_t key = cells.begin / cells_per_key; key * cells_per_key < cells.end; ++key) {
    const std::span<const int64_t> list = totals.at(outcome, key);
    const int64_t first = key * cells_per_key;
    const int64_t end = std::min(first + std::ssize(list), cells.end);
    for (int64_t cell = std::max(first, cells.begin); cell < end; ++cell) {
      counts[cell - cells.begin] = list[cell - first];
    }
  }
  return counts;
}

std::vector<int64_t> sizes_of(const Bins& bins, Range some) {
  std::vector<int64_t> sizes(some.size());
  for (int64_t i = 0; i < some.size(); ++i) sizes[i] = bins.indices(some.begin + i).size();
  return sizes;
}

}  // namespace

Axis Bins::scale(std::string name, const Amounts& amounts) const {
  std::vector<Value> firsts;
  firsts.reserve(count_);
  for (int64_t bin = 0; bin < count_; ++bin)
    firsts.emplace_back(Fraction{amounts[first_index(bin)]});
  return {std::move(name), Kind::whole, std::move(firsts)};
}

void MapBins::count(std::span<const Fates::Unusual> unusual, int64_t first_position,
                    Counts& counts) const {
  for (const auto [position, outcome] : unusual) {
    const auto [plane, row, column] = starts_.place_of(first_position + position);
    const int64_t cell = (plane * a.count() + a.of(row)) * b.count() + b.of(column);
    std::vector<int64_t>& list = counts[index_of(outcome)][cell / cells_per_key];
    if (cell % cells_per_key >= std::ssize(list)) list.resize(cell % cells_per_key + 1);
    ++list[cell % cells_per_key];
  }
}

void MapBins::add(const Counts& counts, Totals& totals) {
  for (size_t outcome = 0; outcome < counts.size(); ++outcome) {
    for (const auto& [key, list] : counts[outcome]) totals.add(outcome_names[outcome], key, list);
  }
}

void MapBins::restore(const EarlierPoint& earlier, int64_t plane, Totals& totals) const {
  const int64_t theirs = earlier.point / starts_.plane_size() * cells_per_plane();
  const int64_t ours = plane * cells_per_plane();
  const Outcome usual = usual_outcome(starts_.stakes(plane).multiplier);
  for (int64_t done = 0; done < cells_per_plane();) {
    const int64_t place = (ours + done) % cells_per_key;
    const int64_t count = std::min(cells_per_key - place, cells_per_plane() - done);
    for (const std::string_view outcome : outcome_names) {
      if (outcome == name_of(usual)) continue;
      std::vector<int64_t> list =
          earlier.stored->wholes(outcome, {theirs + done, theirs + done + count});
      if (std::ranges::count(list, 0) == count) continue;
      list.insert(list.begin(), place, 0);
      totals.add(outcome, (ours + done) / cells_per_key, list);
    }
    done += count;
  }
}

std::array<int64_t, outcome_names.size()> MapBins::in_plane(const Totals& totals,
                                                            int64_t plane) const {
  std::array<int64_t, outcome_names.size()> sums{};
  const int64_t end = (plane + 1) * cells_per_plane();
  for (int64_t first = plane * cells_per_plane(); first < end; first += cells_per_key) {
    for (size_t outcome = 0; outcome < sums.size(); ++outcome) {
      const Range cells{first, std::min(end, first + cells_per_key)};
      for (const int64_t count : counts_in(totals, outcome_names[outcome], cells))
        sums[outcome] += count;
    }
  }
  const int64_t unusual = sums[0] + sums[1] + sums[2] + sums[3];
  sums[index_of(usual_outcome(starts_.stakes(plane).multiplier))] =
      starts_.a.size() * starts_.b.size() - unusual;
  return sums;
}

void MapBins::put(const Totals& totals, Range cells, Output& output) const {
  std::array<std::vector<int64_t>, outcome_names.size()> counts;
  for (size_t outcome = 0; outcome < counts.size(); ++outcome) {
    counts[outcome] = counts_in(totals, outcome_names[outcome], cells);
  }

  // A chunk is whole rows of cells, or a stretch of one.
  const int64_t first_column = cells.begin % b.count();
  const std::vector<int64_t> widths =
      sizes_of(b, {first_column, std::min(b.count(), first_column + cells.size())});
  for (int64_t i = 0, row = cells.begin / b.count(); i < cells.size(); ++row) {
    const int64_t height = a.indices(row % a.count()).size();
    const Outcome usual = usual_outcome(starts_.stakes(row / a.count()).multiplier);
    for (const int64_t width : widths) {
      const int64_t unusual = counts[0][i] + counts[1][i] + counts[2][i] + counts[3][i];
      counts[index_of(usual)][i++] = height * width - unusual;
    }
  }

  NarrowColumn column;
  for (size_t outcome = 0; outcome < counts.size(); ++outcome) {
    column.assign(counts[outcome]);
    column.put(output, outcome_names[outcome], cells.begin);
  }
}

}  // namespace parlour::cribbage
