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

// The position along each axis that an AXIS=VALUE names.
std::map<std::string, int64_t> positions_given(const Sweep& sweep,
                                               const std::vector<std::string>& choices) {
  std::map<std::string, int64_t> positions;
  for (const std::string& choice : choices) {
    const size_t equals = choice.find('=');
    const Axis* axis = find_named(sweep.axes, lower_case(choice.substr(0, equals)));
    if (axis == nullptr || equals == std::string::npos) {
      std::vector<std::string> names(sweep.axes.size());
      std::ranges::transform(sweep.axes, names.begin(), &Axis::name);
      throw BadInput(fmt::format("--at {}: write AXIS=VALUE, where AXIS is one of {}", choice,
                                 fmt::join(names, ", ")));
    }
    const std::string valid = fmt::format("the sweep has {} = {}", axis->name(), values_of(*axis));
    std::optional<int64_t> position;
    try {
      position = axis->index_of(parse_value(
          choice.substr(equals + 1), sweep.study->parameter(axis->name()), "--at " + choice));
    } catch (const BadInput& unreadable) {
      throw BadInput(fmt::format("{} ({})", unreadable.what(), valid));
    }
    if (!position) throw BadInput(fmt::format("--at {}: no such point; {}", choice, valid));
    if (!positions.emplace(axis->name(), *position).second) {
      throw BadInput(fmt::format("--at {}: {} is given twice; give it once", choice, axis->name()));
    }
  }
  return positions;
}

int64_t point_chosen(const Sweep& sweep, const std::vector<std::string>& choices) {
  std::map<std::string, int64_t> positions = positions_given(sweep, choices);
  std::vector<std::string> missing;
  int64_t point = 0;
  for (const Axis& axis : sweep.axes) {
    if (axis.size() > 1 && !positions.contains(axis.name())) {
      missing.push_back(fmt::format("--at {}=VALUE (from {})", axis.name(), values_of(axis)));
    }
    point = point * axis.size() + positions[axis.name()];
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
  const auto& [sweep, version] = sweep_with_towers(all, arguments.text("SWEEP"), path);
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
