#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "games/cribbage/pouring/audit.hpp"
#include "games/cribbage/pouring/parameters.hpp"
#include "games/cribbage/pouring/pruned.hpp"
#include "study/exact.hpp"

namespace parlour::cribbage {
namespace {

constexpr int64_t most_pouring_points = 1'000'000;
// Counts of starts then fit 64 bits with room to spare.
constexpr double most_pouring_starts = 1e18;

// The hardest starts are kept under this name and their total, as minus the games and then the
// holdings. The least such list is the first of the hardest.
std::string hardest_name(int64_t multiplier, int64_t players) {
  return fmt::format("hardest {} {}", multiplier, players);
}

void keep_hardest(const PouringTotal& searched, HardStart hard, Totals& totals) {
  hard.amounts.insert(hard.amounts.begin(), -hard.games);
  totals.keep_least(hardest_name(searched.multiplier, searched.players), searched.total,
                    hard.amounts);
}

// Refuses a sweep that is past the limits.
std::vector<PouringTotal> pouring_points(const Sweep& sweep) {
  if (sweep.setting(keys::min_games) > 0 && !sweep.store.empty()) {
    sweep.refuse("store", fmt::format("{} counts every start, but min_games skips the easy ones; "
                                      "leave out one or the other",
                                      sweep.store.front()));
  }
  if (sweep.points() > most_pouring_points) {
    sweep.refuse("total",
                 fmt::format("{} points are more than the limit of {}; split the sweep",
                             with_commas(sweep.points()), with_commas(most_pouring_points)));
  }
  std::vector<PouringTotal> points;
  for (int64_t point = 0; point < sweep.points(); ++point) {
    const PouringTotal& searched = points.emplace_back(pouring_total_at(sweep, point));
    if (searched.total < searched.players) {
      sweep.refuse("total", fmt::format("a total of {0} is too little for {1} players, who each "
                                        "hold 1 or more; use totals from {1}",
                                        searched.total, searched.players));
    }
    if (searched.total > largest_pouring_total ||
        rough_starts(searched.players, searched.total) > most_pouring_starts) {
      sweep.refuse("total",
                   fmt::format("a total of {} with {} players would need {} of memory, and "
                               "the limits are a total of {} and 1e18 starts; use smaller "
                               "totals",
                               with_commas(searched.total), searched.players,
                               rough_bytes(backward_search_bytes(searched)),
                               with_commas(largest_pouring_total)));
    }
  }
  return points;
}

// The largest sum that three of a pruned search's players can hold.
int64_t largest_triple(const PouringCut& cut) {
  int64_t largest = 0;
  for (const PrunedSearch& search : cut.searches) {
    largest = std::max(largest, search.totals.back() - (search.players - 3));
  }
  return largest;
}

class PouringPlan : public PointsInPartsPlan {
 public:
  explicit PouringPlan(const Sweep& sweep)
      : PointsInPartsPlan(sweep),
        min_games_(sweep.setting(keys::min_games)),
        points_(pouring_points(sweep)),
        cut_(points_, min_games_),
        triples_(largest_triple(cut_)) {}

  std::vector<Axis> dimensions(const Totals& totals) const override {
    return {Axis::counting("game", histogram_length(totals))};
  }

  double items() const override {
    // Up to this total the counts of any players fit 64 bits, and past it the rough ones are close.
    constexpr int64_t largest_counted = 5000;
    const StartNumbers numbers(most_players, largest_counted);
    double starts = 0;
    for (const auto& [multiplier, players, total] : points_) {
      if (total > largest_counted) {
        starts += rough_starts(players, total);
      } else {
        starts += static_cast<double>(
            players == 2 ? total / 2 : numbers.splits_into(static_cast<int>(players))[total]);
      }
    }
    return starts;
  }

  Memory memory() const override {
    double search_bytes = backward_search_bytes({.players = 3, .total = largest_triple(cut_)});
    for (const std::vector<int64_t>& group : cut_.groups) {
      for (const int64_t point : group) {
        search_bytes = std::max(search_bytes, backward_search_bytes(points_[point]));
      }
    }
    const double point_bytes = sweep_.store.empty() ? 300 : 1200;
    return {.block = 1e6 + search_bytes,
            .shared = TripleGames::bytes(largest_triple(cut_)) +
                      point_bytes * static_cast<double>(points_.size())};
  }

  int64_t blocks() const override { return cut_.blocks(); }

  double weight(int64_t block) const override {
    if (!is_group(block)) {
      constexpr double nanoseconds_for_a_beginning = 40;
      const PrunedSearch& search = part_of(block).search;
      return nanoseconds_for_a_beginning * search.beginnings() / static_cast<double>(search.parts);
    }
    double nanoseconds = 0;
    for (const int64_t point : cut_.groups[block]) {
      nanoseconds += backward_search_nanoseconds(points_[point]);
    }
    return nanoseconds;
  }

  double most_gain(int64_t block) const override {
    constexpr double pieces_at_once = 30;  // the first is about that share of a pruned part
    return is_group(block) ? weight(block) / 1e8 : pieces_at_once;
  }

  // A search spends its first seconds on nearly empty tables. Only a group's last point can be
  // long. With two players the time depends on the total's factors, but it is short.
  std::optional<Sweep> miniature(int64_t block, double scale) const override {
    if (!is_group(block)) return std::nullopt;
    const int64_t point = cut_.groups[block].back();
    if (points_[point].players == 2) return std::nullopt;
    return scaled_point(sweep_, point, keys::total, scale);
  }

  void build_shared_tables(const Poll& poll) const override {
    if (!cut_.searches.empty()) triples_.fill(poll);
  }

  // For each multiplier and number of players, the least total that needs the most games.
  Table findings(const Stored& stored, const Totals& /*totals*/) const override {
    const std::vector<int64_t> most_games = stored.wholes("most_games", {0, sweep_.points()});
    std::map<std::array<int64_t, 2>, int64_t> records;  // by multiplier and players
    const auto rank = [&](int64_t point) {
      return std::pair(most_games[point], -points_[point].total);
    };
    for (int64_t point = 0; point < sweep_.points(); ++point) {
      const std::array game{points_[point].multiplier, points_[point].players};
      int64_t& record = records.try_emplace(game, point).first->second;
      if (rank(point) > rank(record)) record = point;
    }
    Table table{{"multiplier", "players", "most_games", "least total", "hardest_start"},
                {},
                std::ssize(records)};
    for (const auto& [game, point] : records) {
      if (table.rows.size() == 8) break;
      const bool has_start = most_games[point] >= 0;
      table.rows.push_back({std::to_string(game[0]), std::to_string(game[1]),
                            std::to_string(most_games[point]),
                            has_start ? with_commas(points_[point].total) : "none",
                            has_start ? stored.text("hardest_start", point) : "none"});
    }
    return table;
  }

  std::string audit(Audit& audit) const override { return audit_pouring(sweep_, audit); }

 private:
  struct SearchPart {
    const PrunedSearch& search;
    int64_t part;
  };

  bool is_group(int64_t block) const { return block < std::ssize(cut_.groups); }

  SearchPart part_of(int64_t block) const {
    int64_t part = block - std::ssize(cut_.groups);
    auto search = cut_.searches.begin();
    for (; part >= search->parts; ++search) part -= search->parts;
    return {*search, part};
  }

  Work work_of(int64_t block) const override {
    if (is_group(block)) return {cut_.groups[block]};
    const auto [search, part] = part_of(block);
    return {search.points, part};
  }

  void solve(const Unsolved& unsolved, int64_t block, Totals& totals) const override {
    if (!is_group(block)) return search_part(unsolved, part_of(block), totals);
    unsolved.for_each(
        [&](int64_t point, const Poll& poll) { search_in_full(point, poll, totals); });
  }

  void restore(const EarlierPoint& earlier, int64_t point, Totals& totals) const override {
    const int64_t most_games = earlier.whole("most_games");
    if (most_games >= 0) {
      keep_hardest(points_[point], {most_games, amounts_in(earlier.text("hardest_start"))}, totals);
    }
    if (sweep_.stores("never")) totals.add("never", point, std::array{earlier.whole("never")});
    if (sweep_.stores("games_histogram")) {
      std::vector<int64_t> histogram = earlier.wholes("games_histogram");
      histogram.resize(std::max<int64_t>(most_games, 0) + 1);
      totals.add("games_histogram", point, histogram);
    }
  }

  void fill(const Totals& totals, Columns& columns) const override {
    const Column<int64_t> most_games = columns.wholes("most_games");
    const Column<std::string> hardest_start = columns.texts("hardest_start");
    for (int64_t point = 0; point < std::ssize(points_); ++point) {
      const auto& [multiplier, players, total] = points_[point];
      const std::span<const int64_t> kept = totals.at(hardest_name(multiplier, players), total);
      most_games[point] = kept.empty() ? -1 : -kept[0];
      if (!kept.empty()) hardest_start[point] = amounts_text({kept.begin() + 1, kept.end()});
    }
    for (const std::string& name : sweep_.store) {
      for (const auto& [point, list] : totals.all(name))
        std::ranges::copy(list, columns.wholes(name).list(point).begin());
    }
  }

  void search_in_full(int64_t point, const Poll& poll, Totals& totals) const {
    const PouringCensus census = search_backwards(points_[point], poll);
    if (census.most_games() >= min_games_) {
      keep_hardest(points_[point], {census.most_games(), census.hardest}, totals);
    }
    if (sweep_.stores("never")) totals.add("never", point, std::array{census.never});
    if (sweep_.stores("games_histogram")) totals.add("games_histogram", point, census.histogram);
  }

  // The search keeps its parts, whichever of its totals are left to it.
  void search_part(const Unsolved& unsolved, const SearchPart& whole, Totals& totals) const {
    std::set<int64_t> left;
    for (const int64_t point : unsolved.points) left.insert(points_[point].total);
    PrunedSearch search = whole.search;
    search.totals.assign(left.begin(), left.end());
    build_shared_tables(unsolved.poll.held_at(0));
    for (const auto& [total, hard] : search_pruned(search, whole.part, triples_, unsolved.poll)) {
      keep_hardest({2, search.players, total}, hard, totals);
    }
  }

  static int64_t histogram_length(const Totals& totals) {
    int64_t length = 1;
    for (const auto& [point, counts] : totals.all("games_histogram")) {
      length = std::max(length, std::ssize(counts));
    }
    return length;
  }

  int64_t min_games_;
  std::vector<PouringTotal> points_;
  PouringCut cut_;
  mutable TripleGames triples_;
};

std::vector<Dataset> pouring_datasets() {
  const std::vector<std::string> axes{"multiplier", "players", "total"};
  return {{"most_games", Type::int64, axes,
           "the most games that a start needs, of those that can be cleared; -1 if there is none, "
           "or none needs min_games"},
          {"hardest_start", Type::text, axes,
           "the first start in lexicographic order that needs most_games, as rising holdings; "
           "empty if most_games is -1"},
          {"games_histogram",
           Type::int64,
           {"multiplier", "players", "total", "game"},
           "starts that need that many games",
           Presence::on_request},
          {"never", Type::int64, axes, "starts from which nobody can be cleared",
           Presence::on_request}};
}

}  // namespace

const Study& pouring_study() {
  static const Study study{
      .name = "cribbage.pouring",
      .help =
          "The fewest games in which several players can clear one of them, if they choose who "
          "plays each game. Under doubling this is the double pouring problem.",
      .item = "starts",
      .parameters = {pouring_multiplier_parameter(),
                     declare(keys::players, {.help = "how many people hold money",
                                             .default_value = "3",
                                             .least = {2},
                                             .most = {most_players}}),
                     declare(keys::total, {.help = "all the players' holdings together",
                                           .least = {1},
                                           .most = {largest_amount}}),
                     declare(keys::min_games,
                             {.help = "starts that need fewer games than this are skipped, which "
                                      "can make a search for records far quicker",
                              .default_value = "0",
                              .most = {1000}})},
      .datasets = pouring_datasets(),
      .limits = {"A total is at least `players`, and at most 2e9. A sweep has at most 1,000,000 "
                 "points.",
                 "A total that is searched in full needs 3 bits of memory "
                 "for each of its starts. A search that `min_games` lets skip starts needs total^3 "
                 "/ 36 bytes.",
                 "With `min_games` above 0, `games_histogram` and `never` cannot be stored."},
      .example = {.keys = "multiplier = [2, 3]\nplayers = [2, 3, 4]\n"
                          "total = { from = 4, to = 180 }\n",
                  .digest = "af65436245d6c847"},
      .plan = make_plan<PouringPlan>};
  return study;
}

}  // namespace parlour::cribbage
