#include "cli/faults.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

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
  } catch (const std::bad_alloc&) {
    log::error("out of memory; use fewer --threads, or run it where there is more");
  } catch (const std::filesystem::filesystem_error& fault) {
    log::error(fmt::format("cannot use {}: {}", fault.path1().string(), fault.code().message()));
  } catch (const std::exception& fault) {
    log::error(fault.what());
  }
  return failed;
}

}  // namespace parlour::cli
