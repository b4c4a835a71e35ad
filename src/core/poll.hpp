#pragma once

#include <functional>

namespace parlour {

// Long work calls this every few milliseconds, with the share of it (0 to 1) that is done. It
// throws to end that work.
using Poll = std::function<void(double share_done)>;
inline const Poll never_stop = [](double) {};

// The same, for work that cannot tell how far it has come.
using StopCheck = std::function<void()>;

}  // namespace parlour
