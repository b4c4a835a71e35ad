// The states below a census's table, when no start ends.
//
// Below 2, a poorer player who is far behind gains grown(x) - x from x in each game, until reaching
// the table. That gain rises with x, by 1 at a time. So climbs never merge, and one begins at each
// holding that is skipped where the gain rises. Going down through the holdings, the climbs take
// turns in a ring, and each leaves the ring where it begins. A climb has one holding for each lap
// that it has stayed. So the work is for each climb, and not for each of its 1 / (m - 1) holdings.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "core/resumable.hpp"
#include "games/cribbage/rules.hpp"

namespace parlour::cribbage {

// Is told of some climbs: the state of the table at which each arrives, and the holdings on it.
using ClimbVisit =
    std::function<void(std::span<const int64_t> arrivals, std::span<const int64_t> lengths)>;

class Climbs {
 public:
  virtual ~Climbs() = default;

  // Tells of all that it has not yet told of, with safe points between them.
  virtual void follow(const Resumable& work) = 0;
  virtual void visit(State& state) = 0;
};

// The table begins at the holding `end`.
std::unique_ptr<Climbs> climbs_below(const Stakes& stakes, int64_t end, ClimbVisit tell);
// How many holdings from 1 gain nothing, and so are on no climb.
int64_t stuck_holdings(const Stakes& stakes, int64_t end);

}  // namespace parlour::cribbage
