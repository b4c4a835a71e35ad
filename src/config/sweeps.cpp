#include "config/sweeps.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <span>

#include "config/axes.hpp"
#include "config/limits.hpp"
#include "config/ranges.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"
#include "study/sampling.hpp"

namespace parlour::config {
namespace {

std::string path_of(const Node& sweep) { return "sweep." + shown(trimmed(sweep.key)); }

// The name becomes that of a group, so it keeps to the rules of HDF5 and netCDF.
std::string read_name(const Node& sweep) {
  const std::string_view name = trimmed(sweep.key);
  const auto is_forbidden = [](unsigned char byte) {
    return byte < ' ' || byte == 0x7f || byte == '/';
  };
  const auto may_begin = [](unsigned char byte) {
    return byte >= 0x80 || byte == '_' || std::isalnum(byte) != 0;
  };
  if (name.empty() || !may_begin(name[0]) || std::ranges::any_of(name, is_forbidden) ||
      std::ssize(name) > most_bytes_in_name) {
    sweep.refuse(path_of(sweep),
                 fmt::format("a sweep's name begins with a letter, a digit or _, holds no / and no "
                             "control character, and has at most {} bytes; rename it",
                             most_bytes_in_name));
  }
  if (lower_case(name) == "config") {
    sweep.refuse(path_of(sweep),
                 "no sweep may be named config, which is the file's copy of the config; rename it");
  }
  return std::string(name);
}

const Study& read_study(const Node& sweep, const Studies& studies) {
  std::vector<std::string> names;
  std::vector<std::string> keys{"study", "together", "store"};
  for (const Study* study : studies) names.push_back(study->name);
  if (const Node* given = sweep.find("study")) {
    const std::string path = path_of(sweep) + ".study";
    return *studies[find_choice(given->single_text(path), names, "study", given->place_of(path))];
  }
  // The likeliest reason is a slip in the word "study" itself.
  for (const Study* study : studies) {
    for (const Parameter& parameter : study->parameters) {
      if (std::ranges::count(keys, parameter.name) == 0) keys.push_back(parameter.name);
    }
  }
  sweep.allow_only(keys, path_of(sweep));
  sweep.refuse(path_of(sweep),
               fmt::format("`study` is missing; add study = \"NAME\" with one of: {}",
                           fmt::join(names, ", ")));
}

void check_keys(const Node& sweep, const Study& study) {
  for (const char* key : {"seed", "output"}) {
    if (const Node* entry = sweep.find(key);
        entry != nullptr && find_named(study.parameters, key) == nullptr) {
      entry->refuse(path_of(sweep), fmt::format("the key `{}` belongs to the whole config; move it "
                                                "above the first [sweep.NAME] heading",
                                                key));
    }
  }
  std::vector<std::string> keys{"study"};
  for (const Parameter& parameter : study.parameters) keys.push_back(parameter.name);
  keys.insert(keys.end(), {"together", "store"});
  sweep.allow_only(keys, path_of(sweep));
}

Axis default_of(const Parameter& parameter) {
  const Node value = parse_toml_value(parameter.default_value, {"the default", false});
  return read_axis(value, parameter, parameter.name);
}

Axis read_parameter(const Node& sweep, const Study& study, const Parameter& parameter,
                    bool is_linked) {
  const std::string path = path_of(sweep) + "." + parameter.name;
  if (const Node* given = sweep.find(parameter.name))
    return read_axis(*given, parameter, path, is_linked);
  if (parameter.default_value.empty()) {
    sweep.refuse(path_of(sweep),
                 fmt::format("`{}` is missing, and {} has no default for it; add it ({})",
                             parameter.name, study.name, parameter.help));
  }
  return default_of(parameter);
}

// Naming a dataset that is always stored, or that comes with another, is harmless.
std::vector<std::string> read_store(const Node& sweep, const Study& study) {
  const std::string path = path_of(sweep) + ".store";
  const Node* given = sweep.find("store");
  std::vector<std::string> names;
  for (const Dataset& dataset : study.datasets) names.push_back(dataset.name);
  std::vector<std::string> wanted;
  if (given != nullptr) {
    const bool is_list = given->form == Node::Form::list;
    for (const Node& item : is_list ? std::span(given->children) : std::span(given, 1)) {
      const Dataset& dataset =
          study
              .datasets[find_choice(item.single_text(path), names, "dataset", item.place_of(path))];
      wanted.push_back(dataset.stored_with.empty() ? dataset.name : dataset.stored_with);
    }
  }
  std::vector<std::string> store;
  for (const Dataset& dataset : study.datasets) {
    if (!dataset.is_optional()) continue;
    if (given == nullptr ? dataset.presence == Presence::by_default
                         : std::ranges::count(wanted, dataset.name) > 0) {
      store.push_back(dataset.name);
    }
  }
  return store;
}

// The axis is there whenever it is given, and otherwise the config's seed stands in for it.
void read_seeds(const Node& node, const Parameter& parameter, Sweep& sweep) {
  sweep.later_defaults.emplace_back(parameter.name, parameter.kind,
                                    std::vector<Value>{Fraction{sweep.seed}});
  const bool is_linked = sweep.is_linked(parameter.name);
  if (is_linked || node.find(parameter.name) != nullptr)
    sweep.axes.push_back(read_parameter(node, *sweep.study, parameter, is_linked));
}

Sweep read_sweep(const Node& node, const Studies& studies, int64_t seed) {
  if (node.form != Node::Form::table) {
    node.refuse(path_of(node), "a sweep needs a name; put its keys under a heading [sweep.NAME]");
  }
  Sweep sweep{.name = read_name(node),
              .study = &read_study(node, studies),
              .seed = seed,
              .place = node.place};
  check_keys(node, *sweep.study);
  if (const Node* together = node.find("together"))
    sweep.together = read_together(*together, *sweep.study, path_of(node) + ".together");
  for (const Parameter& parameter : sweep.study->parameters) {
    const bool is_linked = sweep.is_linked(parameter.name);
    if (parameter.name == sampling::seed.name) {
      read_seeds(node, parameter, sweep);
      continue;
    }
    if (parameter.default_for != nullptr && node.find(parameter.name) == nullptr) {
      const std::vector<Value> value{parameter.default_for(sweep)};
      sweep.settings.emplace_back(parameter.name, parameter.kind, value);
      continue;
    }
    Axis values = read_parameter(node, *sweep.study, parameter, is_linked);
    if (parameter.added_later) {
      sweep.later_defaults.push_back(default_of(parameter));
      if (values == sweep.later_defaults.back() && !is_linked) continue;
    }
    std::vector<Axis>& of_its_role = parameter.role == Role::axis ? sweep.axes : sweep.settings;
    of_its_role.push_back(std::move(values));
  }
  sweep.store = read_store(node, *sweep.study);
  for (const Node& entry : node.children) sweep.places[plain_spelling(entry.key)] = entry.place;
  check_linked_axes(sweep);
  return sweep;
}

// Before any range is worked out, so that the refusal is quick.
void check_sizes(const Node& table) {
  if (std::ssize(table.children) > most_sweeps) {
    table.children[most_sweeps].refuse(
        "sweep",
        fmt::format("a config holds at most {} sweeps; split it", with_commas(most_sweeps)));
  }
  int64_t counted = 0;
  for (const Node& sweep : table.children) {
    for (const Node& entry : sweep.children) {
      const std::string path = path_of(sweep) + "." + shown(entry.key);
      counted += count_of(entry, path);
      if (counted <= most_values_in_all) continue;
      entry.refuse(path, fmt::format("the counts of a config's ranges add up to at most {}; use "
                                     "`step`, which has no limit",
                                     with_commas(most_values_in_all)));
    }
  }
}

}  // namespace

std::vector<Sweep> read_sweeps(const Node& table, const Studies& studies, int64_t seed) {
  if (table.form != Node::Form::table) {
    table.refuse("sweep", "begin each sweep with a heading [sweep.NAME], in single brackets");
  }
  check_sizes(table);
  std::vector<Sweep> sweeps;
  sweeps.reserve(table.children.size());
  for (const Node& node : table.children) sweeps.push_back(read_sweep(node, studies, seed));
  std::ranges::sort(sweeps, {}, &Sweep::name);
  return sweeps;
}

}  // namespace parlour::config
