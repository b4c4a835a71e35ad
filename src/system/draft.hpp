#pragma once

#include "system/file.hpp"

namespace parlour {

// A name beside `target`, under which to write it. Whatever still has that name is removed when
// this goes, or when a signal ends the process. There may be one at a time.
class Draft {
 public:
  explicit Draft(const Path& target);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  const Path& path() const { return path_; }

 private:
  const Path path_;
};

}  // namespace parlour
