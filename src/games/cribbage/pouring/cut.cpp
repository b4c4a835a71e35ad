#include "games/cribbage/pouring/cut.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace parlour::cribbage {

double rough_starts(int64_t players, int64_t total) {
  const auto n = static_cast<double>(players);
  const double centred = static_cast<double>(total) + n * (n - 3) / 4;
  double starts = 1;
  for (int64_t k = 2; k <= players; ++k) starts *= centred / static_cast<double>(k * (k - 1));
  return starts;
}

PrunedSearch::PrunedSearch(int64_t player_count, std::vector<int64_t> rising_totals,
                           int64_t least_games)
    : players(player_count),
      totals(std::move(rising_totals)),
      min_games(least_games),
      // Each part looks at every pair of holdings, which limits how many parts are worth having.
      parts(static_cast<int64_t>(std::clamp(beginnings() / 5e6, 1.0, 4096.0))) {}

double PrunedSearch::beginnings() const {
  double count = 1;
  for (int64_t i = 0; i < 4; ++i) {
    count *= static_cast<double>(totals.back()) / static_cast<double>((players - i) * (i + 1));
  }
  return count;
}

bool PrunedSearch::pays() const {
  // A way of playing clears someone about once in `total` tries. So subsets that need min_games
  // are rare only if all the players but one have more shorter ways than that.
  const auto greatest = static_cast<double>(totals.back());
  const auto pairs = static_cast<double>((players - 1) * (players - 2)) / 2;
  double ways = 1;
  for (int64_t game = 1; game < min_games; ++game) ways *= pairs;
  if (ways < greatest) return false;

  double starts = 0;
  for (const int64_t total : totals) starts += rough_starts(players, total);
  const double triples = greatest * greatest * greatest / 36;
  return starts > 2 * triples + beginnings() / 5;
}

PouringCut::PouringCut(std::span<const PouringTotal> points, int64_t min_games) {
  std::map<int64_t, std::set<int64_t>> totals_by_players;
  for (const auto& [multiplier, players, total] : points) {
    if (min_games > 0 && multiplier == 2 && players >= 4) totals_by_players[players].insert(total);
  }
  for (const auto& [players, totals] : totals_by_players) {
    PrunedSearch search(players, {totals.begin(), totals.end()}, min_games);
    if (search.pays()) searches.push_back(std::move(search));
  }

  constexpr double starts_in_a_group = 2e6;
  constexpr double starts_to_set_up = 1000;
  double starts = starts_in_a_group;
  for (int64_t point = 0; point < std::ssize(points); ++point) {
    const auto search = std::ranges::find(searches, points[point].players, &PrunedSearch::players);
    if (points[point].multiplier == 2 && search != searches.end()) {
      search->points.push_back(point);
      continue;
    }
    if (starts >= starts_in_a_group) {
      groups.emplace_back();
      starts = 0;
    }
    groups.back().push_back(point);
    starts += starts_to_set_up + rough_starts(points[point].players, points[point].total);
  }
}

int64_t PouringCut::blocks() const {
  int64_t count = std::ssize(groups);
  for (const PrunedSearch& search : searches) count += search.parts;
  return count;
}

}  // namespace parlour::cribbage
