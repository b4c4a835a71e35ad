#include "result/contents.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

#include "chunk/digest.hpp"
#include "result/scale.hpp"

namespace parlour {
namespace {

using Names = std::vector<std::string>;

// The text attributes of each kind of object. Their order is part of labels_digest.
const Names root_labels{"parlour_version", "git_commit", "created", "command"};
const Names user_labels{"study_sources", "study_declarations"};
const Names sweep_labels{"study", "digest", "findings", "item", "machines", "sample_blocks"};

Names text_attributes_of(const Dataset& dataset) {
  Names names{"digest", "long_name"};
  if (!dataset.units.empty()) names.emplace_back("units");
  if (!dataset.flags.empty()) names.emplace_back("flag_meanings");
  return names;
}

std::string joined_labels(const StoredGroup& group, std::string_view dataset, const Names& names) {
  std::string text;
  for (const std::string& name : names) text.append(group.text_attribute(name, dataset)) += '\0';
  return text;
}

void note_other_attributes(const Names& found, std::initializer_list<Names> ours,
                           const std::string& path, Names& additions) {
  for (const std::string& name : found) {
    const auto has_it = [&](const Names& names) { return std::ranges::count(names, name) > 0; };
    if (std::ranges::none_of(ours, has_it))
      additions.push_back(fmt::format("the attribute {} of {}", name, path));
  }
}

// HDF5 has no checksum for a word, and labels_digest leaves these out.
void require_words_of_config(const StoredGroup& group, const Sweep& sweep) {
  for (const Axis& setting : sweep.settings) {
    if (setting.kind() == Kind::whole || setting.kind() == Kind::fraction) continue;
    if (group.text_attribute(setting.name()) != setting.text(0))
      group.fail("", fmt::format("its attribute {} differs from the config", setting.name()));
  }
}

void note_additions(const StoredGroup& group, const Sweep& sweep, Names& additions) {
  Names numbers{"model_version", "items",        "cpu_seconds", "reused_cpu_seconds",
                "blocks",        "plan_version", "snapshot",    "reuse_notes"};
  for (const Axis& setting : sweep.settings) numbers.push_back(setting.name());
  note_other_attributes(group.attribute_names(), {sweep_labels, numbers}, "/" + sweep.name,
                        additions);

  const Names links{"CLASS",          "NAME",        "DIMENSION_LIST",
                    "REFERENCE_LIST", "coordinates", "flag_values"};
  const std::map<std::string, Dataset> ours = datasets_in(group, sweep);
  for (const std::string& name : group.names()) {
    const std::string path = fmt::format("/{}/{}", sweep.name, name);
    if (ours.contains(name)) {
      note_other_attributes(group.attribute_names(name), {text_attributes_of(ours.at(name)), links},
                            path, additions);
    } else {
      additions.push_back(path);
    }
  }
}

}  // namespace

std::vector<Dataset> label_datasets(const Sweep& sweep, const std::string& dimension) {
  const Axis* axis = find_named(sweep.axes, dimension);
  const Axis any_length = Axis::counting(dimension, 0);
  std::vector<Dataset> datasets;
  for (Label& label : labels_of(sweep, axis != nullptr ? *axis : any_length))
    datasets.push_back(std::move(label.dataset));
  return datasets;
}

std::map<std::string, Dataset> datasets_in(const StoredGroup& group, const Sweep& sweep) {
  std::map<std::string, Dataset> datasets;
  for (const Dataset& dataset : sweep.study->datasets) {
    if (!sweep.stores(dataset.name)) continue;
    datasets.emplace(dataset.name, dataset);
    for (const std::string& dimension : sweep.dimensions_of(dataset)) {
      if (datasets.contains(dimension)) continue;
      for (const Dataset& scale : label_datasets(sweep, dimension)) {
        datasets.emplace(scale.name, scale);
      }
    }
  }
  const Names present = group.names();
  std::erase_if(datasets, [&](const auto& each) {
    return !each.second.is_in_digests && !std::ranges::binary_search(present, each.first);
  });
  return datasets;
}

void LabelsDigest::add_sweep(const StoredGroup& group, const Sweep& sweep) {
  require_words_of_config(group, sweep);
  std::string& labels = labels_[sweep.name];
  labels = joined_labels(group, "", sweep_labels);
  for (const auto& [name, dataset] : datasets_in(group, sweep)) {
    labels += joined_labels(group, name, text_attributes_of(dataset));
  }
}

std::string LabelsDigest::with_root(const StoredGroup& root) {
  labels_["config"] = joined_labels(root, "config", text_attributes_of({}));
  std::string all = joined_labels(root, "", root_labels);
  for (const auto& [name, labels] : labels_) all += labels;
  if (has_users_studies(root)) all += joined_labels(root, "", user_labels);
  return hex_of(XXH3_64bits(all.data(), all.size()));
}

void require_readable_attributes(const StoredGroup& group, std::string_view dataset) {
  for (const std::string& name : group.attribute_names(dataset))
    group.require_readable(name, dataset);
}

bool has_users_studies(const StoredGroup& root) { return root.has_attribute("study_declarations"); }

Names metadata_keys(const StoredGroup& root) {
  return root.has_attribute("metadata_keys") ? root.texts_attribute("metadata_keys") : Names{};
}

Names additions_to(const StoredGroup& root, const std::vector<Sweep>& sweeps) {
  Names additions;
  note_other_attributes(root.attribute_names(),
                        {root_labels,
                         has_users_studies(root) ? user_labels : Names(),
                         metadata_keys(root),
                         {"format_version", "seed", "labels_digest", "metadata_keys", "snapshot"}},
                        "/", additions);
  note_other_attributes(root.attribute_names("config"), {text_attributes_of({})}, "/config",
                        additions);
  for (const std::string& name : root.names()) {
    if (const Sweep* sweep = find_named(sweeps, name)) {
      note_additions(root.group(name), *sweep, additions);
    } else if (name != "config") {
      additions.push_back("/" + name);
    }
  }
  return additions;
}

}  // namespace parlour
