// The starts that share their first n winners then hold an arithmetic progression of step m^n. The
// next game splits it in three: the holdings small enough for A to win and be paid, those large
// enough for B, and those between, which end. So about total^(log 2 / log m) progressions stand for
// all the starts, until each has one member left.
//
// Nearly all of those go bust soon, and then matter only if one sets the record. So lanes drop
// every start that is bust within a horizon that only a few are expected to pass, and those few are
// played out. If one of them ends, the record is among them. If none does, the record is the least
// horizon that only cycling starts pass, which a bisection finds.
//
// The games of all the starts together are the sum, over n, of how many are solvent after n games.
// Progressions and lanes give those numbers as they go.
#include "games/cribbage/census/whole.hpp"

#include <cmath>
#include <numeric>

#include "games/cribbage/census/cut.hpp"
#include "games/cribbage/census/outlast.hpp"

namespace parlour::cribbage {
namespace {

// Below this depth, lanes cost more to set up than they save.
constexpr int least_depth_for_lanes = 4;

// One part of the starts in which A wins first. Each also stands for its mirror image.
class Splitter {
 public:
  Splitter(int64_t multiplier, int64_t total, int depth, int part_games, int64_t part,
           const Poll& poll, bool with_sums, const CycleVisit& visit_cycle)
      : m_(multiplier),
        total_(total),
        payable_(total / multiplier),
        depth_(depth),
        part_games_(part_games),
        part_(part),
        poll_(poll),
        with_sums_(with_sums),
        counts_games_(with_sums),
        visit_cycle_(visit_cycle) {}

  Census count_singly() {
    Census census;
    const int last_ending = split_to(depth_, [&](HoldingsProgression counted) {
      add(counted.first, play(counted.first), depth_, census);
    });
    take_games(census);
    census.longest_ending = std::max<int64_t>(census.longest_ending, last_ending);
    return census;
  }

  Census count_in_lanes() {
    // The horizon affects the time alone.
    int horizon = 0;
    const double solvent_share = 2 / static_cast<double>(m_);
    for (auto left = static_cast<double>(total_ >> (part_games_ + 1));
         left > 16 || horizon < depth_; left *= solvent_share) {
      ++horizon;
    }

    Census census;
    const bool must_return = std::gcd(total_ % m_, m_) == 1;
    for_each_outlasting(horizon, [&](int64_t a) {
      add(a, must_return && a > 0 ? play_until_return(a) : play(a), horizon, census);
    });
    take_games(census);
    if (census.longest_ending > 0) return census;

    for (int too_near = depth_ - 1; horizon - too_near > 1;) {
      const int middle = std::midpoint(too_near, horizon);
      int64_t playing = 0;
      for_each_outlasting(middle, [&](int64_t a) { playing += a > 0 ? 2 : 0; });
      if (playing == census.cycle) {
        horizon = middle;
      } else {
        too_near = middle;
      }
    }
    census.longest_ending =
        horizon > depth_ ? horizon : split_to(depth_, [](HoldingsProgression) {});
    return census;
  }

 private:
  template <class Visit>
  void for_each_outlasting(int horizon, const Visit& visit) {
    const int splits = std::min(depth_ - 1, Outlast::most_splits);
    outlasting_.reserve(64);
    split_to(depth_ - splits, [&](HoldingsProgression holdings) {
      outlasting_.clear();
      const Outlast lanes{m_, total_, holdings, splits, horizon - depth_};
      if (counts_games_) {
        games_played_ += find_outlasting_and_count_games(lanes, outlasting_);
      } else {
        find_outlasting(lanes, outlasting_);
      }
      for (const int64_t a : outlasting_) visit(a);
    });
  }

  // Visits each progression after `last_game`, and returns the last game up to then in which some
  // start ends. After game depth_ the step is past the total, and may be past 64 bits: it is 0
  // then.
  template <class Visit>
  int split_to(int last_game, const Visit& visit, HoldingsProgression holdings, int games) {
    if (games == depth_ - Outlast::most_splits) {
      poll_(std::ldexp(subtrees_begun_++, part_games_ + 1 - games));
    }
    if (games == last_game) {
      visit(holdings);
      return 0;
    }
    // Several parts share the first games, which fall to the first of them.
    if (counts_games_ && part_ >> (games - 1) == 0) {
      games_played_ += (total_ - holdings.first) / holdings.step + 1;
    }
    int last_ending = some_member_ends(holdings) ? games + 1 : 0;
    const int64_t next_step = games + 1 < depth_ ? holdings.step * m_ : 0;
    for (const int winner : {0, 1}) {
      if (games <= part_games_ && winner != (part_ >> (games - 1) & 1)) continue;
      const int64_t least =
          winner == 0 ? holdings.first : (total_ - holdings.first) % holdings.step;
      if (least > payable_) continue;
      last_ending =
          std::max(last_ending, split_to(last_game, visit, {least * m_, next_step}, games + 1));
    }
    return last_ending;
  }

  template <class Visit>
  int split_to(int last_game, const Visit& visit) {
    return split_to(last_game, visit, {0, m_}, 1);
  }

  // Whether, for some member, m times either holding would reach the total.
  bool some_member_ends(HoldingsProgression holdings) const {
    const int64_t lowest = divide_up(total_, m_);
    const int64_t highest = total_ - lowest;
    return highest >= holdings.first &&
           highest - (highest - holdings.first) % holdings.step >= lowest;
  }

  Fate play(int64_t a) const { return cribbage::play(a, total_ - a, {{m_}}); }

  // Games permute the states of a total that is coprime to m, so play needs no cycle finder, and
  // nobody is cleared. This matters next to a power of m, where most progressions hold a cycle.
  Fate play_until_return(int64_t start) const {
    int64_t a = start;
    for (int64_t games = 1;; ++games) {
      const int64_t poorer = std::min(a, total_ - a);
      if (poorer > payable_) return {Outcome::bust, games, 0};
      const int64_t won = m_ * poorer;
      a = won + ((total_ - won - won) & -int64_t{a > poorer});
      if (a == start) return {Outcome::cycle, 0, games};
    }
  }

  // For a start that has come to `a` in its earlier games.
  void add(int64_t a, Fate fate, int earlier_games, Census& census) {
    if (visit_cycle_ && fate.outcome == Outcome::cycle) visit_cycle_(a, fate.period);
    if (with_sums_) {
      // The earlier games after the first have been counted, but only those of starts that go bust
      // are wanted. Nobody is cleared, since that needs a total that m divides.
      games_played_ += fate.outcome == Outcome::bust ? fate.games : 1 - earlier_games;
      census.sums.periods += 2 * int128_t{fate.period};
      if (fate.outcome == Outcome::cycle) census.sums.cycles += cycles_counted_at(a, fate.period);
    }
    // A player who has nothing already was cleared in one of the earlier games.
    if (fate.games > 0) fate.games += earlier_games;
    census.add(fate, 2);
  }

  // No two states lead to the same one unless m divides the total. So the earlier games only
  // permute the cycling starts, all of which are on their cycles. A cycle and its mirror image,
  // which may be the same cycle, are counted at their least holding.
  int cycles_counted_at(int64_t start, int64_t period) const {
    const int64_t least = std::min(start, total_ - start);
    int64_t poorer = least;
    for (int64_t games = 1;; ++games) {
      poorer = std::min(m_ * poorer, total_ - m_ * poorer);
      if (poorer < least) return 0;
      if (poorer == least) return games == period ? 2 : 1;
    }
  }

  // Ends the counting of games, so that a bisection adds none.
  void take_games(Census& census) {
    census.sums.games = 2 * games_played_;
    counts_games_ = false;
  }

  int64_t m_;
  int64_t total_;
  int64_t payable_;  // the largest holding whose win can be paid
  int depth_;
  int part_games_;
  int64_t part_;
  const Poll& poll_;
  bool with_sums_;
  bool counts_games_;
  const CycleVisit& visit_cycle_;
  int128_t games_played_ = 0;  // after the first game
  int subtrees_begun_ = 0;
  std::vector<int64_t> outlasting_;
};

}  // namespace

WholeCensus::WholeCensus(int64_t multiplier, int64_t total)
    : multiplier_(multiplier),
      total_(total),
      part_games_(TotalCut({multiplier}, total).part_games) {
  for (; total_ % multiplier == 0; total_ /= multiplier) ++removed_;
  for (int128_t step = 1; step <= total_; step *= multiplier) ++depth_;
}

Census WholeCensus::run(int64_t part, const Poll& poll, bool with_sums,
                        const CycleVisit& visit) const {
  Census census;
  if (depth_ > 1) {
    Splitter splitter(multiplier_, total_, depth_, part_games_, part, poll, with_sums, visit);
    census = depth_ >= least_depth_for_lanes ? splitter.count_in_lanes() : splitter.count_singly();
  } else {
    census.cleared = 2;
  }
  // The start nearest to a tie ends in one game.
  if (total_ > 1) census.longest_ending = std::max<int64_t>(census.longest_ending, 1);
  if (with_sums) complete_sums(part, census);

  // The first game of m * total reaches every split of total in two ways, on a scale m times as
  // big.
  census.cleared <<= removed_;
  census.cycle <<= removed_;
  census.longest_ending += removed_;
  // a = 0 and a = total have been counted as cleared, but are not starts.
  if (part == 0) census.cleared -= 2;
  return census;
}

// Adds the first game of each start that ends, and then puts back the factors of m. Each of those
// doubles the games so far, and adds a new first game.
void WholeCensus::complete_sums(int64_t part, Census& census) const {
  int64_t total = total_;
  for (int factors = 0; factors <= removed_; ++factors) {
    if (factors > 0) {
      total *= multiplier_;
      census.sums.games *= 2;
      census.sums.periods *= 2;
    }
    census.sums.games += (part == 0 ? total - 1 : 0) - (census.cycle << factors);
  }
}

}  // namespace parlour::cribbage
