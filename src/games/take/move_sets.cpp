#include "games/take/move_sets.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "study/tiling.hpp"

namespace parlour::take {
namespace {

Moves primes_up_to(int64_t largest, const Poll& poll) {
  Pacer pacer(poll);
  Moves primes;
  // Growing would copy hundreds of megabytes between two polls.
  primes.reserve(static_cast<size_t>(rough_move_count("primes", largest)));
  Zeros<uint64_t> composite_bits(largest / 64 + 1);
  for (int64_t n = 2; n <= largest; ++n) {
    pacer.step();
    if ((composite_bits[n / 64] >> (n % 64) & 1) != 0) continue;
    primes.push_back(n);
    for (int64_t multiple = n * n; multiple <= largest; multiple += n) {
      composite_bits[multiple / 64] |= uint64_t{1} << (multiple % 64);
      pacer.step();
    }
  }
  return primes;
}

// For largest < 2^31.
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
