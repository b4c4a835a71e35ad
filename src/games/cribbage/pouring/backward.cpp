// A breadth-first search from the states in which someone is cleared. Round g finds the starts that
// need g games. A start has three bits: whether it is settled, whether the last round settled it,
// and whether this round has reached it. There is no queue.
//
// A round goes in whichever direction plays fewer games. While few starts are settled, it undoes
// every game that leads to one of the newest. Once many are, it plays forwards from each unsettled
// start, and stops at the first game that reaches a settled one, which is then usually the first or
// second. So most starts never have their games undone.
//
// Whether a game is allowed, how it reorders the players and where it lands are all as good as
// random. So starts go in batches, one pair of players at a time, through vector lanes and loops
// with no branch. That also lets the processor wait for many bits of a large table at once.
#include "games/cribbage/pouring/backward.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <new>

#include "games/cribbage/pouring/cut.hpp"

namespace parlour::cribbage {
namespace {

// All 0 at first. The system clears each page as it is first used, between polls.
class StartBits {
 public:
  explicit StartBits(int64_t words) : words_(static_cast<uint64_t*>(std::calloc(words, 8))) {
    if (!words_) throw std::bad_alloc();
  }

  uint64_t& word(int64_t index) { return words_[index]; }
  bool has(uint64_t bit) const { return (words_[bit / 64] >> bit % 64 & 1) != 0; }
  void set(uint64_t bit) { words_[bit / 64] |= uint64_t{1} << bit % 64; }
  // Neighbours often share a word, and would each wait for the one before. So they are kept apart.
  void set_all(std::span<const int64_t> bits) {
    const size_t quarter = bits.size() / 4;
    for (size_t i = 0; i < quarter; ++i) {
      for (size_t part = 0; part < 4; ++part) set(bits[part * quarter + i]);
    }
    for (const int64_t bit : bits.subspan(4 * quarter)) set(bit);
  }
  void clear(uint64_t bit) { words_[bit / 64] &= ~(uint64_t{1} << bit % 64); }

 private:
  struct Free {
    void operator()(uint64_t* words) const { std::free(words); }
  };
  std::unique_ptr<uint64_t[], Free> words_;
};

// Rough times, which are the pacer's steps.
int64_t nanoseconds_for_a_game(int64_t players) { return 1 + players; }
constexpr int64_t nanoseconds_for_a_word = 6;

class BackwardSearch {
 public:
  BackwardSearch(const PouringTotal& searched, const Poll& poll)
      // No multiplier above the total allows a game, so all of those are alike.
      : rules_(static_cast<int>(searched.players),
               static_cast<uint32_t>(std::min(searched.multiplier, searched.total + 1)),
               static_cast<uint32_t>(searched.total)),
        numbers_(rules_.players, rules_.total),
        words_(numbers_.size() / 64 + 1),
        settled_(words_),
        newest_(words_),
        reached_(words_),
        pacer_(poll, backward_search_nanoseconds(searched)) {
    settled_.word(words_ - 1) = ~uint64_t{0} << numbers_.size() % 64;
  }

  PouringCensus run(const StartVisit& visit) {
    PouringCensus census{.never = numbers_.size()};
    Rising others{};
    reach_those_that_clear_at_once(others, 0, rules_.total);
    for (int64_t count = settle(); count > 0; count = settle()) {
      if (visit) visit_newest(visit, std::ssize(census.histogram));
      census.histogram.push_back(count);
      census.never -= count;
      if (census.never == 0) break;
      if (is_quicker_forwards(count, census.never)) {
        play_from_unsettled();
      } else {
        undo_games_to_newest();
      }
    }
    if (first_newest_ >= 0) {
      const Rising hardest = StartWalk(rules_.players, rules_.total).start_at(first_newest_);
      census.hardest.assign(hardest.begin(), hardest.begin() + rules_.players);
    }
    return census;
  }

 private:
  static constexpr int64_t words_between_polls = 1 << 14;

  // For each pair of players, an unsettled start has up to one game to play, and a newest start has
  // about 2 / m games to undo.
  bool is_quicker_forwards(int64_t newest, int64_t unsettled) const {
    return unsettled < 2 * newest / rules_.multiplier;
  }

  // Two players hold a and (m - 1) * a. The others hold anything, and `chosen` of them are fixed.
  void reach_those_that_clear_at_once(Rising& others, int chosen, uint32_t rest) {
    const int to_choose = rules_.players - 2 - chosen;
    const uint32_t least = chosen == 0 ? 1 : others[chosen - 1];
    if (to_choose == 0) {
      if (rest % rules_.multiplier == 0) reach_with_pair(others, rest);
    } else if (to_choose == 1) {
      for (uint32_t pair = rules_.multiplier; pair + least <= rest; pair += rules_.multiplier) {
        others[chosen] = rest - pair;
        reach_with_pair(others, pair);
      }
      pacer_.step(nanoseconds_for_a_game(rules_.players) * (rest - least));
    } else {
      for (uint32_t amount = least; amount * to_choose + rules_.multiplier <= rest; ++amount) {
        others[chosen] = amount;
        reach_those_that_clear_at_once(others, chosen + 1, rest - amount);
      }
    }
  }

  void reach_with_pair(const Rising& others, uint32_t pair) {
    uint32_t first = pair / rules_.multiplier;
    uint32_t second = pair - first;
    Rising start;
    for (int place = 0; place < rules_.players - 2; ++place) {
      const uint32_t higher = std::max(others[place], first);
      start[place] = std::min(others[place], first);
      first = std::min(higher, second);
      second = std::max(higher, second);
    }
    start[rules_.players - 2] = first;
    start[rules_.players - 1] = second;
    reached_.set(numbers_.number_of(start));
  }

  // Ends a round, and returns how many starts it found.
  int64_t settle() {
    int64_t count = 0;
    for (int64_t index = 0; index < words_; ++index) {
      if ((index + 1) % words_between_polls == 0) {
        pacer_.step(nanoseconds_for_a_word * words_between_polls);
      }
      const uint64_t found = reached_.word(index) & ~settled_.word(index);
      newest_.word(index) = found;
      if (found == 0) continue;
      if (count == 0) first_newest_ = 64 * index + std::countr_zero(found);
      count += std::popcount(found);
      settled_.word(index) |= found;
    }
    return count;
  }

  // Fills batch_ with the starts whose bits are set in word_at(0), word_at(1), ..., and calls
  // take(base) whenever it is full. A start's number is then the base plus its tag.
  template <class WordAt, class Take>
  void for_each_batch(const WordAt& word_at, const Take& take) {
    StartWalk walk(rules_.players, rules_.total);
    uint32_t* const tags = batch_.column(rules_.players);
    for (int64_t index = 0; index < words_;) {
      const int64_t first_index = index;
      const int64_t base = 64 * index;
      const int64_t end = std::min(index + words_between_polls, words_);
      size_t count = 0;
      for (; index < end && count + 64 <= StartBatch::most_starts; ++index) {
        for (uint64_t bits = word_at(index); bits != 0; bits &= bits - 1) {
          tags[count++] = static_cast<uint32_t>(64 * index - base + std::countr_zero(bits));
        }
      }
      walk.write(base, {tags, count}, batch_.column(0), StartBatch::stride);
      batch_.count = count;
      take(base);
      pacer_.step(index - first_index + static_cast<int64_t>(count));
    }
  }

  void visit_newest(const StartVisit& visit, int64_t games) {
    for_each_batch([&](int64_t index) { return newest_.word(index); },
                   [&](int64_t /*base*/) { visit(batch_, games); });
  }

  // Whoever holds a multiple of m may have won it from any other player.
  void undo_games_to_newest() {
    const auto undo_games = [&](int64_t /*base*/) {
      for (int winner = 0; winner < rules_.players; ++winner) {
        copy_possible_winners(rules_, batch_, winner, winners_);
        for (int loser = 0; loser < rules_.players; ++loser) {
          if (loser != winner) reached_.set_all(numbers_after(winners_, {winner, loser, true}));
        }
      }
    };
    for_each_batch([&](int64_t index) { return newest_.word(index); }, undo_games);
  }

  // Takes every start as reached, and then takes back those for which every game misses. A game
  // that is not allowed leaves the start as it is, and so misses too.
  void play_from_unsettled() {
    const auto unsettled = [&](int64_t index) {
      reached_.word(index) = ~uint64_t{0};
      return ~settled_.word(index);
    };
    StartBatch::Column hits{};
    for_each_batch(unsettled, [&](int64_t base) {
      for (int winner = 0; winner < rules_.players; ++winner) {
        for (int loser = winner + 1; loser < rules_.players; ++loser) {
          const std::span<const int64_t> numbers = numbers_after(batch_, {winner, loser, false});
          for (size_t i = 0; i < numbers.size(); ++i) hits[i] = settled_.has(numbers[i]) ? 1 : 0;
          drop_flagged(rules_, hits, batch_);
        }
      }
      for (const uint32_t tag : std::span(batch_.column(rules_.players), batch_.count)) {
        reached_.clear(base + tag);
      }
    });
  }

  std::span<const int64_t> numbers_after(const StartBatch& starts, BatchGame game) {
    find_excesses(rules_, starts, game, excesses_);
    const std::span numbers(found_numbers_.data(), starts.count);
    numbers_.write_from_excesses(excesses_.column(0), StartBatch::stride, numbers);
    pacer_.count(nanoseconds_for_a_game(rules_.players) * std::ssize(numbers));
    return numbers;
  }

  StartBatch batch_;
  StartBatch winners_;
  StartBatch excesses_;
  std::array<int64_t, StartBatch::most_starts> found_numbers_;
  BatchRules rules_;
  StartNumbers numbers_;
  int64_t words_;
  StartBits settled_;  // the bits past the last start are set
  StartBits newest_;
  StartBits reached_;  // may also hold settled starts
  int64_t first_newest_ = -1;
  Pacer pacer_;
};

}  // namespace

PouringCensus search_backwards(const PouringTotal& searched, const Poll& poll,
                               const StartVisit& visit) {
  return BackwardSearch(searched, poll).run(visit);
}

double backward_search_bytes(const PouringTotal& searched) {
  const double tables =
      8 * static_cast<double>(searched.players - 2) * static_cast<double>(searched.total);
  return 3 * rough_starts(searched.players, searched.total) / 8 + tables;
}

double backward_search_nanoseconds(const PouringTotal& searched) {
  const double games_for_a_start = static_cast<double>(searched.players) - 0.5;
  const double starts = rough_starts(searched.players, searched.total);
  // Measured: past the cache, each tenfold in the tables' size adds about this much.
  const double slowing = 1 + 0.3 * std::max(0.0, std::log10(starts / 3e7));
  const auto for_a_game = static_cast<double>(nanoseconds_for_a_game(searched.players));
  return 5000 + games_for_a_start * for_a_game * starts * slowing;
}

}  // namespace parlour::cribbage
