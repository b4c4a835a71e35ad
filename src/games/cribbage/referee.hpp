#pragma once

#include <optional>

#include "games/cribbage/rules.hpp"
#include "study/audit.hpp"

namespace parlour::cribbage {

// The fate that a sweep should give a start, found in under 0.1 s and by none of the fast methods.
// A doubling cycle too long to play is taken from the theorem; any other play that long gives
// nothing.
std::optional<Fate> referee_fate(int64_t a, int64_t b, const Stakes& stakes, int64_t max_games);

// Audit::expect_equal for a mean, which is NaN if it is over no starts.
void expect_same_real(std::string_view dataset, std::string_view item, double found,
                      double by_the_rules, Audit& audit);

}  // namespace parlour::cribbage
