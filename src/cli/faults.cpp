#include "cli/faults.hpp"

#include <cerrno>
#include <cstdio>

#include "core/errors.hpp"
#include "system/file.hpp"
#include "system/log.hpp"
#include "system/stop.hpp"

namespace parlour::cli {

ExitStatus reporting_faults(const std::function<ExitStatus()>& work) {
  try {
    const ExitStatus status = work();
    if (std::fflush(stdout) != 0 && errno != EPIPE) fail_with_errno("write", "standard output");
    return status;
  } catch (const Stopped&) {
    return stopped_early;
  } catch (const BadInput& fault) {
    log::error(fault.what());
    return refused;
  } catch (const std::exception& fault) {
    log::error(cause_of(fault));
  }
  return failed;
}

}  // namespace parlour::cli
