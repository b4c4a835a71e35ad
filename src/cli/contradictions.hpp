#pragma once

#include <fmt/format.h>

#include "core/errors.hpp"
#include "study/command.hpp"

namespace parlour::cli {

inline void refuse_both(const Arguments& arguments, const char* one, const char* other) {
  if (!arguments.has(one) || !arguments.has(other)) return;
  throw BadInput(fmt::format("{} and {} contradict each other; give one of them", one, other));
}

}  // namespace parlour::cli
