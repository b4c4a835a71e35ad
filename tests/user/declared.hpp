#pragma once

#include <deque>

#include "user/studies.hpp"

namespace parlour::user {

// The first study that the function declares.
inline const Study& study_declared_by(void (*declare_one)(Catalog&)) {
  static std::deque<Study> all;
  return all.emplace_back(studies_of(declare_one, {"test", "code"}, {}).at(0));
}

}  // namespace parlour::user
