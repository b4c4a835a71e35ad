// A position is f full rows, h rows with a side gone, and c blocks (0 to 2) on the unfinished top.
// Call 6f + 3h + 2c its level. Taking a side lowers the level by 1 and taking a centre by 4,
// whether or not a row is completed, so levels can be solved from 0 upwards with only the last few
// kept. A level fixes c, and then f fixes h. A tower with R starting rows is position f = R of
// level 6R, so one pass over 3R^2 positions solves every height.
//
// The positions of a level do not depend on one another, and go into vector lanes. A poor player's
// chances fall below the least normal double, where processors are many times slower. So where
// there is a fused multiply-add, chances are scaled up by 2^600, and rounded just as they would be
// unscaled. Sums, and products with whole numbers, already are.
#include "games/jenga/fairness/solver.hpp"

#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/jenga/fairness/solver.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::HWY_NAMESPACE {
namespace fairness {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

// A level's values by the number of full rows, and those of the levels that its moves lead to.
template <class Value>
struct Level {
  int64_t blocks;  // 2f + h
  Value* here;
  const Value* one_down;
  const Value* four_down;
};

// A level may hold several rows of values, `stride` apart. Gives the first row's value for each
// tower.
template <class Value, class Fill>
HWY_INLINE std::vector<Value> solve(int64_t most_rows, std::initializer_list<Value> with_no_move,
                                    const Fill& fill, const Poll& poll) {
  // Moves that do not exist, and lanes past the end, still have something to read.
  const int64_t stride = most_rows + 3 + hn::MaxLanes(hn::ScalableTag<Value>());
  const int64_t level_size = stride * std::ssize(with_no_move);
  std::vector<Value> levels(5 * level_size);
  const auto values_of = [&](int64_t level) { return &levels[level % 5 * level_size + 1]; };
  std::vector<Value> towers;
  for (int64_t level = 0; level <= 6 * most_rows; ++level) {
    const int64_t on_top = 2 * level % 3;
    const int64_t blocks = (level - 2 * on_top) / 3;
    const int64_t new_rows = on_top == 2 ? 1 : 0;
    Value* const here = values_of(level);
    if (blocks == 0) {
      for (int64_t row = 0; const Value value : with_no_move) here[row++ * stride] = value;
    } else if (blocks > 0) {
      fill(Level<Value>{blocks, here, values_of(level + 4) + new_rows,
                        values_of(level + 1) + new_rows},
           stride);
    }
    if (level % 6 == 0) towers.push_back(here[level / 6]);
    if (level % 1024 == 1023) {
      const double share = static_cast<double>(level) / static_cast<double>(6 * most_rows);
      poll(share * share);
    }
  }
  return towers;
}

// Each Grundy value is held as its own bit.
void fill_grundy_level(const Level<uint8_t>& level, int64_t /*stride*/) {
  const hn::ScalableTag<uint8_t> bytes;
  const auto [blocks, here, one_down, four_down] = level;
  for (int64_t full = 0; 2 * full <= blocks; full += hn::MaxLanes(bytes)) {
    const auto reached =
        hn::Or3(hn::LoadU(bytes, one_down + full - 1), hn::LoadU(bytes, four_down + full - 1),
                hn::LoadU(bytes, one_down + full));
    hn::StoreU(hn::AndNot(reached, hn::Add(reached, hn::Set(bytes, 1))), bytes, here + full);
  }
  // The first position has no full row, and the last may have no half row.
  const auto least_missing = [](int reached) {
    return static_cast<uint8_t>(~reached & (reached + 1));
  };
  const int64_t last = blocks / 2;
  here[0] = least_missing(one_down[0]);
  if (blocks % 2 == 0) here[last] = least_missing(one_down[last - 1] | four_down[last - 1]);
}

using Reals = hn::ScalableTag<double>;
using Real = hn::Vec<Reals>;

constexpr bool is_scaled = HWY_NATIVE_FMA != 0;
constexpr double scale = is_scaled ? 0x1p600 : 1;
// What the least normal double and the least of all become. Adding the first to a smaller number
// rounds that to a multiple of the second.
constexpr double least_normal = 0x1p-1022 * 0x1p600;
constexpr double least_step = least_normal * 0x1p-52;

HWY_INLINE Real all(double value) { return hn::Set(Reals(), value); }

HWY_INLINE Real times(Real rate, Real chance) {
  const Real product = rate * chance;
  if (!is_scaled) return product;
  const Real tiny = hn::MulAdd(rate, chance, all(least_normal)) - all(least_normal);
  return hn::IfThenElse(product < all(least_normal), tiny, product);
}

// Rounding twice can be one step out, which the exact remainder shows.
HWY_INLINE Real over(Real sum, Real count) {
  const Real quotient = sum / count;
  const auto is_tiny = quotient < all(least_normal);
  if (!is_scaled || hn::AllFalse(Reals(), is_tiny)) return quotient;
  const Real near = (quotient + all(least_normal)) - all(least_normal);
  const Real remainder = hn::NegMulAdd(near, count, sum);
  const auto is_out = hn::Abs(remainder) > count * all(least_step / 2);
  const Real tiny = near + hn::IfThenElseZero(is_out, hn::CopySign(all(least_step), remainder));
  return hn::IfThenElse(is_tiny, tiny, quotient);
}

// The first player's chances with one player to move, from those with the other to move.
template <bool is_first>
HWY_INLINE void fill_chances(const Level<double>& level, int64_t stride, double rate) {
  const auto better = [](Real a, Real b)
                          HWY_ATTR { return is_first ? hn::Max(a, b) : hn::Min(a, b); };
  double* const here = level.here + (is_first ? 0 : stride);
  const double* const one_down = level.one_down + (is_first ? stride : 0);
  const double* const four_down = level.four_down + (is_first ? stride : 0);
  constexpr int64_t lanes = hn::MaxLanes(Reals());
  const int64_t last = level.blocks / 2;
  const Real blocks = all(static_cast<double>(level.blocks));
  Real full = hn::Iota(Reals(), 0);
  for (int64_t at = 0; at <= last; at += lanes, full = full + all(lanes)) {
    const Real half = hn::Max(blocks - (full + full), all(0));
    const Real side = hn::LoadU(Reals(), one_down + at - 1);
    const Real centre = hn::LoadU(Reals(), four_down + at - 1);
    const Real last_side = hn::LoadU(Reals(), one_down + at);
    Real best = hn::IfThenElse(full > all(0), better(side, centre), last_side);
    best = hn::IfThenElse(half > all(0), better(best, last_side), best);
    if (rate > 0) {
      const Real at_random =
          over(full * (side + side + centre) + half * last_side, all(3) * full + half);
      best = times(all(rate), at_random) + times(all(1 - rate), best);
    }
    hn::StoreU(best, Reals(), here + at);
  }
}

}  // namespace
}  // namespace fairness

std::vector<int8_t> solve_grundy_values(int64_t most_rows, const Poll& poll) {
  std::vector<int8_t> values;
  for (const uint8_t bit :
       fairness::solve<uint8_t>(most_rows, {1}, fairness::fill_grundy_level, poll))
    values.push_back(static_cast<int8_t>(std::countr_zero(bit)));
  return values;
}

std::vector<double> solve_win_chances(int64_t most_rows, RandomMoveRates rates, const Poll& poll) {
  const auto fill = [rates](const fairness::Level<double>& level, int64_t stride) HWY_ATTR {
    fairness::fill_chances<true>(level, stride, rates.first);
    fairness::fill_chances<false>(level, stride, rates.second);
  };
  std::vector<double> chances =
      fairness::solve<double>(most_rows, {0, fairness::scale}, fill, poll);
  for (double& chance : chances) chance /= fairness::scale;
  return chances;
}

}  // namespace parlour::jenga::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::jenga {
HWY_EXPORT(solve_grundy_values);
HWY_EXPORT(solve_win_chances);

std::vector<int8_t> grundy_values(int64_t most_rows, const Poll& poll) {
  return HWY_DYNAMIC_DISPATCH(solve_grundy_values)(most_rows, poll);
}

std::vector<double> first_player_win_chances(int64_t most_rows, RandomMoveRates rates,
                                             const Poll& poll) {
  return HWY_DYNAMIC_DISPATCH(solve_win_chances)(most_rows, rates, poll);
}

}  // namespace parlour::jenga
#endif
