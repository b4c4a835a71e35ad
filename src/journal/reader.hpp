// A journal is a shard's part (one file) or a .partial folder (a few files for each writer).
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "core/poll.hpp"
#include "journal/journal.hpp"

namespace parlour {

// Where a run saves its progress until `output` is whole.
inline Path partial_folder(const Path& output) { return output.string() + ".partial"; }

// Whether a file in a .partial folder is named as a writer's are, and so is not the user's own.
bool is_writers_file(const Path& file);

// The journal's files, in the order in which to read them.
std::vector<Path> journal_files(const Path& journal);

// Empty if `journal` is none, or has lost every copy of its header.
std::optional<JournalHeader> read_header(const Path& journal);

}  // namespace parlour
