// Which objects and attributes of a result file are Parlour's. Users may add others, so this
// follows from the config and not from what the file holds.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "result/reader.hpp"
#include "study/sweep.hpp"

namespace parlour {

// A dimension's scale, and then any other datasets that label it.
std::vector<Dataset> label_datasets(const Sweep& sweep, const std::string& dimension);

// The scales and datasets of a sweep's group, by name. An aid that the group lacks is left out.
std::map<std::string, Dataset> datasets_in(const StoredGroup& group, const Sweep& sweep);

// Text attributes have no checksum, so the file records one hash of them all.
class LabelsDigest {
 public:
  // Fails if a setting that is a word differs from the config.
  void add_sweep(const StoredGroup& group, const Sweep& sweep);
  std::string with_root(const StoredGroup& root);

 private:
  std::map<std::string, std::string> labels_;  // by the name of the root's member
};

// Of the group itself, unless a dataset is named. It covers those that no digest does, such as
// metadata and users' own.
void require_readable_attributes(const StoredGroup& group, std::string_view dataset = "");

// The root's attributes that came from a config's [metadata].
std::vector<std::string> metadata_keys(const StoredGroup& root);

// What else the file holds: "/notes", "the attribute author of /towers".
std::vector<std::string> additions_to(const StoredGroup& root, const std::vector<Sweep>& sweeps);

// Whether the root has the attributes study_sources and study_declarations.
bool has_users_studies(const StoredGroup& root);

}  // namespace parlour
