#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "cli/run_options.hpp"
#include "engine/snapshot.hpp"
#include "games/catalog.hpp"
#include "system/threads.hpp"

namespace parlour::cli {
namespace {

ExitStatus take_snapshot(const Arguments& arguments) {
  const RunOptions options = run_options(arguments, output_named(arguments));
  const std::vector<std::string> sources = arguments.all("SOURCE");
  start_team(threads_wanted(arguments));
  snapshot({sources.begin(), sources.end()}, all_studies(), options);
  const Result result(options.output, all_studies());
  require_sound_labels(result.file, result.config);
  fmt::print("{}: a snapshot, and not a finished result\n", options.output.string());
  print_findings(result);
  return done;
}

}  // namespace

Command snapshot_command() {
  return {.name = "snapshot",
          .help = "Look at a run in progress, without disturbing it",
          .options = {{"SOURCE", Option::at_least_one, "",
                       "A run's output or its .partial folder, or any parts"},
                      {"-o,--output", Option::required, "PEEK",
                       "The snapshot; an older one is replaced"},
                      threads_option,
                      {"--overwrite", Option::flag, "", "Replace a file that is not a snapshot"}},
          .examples = {"parlour snapshot big.h5 -o peek.h5",
                       "parlour snapshot part0 part1.partial -o peek.h5"},
          .run = take_snapshot};
}

}  // namespace parlour::cli
