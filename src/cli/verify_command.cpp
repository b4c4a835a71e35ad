#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/run_options.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/spelling.hpp"
#include "engine/open.hpp"
#include "engine/reuse/reuse_notes.hpp"
#include "engine/verify.hpp"
#include "games/catalog.hpp"
#include "result/contents.hpp"
#include "system/log.hpp"
#include "system/stop.hpp"
#include "system/threads.hpp"

namespace parlour::cli {
namespace {

// Gives the number of wrong things.
size_t print_verdict(const std::string& group, const Verdict& verdict) {
  constexpr size_t most_shown = 10;
  for (const std::string& line : verdict.checked) fmt::print("  checked: {}\n", line);
  for (size_t i = 0; i < verdict.wrong.size() && i < most_shown; ++i) {
    fmt::print("  WRONG: {}\n", verdict.wrong[i]);
  }
  std::fflush(stdout);
  if (!verdict.wrong.empty()) log::error(fmt::format("{}/{}", group, verdict.wrong[0]));
  return verdict.wrong.size();
}

size_t count_wrong(const Path& path, const VerifyOptions& options, bool& has_foreign_study) {
  if (const Verdict text = verify_digests(open_result(path).root(), {"config"});
      !text.wrong.empty()) {
    return print_verdict("", text);
  }
  const Result result(path, all_studies());
  const ResultFile& file = result.file;
  const Config& config = result.config;
  if (is_snapshot(file)) fmt::print("{} is a snapshot, and not a finished result\n", path.string());
  size_t wrong = 0;
  if (file.root().whole_attribute("seed") != config.seed) {
    wrong += print_verdict("", {{}, {"the attribute seed differs from the config"}});
  }
  for (const Sweep& sweep : config.sweeps) {
    fmt::print("{} ({})\n", sweep.name, sweep.study->name);
    has_foreign_study |= !sweep.study->plan;
    Verdict verdict;
    try {
      reuse_notes_in(file, sweep.name);
      verdict = verify_sweep(sweep, file.root().group(sweep.name), options);
    } catch (const Failure& unreadable) {
      verdict.wrong.emplace_back(unreadable.what());
    }
    wrong += print_verdict("/" + sweep.name, verdict);
  }
  try {
    require_sound_labels(file, config);
    for (const std::string& addition : additions_to(file.root(), config.sweeps)) {
      fmt::print("not Parlour's, so not checked: {}\n", shown(addition, 200));
    }
  } catch (const Failure& damaged) {
    // A lost dataset is lost to both checks, and has been named.
    if (wrong == 0)
      wrong += print_verdict("", {{}, {std::string("labels_digest: ") + damaged.what()}});
  }
  return wrong;
}

ExitStatus verify_file(const Arguments& arguments) {
  VerifyOptions options;
  start_team(threads_wanted(arguments));
  if (arguments.has("--samples")) {
    options.samples = parse_whole(arguments.text("--samples"), "--samples", 0, 1'000'000);
    options.longest_block_seconds = Stop::never;
  }
  const std::string path = arguments.text("FILE");
  bool has_foreign_study = false;
  if (const size_t wrong = count_wrong(path, options, has_foreign_study); wrong > 0) {
    fmt::print("{} is WRONG in {} place{}\n", path, wrong, wrong > 1 ? "s" : "");
    return wrong_value;
  }
  fmt::print("{} passed every check{}\n", path,
             has_foreign_study
                 ? " that this program can make; it could do no more than check digests"
                 : "");
  return done;
}

}  // namespace

Command verify_command() {
  return {"",
          "verify",
          "Check a result's checksums and digests, and compute samples of it again",
          {{"FILE", Option::required, "", "The result"},
           {"--samples", Option::optional, "N",
            "Items, and up to 32 blocks, of each sweep to compute again (default 32)"},
           threads_option},
          {"parlour verify demo.h5", "parlour verify demo.h5 --samples 1000"},
          verify_file};
}

}  // namespace parlour::cli
