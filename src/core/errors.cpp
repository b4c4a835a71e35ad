#include "core/errors.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace parlour {

std::string cause_of(const std::exception& fault) {
  if (dynamic_cast<const std::bad_alloc*>(&fault) != nullptr) {
    return "out of memory; use fewer --threads, or run it where there is more";
  }
  if (const auto* of_file = dynamic_cast<const std::filesystem::filesystem_error*>(&fault)) {
    return fmt::format("cannot use {}: {}", of_file->path1().string(), of_file->code().message());
  }
  const auto* of_system = dynamic_cast<const std::system_error*>(&fault);
  if (of_system != nullptr && of_system->code() == std::errc::resource_unavailable_try_again) {
    return "no more threads can be started; use fewer --threads, or raise `ulimit -u` or `ulimit "
           "-v`";
  }
  return fault.what();
}

}  // namespace parlour
