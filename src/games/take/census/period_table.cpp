// Each point has two totals, with the period as their key: how many sets have it, and the least
// number of such a set. So a table takes memory for its rows alone. A point of only a few blocks
// keeps each block's rows in one list instead, which costs far less for each row.

#include "games/take/census/period_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "games/take/parameters.hpp"

namespace parlour::take {
namespace {

std::string counts_name(int64_t point) { return fmt::format("sets by period {}", point); }
std::string firsts_name(int64_t point) { return fmt::format("first by period {}", point); }

// Frozen, since they say what a block adds to the totals.
constexpr std::string_view listed_rows = "period rows";
constexpr int64_t most_listed_parts = 8;

using TableRow = std::array<int64_t, 3>;  // the period, its sets, and the first of them

std::vector<TableRow> rows_of(const Totals& totals, int64_t point) {
  std::vector<TableRow> listed;
  for (int64_t part = 0; part < most_listed_parts; ++part) {
    const std::span<const int64_t> list = totals.at(listed_rows, point * most_listed_parts + part);
    for (size_t i = 0; i < list.size(); i += 3)
      listed.push_back({list[i], list[i + 1], list[i + 2]});
  }
  std::ranges::sort(listed);
  std::vector<TableRow> rows;
  for (const auto [period, sets, first] : listed) {
    if (rows.empty() || rows.back()[0] != period) rows.push_back({period, 0, first});
    rows.back() = {period, rows.back()[1] + sets, std::min(rows.back()[2], first)};
  }
  const Totals::Lists& firsts = totals.all(firsts_name(point));
  for (const auto& [period, sets] : totals.all(counts_name(point))) {
    rows.push_back({period, sets[0], firsts.at(period)[0]});
  }
  return rows;
}

// The numbers follow the lexicographic order.
int64_t number_of(const Moves& moves, const CensusSets& sets) {
  Range numbers{0, sets.count().value()};
  while (numbers.size() > 1) {
    const int64_t middle = numbers.begin + numbers.size() / 2;
    (moves < sets.at(middle) ? numbers.end : numbers.begin) = middle;
  }
  return numbers.begin;
}

Dataset entry_column(const std::string& name, Type type, std::string help) {
  return {.name = "entry_" + name,
          .type = type,
          .dimensions = {"entry"},
          .help = std::move(help),
          .stored_with = std::string(period_table_name)};
}

// Puts the value of one axis for each row.
template <class Cell>
void put_axis_column(const Sweep& sweep, std::string_view axis, const std::vector<int64_t>& rows,
                     Output& output) {
  const std::string name = fmt::format("entry_{}", axis);
  if (!sweep.stores(name)) return;
  std::vector<Cell> cells;
  for (int64_t point = 0; point < std::ssize(rows); ++point) {
    const Value value = sweep.value_at(point, axis);
    cells.insert(cells.end(), rows[point], typed<Cell>(value));
  }
  output.put(name, 0, cells);
}

}  // namespace

std::vector<Dataset> period_table_datasets(const std::vector<std::string>& axes) {
  Dataset family = entry_column("family", Type::text, "the family, if the sweep has that axis");
  family.needs_axis = keys::family.name;
  return {
      {.name = std::string(period_table_name),
       .dimensions = axes,
       .help =
           "how many distinct periods the decided sets have; the datasets along entry list them",
       .presence = Presence::on_request},
      entry_column("sequence", Type::text, "the sequence"),
      entry_column("move_count", Type::int64, "the move_count"),
      entry_column("largest_move", Type::int64, "the largest move"),
      family,
      entry_column("period", Type::int64, "a period that occurs at that point"),
      entry_column("sets", Type::int64, "sets that have this period"),
      entry_column("moves", Type::text, "the first of those sets in lexicographic order")};
}

void add_to_period_table(const PeriodCounts& counts, int64_t point, int64_t part, int64_t parts,
                         Totals& totals) {
  std::vector<TableRow> rows;
  for (const auto& [period, count] : counts.by_period)
    rows.push_back({period, count.sets, count.first});
  std::ranges::sort(rows);
  if (parts <= most_listed_parts) {
    std::vector<int64_t> list;
    for (const TableRow& row : rows) list.insert(list.end(), row.begin(), row.end());
    if (!list.empty()) totals.add(listed_rows, point * most_listed_parts + part, list);
    return;
  }
  const std::string counts_total = counts_name(point);
  const std::string firsts_total = firsts_name(point);
  for (const auto [period, sets, first] : rows) {
    totals.add(counts_total, period, std::array{sets});
    totals.keep_least(firsts_total, period, std::array{first});
  }
}

PeriodCounts restored_period_counts(const EarlierPoint& earlier, const CensusSets& sets) {
  const Stored& stored = *earlier.stored;
  const std::vector<int64_t> before = stored.wholes(period_table_name, {0, earlier.point});
  const int64_t first_row = std::reduce(before.begin(), before.end());
  const Range rows{first_row, first_row + earlier.whole(period_table_name)};
  const std::vector<int64_t> periods = stored.wholes("entry_period", rows);
  const std::vector<int64_t> counts = stored.wholes("entry_sets", rows);
  const std::vector<std::string> firsts = stored.texts("entry_moves", rows);
  PeriodCounts restored;
  for (size_t i = 0; i < periods.size(); ++i) {
    restored.by_period[periods[i]] = {counts[i], number_of(stored_moves(firsts[i]), sets)};
  }
  return restored;
}

int64_t period_table_rows(const Totals& totals, int64_t points) {
  int64_t rows = 0;
  for (int64_t point = 0; point < points; ++point) rows += std::ssize(rows_of(totals, point));
  return rows;
}

void put_period_table(const Sweep& sweep, const std::vector<CensusPoint>& points,
                      const Totals& totals, Output& output) {
  std::vector<int64_t> rows;
  std::vector<int64_t> periods;
  std::vector<int64_t> sets;
  std::vector<std::string> moves;
  for (int64_t point = 0; point < std::ssize(points); ++point) {
    const std::vector<TableRow> table = rows_of(totals, point);
    rows.push_back(std::ssize(table));
    for (const auto [period, count, first] : table) {
      periods.push_back(period);
      sets.push_back(count);
      moves.push_back(text_of(points[point].numbered_sets().at(first)));
    }
  }
  output.put(period_table_name, 0, rows);
  put_axis_column<std::string>(sweep, keys::sequence.name, rows, output);
  put_axis_column<int64_t>(sweep, keys::move_count.name, rows, output);
  put_axis_column<int64_t>(sweep, keys::largest_move.name, rows, output);
  put_axis_column<std::string>(sweep, keys::family.name, rows, output);
  output.put("entry_period", 0, periods);
  output.put("entry_sets", 0, sets);
  output.put("entry_moves", 0, moves);
}

}  // namespace parlour::take
