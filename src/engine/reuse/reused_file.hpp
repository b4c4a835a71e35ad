#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/open.hpp"
#include "engine/reuse/shared_reader.hpp"
#include "study/earlier.hpp"

namespace parlour {

// One sweep of a reused file, with the attributes that every comparison with it needs.
struct ReusedSweep {
  std::shared_ptr<const Result> result;
  std::shared_ptr<const SharedReader> reader;
  EarlierSweep earlier;
  int64_t model_version = 0;
  double cpu_seconds = 0;  // with those of what it reused in its turn
  double items = 0;
  bool has_notes = false;

  const Sweep& sweep() const { return *earlier.sweep; }
  // As in "demo.h5:/towers".
  std::string place() const { return result->file.path().string() + ":/" + sweep().name; }
};

// One rank reads a whole file for all. Its fingerprint shows that the others have the same one.
enum class Checking { every_value, left_to_the_lead };

// A result that has been found sound, to take points from.
struct ReusedFile {
  // Fails if it is no result, or is damaged.
  ReusedFile(const Path& path, const Studies& studies, Checking checking);

  const Path& path() const { return result->file.path(); }

  std::shared_ptr<const Result> result;
  std::string fingerprint;
  std::vector<ReusedSweep> sweeps;  // as in its config
};

using ReusedFiles = std::vector<ReusedFile>;

// Null if there is none.
const ReusedFile* find_file(const ReusedFiles& files, const std::string& fingerprint);

}  // namespace parlour
