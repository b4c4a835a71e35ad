#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/text.hpp"
#include "games/jenga/commands/drawings.hpp"
#include "games/jenga/parameters.hpp"
#include "study/command.hpp"
#include "study/named.hpp"

namespace parlour::jenga {
namespace {

bool has_towers(const Sweep& sweep) {
  return sweep.study->name == "jenga.random" || sweep.study->name == "jenga.physical";
}

const RecordedSweep& sweep_with_towers(const std::vector<RecordedSweep>& all,
                                       const std::string& name, const std::string& path) {
  const Sweep* sweep = nullptr;
  std::vector<std::string> choices;
  for (const RecordedSweep& each : all) {
    if (each.sweep.name == name && has_towers(each.sweep)) return each;
    if (each.sweep.name == name) sweep = &each.sweep;
    if (has_towers(each.sweep)) choices.push_back(each.sweep.name);
  }
  const std::string cause =
      sweep == nullptr
          ? fmt::format("there is no sweep {}", name)
          : fmt::format("the sweep {} is of {}, which plays no towers", name, sweep->study->name);
  if (choices.empty()) {
    throw BadInput(
        fmt::format("{}: {}; replay needs a sweep of jenga.random or jenga.physical", path, cause));
  }
  throw BadInput(fmt::format("{}: {}; choose from {}", path, cause, fmt::join(choices, ", ")));
}

// "3, 6, 9", or the first dozen and the last of many.
std::string values_of(const Axis& axis) {
  constexpr int64_t most_shown = 12;
  std::vector<std::string> texts;
  for (int64_t i = 0; i < std::min(axis.size(), most_shown); ++i) texts.push_back(axis.text(i));
  if (axis.size() > most_shown + 1) texts.emplace_back("...");
  if (axis.size() > most_shown) texts.push_back(axis.text(axis.size() - 1));
  return fmt::format("{}", fmt::join(texts, ", "));
}

// The value that each AXIS=VALUE gives. A linked point can also be named by its number.
std::map<std::string, Value> values_given(const Sweep& sweep,
                                          const std::vector<std::string>& choices) {
  std::vector<Axis> axes = sweep.axes;
  std::vector<Parameter> parameters = sweep.study->parameters;
  if (!sweep.together.empty()) {
    axes.push_back(
        Axis::counting(std::string(linked_dimension), sweep.values_of(sweep.together[0]).size()));
    parameters.push_back({.name = std::string(linked_dimension)});
  }
  std::map<std::string, Value> values;
  for (const std::string& choice : choices) {
    const size_t equals = choice.find('=');
    const Axis* axis = find_named(axes, lower_case(choice.substr(0, equals)));
    if (axis == nullptr || equals == std::string::npos) {
      std::vector<std::string> names(axes.size());
      std::ranges::transform(axes, names.begin(), &Axis::name);
      throw BadInput(fmt::format("--at {}: write AXIS=VALUE, where AXIS is one of {}", choice,
                                 fmt::join(names, ", ")));
    }
    const std::string valid = fmt::format("the sweep has {} = {}", axis->name(), values_of(*axis));
    Value value;
    try {
      value =
          parse_value(choice.substr(equals + 1), named(parameters, axis->name()), "--at " + choice);
    } catch (const BadInput& unreadable) {
      throw BadInput(fmt::format("{} ({})", unreadable.what(), valid));
    }
    if (!axis->index_of(value))
      throw BadInput(fmt::format("--at {}: no such point; {}", choice, valid));
    if (!values.emplace(axis->name(), value).second) {
      throw BadInput(fmt::format("--at {}: {} is given twice; give it once", choice, axis->name()));
    }
  }
  return values;
}

// Empty unless the values name just one place along the linked axes.
std::optional<int64_t> linked_place(const Sweep& sweep,
                                    const std::map<std::string, Value>& values) {
  std::optional<int64_t> found;
  for (int64_t place = 0; place < sweep.values_of(sweep.together[0]).size(); ++place) {
    const bool fits = std::ranges::all_of(values, [&](const auto& given) {
      if (given.first == linked_dimension) return given.second == Value(Fraction{place});
      return !sweep.is_linked(given.first) ||
             sweep.values_of(given.first).value(place) == given.second;
    });
    if (fits && found) return std::nullopt;
    if (fits) found = place;
  }
  if (found) return found;
  throw BadInput(
      fmt::format("--at: no such point; {} move in step, and never have those values together",
                  fmt::join(sweep.together, " and ")));
}

int64_t point_chosen(const Sweep& sweep, const std::vector<std::string>& choices) {
  const std::map<std::string, Value> values = values_given(sweep, choices);
  const std::vector<std::string> dimensions = sweep.dimensions();
  const Shape shape = sweep.shape();
  std::vector<std::string> missing;
  int64_t point = 0;
  for (size_t i = 0; i < shape.size(); ++i) {
    const std::string& name = dimensions[i];
    std::optional<int64_t> place;
    if (name == linked_dimension) {
      place = linked_place(sweep, values);
      if (!place)
        missing.push_back(fmt::format("--at point=NUMBER (from 0 to {}) or values of {}",
                                      shape[i] - 1, fmt::join(sweep.together, ", ")));
    } else if (values.contains(name)) {
      place = sweep.values_of(name).index_of(values.at(name));
    } else if (shape[i] > 1) {
      missing.push_back(
          fmt::format("--at {}=VALUE (from {})", name, values_of(sweep.values_of(name))));
    }
    point = point * shape[i] + place.value_or(0);
  }
  if (missing.empty()) return point;
  throw BadInput(fmt::format("the sweep {} has several points; choose one with {}", sweep.name,
                             fmt::join(missing, " and ")));
}

int64_t tower_chosen(const Sweep& sweep, const std::string& choice) {
  const mpz_class tower = parse_big_whole(choice, "--tower");
  const int64_t towers = sweep.setting(keys::towers);
  if (tower >= 0 && tower < towers) return tower.get_si();
  throw BadInput(fmt::format("--tower {}: no such tower; the sweep {} has towers 0 to {}", choice,
                             sweep.name, towers - 1));
}

ExitStatus replay(const Arguments& arguments) {
  const std::string path = arguments.text("FILE");
  const std::vector<RecordedSweep> all = arguments.sweeps_in(path);
  const std::string name = arguments.text("SWEEP");
  const auto& [sweep, version] = sweep_with_towers(all, name, path);
  if (version != sweep.study->model_version) {
    throw BadInput(fmt::format(
        "{}: the sweep {} has model_version {} and this program has {}, so the tower could differ; "
        "use the release that made the file",
        path, sweep.name, version, sweep.study->model_version));
  }
  const int64_t point = point_chosen(sweep, arguments.all("--at"));
  const int64_t tower = tower_chosen(sweep, arguments.text("--tower"));

  const auto print =
      sweep.study->name == "jenga.physical" ? print_physical_replay : print_random_replay;
  print(sweep, point, tower, arguments.has("--json"));
  return done;
}

}  // namespace

Command replay_command() {
  return {"jenga",
          "replay",
          "Play one tower of a result again from its seed, and draw it",
          {{"FILE", Option::required, "", "The result"},
           {"SWEEP", Option::required, "", "A sweep of jenga.random or jenga.physical"},
           {"--tower", Option::required, "K", "The tower's number, from 0"},
           {"--at", Option::any_number, "AXIS=VALUE",
            "The point: one for each axis that has several values"},
           {"--json", Option::flag, "", "Print JSON"}},
          {"parlour jenga replay jenga.h5 sampled --tower 41 --at layers=18 --at policy=block"},
          replay};
}

}  // namespace parlour::jenga
