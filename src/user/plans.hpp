// The plans of a user's studies, and what the two share.
#pragma once

#include <cmath>
#include <memory>

#include "study/plan.hpp"
#include "study/sampling.hpp"
#include "user/declaration.hpp"

namespace parlour::user {

std::unique_ptr<Plan> exact_plan(const Sweep& sweep, const detail::Declaration& declared);
std::unique_ptr<Plan> sampled_plan(const Sweep& sweep, const detail::Declaration& declared);

// A call may take nanoseconds or hours, and a cut cannot depend on which. So the blocks grow in
// number with the fourth root of the calls: 90 for a thousand, and 16,000 for 1e12. Quick calls
// then come in blocks that are worth saving, and slow ones are shared and saved within a block.
// Frozen: see Plan.
inline int64_t calls_in_a_block(double calls) {
  return std::max<int64_t>(static_cast<int64_t>(calls / (16 * std::sqrt(std::sqrt(calls)))), 1);
}

inline constexpr std::string_view how_to_be_repeatable =
    "the function must depend on nothing but its parameters and its own random numbers";

// Weights only need to be alike, since an estimate times some blocks.
inline constexpr double nominal_nanoseconds_of_a_call = 1000;

}  // namespace parlour::user
