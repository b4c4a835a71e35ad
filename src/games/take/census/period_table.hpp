// The optional table of take.census, which has a row for each point and each period there.
#pragma once

#include <string>
#include <vector>

#include "games/take/census/point.hpp"
#include "study/output.hpp"

namespace parlour::take {

// Under this name `store` asks for the table, and the file holds each point's number of rows.
inline constexpr std::string_view period_table_name = "period_table";

std::vector<Dataset> period_table_datasets(const std::vector<std::string>& axes);

// `counts` are those of one of the point's `parts`.
void add_to_period_table(const PeriodCounts& counts, int64_t point, int64_t part, int64_t parts,
                         Totals& totals);
// The rows of an earlier point, whose sets are `sets`.
PeriodCounts restored_period_counts(const EarlierPoint& earlier, const CensusSets& sets);
int64_t period_table_rows(const Totals& totals, int64_t points);
void put_period_table(const Sweep& sweep, const std::vector<CensusPoint>& points,
                      const Totals& totals, Output& output);

}  // namespace parlour::take
