#include "engine/open.hpp"

#include <xxhash.h>

#include <algorithm>

#include "chunk/digest.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "engine/reuse/reuse_notes.hpp"
#include "journal/reader.hpp"
#include "result/contents.hpp"
#include "study/user_code.hpp"

namespace parlour {
namespace {

[[noreturn]] void explain_why_no_result(const Path& path) {
  const std::string name = path.string();
  if (!exists(path) && exists(partial_folder(path))) {
    throw Failure(name + " is not finished; run the same command again to carry on");
  }
  if (!exists(path)) throw Failure("cannot read " + name + ": No such file or directory");
  if (!read_header(path)) {
    throw Failure(name + (path.extension() == ".partial" ? " holds no saved progress"
                                                         : " is not a Parlour result file"));
  }
  if (is_directory(path)) {
    throw Failure(name + " is an unfinished run, not a result; run the same command to carry on");
  }
  throw Failure(name + " is one shard's part, not a result; join the parts with `parlour merge`");
}

// The file's own account of a user's study stands in for one that this program lacks, or has built
// from other sources.
Studies studies_for(const ResultFile& file, Studies studies) {
  for (const Study* theirs : users_studies_in(file)) {
    const auto ours = std::ranges::find(studies, theirs->name, &Study::name);
    if (ours == studies.end()) {
      studies.push_back(theirs);
    } else if ((*ours)->model_version != theirs->model_version) {
      *ours = theirs;
    }
  }
  return studies;
}

}  // namespace

Studies users_studies_in(const ResultFile& file) {
  if (!has_users_studies(file.root())) return {};
  const std::string text = file.root().text_attribute("study_declarations");
  try {
    return studies_declared_in(text);
  } catch (const Failure&) {
    throw Failure(file.path().string() +
                  " is damaged (its attribute study_declarations has changed)");
  }
}

ResultFile open_result(const Path& path) {
  if (!is_hdf5(path)) explain_why_no_result(path);
  return ResultFile(path);
}

bool is_snapshot(const ResultFile& file) { return file.root().has_attribute("snapshot"); }

Result::Result(const Path& path, const Studies& studies) : file(open_result(path)) {
  try {
    // A typed config loses its byte-order marks, but here one can only be part of a sweep's name.
    config = parse_config(replaced(file.config_text(), "\ufeff", "\\uFEFF"), "/config",
                          studies_for(file, studies));
  } catch (const BadInput& unknown) {
    throw Failure(path.string() + " has a config that this version cannot read (" + unknown.what() +
                  "); upgrade to a newer Parlour");
  }
  if (!is_snapshot(file)) return;
  const std::vector<std::string> present = file.root().names();
  std::erase_if(config.sweeps, [&](const Sweep& sweep) {
    if (std::ranges::binary_search(present, sweep.name)) return false;
    left_out.push_back(sweep.name);
    return true;
  });
  for (Sweep& sweep : config.sweeps)
    sweep.is_unfinished = file.sweep(sweep.name).has_attribute("snapshot");
}

void require_sound_labels(const ResultFile& file, const Config& config) {
  LabelsDigest labels;
  for (const Sweep& sweep : config.sweeps) labels.add_sweep(file.sweep(sweep.name), sweep);
  if (labels.with_root(file.root()) == file.root().text_attribute("labels_digest")) return;
  throw Failure(file.path().string() +
                " is damaged (a text attribute, such as long_name or findings, has changed); "
                "`parlour verify` checks its values");
}

void require_sound(const ResultFile& file, const Config& config, const StopCheck& check_stop) {
  require_sound_labels(file, config);
  for (const Sweep& sweep : config.sweeps) {
    const StoredGroup group = file.sweep(sweep.name);
    for (const auto& [name, dataset] : datasets_in(group, sweep))
      group.require_digest(name, check_stop);
    reuse_notes_in(file, sweep.name);
  }
}

// labels_digest covers the digests.
std::string fingerprint_of(const ResultFile& file) {
  const std::string text = file.config_text() + file.root().text_attribute("labels_digest");
  return hex_of(XXH3_64bits(text.data(), text.size()));
}

}  // namespace parlour
