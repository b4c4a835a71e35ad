// The name under which a run is to write its result.
#pragma once

#include "system/file.hpp"

namespace parlour {

// Renaming onto a link would replace the link, not the file that the user meant.
Path through_links(Path file);
Path nearest_existing_folder(const Path& file);
// Neither need exist.
bool is_same_file(const Path& one, const Path& other);

// Refuses a name that no ordinary file can have, or whose .partial folder cannot be made.
void require_writable(const Path& file);
[[noreturn]] void refuse_output(const Path& file, std::string_view cause);

}  // namespace parlour
