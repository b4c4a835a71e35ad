#include "cli/program.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <malloc.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/faults.hpp"
#include "cluster/launch.hpp"
#include "core/errors.hpp"
#include "core/simd.hpp"
#include "engine/open.hpp"
#include "games/catalog.hpp"
#include "system/version.hpp"

namespace parlour::cli {
namespace {

std::string introduction() {
  return fmt::format("Parlour sweeps {}\non every core, and writes the results to one HDF5 file.\n",
                     games_in_words);
}

std::string first_steps() {
  return fmt::format(R"(Examples:
  parlour run configs/demo.toml
  parlour studies {}
  {}
  parlour run --help

Exit status: 0 done, 1 failed, 2 bad input, 3 a wrong value, 75 stopped with progress saved.)",
                     all_studies()[0]->name, game_commands()[0].examples[0]);
}

std::vector<RecordedSweep> recorded_sweeps(const std::string& path) {
  Result result(path, all_studies());
  std::vector<RecordedSweep> recorded;
  for (Sweep& sweep : result.config.sweeps) {
    const int64_t model_version = result.file.sweep(sweep.name).whole_attribute("model_version");
    recorded.push_back({std::move(sweep), model_version});
  }
  return recorded;
}

std::string version_text() {
  return fmt::format("parlour {} (commit {})\nSIMD targets: {}\nMPI: {}", parlour_version,
                     git_commit, fmt::join(simd_targets(), ", "),
                     is_built_with_mpi() ? "yes" : "no");
}

// As a shell would take it, and without the program's folder, which means nothing to a reader.
std::string command_line(const std::string& program, const std::vector<std::string>& words) {
  std::string line = program;
  for (const std::string& word : words) {
    line += ' ';
    if (!word.empty() && word.find_first_of(" \t\n\"'\\$`*?[]{}()<>|&;#~!") == std::string::npos) {
      line += word;
      continue;
    }
    line += '\'';
    for (const char letter : word) line += letter == '\'' ? "'\\''" : std::string(1, letter);
    line += '\'';
  }
  return line;
}

void add_option(const Option& option, CLI::App& parser, Arguments& arguments) {
  const std::string key = option.name.substr(option.name.rfind(',') + 1);
  const auto keep = [&arguments, key](const CLI::results_t& values) {
    arguments.given[key] = values;
    return true;
  };
  if (option.count == Option::flag) {
    parser
        .add_flag_callback(
            option.name, [keep] { keep({""}); }, option.help)
        ->disable_flag_override();
    return;
  }
  CLI::Option& declared = *parser.add_option(option.name, keep, option.help);
  declared.type_name(option.value_name);
  declared.required(option.count == Option::required || option.count == Option::at_least_one);
  if (option.count != Option::any_number && option.count != Option::at_least_one) return;
  declared.multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  if (!declared.nonpositional()) declared.expected(1, -1)->allow_extra_args();
}

CLI::App& group_of(const Command& command, CLI::App& program) {
  if (command.group.empty()) return program;
  for (CLI::App* group : program.get_subcommands({})) {
    if (group->get_name() == command.group) return *group;
  }
  return *program.add_subcommand(command.group);
}

// `reached` is the deepest command that the words named.
[[noreturn]] void refuse(const CLI::App& program, std::string cause) {
  const CLI::App* reached = &program;
  std::string name = program.get_name();
  while (!reached->get_subcommands().empty()) {
    reached = reached->get_subcommands()[0];
    name += " " + reached->get_name();
  }
  std::vector<std::string> choices;
  for (const CLI::App* choice : reached->get_subcommands({})) choices.push_back(choice->get_name());
  if (!choices.empty()) {
    const std::vector<std::string> unknown = reached->remaining();
    cause = fmt::format("{}; choose from {}",
                        unknown.empty() ? "a command is needed" : unknown[0] + " is not a command",
                        fmt::join(choices, ", "));
  }
  throw BadInput(fmt::format("{}: {} (see `{} --help`)", name, cause, name));
}

ExitStatus parse_and_run(const std::string& name, std::vector<std::string> words) {
  Arguments arguments{{}, command_line(name, words), recorded_sweeps};
  CLI::App program(introduction(), name);
  program.require_subcommand(1);
  program.set_version_flag("--version", version_text);

  std::vector<Command> commands{run_command(),    merge_command(),  snapshot_command(),
                                info_command(),   verify_command(), export_command(),
                                studies_command()};
  std::ranges::move(game_commands(), std::back_inserter(commands));
  commands.push_back(for_python_command());
  const Command* chosen = nullptr;
  for (const Command& command : commands) {
    CLI::App& group = group_of(command, program);
    if (&group != &program) {
      const std::string others = group.get_description();
      group.description(others.empty() ? "Single games: " + command.name
                                       : others + ", " + command.name);
      group.require_subcommand(1);
    }
    CLI::App& parser = *group.add_subcommand(command.name, command.help);
    parser.require_subcommand(0, 0);
    parser.footer(fmt::format("Examples:\n  {}", fmt::join(command.examples, "\n  ")));
    parser.callback([&chosen, &command] { chosen = &command; });
    for (const Option& option : command.options) add_option(option, parser, arguments);
  }
  program.footer(first_steps());

  try {
    std::ranges::reverse(words);  // as CLI11 takes them
    program.parse(words);
  } catch (const CLI::Success& help_or_version) {
    std::ostringstream text;
    program.exit(help_or_version, text);
    fmt::print("{}", text.str());
    return done;
  } catch (const CLI::ParseError& fault) {
    refuse(program, fault.what());
  }
  if (chosen == nullptr) refuse(program, "");
  return chosen->run(arguments);
}

}  // namespace

int run_program(int count, char** words, const std::function<std::string()>& add_studies) {
  // By default each block's buffers go back to the system, and the next must fault them in again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
  std::signal(SIGXFSZ, SIG_IGN);  // so that a file size limit fails a write as a full disk does
  return reporting_faults([&] { return parse_and_run(add_studies(), {words + 1, words + count}); });
}

}  // namespace parlour::cli
