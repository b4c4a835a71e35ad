#include "games/cribbage/census/total.hpp"

#include <algorithm>

#include "core/resumable.hpp"
#include "games/cribbage/census/descent.hpp"
#include "games/cribbage/census/doubling.hpp"
#include "games/cribbage/census/fraction.hpp"
#include "games/cribbage/census/whole.hpp"

namespace parlour::cribbage {
namespace {

// Just below 2, rounding up may double every holding that can win.
bool is_doubling(const TotalCensus& counted) {
  const Fraction multiplier = counted.stakes.multiplier;
  if (multiplier.is_whole()) return multiplier.numerator == 2;
  const int128_t most_to_win = counted.total / 2;
  return multiplier < Fraction{2} && counted.stakes.grown(most_to_win) == 2 * most_to_win;
}

// Above doubling a table is still the quicker method for small totals, and more so close to 2.
constexpr double most_table_bytes_above_doubling = 16e6;

bool descends(const TotalCensus& counted) {
  const auto& [stakes, total, with_sums] = counted;
  if (stakes.multiplier.is_whole() || stakes.multiplier < Fraction{2}) return false;
  const double bytes = fraction_census_bytes(stakes, total, with_sums);
  const double nanoseconds_for_a_byte = bytes < 5e5 ? 2 : 6;
  return bytes > most_table_bytes_above_doubling || counted.cut().parts() > 1 ||
         descent_nanoseconds(stakes.multiplier, total) < nanoseconds_for_a_byte * bytes;
}

[[gnu::noinline]] Census run_all_parts(const TotalCensus& counted, const Poll& poll,
                                       const PeriodTable& periods) {
  const int64_t count = counted.cut().parts();
  if (count == 1) return counted.run_part(0, poll, periods);
  Census all;
  int64_t next = 0;
  const std::array numbers = key_numbers(counted.stakes, counted.total);
  return remembered(poll, {"all parts", {}, numbers}, [&] {
    const Resumable work(poll, {"parts", {}, numbers}, [&](State& state) { state(all, next); });
    add_parts(all, work, next, count, poll, [&](int64_t part) {
      return counted.run_part(part, poll.part(part, count).unsaved(), periods);
    });
    return all;
  });
}

}  // namespace

double TotalCensus::nanoseconds(const PeriodTable& periods) const {
  if (is_doubling(*this) && periods.covers(total)) return with_sums ? 500 : 100;
  if (is_doubling(*this)) return TotalCut({2}, total).nanoseconds();
  if (stakes.multiplier.is_whole()) return cut().nanoseconds();
  return descends(*this) ? descent_nanoseconds(stakes.multiplier, total)
                         : fraction_census_nanoseconds(stakes, total, with_sums);
}

// A small table has one thread, and so have the climbs to a large one.
double TotalCensus::most_gain() const {
  if (table_bytes() > most_table_bytes_above_doubling) return 5;
  if (stakes.multiplier.is_whole() || (!descends(*this) && table_bytes() > 0)) return 1;
  return nanoseconds(PeriodTable::none()) / static_cast<double>(cut().parts()) / 1e8;
}

double TotalCensus::table_bytes() const {
  if (stakes.multiplier.is_whole()) return 0;
  const double bytes = fraction_census_bytes(stakes, total, with_sums);
  return stakes.multiplier < Fraction{2} ? bytes : std::min(bytes, most_table_bytes_above_doubling);
}

Census TotalCensus::run_part(int64_t part, const Poll& poll, const PeriodTable& periods) const {
  if (is_doubling(*this)) return doubling_census(total, with_sums, periods);
  if (stakes.multiplier.is_whole()) {
    return WholeCensus(stakes.multiplier.numerator, total).run(part, poll, with_sums);
  }
  const auto count = [&] {
    if (!descends(*this)) return fraction_census(stakes, total, with_sums, poll);
    return descent_census(stakes, total, {cut().part_games, part}, with_sums, poll);
  };
  constexpr int64_t least_total_to_take_long = 1 << 20;
  if (total < least_total_to_take_long) return count();
  return remembered(poll, {"census", {part}, key_numbers(stakes, total)}, count);
}

Census TotalCensus::run(const Poll& poll, const PeriodTable& periods) const {
  // Doubling takes less time than finding the cut does.
  if (is_doubling(*this)) return doubling_census(total, with_sums, periods);
  return run_all_parts(*this, poll, periods);
}

}  // namespace parlour::cribbage
