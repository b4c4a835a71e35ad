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
//
// Each step of a round is a pass over the table, in slices that threads share. Undoing games is
// the one step that writes outside its own slice, and it only ever sets bits.
#include "games/cribbage/pouring/backward.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "core/parallel.hpp"
#include "core/resumable.hpp"
#include "games/cribbage/pouring/cut.hpp"
#include "games/cribbage/pouring/start_bits.hpp"

namespace parlour::cribbage {
namespace {

// Rough times, by which it tells its share.
int64_t nanoseconds_for_a_game(int64_t players) { return 1 + players; }
constexpr int64_t nanoseconds_for_a_word = 3;

// What the threads of one search share.
struct Tables {
  explicit Tables(const PouringTotal& searched)
      // No multiplier above the total allows a game, so all of those are alike.
      : rules(static_cast<int>(searched.players),
              static_cast<uint32_t>(std::min(searched.multiplier, searched.total + 1)),
              static_cast<uint32_t>(searched.total)),
        numbers(rules.players, rules.total),
        words(numbers.size() / 64 + 1),
        is_shared(words > least_words_to_share && team_size() > 1),
        settled(words),
        newest(words),
        reached(words),
        regions(words, is_shared ? team_size() : 1) {
    settled.words({words - 1, words})[0] = ~uint64_t{0} << numbers.size() % 64;
  }

  // A smaller search takes about a tenth of a second, and is quicker with no locks.
  static constexpr int64_t least_words_to_share = 1 << 18;

  const BatchRules rules;
  const StartNumbers numbers;
  const int64_t words;
  const bool is_shared;
  StartBits settled;  // the bits past the last start are set
  StartBits newest;
  StartBits reached;  // may also hold settled starts
  Regions regions;    // of `reached`
  std::atomic<int64_t> nanoseconds = 0;
};

// A thread's room for batches. It is kept, since a small total takes less time than clearing it.
struct Batches {
  static Batches& of_thread() {
    thread_local const auto batches = std::make_unique<Batches>();
    return *batches;
  }

  StartBatch starts;
  StartBatch winners;
  BatchNumbers numbers;
};

// Reaches the starts in which two players hold a and (m - 1) * a.
class FirstRound {
 public:
  explicit FirstRound(Tables& tables)
      : tables_(tables), rules_(tables.rules), reached_(tables.reached, tables.regions) {}

  // With four players or more, a part is those in which the poorest of the others holds one amount.
  static int64_t parts(const BatchRules& rules) {
    return rules.players < 4 ? 1 : rules.total / (rules.players - 2);
  }

  void reach_part(int64_t part) {
    batches_.starts.count = 0;
    if (rules_.players < 4) {
      reach_with_others(0, rules_.total);
    } else {
      others_[0] = static_cast<uint32_t>(part + 1);
      reach_with_others(1, rules_.total - others_[0]);
    }
    reach_batch();
  }

 private:
  // The others hold anything, and `chosen` of them are fixed.
  void reach_with_others(int chosen, uint32_t rest) {
    const int to_choose = rules_.players - 2 - chosen;
    const uint32_t least = chosen == 0 ? 1 : others_[chosen - 1];
    if (to_choose == 0) {
      if (rest % rules_.multiplier == 0) reach_with_pair(rest);
    } else if (to_choose == 1) {
      for (uint32_t pair = rules_.multiplier; pair + least <= rest; pair += rules_.multiplier) {
        others_[chosen] = rest - pair;
        reach_with_pair(pair);
      }
    } else {
      for (uint32_t amount = least; amount * to_choose + rules_.multiplier <= rest; ++amount) {
        others_[chosen] = amount;
        reach_with_others(chosen + 1, rest - amount);
      }
    }
  }

  void reach_with_pair(uint32_t pair) {
    StartBatch& starts = batches_.starts;
    const size_t index = starts.count++;
    const int players = rules_.players;
    for (int place = 0; place < players - 2; ++place) starts.column(place)[index] = others_[place];
    const uint32_t poorer = pair / rules_.multiplier;
    starts.column(players - 2)[index] = poorer;
    starts.column(players - 1)[index] = pair - poorer;
    if (starts.count == StartBatch::most_starts) reach_batch();
  }

  // The pair's game would clear the loser, so it only puts them in their places among the others.
  void reach_batch() {
    const BatchGame game{rules_.players - 2, rules_.players - 1, false};
    find_numbers(rules_, tables_.numbers, batches_.starts, game, batches_.numbers);
    reached_.set(std::span(batches_.numbers).first(std::exchange(batches_.starts.count, 0)));
  }

  Tables& tables_;
  const BatchRules rules_;
  BitSetter reached_;
  Batches& batches_ = Batches::of_thread();
  Rising others_{};
};

// One step of a round, for the starts of some words.
class Slice {
 public:
  Slice(Tables& tables, Range words) : tables_(tables), rules_(tables.rules), words_(words) {}
  Slice(const Slice&) = delete;
  Slice& operator=(const Slice&) = delete;
  ~Slice() { tables_.nanoseconds += nanoseconds_; }

  // Ends a round. Gives how many starts it found, and the first of them.
  std::pair<int64_t, int64_t> settle() {
    const std::span<uint64_t> found = tables_.reached.words(words_);
    const int64_t count = settle_reached(found, tables_.settled.words(words_));
    nanoseconds_ += nanoseconds_for_a_word * words_.size();
    if (count == 0) return {0, largest_int64};
    const auto first = std::ranges::find_if(found, [](uint64_t word) { return word != 0; });
    return {count, base_ + 64 * (first - found.begin()) + std::countr_zero(*first)};
  }

  void visit_found(const StartVisit& visit, int64_t games) {
    for_each_batch(tables_.reached, [&] { visit(batches_.starts, games); });
  }

  // Whoever holds a multiple of m may have won it from any other player.
  void undo_games_to_newest() {
    BitSetter reached(tables_.reached, tables_.regions);
    for_each_batch(tables_.newest, [&] {
      for (int winner = 0; winner < rules_.players; ++winner) {
        copy_possible_winners(rules_, batches_.starts, winner, batches_.winners);
        for (int loser = 0; loser < rules_.players; ++loser) {
          if (loser == winner) continue;
          reached.set(numbers_after(batches_.winners, {winner, loser, true}));
        }
      }
    });
  }

  // Takes every unsettled start as reached, and then takes back those for which every game misses.
  // A game that is not allowed leaves the start as it is, and so misses too.
  void play_from_unsettled() {
    std::ranges::transform(tables_.settled.words(words_), tables_.reached.words(words_).begin(),
                           std::bit_not());
    StartBatch& starts = batches_.starts;
    StartBatch::Column hits{};
    for_each_batch(tables_.reached, [&] {
      for (int winner = 0; winner < rules_.players; ++winner) {
        for (int loser = winner + 1; loser < rules_.players; ++loser) {
          const std::span<const int64_t> numbers = numbers_after(starts, {winner, loser, false});
          for (size_t i = 0; i < numbers.size(); ++i)
            hits[i] = tables_.settled.has(numbers[i]) ? 1 : 0;
          drop_flagged(rules_, hits, starts);
        }
      }
      for (const uint32_t tag : std::span(starts.column(rules_.players), starts.count))
        tables_.reached.clear(base_ + tag);
    });
  }

 private:
  static constexpr int64_t words_in_a_band = 16;

  // The words at which the slice's rows begin, if they are long, and then its end.
  std::vector<int64_t> long_rows(StartWalk walk) const {
    std::vector<int64_t> rows{words_.begin};
    const int64_t end = std::min(64 * words_.end, tables_.numbers.size());
    while (rules_.players == 3 && walk.row().size() > 128 * words_in_a_band &&
           walk.row().end < end) {
      rows.push_back(walk.row().end / 64);
      walk.go_to_row_of(walk.row().end);
    }
    rows.push_back(words_.end);
    return rows;
  }

  // Fills the batch with the starts whose bits are set, and calls take() whenever it is full.
  //
  // Each start of a row may reach another line of the cache, and the start in its place in the next
  // row reaches the same one. So long rows are taken together, in narrow bands.
  template <class Take>
  void for_each_batch(StartBits& bits, const Take& take) {
    if (base_ >= tables_.numbers.size()) return;
    const StartWalk first_row(tables_.numbers, base_);
    const std::vector<int64_t> rows = long_rows(first_row);
    const int64_t width = rows.size() > 2 ? words_in_a_band : words_.size();
    int64_t longest = 0;
    for (size_t i = 1; i < rows.size(); ++i) longest = std::max(longest, rows[i] - rows[i - 1]);

    StartBatch& starts = batches_.starts;
    starts.count = 0;
    for (int64_t offset = 0; offset < longest; offset += width) {
      StartWalk walk = first_row;
      const auto take_batch = [&] {
        write_holdings(rules_.players, walk, base_, starts);
        nanoseconds_ += static_cast<int64_t>(starts.count);
        take();
        starts.count = 0;
      };
      for (size_t row = 0; row + 1 < rows.size(); ++row) {
        Range left{rows[row] + offset, std::min(rows[row] + offset + width, rows[row + 1])};
        while (left.begin < left.end) {
          const auto first_tag = static_cast<uint32_t>(64 * left.begin - base_);
          left.begin += add_tags(rules_.players, bits.words(left), first_tag, starts);
          if (left.begin < left.end) take_batch();
        }
      }
      if (starts.count > 0) take_batch();
    }
    nanoseconds_ += words_.size();
  }

  std::span<const int64_t> numbers_after(const StartBatch& starts, BatchGame game) {
    find_numbers(rules_, tables_.numbers, starts, game, batches_.numbers);
    const std::span numbers(batches_.numbers.data(), starts.count);
    nanoseconds_ += nanoseconds_for_a_game(rules_.players) * std::ssize(numbers);
    return numbers;
  }

  Tables& tables_;
  const BatchRules rules_;
  const Range words_;
  const int64_t base_ = 64 * words_.begin;  // a start's number is this plus its tag
  Batches& batches_ = Batches::of_thread();
  int64_t nanoseconds_ = 0;
};

class BackwardSearch {
 public:
  BackwardSearch(const PouringTotal& searched, const Poll& poll)
      : tables_(searched),
        poll_(poll),
        all_nanoseconds_(backward_search_nanoseconds(searched)),
        work_(poll, {"pouring", {searched.multiplier, searched.players, searched.total}},
              [this](State& state) { visit(state); }) {}

  PouringCensus run(const StartVisit& visit_starts) {
    std::optional<OnOneThread> alone;
    if (!tables_.is_shared) alone.emplace();
    if (!work_.was_loaded()) census_.never = tables_.numbers.size();
    while (step_ != Step::done) step_ = take_step(visit_starts);
    if (census_.histogram.size() > 1) {
      const Rising hardest = StartWalk(tables_.numbers, hardest_).start_at(hardest_);
      census_.hardest.assign(hardest.begin(), hardest.begin() + tables_.rules.players);
    }
    return census_;
  }

 private:
  enum class Step { clear_at_once, settle, undo, play, done };

  // Gives the next.
  Step take_step(const StartVisit& visit_starts) {
    if (step_ == Step::settle) return settle(visit_starts);
    if (step_ == Step::clear_at_once) {
      work_.for_each(next_slice_, FirstRound::parts(tables_.rules), poll_.held_at(0),
                     [&](int64_t part) { FirstRound(tables_).reach_part(part); });
    } else {
      for_each_slice([&](Slice& slice) {
        step_ == Step::undo ? slice.undo_games_to_newest() : slice.play_from_unsettled();
      });
    }
    return Step::settle;
  }

  Step settle(const StartVisit& visit_starts) {
    std::mutex adding;
    for_each_slice([&](Slice& slice) {
      const auto [count, first] = slice.settle();
      if (visit_starts) slice.visit_found(visit_starts, std::ssize(census_.histogram));
      const std::lock_guard lock(adding);
      found_ += count;
      first_found_ = std::min(first_found_, first);
    });
    std::swap(tables_.newest, tables_.reached);
    const int64_t count = std::exchange(found_, 0);
    if (count == 0) return Step::done;
    hardest_ = std::exchange(first_found_, largest_int64);
    census_.histogram.push_back(count);
    census_.never -= count;
    if (census_.never == 0) return Step::done;
    return is_quicker_forwards(static_cast<double>(count), static_cast<double>(census_.never))
               ? Step::play
               : Step::undo;
  }

  // About 2 / m of the pairs of players can play, and as many can have played. An unsettled start
  // tries pairs until one reaches a newest start.
  bool is_quicker_forwards(double newest, double unsettled) const {
    const double pairs = tables_.rules.players * (tables_.rules.players - 1) / 2.0;
    const double can_play = 2.0 / tables_.rules.multiplier;
    // The power is measured: starts that need many games lead mostly to one another.
    const double hit = can_play * std::pow(newest / (newest + unsettled), 1.5);
    const double tries = (1 - std::pow(1 - hit, pairs)) / hit;
    return unsettled * tries < newest * pairs * can_play;
  }

  // Neighbouring slices reach the same lines of the cache, so those that run together lie apart.
  void for_each_slice(const std::function<void(Slice&)>& step) {
    const int64_t words_in_a_slice = std::clamp<int64_t>(tables_.words >> 8, 1 << 13, 1 << 19);
    const int64_t slices = divide_up(tables_.words, words_in_a_slice);
    const int64_t lanes = std::min<int64_t>(slices, 64);
    const int64_t in_a_lane = divide_up(slices, lanes);
    work_.for_each(next_slice_, lanes * in_a_lane, never_stop, [&](int64_t turn) {
      const int64_t first = (turn % lanes * in_a_lane + turn / lanes) * words_in_a_slice;
      if (first >= tables_.words) return;
      poll_(static_cast<double>(tables_.nanoseconds) / all_nanoseconds_);
      Slice slice(tables_, {first, std::min(first + words_in_a_slice, tables_.words)});
      step(slice);
    });
  }

  void visit(State& state) {
    state(step_, next_slice_, census_, found_, first_found_, hardest_, tables_.nanoseconds);
    state(tables_.settled, tables_.newest, tables_.reached);
  }

  Tables tables_;
  const Poll poll_;
  const double all_nanoseconds_;
  Step step_ = Step::clear_at_once;
  int64_t next_slice_ = 0;
  PouringCensus census_;
  int64_t found_ = 0;  // so far in this round
  int64_t first_found_ = largest_int64;
  int64_t hardest_ = 0;  // the first of the last round's
  const Resumable work_;
};

}  // namespace

PouringCensus search_backwards(const PouringTotal& searched, const Poll& poll,
                               const StartVisit& visit) {
  const Poll own = visit ? poll.unsaved() : poll;
  return remembered(own, {"poured", {searched.multiplier, searched.players, searched.total}},
                    [&] { return BackwardSearch(searched, own).run(visit); });
}

double backward_search_bytes(const PouringTotal& searched) {
  const double tables =
      8 * static_cast<double>(searched.players - 2) * static_cast<double>(searched.total);
  const double bits = 3 * rough_starts(searched.players, searched.total) / 8;
  return bits + tables + std::min(bits, BitSetter::bytes_of_all(team_size()));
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
