#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "cli/run_options.hpp"
#include "cluster/merge.hpp"
#include "games/catalog.hpp"
#include "system/log.hpp"
#include "system/threads.hpp"

namespace parlour::cli {
namespace {

ExitStatus merge_parts(const Arguments& arguments) {
  const RunOptions options = run_options(arguments, output_named(arguments));
  const std::vector<std::string> parts = arguments.all("PART");
  start_team(threads_wanted(arguments));
  Stop::catch_signals();
  try {
    merge({parts.begin(), parts.end()}, all_studies(), options, Stop());
  } catch (const Stopped&) {
    log::info("stopped; the parts are as they were, and the same command merges them afresh");
    throw;
  }
  report_result(options.output, Result(options.output, all_studies()).config);
  return done;
}

}  // namespace

Command merge_command() {
  return {"",
          "merge",
          "Join the parts that `run --shard` wrote into one result file",
          {{"-o,--output", Option::required, "FILE", "The result"},
           {"PART", Option::at_least_one, "", "The part of each shard, in any order"},
           threads_option,
           {"--overwrite", Option::flag, "", "Replace a result or progress of another config"}},
          {"parlour merge -o demo.h5 part0 part1 part2 part3"},
          merge_parts};
}

}  // namespace parlour::cli
