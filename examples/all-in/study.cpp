// Three players. A pair is chosen at random, and plays for all that the poorer of the two holds.
// Play ends when someone has nothing.
#include <array>
#include <parlour/study.hpp>
#include <utility>

void parlour::user::declare(Catalog& catalog) {
  auto study = catalog.sampled("cribbage.all_in", "Who is the first of three to go out", "plays");
  const Whole money{.least = 1, .most = 1'000'000'000'000'000'000};
  const auto a = study.axis("a", "A's money", money);
  const auto b = study.axis("b", "B's money", money);
  const auto c = study.axis("c", "C's money", money);
  const auto poorer_wins =
      study.axis("poorer_win_chance", "the chance that the poorer of a pair wins",
                 Number{.most = {1}, .below_most = true, .default_value = Ratio{1, 2}});
  const auto a_out = study.chance("a_out_chance", "chance that A is the first to have nothing");
  // Each game is the last with a chance of at least 1 - poorer_win_chance.
  const auto length = study.mean("mean_games", "mean games of a play", {.has_thin_tail = true});
  study.histogram("games_histogram", "plays of that many games", length,
                  study.dimension("game", 64));

  study.play([=](Sample& sample) {
    std::array held{sample[a], sample[b], sample[c]};
    for (int64_t games = 1;; ++games) {
      if (games % 1024 == 0) sample.poll();
      int64_t winner = sample.random.below(3);
      int64_t loser = (winner + 1) % 3;
      if (held[winner] > held[loser]) std::swap(winner, loser);
      const int64_t stake = held[winner];
      const Ratio chance = stake == held[loser] ? Ratio{1, 2} : sample[poorer_wins];
      if (!sample.random.happens(chance)) std::swap(winner, loser);
      held[winner] += stake;
      held[loser] -= stake;
      if (held[loser] > 0) continue;
      sample.set(a_out, loser == 0);
      sample.set(length, games);
      return;
    }
  });
}
