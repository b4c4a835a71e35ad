// Opens the results that users name.
#pragma once

#include "config/config.hpp"
#include "core/poll.hpp"
#include "result/reader.hpp"

namespace parlour {

// Where `path` is a part, an unfinished run or some other file, the Failure says so.
ResultFile open_result(const Path& path);

bool is_snapshot(const ResultFile& file);

// As the file itself describes them, with no plans.
Studies users_studies_in(const ResultFile& file);

// A result with its config, which says what in the file is Parlour's.
struct Result {
  Result(const Path& path, const Studies& studies);

  ResultFile file;
  Config config;                      // of a snapshot, with only the sweeps that it holds
  std::vector<std::string> left_out;  // the other sweeps
};

// Comes before any text attribute is shown.
void require_sound_labels(const ResultFile& file, const Config& config);
// That, and the digest of every dataset. It reads the whole file.
void require_sound(const ResultFile& file, const Config& config, const StopCheck& check_stop);

// Tells a result from any other, whatever its path and whatever its owner has added to it.
std::string fingerprint_of(const ResultFile& file);

}  // namespace parlour
