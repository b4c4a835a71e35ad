#include "engine/output_path.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"
#include "journal/reader.hpp"

namespace parlour {

Path through_links(Path file) {
  std::error_code unreadable;
  for (int depth = 0; depth < 40 && is_symlink(file, unreadable); ++depth) {
    file = file.parent_path() / read_symlink(file);
  }
  return file;
}

Path nearest_existing_folder(const Path& file) {
  std::error_code unreadable;
  Path folder = absolute(file).parent_path();
  while (!exists(folder, unreadable) && folder.has_relative_path()) folder = folder.parent_path();
  return folder;
}

void refuse_output(const Path& file, std::string_view cause) {
  throw BadInput(
      fmt::format("cannot write {}: {}; choose another file with -o", file.string(), cause));
}

void require_writable(const Path& file) {
  const Path partial = partial_folder(file);
  std::error_code fault;
  const std::filesystem::file_status status = std::filesystem::status(file, fault);
  const Path name = file.filename();
  if (name.empty() || name == "." || name == ".." || is_directory(status))
    refuse_output(file, "it is a folder");
  if (exists(status) && !is_regular_file(status)) refuse_output(file, "it is not an ordinary file");
  const std::filesystem::file_status partial_status = std::filesystem::status(partial, fault);
  if (!status_known(partial_status)) refuse_output(file, fault.message());
  if (exists(partial_status) && !is_directory(partial_status)) {
    refuse_output(file, partial.string() + ", where progress would go, is not a folder");
  }
  const Path folder = nearest_existing_folder(file);
  if (!is_directory(folder)) refuse_output(file, folder.string() + " is not a folder");
}

bool is_same_file(const Path& one, const Path& other) {
  std::error_code unreadable;
  return equivalent(one, other, unreadable) ||
         absolute(one).lexically_normal() == absolute(other).lexically_normal();
}

}  // namespace parlour
