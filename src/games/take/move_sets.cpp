#include "games/take/move_sets.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/parallel.hpp"
#include "study/tiling.hpp"

namespace parlour::take {
namespace {

// Those of a range that begins at an even number, given the odd primes up to its root.
Moves odd_primes_in(Range numbers, std::span<const int64_t> factors) {
  std::vector<uint8_t> is_prime(numbers.size() / 2, 1);  // of the odd numbers
  for (const int64_t factor : factors) {
    if (factor * factor >= numbers.end) break;
    const int64_t first = factor * (std::max(factor, divide_up(numbers.begin, factor)) | 1);
    const std::span<uint8_t> flags = is_prime;
    for (int64_t i = (first - numbers.begin) / 2; i < std::ssize(flags); i += factor) flags[i] = 0;
  }
  Moves primes(std::ranges::count(is_prime, 1) + 1);
  size_t count = 0;
  for (int64_t i = 0; i < std::ssize(is_prime); ++i) {
    primes[count] = numbers.begin + 2 * i + 1;
    count += is_prime[i];
  }
  primes.pop_back();
  return primes;
}

// Each round sieves some segments at once, by the primes of the rounds before.
Moves primes_up_to(int64_t largest, const Poll& poll) {
  constexpr int64_t segment = 1 << 17;
  if (largest < 3) return largest == 2 ? Moves{2} : Moves{};
  Moves primes{2, 3};
  // Growing would copy hundreds of megabytes between two polls.
  primes.reserve(static_cast<size_t>(rough_move_count("primes", largest)));
  for (int64_t begin = 4; begin <= largest;) {
    const int64_t end = std::min(largest + 1, begin < 4096 ? begin * begin : begin + 256 * segment);
    std::vector<Moves> found(divide_up(end - begin, segment));
    for_each_in_parallel(std::ssize(found), [&](int64_t i) {
      if (i > 0) poll(0);
      const int64_t first = begin + i * segment;
      found[i] =
          odd_primes_in({first, std::min(first + segment, end)}, std::span(primes).subspan(1));
    });
    for (const Moves& some : found) primes.insert(primes.end(), some.begin(), some.end());
    begin = end;
  }
  return primes;
}

// For `largest` up to greatest_table_pile.
Moves named_moves(std::string_view name, int64_t largest, const Poll& poll) {
  if (name == "primes") return primes_up_to(largest, poll);
  Moves moves;
  if (name == "squares") {
    for (int64_t root = 1; root * root <= largest; ++root) moves.push_back(root * root);
  } else if (name == "cubes") {
    for (int64_t root = 1; root * root * root <= largest; ++root)
      moves.push_back(root * root * root);
  } else if (name == "triangular") {
    for (int64_t move = 1, row = 2; move <= largest; move += row++) moves.push_back(move);
  } else if (name == "fibonacci") {
    for (int64_t move = 1, next = 2; move <= largest; move = std::exchange(next, move + next)) {
      moves.push_back(move);
    }
  } else {
    for (int64_t move = 1, factor = 2; move <= largest; move *= factor++) moves.push_back(move);
  }
  return moves;
}

}  // namespace

MoveBits bits_of(const Moves& moves) {
  MoveBits bits = 0;
  for (const int64_t move : moves) bits |= bit_of(move);
  return bits;
}

Moves moves_of(MoveBits bits) {
  Moves moves;
  for (; bits != 0; bits &= bits - 1) moves.push_back(std::countr_zero(bits) + 1);
  return moves;
}

std::vector<std::string> named_sets() {
  return {"squares", "primes", "fibonacci", "factorials", "cubes", "triangular"};
}

bool is_primes(const Value& set) { return set == Value("primes"); }

Moves moves_up_to(const Value& set, int64_t largest, const Poll& poll) {
  if (const auto* name = std::get_if<std::string>(&set)) return named_moves(*name, largest, poll);
  const Moves& listed = std::get<Moves>(set);
  return {listed.begin(), std::ranges::upper_bound(listed, largest)};
}

double legal_moves_below(const Moves& moves, int64_t piles) {
  double count = 0;
  for (const int64_t move : moves) count += static_cast<double>(std::max<int64_t>(0, piles - move));
  return count;
}

double rough_move_count(const Value& set, int64_t largest) {
  largest = std::min(largest, greatest_table_pile);
  if (is_primes(set)) {
    return static_cast<double>(largest) /
           (0.6 * static_cast<double>(std::bit_width<uint64_t>(largest + 1)));
  }
  return static_cast<double>(moves_up_to(set, largest).size());
}

void advance_set(Moves& moves, int64_t up_to) {
  const int64_t count = std::ssize(moves);
  int64_t raised = count - 1;
  while (raised >= 0 && moves[raised] == up_to - (count - 1 - raised)) --raised;
  if (raised < 0) return;
  ++moves[raised];
  for (int64_t later = raised + 1; later < count; ++later) moves[later] = moves[later - 1] + 1;
}

const Value& SetReader::next() {
  auto* previous = std::get_if<Moves>(&set_);
  if (previous != nullptr && sets_.combinations() != nullptr) {
    advance_set(*previous, sets_.combinations()->up_to);
  } else {
    set_ = sets_.value(next_index_);
  }
  ++next_index_;
  return set_;
}

std::vector<Value> telling_sets(const Axis& sets) {
  std::vector<Value> telling;
  for (const int64_t index : spread_indices(sets.size(), sets.combinations() ? 2 : sets.size())) {
    telling.push_back(sets.value(index));
  }
  return telling;
}

SetSizes sizes_of(const Axis& sets) {
  if (const Combinations* all = sets.combinations()) return {all->up_to, all->members};
  SetSizes sizes;
  for (int64_t index = 0; index < sets.size(); ++index) {
    const Value set = sets.value(index);
    if (const auto* moves = std::get_if<Moves>(&set)) {
      sizes = {std::max(sizes.largest_move, moves->back()),
               std::max<int64_t>(sizes.move_count, std::ssize(*moves))};
    }
  }
  return sizes;
}

}  // namespace parlour::take
