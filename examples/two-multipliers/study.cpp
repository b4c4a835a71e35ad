// Cribbage stakes in which each player has a multiplier of their own. The poorer player wins every
// game, and A wins a tie. The loser pays what it takes to multiply the winner's money.
#include <parlour/study.hpp>
#include <vector>

void parlour::user::declare(Catalog& catalog) {
  auto study = catalog.exact("cribbage.unequal", "How play ends when the multipliers differ");
  const Whole factor{.least = 2, .most = 1'000'000};
  const auto multiplier_a = study.axis("multiplier_a", "A's multiplier", factor);
  const auto multiplier_b = study.axis("multiplier_b", "B's multiplier", factor);
  const auto total = study.axis("total", "both players' money", Whole{.least = 2, .most = 1 << 30});
  const auto cleared = study.whole("cleared", "starts from which a player pays their last coin");
  const auto bust = study.whole("bust", "starts from which a player cannot pay");
  const auto cycle = study.whole("cycle", "starts from which play never ends");

  study.solve([=](Point& point) {
    const int64_t all = point[total];
    const auto after_game = [&](int64_t a) {
      return a <= all - a ? a * point[multiplier_a] : all - (all - a) * point[multiplier_b];
    };
    // By A's holding. A holding counts as a cycle while play from it is being followed.
    enum Fate : char { unknown, cycles, clears, busts };
    std::vector<Fate> fates(all + 1, unknown);
    fates[0] = fates[all] = clears;
    const auto fate_of = [&](int64_t a) { return a < 0 || a > all ? busts : fates[a]; };

    for (int64_t start = 1; start < all; ++start) {
      if (start % 1024 == 0) point.poll();
      int64_t a = start;
      for (; fate_of(a) == unknown; a = after_game(a)) fates[a] = cycles;
      const Fate fate = fate_of(a);
      if (fate == cycles) continue;
      for (a = start; fate_of(a) == cycles; a = after_game(a)) fates[a] = fate;
    }
    point.set(cleared, std::ranges::count(fates, clears) - 2);
    point.set(bust, std::ranges::count(fates, busts));
    point.set(cycle, std::ranges::count(fates, cycles));
  });
}
