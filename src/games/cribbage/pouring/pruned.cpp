// Some of the players can ignore the rest, so a start needs g games only if each of its subsets
// does. The search builds starts from the poorest player up, and drops a beginning as soon as it
// can be cleared in fewer games. A beginning serves every total, so one search does them all.
//
// A new player must first pass the table of triples with every two earlier ones, which is a scan
// along a few of its rows. What passes is played forwards. A way to clear someone is some free
// games, and then games among three players alone, which the table gives at once. Two games involve
// no more than three players, so g - 2 free games cover every way of g games. Nearly all starts
// that can be cleared show it after one or two, so the fewest are tried first.
#include "games/cribbage/pouring/pruned.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <mutex>
#include <tuple>

#include "core/resumable.hpp"

namespace parlour::cribbage {
namespace {

// Whether some players, no three of whom can, clear someone within some number of games.
class ForwardSearch {
 public:
  ForwardSearch(const TripleGames& triples, Pacer& pacer) : triples_(triples), pacer_(pacer) {}

  // It may miss a way with more than `most_free_games` free games.
  bool clears_within(const Purses& start, int64_t games, int64_t most_free_games) {
    players_ = static_cast<int>(start.size());
    std::ranges::copy(start, held_.begin());
    for (int free_games = 1; free_games <= std::min(games - 2, most_free_games); ++free_games) {
      if (clears_after(free_games, games - free_games, 0)) return true;
    }
    return false;
  }

 private:
  static constexpr int64_t nanoseconds_for_a_try = 128;

  // `last_pair` has a bit for each player of the game before. Fewer free games are known to fail,
  // so no two players hold the same, and nobody reaches 0 here.
  bool clears_after(int free_games, int64_t triple_games, unsigned last_pair) {
    pacer_.step(nanoseconds_for_a_try);
    for (int i = 1; i < players_; ++i) {
      for (int j = 0; j < i; ++j) {
        const unsigned pair = 1U << i | 1U << j;
        // Games with no player in common are tried in one order only.
        if ((pair & last_pair) == 0 && pair < last_pair) continue;
        const int64_t first = held_[i];
        const int64_t second = held_[j];
        held_[i] = 2 * std::min(first, second);
        held_[j] = first + second - held_[i];
        const bool clears = free_games == 1 ? has_new_triple_within(triple_games, i, j)
                                            : clears_after(free_games - 1, triple_games, pair);
        if (clears) return true;
        held_[i] = first;
        held_[j] = second;
      }
    }
    return false;
  }

  // A triple with both of the last game's players, or with neither, could have done without that
  // free game.
  bool has_new_triple_within(int64_t games, int i, int j) const {
    int fewest = 255;
    for (int k = 1; k < players_; ++k) {
      if (k == i || k == j) continue;
      for (int l = 0; l < k; ++l) {
        if (l == i || l == j) continue;
        fewest = std::min(fewest, triples_.in_any_order(held_[i], held_[k], held_[l]));
        fewest = std::min(fewest, triples_.in_any_order(held_[j], held_[k], held_[l]));
      }
    }
    return fewest <= games;
  }

  const TripleGames& triples_;
  Pacer& pacer_;
  int players_ = 0;
  std::array<int64_t, most_players> held_{};
};

constexpr int16_t not_wanted = -1;

class StartBuilder {
 public:
  // By total, it looks for starts that need more than so many games.
  StartBuilder(const PrunedSearch& search, const TripleGames& triples,
               std::vector<int16_t> games_to_beat, const Poll& poll)
      : search_(search),
        greatest_total_(search.totals.back()),
        triples_(triples),
        pacer_(poll),
        forward_(triples, pacer_),
        games_to_beat_(std::move(games_to_beat)),
        fewest_games_(greatest_total_),
        passing_(std::make_unique_for_overwrite<int32_t[]>(most_players * greatest_total_)) {}

  // Of the part's starts, those that begin a, b, for b = `first_b` and every `b_step` after it.
  HardStarts run(int64_t part, int64_t a, int64_t first_b, int64_t b_step) {
    const int64_t players = search_.players;
    for (int64_t b = first_b; a + (players - 1) * b <= greatest_total_; b += b_step) {
      if (b % 64 == 0) pacer_.poll();
      for (int64_t c = search_.least_third(part, a, b);
           a + b + (players - 2) * c <= greatest_total_; c += search_.parts) {
        if (triples_.rising(a, b, c) < search_.min_games) continue;
        start_ = {a, b, c};
        add_player(a + b + c);
      }
    }
    return hardest_;
  }

 private:
  void add_player(int64_t sum) {
    const int64_t to_add = search_.players - std::ssize(start_);
    const Range amounts{start_.back(), (greatest_total_ - sum) / to_add + 1};
    const std::span<const int32_t> passing = amounts_that_pass_triples(amounts);
    start_.push_back(0);
    for (const int64_t amount : passing) {
      start_.back() = amount;
      // Dropping a beginning only saves time, so the effort grows with the players still to come.
      if (to_add == 1) {
        keep_if_hardest(sum + amount);
      } else if (!forward_.clears_within(start_, search_.min_games - 1, to_add)) {
        add_player(sum + amount);
      }
    }
    start_.pop_back();
  }

  // Those with which a new player and any two earlier ones need min_games.
  std::span<const int32_t> amounts_that_pass_triples(Range amounts) {
    const int64_t size = amounts.size();
    uint8_t* const fewest = fewest_games_.data();
    std::fill_n(fewest, size, uint8_t{255});
    for (size_t j = 1; j < start_.size(); ++j) {
      for (size_t i = 0; i < j; ++i) {
        const uint8_t* const row = &triples_.rising(start_[i], start_[j], amounts.begin);
        for (int64_t k = 0; k < size; ++k) fewest[k] = std::min(fewest[k], row[k]);
      }
    }
    const int64_t min_games = search_.min_games;
    int32_t* const passing = &passing_[start_.size() * greatest_total_];
    size_t count = 0;
    for (int64_t k = 0; k < size; ++k) {
      passing[count] = static_cast<int32_t>(amounts.begin + k);
      count += fewest[k] >= min_games ? 1 : 0;
    }
    return {passing, count};
  }

  // Starts come in lexicographic order, so only a harder one replaces another.
  void keep_if_hardest(int64_t total) {
    int16_t& to_beat = games_to_beat_[total];
    if (to_beat == not_wanted) return;
    if (to_beat >= search_.min_games && has_triple_within(to_beat)) return;
    while (!forward_.clears_within(start_, to_beat, to_beat)) {
      hardest_[total] = {++to_beat, start_};
      if (has_triple_within(to_beat)) return;
    }
  }

  bool has_triple_within(int64_t games) const {
    for (size_t k = 2; k < start_.size(); ++k) {
      for (size_t j = 1; j < k; ++j) {
        for (size_t i = 0; i < j; ++i) {
          if (triples_.rising(start_[i], start_[j], start_[k]) <= games) return true;
        }
      }
    }
    return false;
  }

  const PrunedSearch& search_;
  int64_t greatest_total_;
  const TripleGames& triples_;
  Pacer pacer_;
  ForwardSearch forward_;
  std::vector<int16_t> games_to_beat_;
  Purses start_;
  std::vector<uint8_t> fewest_games_;
  std::unique_ptr<int32_t[]> passing_;  // a list for each number of players so far
  HardStarts hardest_;
};

// Pieces end in any order, so a later one may have an earlier start that is just as hard.
void keep_hardest(const HardStarts& found, HardStarts& hardest) {
  for (const auto& [total, hard] : found) {
    HardStart& kept = hardest[total];
    if (std::tie(kept.games, hard.amounts) < std::tie(hard.games, kept.amounts)) kept = hard;
  }
}

std::vector<int16_t> games_to_beat(const PrunedSearch& search, const HardStarts& hardest) {
  std::vector<int16_t> games(search.totals.back() + 1, not_wanted);
  for (const int64_t total : search.totals)
    games[total] = static_cast<int16_t>(search.min_games - 1);
  for (const auto& [total, hard] : hardest) games[total] = static_cast<int16_t>(hard.games - 1);
  return games;
}

}  // namespace

// With many players a part can take hours, so it is cut into pieces by its two poorest players.
HardStarts search_pruned(const PrunedSearch& search, int64_t part, const TripleGames& triples,
                         const Poll& poll) {
  HardStarts hardest;
  int64_t next = 0;
  const Resumable work(
      poll, {"pruned", {search.players, search.min_games, search.parts, part}, search.totals},
      [&](State& state) { state(next, hardest); });
  const int64_t most_a = search.totals.back() / search.players;
  const int64_t pieces_of_an_a = search.players <= 5 ? 1 : 32;
  std::mutex adding;
  work.for_each(next, most_a * pieces_of_an_a, never_stop, [&](int64_t piece) {
    // The beginnings of four players with more than a each fill a smaller simplex.
    const double left =
        1 - static_cast<double>(piece) / static_cast<double>(most_a * pieces_of_an_a);
    const Poll held = poll.held_at(1 - left * left * left * left);
    held(0);
    std::unique_lock lock(adding);
    std::vector<int16_t> to_beat = games_to_beat(search, hardest);
    lock.unlock();
    StartBuilder builder(search, triples, std::move(to_beat), held);
    const int64_t a = 1 + piece / pieces_of_an_a;
    const auto found = builder.run(part, a, a + piece % pieces_of_an_a, pieces_of_an_a);
    lock.lock();
    keep_hardest(found, hardest);
  });
  return hardest;
}

}  // namespace parlour::cribbage
