#pragma once

#include <memory>

#include "engine/open.hpp"

namespace parlour {

// One sweep of a result, for any number of threads to read. It keeps the result open. All such
// readers share one small cache, so their memory does not grow with the files.
std::shared_ptr<const Stored> shared_reader(std::shared_ptr<const Result> result,
                                            const Sweep& sweep);

}  // namespace parlour
