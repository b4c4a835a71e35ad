#include "engine/reuse/reuse_links.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

namespace parlour {
namespace {

constexpr std::string_view symbolic_ending = ".origin";
constexpr std::string_view hard_ending = ".kept";

// Each is named reused-ORDER-FINGERPRINT, with one of those endings.
std::set<Path> link_files_in(const Path& folder) {
  std::set<Path> links;
  if (!is_directory(folder)) return links;
  for (const Path& file : std::filesystem::directory_iterator(folder)) {
    if (file.filename().string().starts_with("reused-") &&
        (file.extension() == symbolic_ending || file.extension() == hard_ending))
      links.insert(file);
  }
  return links;
}

}  // namespace

void make_reuse_links(const Path& folder, const std::vector<ReuseLink>& files) {
  for (size_t order = 0; order < files.size(); ++order) {
    const auto& [fingerprint, paths] = files[order];
    Path link = folder / fmt::format("reused-{:06}-{}", order, fingerprint);
    std::error_code not_allowed;
    const Path file = canonical(paths.front(), not_allowed);
    create_hard_link(file, link.replace_extension(hard_ending), not_allowed);
    create_symlink(file, link.replace_extension(symbolic_ending), not_allowed);
  }
}

std::vector<ReuseLink> reuse_links_in(const Path& folder) {
  std::map<std::string, std::vector<Path>> by_name;
  for (const Path& link : link_files_in(folder)) {
    std::vector<Path>& paths = by_name[link.stem()];
    if (is_symlink(link)) {
      paths.insert(paths.begin(), read_symlink(link));
    } else {
      paths.push_back(link);
    }
  }
  std::vector<ReuseLink> files;
  files.reserve(by_name.size());
  for (const auto& [name, paths] : by_name)
    files.push_back({name.substr(name.rfind('-') + 1), paths});
  return files;
}

void remove_reuse_links(const Path& folder) {
  for (const Path& link : link_files_in(folder)) remove(link);
}

}  // namespace parlour
