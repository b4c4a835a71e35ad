// An MPI that cannot start ends its process on the spot. So where that may happen, the program goes
// on in a child, and the parent stays behind to act if the child is lost.
#pragma once

#include <functional>
#include <optional>
#include <string>

namespace parlour {

// If `start` returns, so does this, with nothing, in the child. The parent then only passes signals
// down and the exit status up. If `start` ends the child, this returns in the parent, with what the
// child wrote to standard error. It must be called before any thread is started.
std::optional<std::string> try_in_child(const std::function<void()>& start);

}  // namespace parlour
