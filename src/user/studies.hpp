#pragma once

#include <parlour/study.hpp>
#include <string>
#include <vector>

#include "study/study.hpp"

namespace parlour::user {

// The studies that a user's declare() adds to `built_in`. It refuses a wrong declaration.
std::vector<Study> studies_of(void (*declare_all)(Catalog&), const UserCode& code,
                              const Studies& built_in);

}  // namespace parlour::user
