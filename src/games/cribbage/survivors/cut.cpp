#include "games/cribbage/survivors/cut.hpp"

#include <algorithm>
#include <cmath>

namespace parlour::cribbage {
namespace {

constexpr int64_t scan_limit = int64_t{1} << 49;
constexpr int most_scan_games = 5;
static_assert(scan_limit <= Scan::exact_limit && most_scan_games <= Scan::most_games);

// The games after which max_total^2 / m^games is at most `crowding`. An interval then holds about
// 0.3 * crowding fractions.
int games_to_thin_out(int64_t multiplier, int64_t max_total, int64_t crowding) {
  int games = 0;
  for (int128_t left = int128_t{max_total} * max_total; left > crowding; left /= multiplier) {
    ++games;
  }
  return games;
}

}  // namespace

SearchCut::SearchCut(int64_t multiplier, int64_t max_total) : scan{multiplier, max_total, 0} {
  // One more game doubles the intervals to seek and leaves 2 / m of the fractions to sift.
  const int scan_depth = games_to_thin_out(multiplier, max_total, 20 + 40 / (multiplier - 2));
  for (int64_t room = scan_limit / max_total / multiplier;
       room > 0 && scan.games < std::min(most_scan_games, scan_depth - 2); room /= multiplier) {
    ++scan.games;
  }
  tree_games =
      scan.games > 0 ? scan_depth - scan.games : games_to_thin_out(multiplier, max_total, 1);
  // Parts of about 0.1 s, but up to 64 smaller ones for a small search.
  part_games = std::max(tree_games - 23, std::clamp(tree_games - 19, 0, 6));
}

double SearchCut::parts() const { return std::ldexp(1, part_games); }

double SearchCut::part_nanoseconds() const {
  const double branches = std::ldexp(1, tree_games - 1 - part_games) / std::max(tree_games, 1);
  return 1e4 + branches * (scan.games > 0 ? 100 + std::ldexp(35, scan.games) : 200);
}

void SurvivorsCut::add(const SearchCut& search) {
  constexpr double least_block_nanoseconds = 5e6;
  const auto parts = static_cast<int64_t>(search.parts());
  if (parts == 1 && !groups_.empty() && groups_.back().first_block == blocks_ - 1 &&
      groups_.back().nanoseconds < least_block_nanoseconds) {
    ++groups_.back().searches.end;
    groups_.back().nanoseconds += search.part_nanoseconds();
    return;
  }
  const int64_t index = groups_.empty() ? 0 : groups_.back().searches.end;
  groups_.push_back({blocks_, {index, index + 1}, search.part_nanoseconds()});
  blocks_ += parts;
}

const SurvivorsCut::Group& SurvivorsCut::group_of(int64_t block) const {
  return *std::prev(std::ranges::upper_bound(groups_, block, {}, &Group::first_block));
}

}  // namespace parlour::cribbage
