// A .partial folder has two links to each file that its run reuses. A symbolic one says where the
// file was, and a hard one keeps it if it is replaced or deleted. So the run can always carry on.
#pragma once

#include <string>
#include <vector>

#include "system/file.hpp"

namespace parlour {

struct ReuseLink {
  std::string fingerprint;
  std::vector<Path> paths;  // at which the file may be found, first the one that the user named
};

// Makes those that are missing. A file system may allow neither kind, and the user must then give
// the file again.
void make_reuse_links(const Path& folder, const std::vector<ReuseLink>& files);
// In the order in which the run draws on them.
std::vector<ReuseLink> reuse_links_in(const Path& folder);
void remove_reuse_links(const Path& folder);

}  // namespace parlour
