#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/contradictions.hpp"
#include "cli/report.hpp"
#include "core/errors.hpp"
#include "core/text.hpp"
#include "engine/open.hpp"
#include "games/catalog.hpp"
#include "journal/index.hpp"
#include "journal/reader.hpp"
#include "journal/shards.hpp"
#include "result/contents.hpp"
#include "study/json.hpp"

namespace parlour::cli {
namespace {

void describe_result(const Path& path, const Arguments& arguments) {
  if (arguments.has("--config")) return fmt::print("{}", open_result(path).config_text());
  const Result result(path, all_studies());
  require_sound_labels(result.file, result.config);
  const StoredGroup& root = result.file.root();
  if (arguments.has("--sources")) {
    if (!has_users_studies(root))
      throw BadInput(path.string() +
                     " has only built-in studies, and so no sources; leave out --sources");
    return fmt::print("{}", root.text_attribute("study_sources"));
  }
  const bool is_complete = !is_snapshot(result.file);
  if (arguments.has("--json")) {
    Json sweeps = Json::object();
    for (const Sweep& each : result.config.sweeps) {
      const StoredGroup sweep = result.file.sweep(each.name);
      sweeps[each.name] = {{"study", sweep.text_attribute("study")},
                           {"digest", sweep.text_attribute("digest")},
                           {"cpu_seconds", sweep.real_attribute("cpu_seconds")},
                           {"complete", !each.is_unfinished}};
    }
    return print_json({{"format_version", root.whole_attribute("format_version")},
                       {"complete", is_complete},
                       {"left_out", result.left_out},
                       {"sweeps", sweeps}},
                      2);
  }
  fmt::print("{}: {}, complete: {}\nmade {} by Parlour {} (commit {}){}\ncommand: {}\n",
             path.string(), rough_bytes(static_cast<double>(file_size(path))),
             is_complete ? "true" : "false (a snapshot)", root.text_attribute("created"),
             root.text_attribute("parlour_version"), root.text_attribute("git_commit"),
             result.config.uses_seed() ? fmt::format(" with seed {}", result.config.seed) : "",
             root.text_attribute("command"));
  print_findings(result);
}

// Under a precision, the blocks that go together are those of a point.
int64_t settled_points(const JournalHeader::SweepPlan& sweep, const IndexSet& saved) {
  int64_t settled = 0;
  for (int64_t first = 0; first < sweep.blocks; first += sweep.blocks_together) {
    const Range blocks{first, first + sweep.blocks_together};
    settled += saved.first_missing_in(blocks) == blocks.end ? 1 : 0;
  }
  return settled;
}

void describe_journal(const Path& path, const JournalHeader& header, const Arguments& arguments) {
  if (arguments.has("--config")) return fmt::print("{}", header.config);
  if (arguments.has("--sources"))
    throw BadInput(path.string() +
                   " is saved work, and only a result holds sources; leave out --sources");
  const Recovered found = recover(path, header, [] {});
  Json sweeps = Json::object();
  Table table{{"sweep", "study", "saved"}, {}};
  for (int64_t i = 0; i < std::ssize(header.sweeps); ++i) {
    const JournalHeader::SweepPlan& sweep = header.sweeps[i];
    const int64_t saved = found.progress.sweeps[i].blocks.size() - found.lacking_chunks[i].size();
    sweeps[sweep.name] = {{"study", sweep.study},
                          {"digest", nullptr},
                          {"blocks", blocks_due(header, i)},
                          {"blocks_saved", saved}};
    std::string share =
        fmt::format("{} of {} blocks", with_commas(saved), with_commas(blocks_due(header, i)));
    if (sweep.blocks_together > 1) {
      const int64_t points = blocks_due(header, i) / sweep.blocks_together;
      const int64_t settled = settled_points(sweep, found.progress.sweeps[i].blocks);
      sweeps[sweep.name].update({{"points", points}, {"points_settled", settled}});
      share = fmt::format("{} of {} points settled", with_commas(settled), with_commas(points));
    }
    table.rows.push_back({sweep.name, sweep.study, share});
  }
  const std::string shard =
      header.shard ? fmt::format("{}/{}", header.shard->index, header.shard->count) : "";
  if (arguments.has("--json")) {
    return print_json({{"format_version", format_version},
                       {"complete", false},
                       {"shard", header.shard ? Json(shard) : Json()},
                       {"whole", !is_directory(path) && found.is_whole(header)},
                       {"sweeps", sweeps}},
                      2);
  }
  fmt::print("{}: {}{}, complete: false\n{}", path.string(),
             is_directory(path) ? "saved progress" : "the part",
             header.shard ? " of shard " + shard : "", table.text());
}

ExitStatus describe(const Arguments& arguments) {
  refuse_both(arguments, "--json", "--config");
  refuse_both(arguments, "--json", "--sources");
  refuse_both(arguments, "--config", "--sources");
  const Path path = arguments.text("FILE");
  if (const std::optional<JournalHeader> header = read_header(path)) {
    describe_journal(path, *header, arguments);
    return done;
  }
  // It fails all the same, but a script can tell this from a fault in reading, which may pass.
  if (arguments.has("--json") && is_regular_file(path) && !is_hdf5(path))
    print_json({{"recognised", false}}, 2);
  describe_result(path, arguments);
  return done;
}

}  // namespace

Command info_command() {
  return {"",
          "info",
          "Say what a result, a shard's part or a .partial folder holds",
          {{"FILE", Option::required, "", "The result, part or folder"},
           {"--json", Option::flag, "", "As JSON"},
           {"--config", Option::flag, "", "Print its config, which runs as it is"},
           {"--sources", Option::flag, "", "Print the code of the users' own studies in it"}},
          {"parlour info demo.h5", "parlour info demo.h5 --config > again.toml",
           "parlour info demo.h5.partial --json"},
          describe};
}

}  // namespace parlour::cli
