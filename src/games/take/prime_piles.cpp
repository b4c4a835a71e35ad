// With the primes as moves, both the moves and the losing piles are so many that a sieve takes time
// near the square of the pile. But every move other than 2 and 3 is next to a multiple of 6. So the
// piles of each value are listed by their remainder, and a new pile looks through only two of the
// six lists. A long list soon shows a prime distance, and only a list without one is read to its
// end.

#include "games/take/prime_piles.hpp"

#include <array>
#include <utility>

namespace parlour::take {
namespace {

// The piles so far, for each value that is asked about.
class PilesByValue {
 public:
  PilesByValue(const Moves& primes, int64_t piles, const Poll& poll)
      : prime_bits_(piles / 64 + 1), pacer_(poll, static_cast<double>(piles)) {
    for (const int64_t prime : primes) {
      prime_bits_[prime / 64] |= uint64_t{1} << (prime % 64);
      pacer_.step_to(0, 1);
    }
  }

  void add(int64_t pile, size_t value) {
    if (value == lists_.size()) lists_.emplace_back();
    lists_[value][pile % 6].push_back(static_cast<int32_t>(pile));
  }

  // The least prime that leads from `pile` to a pile of that value, or 0.
  int64_t least_move(int64_t pile, size_t value) {
    if (value == lists_.size()) return 0;
    for (const int64_t move : {2, 3}) {
      const std::vector<int32_t>& list = lists_[value][(pile + 6 - move) % 6];
      if (!list.empty() && list.back() == pile - move) return move;
    }
    int64_t nearest = -1;
    for (const int64_t remainder : {(pile + 1) % 6, (pile + 5) % 6}) {
      const std::vector<int32_t>& list = lists_[value][remainder];
      auto left = list.rbegin();
      for (; left != list.rend() && *left > nearest; ++left) {
        if (is_prime(pile - *left)) nearest = *left;
      }
      steps_ += left - list.rbegin();
    }
    return nearest < 0 ? 0 : pile - nearest;
  }

  void finish(int64_t pile) { pacer_.step_to(pile, std::exchange(steps_, 0) + 8); }

 private:
  bool is_prime(uint64_t number) const {
    return (prime_bits_[static_cast<int64_t>(number / 64)] >> (number % 64) & 1) != 0;
  }

  Zeros<uint64_t> prime_bits_;
  std::vector<std::array<std::vector<int32_t>, 6>> lists_;  // by value and remainder
  Pacer pacer_;
  int64_t steps_ = 0;  // for the present pile
};

}  // namespace

template <class Number>
void fill_prime_piles(const Moves& primes, Sequence sequence, std::span<Number> values,
                      const Poll& poll) {
  PilesByValue earlier(primes, std::ssize(values), poll);
  // Who wins is the Grundy value, with all above 0 taken as 1.
  const size_t cap = sequence == Sequence::grundy ? primes.size() + 1 : 1;
  for (int64_t pile = 0; pile < std::ssize(values); ++pile) {
    size_t value = sequence == Sequence::misere_wins && pile < 2 ? 1 : 0;
    while (value < cap && earlier.least_move(pile, value) != 0) ++value;
    values[pile] = static_cast<Number>(value);
    if (value < cap) earlier.add(pile, value);
    earlier.finish(pile);
  }
}

template void fill_prime_piles(const Moves&, Sequence, std::span<WinsStream::Number>, const Poll&);
template void fill_prime_piles(const Moves&, Sequence, std::span<GrundyStream::Number>,
                               const Poll&);

Zeros<int32_t> least_winning_primes(const Moves& primes, std::span<const uint8_t> wins,
                                    const Poll& poll) {
  PilesByValue earlier(primes, std::ssize(wins), poll);
  Zeros<int32_t> least(std::ssize(wins));
  for (int64_t pile = 0; pile < std::ssize(wins); ++pile) {
    if (wins[pile] == 0) {
      earlier.add(pile, 0);
    } else {
      least[pile] = static_cast<int32_t>(earlier.least_move(pile, 0));
    }
    earlier.finish(pile);
  }
  return least;
}

}  // namespace parlour::take
