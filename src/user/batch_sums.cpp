// A quick sample takes only some tens of instructions, so checking and adding its observations must
// take only a few. Nearly always they are from 0 to 2^28, so that a batch's squares fit 64 bits,
// and lanes can add them. A value is outside its limits just when one of two differences has its
// top bit. Any other batch is taken one value at a time.
#include "user/batch_sums.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "user/batch_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace parlour::user::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

bool take_in_lanes(std::span<int64_t> observations, Limits limits, Sums& sums) {
  const hn::ScalableTag<uint64_t> d;
  const hn::Repartition<uint32_t, decltype(d)> halves;
  const auto least = hn::Set(d, static_cast<uint64_t>(limits.least));
  const auto most = hn::Set(d, static_cast<uint64_t>(limits.most));
  auto* const values = reinterpret_cast<uint64_t*>(observations.data());
  auto sum = hn::Zero(d);
  auto squares = hn::Zero(d);
  auto all_bits = hn::Zero(d);
  auto differences = hn::Zero(d);
  size_t added = 0;
  for (; added + hn::Lanes(d) <= observations.size(); added += hn::Lanes(d)) {
    const auto value = hn::LoadU(d, values + added);
    sum += value;
    squares += hn::MulEven(hn::BitCast(halves, value), hn::BitCast(halves, value));
    differences |= (value - least) | (most - value);
    all_bits |= value;
  }
  Sums found;
  if (hn::AllTrue(
          d, (hn::ShiftRight<28>(all_bits) | hn::ShiftRight<63>(differences)) == hn::Zero(d))) {
    found = {hn::GetLane(hn::SumOfLanes(d, sum)), hn::GetLane(hn::SumOfLanes(d, squares))};
  } else {
    added = 0;
  }
  for (const int64_t value : observations.subspan(added)) {
    if (value < limits.least || value > limits.most) return false;
    found += {value, int128_t{value} * value};
  }
  sums += found;
  for (int64_t& value : observations) value = unset;
  return true;
}

}  // namespace parlour::user::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace parlour::user {
HWY_EXPORT(take_in_lanes);

bool take_batch(std::span<int64_t> observations, Limits limits, Sums& sums) {
  return HWY_DYNAMIC_DISPATCH(take_in_lanes)(observations, limits, sums);
}

}  // namespace parlour::user
#endif
