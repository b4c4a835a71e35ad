#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/contradictions.hpp"
#include "cli/dry_run.hpp"
#include "cli/events.hpp"
#include "cli/faults.hpp"
#include "cli/in_memory.hpp"
#include "cli/report.hpp"
#include "cli/run_options.hpp"
#include "cluster/launch.hpp"
#include "config/time_limit.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/simd.hpp"
#include "core/stopwatch.hpp"
#include "engine/output_path.hpp"
#include "engine/reuse/reuse.hpp"
#include "engine/run.hpp"
#include "games/catalog.hpp"
#include "journal/reader.hpp"
#include "system/log.hpp"
#include "system/machine.hpp"
#include "system/threads.hpp"

namespace parlour::cli {
namespace {

bool only_looks(const Arguments& arguments) {
  return arguments.has("--dry-run") || arguments.has("--check");
}

std::optional<Shard> shard_wanted(const Arguments& arguments) {
  if (!arguments.has("--shard")) return std::nullopt;
  const std::string text = arguments.text("--shard");
  const size_t slash = text.find('/');
  if (slash == std::string::npos) {
    throw BadInput(
        fmt::format("--shard: \"{}\" is not of the form I/N; the first of four is 0/4", text));
  }
  constexpr int64_t most_shards = 1'000'000;
  const int64_t count = parse_whole(text.substr(slash + 1), "--shard I/N: N", 1, most_shards);
  return Shard{
      parse_whole(text.substr(0, slash), "--shard I/N: I, which counts from 0", 0, count - 1),
      count};
}

Path output_wanted(const Arguments& arguments, const Job& job) {
  const Path config = arguments.text("CONFIG");
  if (arguments.has("--output")) return output_named(arguments);
  Path output = expanded_path(job.config.output, config_name(config) + ": output");
  if (output.empty() && config == "-") {
    throw BadInput("a config from standard input has no name to give the result; name it with -o");
  }
  if (output.empty()) output = config.filename().replace_extension(".h5");
  // Shards that are given no names must not all write to the result's.
  if (const auto& shard = job.header.shard) {
    output += fmt::format(".{}-of-{}.part", shard->index, shard->count);
  }
  return output;
}

Path checked_output(const Arguments& arguments, const Job& job) {
  Path output = output_wanted(arguments, job);
  if (is_same_file(output, arguments.text("CONFIG"))) {
    throw BadInput(output.string() + " is the config itself; choose another file with -o");
  }
  return output;
}

std::vector<Path> files_to_reuse(const Arguments& arguments) {
  std::vector<Path> files;
  for (const std::string& typed : arguments.all("--reuse"))
    files.push_back(expanded_path(typed, "--reuse"));
  return files;
}

void start_log_file(const Arguments& arguments, const Path& output) {
  const std::string path = expanded_path(arguments.text("--log"), "--log");
  if (path.empty()) throw BadInput("--log: the name is empty; give the log file's name");
  if (is_same_file(path, output) || is_same_file(path, arguments.text("CONFIG")) ||
      is_directory(Path(path)) || is_hdf5(path) || read_header(path)) {
    throw BadInput("--log: " + path +
                   " is a folder, the config, a result or a part; choose another file");
  }
  if (!only_looks(arguments)) log::copy_to(path);
}

// A launcher may hide the exit status, or kill the run, so a job script cannot go by that.
void mark_first_save(const Arguments& arguments, RunOptions& options) {
  const Path file = expanded_path(arguments.text("--mark"), "--mark");
  if (file.empty() || exists(file) || is_same_file(file, options.output) ||
      !is_directory(absolute(file).parent_path())) {
    throw BadInput(fmt::format(
        "--mark: \"{}\" is not a new file in a folder that exists; delete it, or choose another",
        file.string()));
  }
  options.on_first_save = [file] { File(file, File::for_writing).close(); };
}

// Only the lead rank is heard.
void set_up_logging(const Arguments& arguments, bool is_heard) {
  log::tell({});
  if (!is_heard) return log::show_from(log::Level::off);
  log::show_from(log::Level::info);
  if (arguments.has("--quiet")) log::show_from(log::Level::warning);
  if (arguments.has("--verbose")) log::show_from(log::Level::debug);
  if (arguments.has("--json")) print_events(!only_looks(arguments));
}

// A launcher gives standard input to one rank only.
std::string config_text(const Path& config, Communicator& ranks) {
  std::string text;
  ranks.together([&] {
    if (ranks.is_lead() || config != "-") text = read_config_bytes(config);
  });
  return config == "-" ? ranks.broadcast(text, 0) : text;
}

void report_run(const Arguments& arguments, const Job& job, const Path& output) {
  if (arguments.has("--json")) return print_done_event(output);
  if (!job.header.shard) return report_result(output, job.config);
  fmt::print("{}: {}, the part of shard {}/{}; join all parts with `parlour merge`\n",
             output.string(), rough_bytes(static_cast<double>(file_size(output))),
             job.header.shard->index, job.header.shard->count);
}

void run_as_one_of(Communicator& ranks, const Arguments& arguments, Stop& stop) {
  const Stopwatch wall_time;
  const Path config = arguments.text("CONFIG");
  const std::string text = config_text(config, ranks);
  std::optional<Shard> shard;
  ranks.together([&] { shard = shard_wanted(arguments); });
  ranks.split(shard ? static_cast<int>(shard->index) + 1 : 0);
  set_up_logging(arguments, ranks.is_lead());

  std::optional<Job> job;
  RunOptions options;
  int threads = 1;
  ranks.together([&] {
    use_simd_target(arguments.text("--simd", "auto"));
    Config checked = parse_config(text, config_name(config), all_studies(),
                                  {arguments.all("--set"), arguments.all("--only")});
    refuse_slips(checked);
    job.emplace(std::move(checked), shard);
    if (arguments.has("--in-memory")) require_room_to_load(*job);
    options = run_options(arguments, checked_output(arguments, *job));
    threads = threads_wanted(arguments, ranks.processor_share);
    // An estimate may be for a larger machine than this.
    start_team(only_looks(arguments) ? std::min(threads, usable_processors()) : threads,
               ranks.own_places);
    if (ranks.is_lead() && arguments.has("--log")) start_log_file(arguments, options.output);
    if (ranks.is_lead() && arguments.has("--mark")) mark_first_save(arguments, options);
    reuse_results(*job, files_to_reuse(arguments), options.output, all_studies(),
                  ranks.is_lead() ? Checking::every_value : Checking::left_to_the_lead);
  });
  const bool as_json = arguments.has("--json");
  if (arguments.has("--check")) return ranks.on_lead([&] { check_only(*job, options, as_json); });
  if (arguments.has("--dry-run"))
    return ranks.on_lead([&] { dry_run(*job, options, threads, ranks, as_json); });

  Stop::catch_signals();
  run(*job, all_studies(), options, ranks, stop);
  log::info(fmt::format("done in {}", rough_time(wall_time.seconds())));
  ranks.on_lead([&] { report_run(arguments, *job, options.output); });
}

// A launcher ends all ranks once one fails, so the cause is told before the ranks part.
ExitStatus run_and_part(Communicator& ranks, const Arguments& arguments, Stop& stop) {
  bool is_lone_fault = false;
  const ExitStatus status = reporting_faults([&] {
    try {
      run_as_one_of(ranks, arguments, stop);
    } catch (const std::exception& fault) {
      if (ranks.is_fault_shared()) throw;
      is_lone_fault = true;
      set_up_logging(arguments, true);
      throw Failure(fmt::format("rank {}: {}", ranks.rank, cause_of(fault)));
    }
    return done;
  });
  if (is_lone_fault) ranks.abandon(status);
  return status;
}

ExitStatus run_config(const Arguments& arguments) {
  set_up_logging(arguments, true);
  refuse_both(arguments, "--quiet", "--verbose");
  refuse_both(arguments, "--check", "--dry-run");
  Stop stop(arguments.has("--time-limit")
                ? parse_time_limit(arguments.text("--time-limit"), "--time-limit")
                : Stop::never);
  const Launcher launcher = arguments.has("--no-mpi") ? Launcher() : find_launcher();
  // Starting MPI takes a while. Otherwise there is nothing to save until the config is read.
  if (!only_looks(arguments) && launcher.ranks > 1) Stop::catch_signals();

  const std::unique_ptr<Communicator> ranks = join_ranks(launcher, arguments.has("--shard"));
  set_up_logging(arguments, ranks->is_lead());
  return run_and_part(*ranks, arguments, stop);
}

}  // namespace

Command run_command() {
  return {
      "",
      "run",
      "Compute a config's sweeps into one HDF5 file, or carry on from where it stopped",
      {{"CONFIG", Option::required, "", "A TOML config, or - for standard input"},
       {"-o,--output", Option::optional, "FILE", "The result (default: `output`, else NAME.h5)"},
       {"--set", Option::any_number, "KEY=VALUE", "Change one key of the config"},
       {"--only", Option::any_number, "SWEEP", "Run as if the config held only these sweeps"},
       {"--reuse", Option::any_number, "FILE",
        "Take what an earlier result holds, and compute only the rest"},
       threads_option,
       {"--simd", Option::optional, "NAME", "auto (default), or a target that --version lists"},
       {"--shard", Option::optional, "I/N", "Compute share I (from 0) of N, for `merge` to join"},
       {"--time-limit", Option::optional, "TIME", "Save and exit 75 after 11h30m, 90s or 11:30:00"},
       {"--dry-run", Option::flag, "", "Check all, write nothing, estimate time, memory and disk"},
       {"--check", Option::flag, "", "Check the config alone: no samples, and not this machine"},
       {"--json", Option::flag, "", "Print the estimates, or a run's progress, as JSON"},
       {"--no-mpi", Option::flag, "", "Run alone, whatever launched it"},
       {"--in-memory", Option::flag, "", "Refuse a result too large to be loaded whole"},
       {"--overwrite", Option::flag, "", "Replace a result or progress of another config"},
       {"--log", Option::optional, "FILE", "Also append the log, in full, to this file"},
       {"--mark", Option::optional, "FILE", "Create this empty file once new work is saved"},
       {"-q,--quiet", Option::flag, "", "Log only warnings and errors"},
       {"-v,--verbose", Option::flag, "", "Log more"}},
      {"parlour run configs/demo.toml", "parlour run configs/demo.toml --dry-run",
       "parlour run configs/demo.toml -o tall.h5 --only towers --set sweep.towers.layers=[24,30]",
       "parlour run configs/demo.toml --set sweep.towers.towers=1e8 --reuse demo.h5",
       "parlour run configs/demo.toml --shard 0/4 -o part0",
       "mpirun -n 2 --bind-to none parlour run configs/demo.toml --time-limit 11h30m"},
      run_config};
}

}  // namespace parlour::cli
