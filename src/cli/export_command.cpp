#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "cli/commands.hpp"
#include "cli/csv.hpp"
#include "cli/in_order.hpp"
#include "cli/run_options.hpp"
#include "core/errors.hpp"
#include "core/spelling.hpp"
#include "engine/open.hpp"
#include "games/catalog.hpp"
#include "system/log.hpp"
#include "system/threads.hpp"

namespace parlour::cli {
namespace {

using Datasets = std::vector<const Dataset*>;

Datasets stored_datasets(const Sweep& sweep) {
  Datasets stored;
  for (const Dataset& dataset : sweep.study->datasets) {
    if (sweep.stores(dataset.name)) stored.push_back(&dataset);
  }
  return stored;
}

// Those with one value a point; failing that, those shaped like the study's first.
Datasets usual_datasets(const Sweep& sweep, Datasets stored) {
  const auto dimensions_of = [&](const Dataset* dataset) { return sweep.dimensions_of(*dataset); };
  std::vector<std::string> wanted = sweep.dimensions();
  if (std::ranges::count(stored, wanted, dimensions_of) == 0) wanted = dimensions_of(stored[0]);
  std::erase_if(stored, [&](const Dataset* dataset) { return dimensions_of(dataset) != wanted; });
  return stored;
}

Datasets named_datasets(const std::vector<std::string>& typed, const Sweep& sweep,
                        const Datasets& stored, std::string_view place) {
  const Study& study = *sweep.study;
  std::vector<std::string> names;
  names.reserve(study.datasets.size());
  for (const Dataset& dataset : study.datasets) names.push_back(dataset.name);
  Datasets chosen;
  for (const std::string& name : typed) {
    const Dataset& dataset = study.datasets[find_choice(name, names, "dataset", place)];
    if (!dataset.needs_axis.empty() && find_named(sweep.axes, dataset.needs_axis) == nullptr) {
      throw BadInput(fmt::format("{}: {} exists only where the sweep sets `{}`; leave it out",
                                 place, dataset.name, dataset.needs_axis));
    }
    if (std::ranges::count(stored, &dataset) == 0) {
      throw BadInput(fmt::format(
          "{}: {} was not stored; add \"{}\" to the sweep's `store` and run it again", place,
          dataset.name, dataset.stored_with.empty() ? dataset.name : dataset.stored_with));
    }
    if (std::ranges::count(chosen, &dataset) == 0) chosen.push_back(&dataset);
    const std::vector<std::string> first = sweep.dimensions_of(*chosen[0]);
    const std::vector<std::string> own = sweep.dimensions_of(dataset);
    if (own != first) {
      throw BadInput(fmt::format(
          "{}: {} [{}] and {} [{}] share no shape, so they make no one table; export "
          "them separately",
          place, chosen[0]->name, fmt::join(first, ", "), dataset.name, fmt::join(own, ", ")));
    }
  }
  return chosen;
}

ExitStatus export_sweep(const Arguments& arguments) {
  const std::string path = arguments.text("FILE");
  start_team(threads_wanted(arguments));
  const Result result(path, all_studies());
  if (is_snapshot(result.file)) log::warning(path + " is a snapshot, and not a finished result");
  std::vector<std::string> names;
  for (const Sweep& each : result.config.sweeps) names.push_back(each.name);
  const Sweep& sweep =
      result.config.sweeps[find_choice(arguments.text("SWEEP"), names, "sweep", path)];
  const std::string place = fmt::format("{}:/{}", path, sweep.name);
  const Datasets stored = stored_datasets(sweep);
  const std::vector<std::string> typed = arguments.all("DATASET");
  const Datasets chosen =
      typed.empty() ? usual_datasets(sweep, stored) : named_datasets(typed, sweep, stored, place);
  std::signal(SIGPIPE, SIG_IGN);
  write_csv(result.file.sweep(sweep.name), sweep, chosen, write_output);
  return done;
}

}  // namespace

Command export_command() {
  return {
      .name = "export",
      .help = "Write a sweep's datasets to standard output as tidy CSV",
      .options = {{"FILE", Option::required, "", "A result file"},
                  {"SWEEP", Option::required, "", "The sweep's name; `parlour info` lists them"},
                  {"DATASET", Option::any_number, "",
                   "Datasets of one shape (default: all that have one value a point)"},
                  threads_option},
      .examples = {"parlour export demo.h5 towers > towers.csv",
                   "parlour export demo.h5 towers turns_histogram"},
      .run = export_sweep};
}

}  // namespace parlour::cli
