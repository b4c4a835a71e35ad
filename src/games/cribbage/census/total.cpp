#include "games/cribbage/census/total.hpp"

#include "games/cribbage/census/fraction.hpp"
#include "games/cribbage/census/whole.hpp"

namespace parlour::cribbage {
namespace {

bool is_doubling(const Stakes& stakes) { return stakes.multiplier == Fraction{2}; }

}  // namespace

Census TotalCensus::run_part(int64_t part, const Poll& poll) const {
  if (is_doubling(stakes)) return doubling_census(total, with_sums);
  if (!stakes.multiplier.is_whole()) return fraction_census(stakes, total, with_sums, poll);
  return WholeCensus(stakes.multiplier.numerator, total).run(part, poll, with_sums);
}

Census TotalCensus::run(const Poll& poll) const {
  const int64_t count = cut().parts();
  if (count == 1) return run_part(0, poll);
  Census all;
  for (int64_t part = 0; part < count; ++part) {
    const Census some = run_part(part, [&](double share) {
      poll((static_cast<double>(part) + share) / static_cast<double>(count));
    });
    all = {all.cleared + some.cleared,
           all.cycle + some.cycle,
           std::max(all.longest_ending, some.longest_ending),
           std::max(all.longest_period, some.longest_period),
           {all.sums.games + some.sums.games, all.sums.periods + some.sums.periods,
            all.sums.cycles + some.sums.cycles}};
  }
  return all;
}

}  // namespace parlour::cribbage
