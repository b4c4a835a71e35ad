// The program that a careful researcher would write for the pouring problem: a breadth-first search
// backwards from the states that hold a 0, with a queue, and a bit for each state to say that it
// has been seen. Threads take whole totals. It stores nothing, and prints only sums.
//   pouring_baseline MULTIPLIER PLAYERS FROM TO    every start of every total in FROM..TO
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

struct Sums {
  long long cleared = 0;
  long long games = 0;
  long long most_games = 0;
};

template <int players>
class Search {
 public:
  using State = std::array<int, players>;  // rising

  Search(int multiplier, int total) : multiplier_(multiplier), total_(total) {
    ways_[0].assign(total + 1, 0);
    ways_[0][0] = 1;
    for (int parts = 1; parts <= players; ++parts) {
      ways_[parts] = ways_[parts - 1];
      for (int sum = parts; sum <= total; ++sum) ways_[parts][sum] += ways_[parts][sum - parts];
    }
    seen_.resize(ways_[players][total]);
  }

  Sums run() {
    State state{};
    add_cleared(state, 1, total_);
    Sums sums;
    std::vector<State> level;
    for (long long games = 1; !next_.empty(); ++games) {
      level.swap(next_);
      next_.clear();
      for (const State& each : level) add_predecessors(each);
      const auto found = static_cast<long long>(next_.size());
      sums.cleared += found;
      sums.games += games * found;
      if (found > 0) sums.most_games = games;
    }
    return sums;
  }

 private:
  // The states in which the first player alone holds 0.
  void add_cleared(State& state, int player, int rest) {
    if (player == players - 1) {
      state[player] = rest;
      seen_[rank(state)] = true;
      next_.push_back(state);
      return;
    }
    for (int x = player == 1 ? 1 : state[player - 1]; x * (players - player) <= rest; ++x) {
      state[player] = x;
      add_cleared(state, player + 1, rest - x);
    }
  }

  void add_predecessors(const State& state) {
    for (int winner = 0; winner < players; ++winner) {
      const int held = multiplier_ == 2 ? state[winner] / 2 : state[winner] / multiplier_;
      if (held == 0 || held * multiplier_ != state[winner]) continue;
      // Only the cleared player can have lost the last game.
      for (int loser = 0; loser < (state[0] == 0 ? 1 : players); ++loser) {
        if (loser == winner) continue;
        const int paid = state[winner] - held;
        State before;
        for (int i = 0; i < players; ++i)
          before[i] = state[i] + paid * ((i == loser) - (i == winner));
        sort(before);
        const std::int64_t index = rank(before);
        if (seen_[index]) continue;
        seen_[index] = true;
        next_.push_back(before);
      }
    }
  }

  static void sort(State& state) {
    for (int i = 1; i < players; ++i) {
      for (int j = i; j > 0; --j) {
        const int low = std::min(state[j - 1], state[j]);
        state[j] += state[j - 1] - low;
        state[j - 1] = low;
      }
    }
  }

  // How many states come after this one in lexicographic order.
  std::int64_t rank(const State& state) const {
    std::int64_t later = 0;
    int rest = total_;
    for (int i = 0; i < players - 1; ++i) {
      const int spare = rest - (players - i) * (state[i] + 1);
      if (spare >= 0) later += ways_[players - i][spare];
      rest -= state[i];
    }
    return later;
  }

  int multiplier_;
  int total_;
  std::array<std::vector<std::int64_t>, players + 1>
      ways_;  // to write a sum in so many parts or fewer
  std::vector<bool> seen_;
  std::vector<State> next_;
};

template <int players = 2>
Sums search(int wanted_players, int multiplier, int total) {
  if constexpr (players < 8) {
    if (wanted_players > players) return search<players + 1>(wanted_players, multiplier, total);
  }
  return Search<players>(multiplier, total).run();
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) {
    std::fprintf(stderr, "usage: pouring_baseline MULTIPLIER PLAYERS FROM TO\n");
    return 2;
  }
  const int multiplier = std::atoi(argv[1]);
  const int players = std::atoi(argv[2]);
  const int from = std::atoi(argv[3]);
  const int to = std::atoi(argv[4]);
  long long cleared = 0;
  long long games = 0;
  long long most_games = 0;

#pragma omp parallel for schedule(dynamic) reduction(+ : cleared, games, most_games)
  for (int total = from; total <= to; ++total) {
    const Sums sums = search(players, multiplier, total);
    cleared += sums.cleared;
    games += sums.games;
    most_games += sums.most_games;
  }
  std::printf("cleared %lld games %lld most_games %lld\n", cleared, games, most_games);
}
