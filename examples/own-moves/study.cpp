// A subtraction game in which each player has a set of moves of their own. A player who cannot move
// loses.
#include <parlour/study.hpp>
#include <vector>

void parlour::user::declare(Catalog& catalog) {
  auto study = catalog.exact("take.partizan", "Who wins when each player has their own moves");
  const auto first_moves = study.axis("first_moves", "what the first player may take", Set{});
  const auto second_moves = study.axis("second_moves", "what the second player may take", Set{});
  const auto piles = study.setting("piles", "how many piles, from 0", Whole{1, 100'000'000});
  const Dimension along = study.dimension("pile", piles);
  const auto first_wins =
      study.wholes("first_wins_starting", "1 if the first player wins by starting", along, {0, 1});
  const auto second_wins = study.wholes("second_wins_starting",
                                        "1 if the second player wins by starting", along, {0, 1});

  study.solve([=](Point& point) {
    std::vector<char> first(point[piles]);
    std::vector<char> second(point[piles]);
    for (int64_t pile = 0; pile < point[piles]; ++pile) {
      if (pile % 1024 == 0) point.poll();
      const auto can_win = [&](std::span<const int64_t> moves, const std::vector<char>& other) {
        return std::ranges::any_of(
            moves, [&](int64_t move) { return move <= pile && !other[pile - move]; });
      };
      first[pile] = can_win(point[first_moves], second);
      second[pile] = can_win(point[second_moves], first);
    }
    point.set(first_wins, first);
    point.set(second_wins, second);
  });
}
