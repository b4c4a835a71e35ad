#include "games/take/table/table.hpp"

#include <atomic>
#include <bit>
#include <numeric>

#include "core/parallel.hpp"
#include "games/take/pile_stream.hpp"
#include "games/take/table/grundy_tiles.hpp"
#include "games/take/table/primes.hpp"
#include "games/take/table/sieve.hpp"

namespace parlour::take {
namespace {

void fill_from_stream(const TableShape& shape, GrundyValues& values, const Poll& poll) {
  GrundyStream stream(shape.moves, shape.sequence, shape.size, poll);
  const Resumable work = shape.filling(poll, [&](State& state) { state(values, stream); });
  std::array<uint16_t, 4096> some;
  while (values.filled < shape.size) {
    const auto next = std::span(some).first(std::min(shape.size - values.filled, std::ssize(some)));
    stream.next(next);
    values.append(next);
    work.safe_point();
  }
}

// Adds up sum_of() for the pieces of 0..count-1, on all idle threads.
template <class SumOf>
int64_t sum_in_pieces(int64_t count, const Poll& poll, const SumOf& sum_of) {
  constexpr int64_t piece = Pacer::usual_stride;
  if (count <= piece) return sum_of(Range{0, count});
  std::atomic<int64_t> sum = 0;
  for_each_in_parallel(divide_up(count, piece), [&](int64_t index) {
    poll(0);
    sum += sum_of(Range{index * piece, std::min(count, (index + 1) * piece)});
  });
  return sum;
}

// Among `count` piles, from `least` on and `step` apart.
int64_t count_losing(const WinsTable& wins, int64_t least, int64_t step, int64_t count,
                     const Poll& poll) {
  const TableShape& shape = wins.shape;
  const Bits& losers = wins.values.losers;
  const int64_t inside = std::min(count, divide_up(std::max<int64_t>(0, shape.size - least), step));
  const int64_t losing = sum_in_pieces(inside, poll, [&](Range some) {
    if (step == 1) return losers.count({least + some.begin, least + some.end});
    int64_t found = 0;
    for (int64_t i = some.begin; i < some.end; ++i) found += losers.has(least + i * step) ? 1 : 0;
    return found;
  });

  const int64_t beyond = count - inside;
  if (beyond == 0) return losing;
  const int64_t lap = shape.period / std::gcd(shape.period, step);
  return losing + sum_in_pieces(std::min(lap, beyond), poll, [&](Range some) {
           int64_t found = 0;
           for (int64_t i = some.begin; i < some.end; ++i) {
             if (wins.at(least + (inside + i) * step) == 0) found += divide_up(beyond - i, lap);
           }
           return found;
         });
}

}  // namespace

void fill_table(const TableShape& shape, WinsValues& values, const Poll& poll) {
  if (shape.kind == SetKind::primes) return fill_for_primes(shape, values, poll);
  sieve_losers(shape, values, poll);
}

void fill_table(const TableShape& shape, GrundyValues& values, const Poll& poll) {
  if (shape.kind == SetKind::primes) return fill_for_primes(shape, values, poll);
  if (shape.kind == SetKind::listed || shape.moves.empty())
    return fill_from_stream(shape, values, poll);
  fill_by_tiles(shape, values, poll);
}

WinsTable wins_from(GrundyTable&& grundy, const Poll& poll) {
  grundy.shape.sequence = Sequence::wins;
  WinsTable wins(std::move(grundy.shape));
  wins.values.filled = 64 * sum_in_pieces(divide_up(wins.shape.size, 64), poll, [&](Range words) {
                         for (int64_t word = words.begin; word < words.end; ++word)
                           wins.values.losers.words()[word] = grundy.values.zeros_from(64 * word);
                         return words.size();
                       });
  return wins;
}

int64_t count_losing(const WinsTable& wins, const Axis& piles, Range indices, const Poll& poll) {
  const Progression* range = piles.progression();
  if (range != nullptr && range->step != 0) {
    const int64_t least = std::min(piles.whole(indices.begin), piles.whole(indices.end - 1));
    return count_losing(wins, least, std::abs(range->step), indices.size(), poll);
  }
  int64_t losing = 0;
  for (int64_t index = indices.begin; index < indices.end; ++index) {
    losing += 1 - wins.at(piles.whole(index));
  }
  return losing;
}

int64_t powers_covered(int64_t greatest_pile) {
  return std::bit_width(static_cast<uint64_t>(greatest_pile) + 1);
}

std::vector<int64_t> count_losing_below_powers(const WinsTable& wins, int64_t greatest_pile,
                                               const Poll& poll) {
  std::vector<int64_t> counts{1 - wins.at(0)};
  while (std::ssize(counts) < powers_covered(greatest_pile)) {
    const int64_t half = int64_t{1} << (counts.size() - 1);
    counts.push_back(counts.back() + count_losing(wins, half, 1, half, poll));
  }
  return counts;
}

std::vector<int64_t> first_piles(const GrundyTable& table) {
  const std::vector<int64_t>& piles = table.values.first_piles;
  return {piles.begin(), std::ranges::lower_bound(piles, table.shape.size)};
}

}  // namespace parlour::take
