// The starts that share their first n winners then hold an arithmetic progression of step m^n. The
// next game splits it in three: the holdings small enough for A to win and be paid, those large
// enough for B, and those between, which end. So about total^(log 2 / log m) progressions stand for
// all the starts, until each has one member left.
//
// Nearly all of those go bust soon, and then matter only if one sets the record. So lanes drop
// every start that is bust within a horizon that only a few are expected to pass, and those few are
// played out. If one of them ends, the record is among them. If none does, the record is the least
// horizon that only cycling starts pass, which a bisection finds.
#include "games/cribbage/census/whole.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "games/cribbage/census/cut.hpp"
#include "games/cribbage/census/outlast.hpp"
#include "games/cribbage/order.hpp"

namespace parlour::cribbage {
namespace {

// Below this depth, lanes cost more to set up than they save.
constexpr int least_depth_for_lanes = 4;

bool fits_lanes(int64_t multiplier, int64_t total, int depth) {
  return depth >= least_depth_for_lanes && int128_t{multiplier} * total <= Outlast::exact_limit;
}

// One part of the starts in which A wins first. Each also stands for its mirror image.
class Splitter {
 public:
  Splitter(int64_t multiplier, int64_t total, int depth, int part_games, int64_t part,
           const Poll& poll)
      : m_(multiplier),
        total_(total),
        payable_(total / multiplier),
        depth_(depth),
        part_games_(part_games),
        part_(part),
        poll_(poll) {}

  Census count_singly() {
    Census census;
    const int last_ending = split_to(
        depth_, [&](HoldingsProgression counted) { add(play(counted.first), depth_, census); });
    census.longest_ending = std::max<int64_t>(census.longest_ending, last_ending);
    return census;
  }

  Census count_in_lanes() {
    // The horizon affects the time alone.
    int horizon = 0;
    const double solvent_share = 2 / static_cast<double>(m_);
    for (auto left = static_cast<double>(total_ >> (part_games_ + 1)); left > 4 || horizon < depth_;
         left *= solvent_share) {
      ++horizon;
    }

    Census census;
    const bool must_return = std::gcd(total_ % m_, m_) == 1;
    for_each_outlasting(horizon, [&](int64_t a) {
      add(must_return && a > 0 ? play_until_return(a) : play(a), horizon, census);
    });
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
    split_to(depth_ - splits, [&](HoldingsProgression holdings) {
      outlasting_.clear();
      find_outlasting({m_, total_, holdings, splits, horizon - depth_}, outlasting_);
      for (const int64_t a : outlasting_) visit(a);
    });
  }

  // Visits each progression after `last_game`, and returns the last game up to then in which some
  // start ends. After game depth_ the step is past the total, and may be past 64 bits: it is 0
  // then.
  template <class Visit>
  int split_to(int last_game, const Visit& visit, HoldingsProgression holdings, int games) {
    if (games == depth_ - Outlast::most_splits) {
      poll_(std::min(std::ldexp(subtrees_begun_++, part_games_ + 1 - games), 1.0));
    }
    if (games == last_game) {
      visit(holdings);
      return 0;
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
    const int64_t offset = (m_ - 1) * total_;
    int64_t a = start;
    for (int64_t games = 1;; ++games) {
      a = m_ * a - (offset & -int64_t{2 * a > total_});
      if (a == start) return {Outcome::cycle, 0, games};
      if (a < 0 || a > total_) return {Outcome::bust, games, 0};
    }
  }

  static void add(Fate fate, int earlier_games, Census& census) {
    // A player who has nothing already was cleared in one of the earlier games.
    if (fate.games > 0) fate.games += earlier_games;
    census.add(fate, 2);
  }

  int64_t m_;
  int64_t total_;
  int64_t payable_;  // the largest holding whose win can be paid
  int depth_;
  int part_games_;
  int64_t part_;
  const Poll& poll_;
  int subtrees_begun_ = 0;
  std::vector<int64_t> outlasting_;
};

}  // namespace

// With total = 2^v * q and q odd, the multiples of q clear and the other starts cycle. The start q
// takes longest to clear, and every period divides that of the start 1.
Census doubling_census(int64_t total) {
  const int twos = std::countr_zero(static_cast<uint64_t>(total));
  const int64_t odd = total >> twos;
  const int64_t cleared = total / odd - 1;
  return {.cleared = cleared,
          .cycle = total - 1 - cleared,
          .longest_ending = twos,
          .longest_period = odd == 1 ? 0 : multiplicative_order(2, odd)};
}

WholeCensus::WholeCensus(int64_t multiplier, int64_t total)
    : multiplier_(multiplier),
      total_(total),
      part_games_(TotalCut({multiplier}, total).part_games) {
  for (; total_ % multiplier == 0; total_ /= multiplier) ++removed_;
  for (int128_t step = 1; step <= total_; step *= multiplier) ++depth_;
}

Census WholeCensus::run(int64_t part, const Poll& poll) const {
  Census census;
  if (depth_ > 1) {
    Splitter splitter(multiplier_, total_, depth_, part_games_, part, poll);
    census = fits_lanes(multiplier_, total_, depth_) ? splitter.count_in_lanes()
                                                     : splitter.count_singly();
  } else {
    census.cleared = 2;
  }
  // The start nearest to a tie ends in one game.
  if (total_ > 1) census.longest_ending = std::max<int64_t>(census.longest_ending, 1);

  // The first game of m * total reaches every split of total in two ways, on a scale m times as
  // big.
  census.cleared <<= removed_;
  census.cycle <<= removed_;
  census.longest_ending += removed_;
  // a = 0 and a = total have been counted as cleared, but are not starts.
  if (part == 0) census.cleared -= 2;
  return census;
}

}  // namespace parlour::cribbage
