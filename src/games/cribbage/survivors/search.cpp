// The starts a / total that share their first n winners fill an interval of width m^-n. The search
// descends through these intervals, and carries the two Farey neighbours whose mediant is the
// simplest fraction inside. A branch ends when that fraction's total is too big, or when it is the
// only fraction left.
//
// Only cycles are sought, and each only from one state: the one before its least holding, with A
// as the holder. B wins that game, or A would have held less before, and A wins the next. From then
// on neither player may hold less than A did, which rules out all but about 1 in 2n sequences of n
// winners. Families derives the other survivors from the cycles.
#include "games/cribbage/survivors/search.hpp"

#include <algorithm>
#include <cmath>

namespace parlour::cribbage {
namespace {

// A sequence of winners that begins B, A. It follows every later stretch that so far repeats the
// winners from that A on, as they are or with the players swapped.
struct Winners {
  int games = 2;
  uint64_t b_won = 0;    // bit i is for game i, counting the second game as 0
  uint64_t repeats = 0;  // bit i: the last i winners are the same as those of games 0..i-1
  uint64_t mirrors = 0;  // bit i: they are the opposite

  // False if a player must then have held less than A did after the first game.
  bool add(bool b_wins) {
    uint64_t& sinking = b_wins ? mirrors : repeats;
    uint64_t& rising = b_wins ? repeats : mirrors;
    if ((sinking & b_won) != 0) return false;
    sinking = (sinking | 1) << 1;
    rising = (rising & b_won) << 1;
    b_won |= uint64_t{b_wins} << (games++ - 1);
    return true;
  }
};

struct Branch {
  Winners winners;
  Bracket<int128_t> bracket;
};

class Descent {
 public:
  Descent(const SearchCut& search, int64_t part)
      : search_(search),
        part_(part),
        max_total_(search.scan.max_total),
        families_(search.scan.multiplier, max_total_) {}

  SurvivorRows run(const Poll& poll) {
    if (part_ == 0) families_.add_cleared();
    Bracket<int128_t> root{.below = {0, 1}, .above = {1, 1}};
    play(root, true);
    play(root, false);
    if (narrow(root)) descend({{}, root});

    for (size_t i = 0; i < shared_.size(); ++i) {
      if (i % 16 == 0) poll(static_cast<double>(i) / static_cast<double>(shared_.size()));
      // Some winners allow many more continuations than others. Scrambling which of them a part
      // takes in each branch gives every part a fair sample.
      part_winners_ = part_ ^ mix(shared_[i].winners.b_won);
      split(shared_[i]);
      if (to_scan_.size() >= 1024) scan();
    }
    scan();
    return families_.rows();
  }

 private:
  void play(Bracket<int128_t>& bracket, bool b_wins) const {
    const int64_t m = search_.scan.multiplier;
    for (Share<int128_t>* share : {&bracket.below, &bracket.above}) {
      share->a = share->a * m - (b_wins ? share->total * (m - 1) : 0);
    }
  }

  // Moves the ends inwards until their mediant lies in the interval. False if its total is too big.
  bool narrow(Bracket<int128_t>& bracket) const {
    auto& [below, above] = bracket;
    while (below.total + above.total <= max_total_) {
      const int128_t a = below.a + above.a;
      if (a >= 0 && a <= below.total + above.total) return true;
      const int128_t steps =
          a < 0 ? (-below.a - 1) / above.a : (above.a - above.total - 1) / (below.total - below.a);
      if (steps > max_total_) return false;
      Share<int128_t>& moved = a < 0 ? below : above;
      const Share<int128_t>& other = a < 0 ? above : below;
      moved = {moved.a + steps * other.a, moved.total + steps * other.total};
    }
    return false;
  }

  void descend(const Branch& branch) {
    const auto& [below, above] = branch.bracket;
    const int games = branch.winners.games;
    // Ends this far out leave room for no fraction but the mediant. The two distances differ by at
    // most max_total, so stopping here also keeps every number within 3 * max_total.
    if (-below.a > max_total_ && above.a - above.total > max_total_) {
      // Several parts may get here; it falls to the first of them.
      if (part_ >> std::max(games - SearchCut::shared_games, 0) != 0) return;
      families_.add_cycle_if_first(static_cast<int64_t>(below.a + above.a),
                                   static_cast<int64_t>(below.total + above.total), games);
    } else if (games == search_.tree_games && search_.scan.games > 0) {
      to_scan_.push_back({in_doubles(below), in_doubles(above)});
    } else if (games == SearchCut::shared_games) {
      shared_.push_back(branch);
    } else {
      split(branch);
    }
  }

  void split(const Branch& branch) {
    const int part_game = branch.winners.games - SearchCut::shared_games;
    const bool is_set_by_part = part_game >= 0 && part_game < search_.part_games;
    for (const bool b_wins : {false, true}) {
      if (is_set_by_part && b_wins != ((part_winners_ >> part_game & 1) != 0)) continue;
      Branch next = branch;
      if (!next.winners.add(b_wins)) continue;
      play(next.bracket, b_wins);
      if (narrow(next.bracket)) descend(next);
    }
  }

  static Share<double> in_doubles(const Share<int128_t>& share) {
    return {static_cast<double>(static_cast<int64_t>(share.a)),
            static_cast<double>(static_cast<int64_t>(share.total))};
  }

  void scan() {
    if (to_scan_.empty()) return;
    for (const auto& [a, total] : scan_brackets(search_.scan, to_scan_)) {
      families_.add_cycle_if_first(a, total, search_.tree_games + search_.scan.games);
    }
    to_scan_.clear();
  }

  const SearchCut& search_;
  int64_t part_;
  int64_t max_total_;
  uint64_t part_winners_ = 0;
  std::vector<Branch> shared_;
  std::vector<Bracket<double>> to_scan_;
  Families families_;
};

}  // namespace

SurvivorRows find_survivors(const SearchCut& search, int64_t part, const Poll& poll) {
  return Descent(search, part).run(poll);
}

}  // namespace parlour::cribbage
