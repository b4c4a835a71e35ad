#include "engine/publish.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <numeric>

#include "core/errors.hpp"
#include "engine/block_samples.hpp"
#include "engine/compute/progress_meter.hpp"
#include "engine/metadata.hpp"
#include "engine/reuse/reuse_notes.hpp"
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

void require_all_chunks(const SeenChunks& seen_chunks, const Progress& progress) {
  if (std::ranges::all_of(seen_chunks.lacking(progress), &IndexSet::empty)) return;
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
  return {{"cpu_seconds", 1e-6 * static_cast<double>(progress.microseconds)},
          {"machines", fmt::format("{}", fmt::join(progress.machines, "; "))},
          {"items", planned.plan->items()},
          {"item", planned.sweep.study->item},
          {"blocks", planned.plan->blocks()},
          {"plan_version", plan_version},
          {"sample_blocks", block_samples_text(progress.samples)}};
}

Attributes root_attributes(const Job& job, const RunOptions& options) {
  Attributes attributes = metadata_attributes(job.config.metadata);
  attributes.merge(Attributes{{"parlour_version", parlour_version},
                              {"git_commit", git_commit},
                              {"created", time_now()},
                              {"command", options.command},
                              {"seed", job.config.seed}});
  return attributes;
}

// A point of an unfinished sweep can be carried on only if its samples are its first ones.
void note_gaps(const SampledPlan& plan, const IndexSet& saved, Totals& notes) {
  const int64_t each = plan.blocks_per_point();
  for (int64_t point = 0; each > 0 && point < plan.blocks() / each; ++point) {
    const Range blocks{point * each, (point + 1) * each};
    if (saved.last_in(blocks) > saved.first_missing_in(blocks))
      notes.add(SampledPlan::gaps_note, point, std::array{int64_t{1}});
  }
}

// All that follows the blocks' own chunks.
void end_sweep(ResultWriter& file, const Job& job, const PlannedSweep& planned,
               const SweepProgress& progress) {
  planned.plan->finish(progress.totals, file);
  Attributes attributes = provenance_of(planned, progress);
  const auto& reused = job.header.reused_microseconds;
  if (const auto cost = reused.find(planned.sweep.name); cost != reused.end())
    attributes["reused_cpu_seconds"] = 1e-6 * static_cast<double>(cost->second);
  const StoredGroup stored = file.seal_sweep();
  attributes["findings"] = planned.plan->findings(stored, progress.totals).text();
  if (planned.sampled() != nullptr && planned.sweep.stores("samples")) {
    const std::vector<int64_t> samples = stored.wholes("samples", {0, planned.sweep.points()});
    attributes["items"] = static_cast<double>(std::reduce(samples.begin(), samples.end()));
  }
  Totals notes = planned.plan->notes_for_reuse(progress.totals);
  if (planned.sweep.is_unfinished) {
    attributes["snapshot"] = int64_t{1};
    note_gaps(*planned.sampled(), progress.blocks, notes);
  }
  if (planned.sweep.is_unfinished || notes != Totals())
    attributes["reuse_notes"] = reuse_notes_text(notes);
  file.end_sweep(attributes);
}

// A sampled sweep, with the estimates so far.
void write_unfinished(ResultWriter& file, const Job& job, int64_t index, const Recovered& found,
                      ChunkIndex& chunks) {
  // It is planned as the run planned it, and only then told to store less.
  Sweep sweep = job.sweeps[index].sweep;
  const PlannedSweep planned(sweep);
  sweep.is_unfinished = true;
  const SweepProgress& progress = found.progress.sweeps[index];
  const auto is_saved = [&](int64_t block) {
    return progress.blocks.contains(block) && !found.lacking_chunks[index].contains(block);
  };

  const Layout layout(sweep, *planned.plan, progress.totals);
  file.begin_sweep(sweep, layout);
  if (planned.sampled()->blocks_per_point() == 0) {
    chunks.read(index, [&](const BlockChunk& each) {
      const Array* array = find_named(layout.arrays, planned.layout.arrays.at(each.array).name);
      if (array != nullptr && is_saved(each.block))
        file.add_chunk(array - layout.arrays.data(), each.chunk);
    });
    for (int64_t block = 0; block < planned.plan->blocks(); ++block)
      planned.sampled()->put_unfinished(block, is_saved(block), file);
  }
  end_sweep(file, job, planned, progress);
}

}  // namespace

void write_result(const Path& path, const Job& job, const Progress& progress,
                  const std::vector<Journal>& journals, const RunOptions& options,
                  const StopCheck& check_stop) {
  require_whole(job.header, progress);
  ChunkIndex chunks(job.header);
  for (const Journal& journal : journals) chunks.add(journal.path, journal.shard, check_stop);
  WritingMeter meter(options.output, chunks, std::ssize(job.sweeps));
  ResultWriter file(path, job.header.config, root_attributes(job, options), options.threads, [&] {
    check_stop();
    meter.show();
  });
  for (int64_t i = 0; i < std::ssize(job.sweeps); ++i) {
    const PlannedSweep& planned = job.sweeps[i];
    file.begin_sweep(planned.sweep,
                     Layout(planned.sweep, *planned.plan, progress.sweeps[i].totals));
    chunks.read(i, [&](const BlockChunk& found) {
      file.add_chunk(found.array, found.chunk);
      meter.add_chunk(found.chunk);
    });
    end_sweep(file, job, planned, progress.sweeps[i]);
    meter.add_sweep();
  }
  require_all_chunks(chunks.seen_chunks(), progress);
  file.close();
}

void write_snapshot(const Path& path, const Job& job, const Recovered& found,
                    const std::vector<Journal>& journals, const RunOptions& options) {
  ChunkIndex chunks(job.header);
  for (const Journal& journal : journals) chunks.add(journal.path, journal.shard, [] {});
  Attributes attributes = root_attributes(job, options);
  attributes["snapshot"] = int64_t{1};
  ResultWriter file(path, job.header.config, attributes, options.threads, [] {});

  std::vector<int64_t> with_chunks;
  for (int64_t i = 0; i < std::ssize(job.sweeps); ++i) {
    const PlannedSweep& planned = job.sweeps[i];
    const SweepProgress& progress = found.progress.sweeps[i];
    if (progress.blocks.size() == planned.plan->blocks() && found.lacking_chunks[i].empty()) {
      file.begin_sweep(planned.sweep, Layout(planned.sweep, *planned.plan, progress.totals));
      chunks.read(i, [&](const BlockChunk& each) { file.add_chunk(each.array, each.chunk); });
      end_sweep(file, job, planned, progress);
      with_chunks.push_back(i);
    } else if (planned.sampled() != nullptr) {
      write_unfinished(file, job, i, found, chunks);
      if (planned.sampled()->blocks_per_point() == 0) with_chunks.push_back(i);
    }
  }
  // A run that ends takes its files away, perhaps after they were first read.
  const std::vector<IndexSet> lacking = chunks.seen_chunks().lacking(found.progress);
  for (const int64_t i : with_chunks) {
    if (lacking[i].size() > found.lacking_chunks[i].size())
      throw Failure("the saved work changed while it was read");
  }
  file.close();
}

void write_part(const Path& path, const Job& job, const Progress& progress, const Path& journal,
                const RunOptions& options, const StopCheck& check_stop) {
  const JournalHeader& header = job.header;
  require_whole(header, progress);
  const uint64_t identity = header.identity();
  File file(path, File::for_writing);
  write_opening(file, header, progress);
  if (!job.config.metadata.empty())
    file.append(metadata_record(job.config.metadata, identity).framed());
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
  require_all_chunks(chunks.seen_chunks(), progress);
  file.sync();
  file.close();
}

}  // namespace parlour
