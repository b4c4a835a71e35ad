#pragma once

namespace parlour {

// cmake/version.cmake defines both at each build.
extern const char* const parlour_version;
extern const char* const git_commit;

}  // namespace parlour
