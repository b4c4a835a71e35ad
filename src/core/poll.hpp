#pragma once

#include <functional>

namespace parlour {

// Long work calls this every few milliseconds, with the share of it (0 to 1) that is done. It
// throws to end that work. A search that cannot tell how long it will last gives a negative share,
// such as unknown_share.
using Poll = std::function<void(double share_done)>;
inline const Poll never_stop = [](double) {};
inline constexpr double unknown_share = -1;
// For work on a table that all blocks share, which an estimate must count only once.
inline constexpr double building_shared_table = -2;

// The same, for work that cannot tell how far it has come.
using StopCheck = std::function<void()>;

}  // namespace parlour
