#include "games/cribbage/survivors/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "games/cribbage/census/whole.hpp"
#include "games/cribbage/survivors/families.hpp"

namespace parlour::cribbage {
namespace {

constexpr int64_t largest_played_total = 300'000;

using Column = std::vector<int64_t> SurvivorTable::*;
constexpr std::array<std::pair<std::string_view, Column>, 5> columns{{
    {"multiplier", &SurvivorTable::multiplier},
    {"total", &SurvivorTable::total},
    {"cleared", &SurvivorTable::cleared},
    {"cycle", &SurvivorTable::cycle},
    {"smallest", &SurvivorTable::smallest},
}};

SurvivorRow play_coprime_starts(int64_t multiplier, int64_t total) {
  SurvivorRow row;
  for (int64_t a = total - 1; a > 0; --a) {
    const Outcome outcome = play(a, total - a, {{multiplier}}).outcome;
    if (outcome == Outcome::bust || std::gcd(a, total) != 1) continue;
    ++(outcome == Outcome::cleared ? row.cleared : row.cycle);
    row.smallest = a;
  }
  return row;
}

// The total need not be in the table.
void check_total(const SurvivorTable& table, int64_t multiplier, int64_t total, Audit& audit) {
  SurvivorRow own;
  SurvivorRow with_divisors;
  const Range rows = table.rows_of(multiplier);
  for (int64_t row = rows.begin; row < rows.end; ++row) {
    if (table.total[row] < 2 || total % table.total[row] != 0) continue;
    with_divisors.cleared += table.cleared[row];
    with_divisors.cycle += table.cycle[row];
    if (table.total[row] == total)
      own = {table.cleared[row], table.cycle[row], table.smallest[row]};
  }

  const std::string item = fmt::format("multiplier={} total={}", multiplier, total);
  if (total <= largest_played_total) {
    const SurvivorRow played = play_coprime_starts(multiplier, total);
    audit.expect_equal("cleared", item, own.cleared, played.cleared);
    audit.expect_equal("cycle", item, own.cycle, played.cycle);
    if (own != SurvivorRow{}) audit.expect_equal("smallest", item, own.smallest, played.smallest);
    return;
  }

  const int64_t a = own.smallest;
  if (own != SurvivorRow{} && (a < 1 || a >= total || std::gcd(a, total) != 1 ||
                               play(a, total - a, {{multiplier}}).outcome == Outcome::bust)) {
    audit.report_wrong("smallest", fmt::format("{} has {}, which is no survivor", item, a));
  }
  // Every survivor of a total is a coprime one of a divisor, and the census shares no search code.
  const WholeCensus census(multiplier, total);
  if (census.parts() > 1) return;
  const Census counted = census.run(0, never_stop);
  const std::string with_item = item + " with its divisors";
  audit.expect_equal("cleared", with_item, with_divisors.cleared, counted.cleared);
  audit.expect_equal("cycle", with_item, with_divisors.cycle, counted.cycle);
}

}  // namespace

SurvivorTable SurvivorTable::read(const Stored& stored) {
  SurvivorTable table;
  const int64_t rows = stored.size("total");
  if (rows == 0) return table;
  for (const auto& [name, column] : columns) table.*column = stored.wholes(name, {0, rows});
  return table;
}

void SurvivorTable::put(Output& output) const {
  if (total.empty()) return;
  for (const auto& [name, column] : columns) output.put(name, 0, std::span(this->*column));
}

std::vector<int64_t> SurvivorTable::starts() const {
  std::vector<int64_t> sums(total.size());
  std::ranges::transform(cleared, cycle, sums.begin(), std::plus());
  return sums;
}

Range SurvivorTable::rows_of(int64_t wanted_multiplier) const {
  const auto [first, end] =
      std::equal_range(multiplier.begin(), multiplier.end(), wanted_multiplier);
  return {first - multiplier.begin(), end - multiplier.begin()};
}

Table SurvivorTable::findings(std::span<const int64_t> multipliers) const {
  Table table{
      {"multiplier", "totals", "largest total", "cleared", "cycle"}, {}, std::ssize(multipliers)};
  for (const int64_t m : multipliers.first(std::min<size_t>(multipliers.size(), 8))) {
    const Range rows = rows_of(m);
    const auto sum = [&](const std::vector<int64_t>& counts) {
      return with_commas(std::reduce(counts.begin() + rows.begin, counts.begin() + rows.end));
    };
    table.rows.push_back({std::to_string(m), with_commas(rows.size()),
                          rows.size() > 0 ? with_commas(total[rows.end - 1]) : "none", sum(cleared),
                          sum(cycle)});
  }
  return table;
}

std::string SurvivorTable::audit(std::span<const int64_t> multipliers, int64_t max_total,
                                 Audit& audit) const {
  const int64_t checked = audit.sum_over(audit.samples, [&](int64_t sample, Audit& own) {
    if (sample % 2 == 0 && !total.empty()) {
      const int64_t row = own.pick(std::ssize(total));
      if (multiplier[row] >= 3 && total[row] >= 2 && total[row] <= max_total) {
        check_total(*this, multiplier[row], total[row], own);
      } else {
        own.report_wrong("total", fmt::format("row {} lies outside the sweep", row));
      }
      return 1;
    }
    // To find a missing row: most cycles have a total that divides m^k - 1 or m^k + 1.
    const int64_t m = multipliers[own.pick(std::ssize(multipliers))];
    std::vector<int64_t> likely{2 + own.pick(max_total - 1)};
    for (int128_t power = m; power < max_total; power *= m) {
      likely.push_back(static_cast<int64_t>(power - 1));
      likely.push_back(static_cast<int64_t>(power + 1));
    }
    check_total(*this, m, likely[own.pick(std::ssize(likely))], own);
    return 1;
  });
  return fmt::format(
      "{} totals: up to {} with every start played by the literal rules, and beyond with the "
      "smallest start played and, where quick, the counts matched to a census",
      checked, with_commas(largest_played_total));
}

}  // namespace parlour::cribbage
