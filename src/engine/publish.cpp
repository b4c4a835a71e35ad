#include "engine/publish.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "chunk/digest.hpp"
#include "core/errors.hpp"
#include "engine/progress_meter.hpp"
#include "journal/shards.hpp"
#include "journal/writer.hpp"
#include "result/writer.hpp"
#include "system/version.hpp"

namespace parlour {
namespace {

void require_whole(const JournalHeader& header, const Progress& progress) {
  if (progress.blocks() == blocks_due(header)) return;
  throw Failure(fmt::format("the journal has only {} of {} blocks", with_commas(progress.blocks()),
                            with_commas(blocks_due(header))));
}

void require_all_chunks(const ChunkRoll& roll, const Progress& progress) {
  if (std::ranges::all_of(roll.lacking(progress), &IndexSet::empty)) return;
  throw Failure("some saved values were damaged on disk");
}

std::string time_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
  return text.data();
}

// What the sweep ran on and cost, and what `verify` needs.
Attributes provenance_of(const PlannedSweep& planned, const SweepProgress& progress) {
  std::vector<std::string> samples;
  for (const auto& [block, sample] : progress.samples) {
    samples.push_back(fmt::format("{} {} {}", block, hex_of(sample.digest), sample.microseconds));
  }
  return {{"cpu_seconds", 1e-6 * static_cast<double>(progress.microseconds)},
          {"machines", fmt::format("{}", fmt::join(progress.machines, "; "))},
          {"items", planned.plan->items()},
          {"item", planned.sweep.study->item},
          {"blocks", planned.plan->blocks()},
          {"plan_version", plan_version},
          {"sample_blocks", fmt::format("{}", fmt::join(samples, "\n"))}};
}

}  // namespace

void write_result(const Path& path, const Job& job, const Progress& progress,
                  const std::vector<Journal>& journals, const RunOptions& options,
                  const StopCheck& check_stop) {
  require_whole(job.header, progress);
  ChunkIndex chunks(job.header);
  for (const Journal& journal : journals) chunks.add(journal.path, journal.shard, check_stop);
  WritingMeter meter(options.output, chunks, std::ssize(job.sweeps));
  ResultWriter file(path, job.header.config,
                    {{"parlour_version", parlour_version},
                     {"git_commit", git_commit},
                     {"created", time_now()},
                     {"command", options.command},
                     {"seed", job.config.seed}},
                    options.threads, [&] {
                      check_stop();
                      meter.show();
                    });
  for (int64_t i = 0; i < std::ssize(job.sweeps); ++i) {
    const PlannedSweep& planned = job.sweeps[i];
    const Totals& totals = progress.sweeps[i].totals;
    file.begin_sweep(planned.sweep, Layout(planned.sweep, *planned.plan, totals));
    chunks.read(i, [&](const BlockChunk& found) {
      file.add_chunk(found.array, found.chunk);
      meter.add_chunk(found.chunk);
    });
    planned.plan->finish(totals, file);
    Attributes attributes = provenance_of(planned, progress.sweeps[i]);
    attributes["findings"] = planned.plan->findings(file.seal_sweep(), totals).text();
    file.end_sweep(attributes);
    meter.add_sweep();
  }
  require_all_chunks(chunks.roll(), progress);
  file.close();
}

void write_part(const Path& path, const JournalHeader& header, const Progress& progress,
                const Path& journal, const RunOptions& options, const StopCheck& check_stop) {
  require_whole(header, progress);
  const uint64_t identity = header.identity();
  File file(path, File::for_writing);
  write_opening(file, header, progress);
  ChunkIndex chunks(header);
  chunks.add(journal, header.shard, check_stop);
  WritingMeter meter(options.output, chunks, std::ssize(header.sweeps));
  for (int64_t sweep = 0; sweep < std::ssize(header.sweeps); ++sweep) {
    chunks.read(sweep, [&](const BlockChunk& found) {
      check_stop();
      file.append(found.record(identity).framed());
      meter.add_chunk(found.chunk);
      meter.show();
    });
    meter.add_sweep();
  }
  require_all_chunks(chunks.roll(), progress);
  file.sync();
  file.close();
}

}  // namespace parlour
