# Run as a script at every build, so that a result file names the very commit that made it. The
# output is rewritten only when it changes.
execute_process(COMMAND git --git-dir=.git describe --always --dirty --abbrev=12 --exclude=*
                WORKING_DIRECTORY "${SOURCE_DIR}" OUTPUT_VARIABLE commit RESULT_VARIABLE status
                OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT status EQUAL 0)
  set(commit unknown)
  # A source archive has no repository, but carries its commit.
  if(EXISTS "${SOURCE_DIR}/COMMIT")
    file(STRINGS "${SOURCE_DIR}/COMMIT" commit LIMIT_COUNT 1)
  endif()
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT [[
#include "system/version.hpp"

const char* const parlour::parlour_version = "${VERSION}";
const char* const parlour::git_commit = "${commit}";
]])
