#include "engine/publish.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <numeric>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "engine/block_samples.hpp"
#include "engine/compute/progress_meter.hpp"
#include "engine/metadata.hpp"
#include "engine/reuse/reuse_notes.hpp"
#include "journal/shards.hpp"
#include "journal/writer.hpp"
#include "result/writer.hpp"
#include "study/user_code.hpp"
#include "system/version.hpp"

namespace parlour {
namespace {

void require_whole(const JournalHeader& header, const Progress& progress) {
  if (progress.blocks() == blocks_due(header)) return;
  throw Failure(fmt::format("the journal has only {} of {} blocks", with_commas(progress.blocks()),
                            with_commas(blocks_due(header))));
}

void require_all_chunks(const JournalIndex& journals, const Progress& progress) {
  if (std::ranges::all_of(journals.lacking_chunks(progress), &IndexSet::empty)) return;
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
  Studies of_user;
  for (const Sweep& sweep : job.config.sweeps) {
    if (sweep.study->code && std::ranges::count(of_user, sweep.study) == 0)
      of_user.push_back(sweep.study);
  }
  if (of_user.empty()) return attributes;
  attributes["study_sources"] = of_user[0]->code->sources;
  attributes["study_declarations"] = declarations_text(of_user);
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
void end_sweep(ResultWriter& file, SweepWriter& written, const Job& job,
               const PlannedSweep& planned, const SweepProgress& progress) {
  written.put_scales();
  planned.plan->finish(progress.totals, written);
  Attributes attributes = provenance_of(planned, progress);
  const auto& reused = job.header.reused_microseconds;
  if (const auto cost = reused.find(planned.sweep.name); cost != reused.end())
    attributes["reused_cpu_seconds"] = 1e-6 * static_cast<double>(cost->second);
  const StoredGroup stored = seal_sweep(written);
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
  file.end_sweep(written, attributes);
}

// `written` is null unless the sweep has been begun.
void write_finished(ResultWriter& file, std::unique_ptr<SweepWriter> written, const Job& job,
                    int64_t index, const Progress& progress, JournalIndex& journals,
                    WritingMeter& meter, const StopCheck& check_stop) {
  const PlannedSweep& planned = job.sweeps[index];
  const SweepProgress& own = progress.sweeps[index];
  if (!written)
    written = file.begin_sweep(planned.sweep, Layout(planned.sweep, *planned.plan, own.totals));
  written->check_stop = [&] {
    check_stop();
    meter.show();
  };
  journals.read_chunks(index, [&](std::span<const BlockChunk> chunks) {
    add_chunks(chunks, *written);
    meter.add_chunks(chunks);
  });
  end_sweep(file, *written, job, planned, own);
  meter.add_sweep();
}

// A sampled sweep, with the estimates so far.
void write_unfinished(ResultWriter& file, const Job& job, int64_t index, const Recovered& found,
                      JournalIndex& journals) {
  // It is planned as the run planned it, and only then told to store less.
  Sweep sweep = job.sweeps[index].sweep;
  const PlannedSweep planned(sweep);
  sweep.is_unfinished = true;
  const SweepProgress& progress = found.progress.sweeps[index];
  const auto is_saved = [&](int64_t block) {
    return progress.blocks.contains(block) && !found.lacking_chunks[index].contains(block);
  };

  const Layout layout(sweep, *planned.plan, progress.totals);
  const std::unique_ptr<SweepWriter> written = file.begin_sweep(sweep, layout);
  if (planned.sampled()->blocks_per_point() == 0) {
    journals.read_chunks(index, [&](std::span<const BlockChunk> chunks) {
      std::vector<ArrayChunk> wanted;
      for (const BlockChunk& each : chunks) {
        const Array* array = find_named(layout.arrays, planned.layout.arrays.at(each.array).name);
        if (array != nullptr && is_saved(each.block))
          wanted.push_back({array - layout.arrays.data(), each.chunk});
      }
      written->add_chunks(wanted);
    });
    for_each_in_parallel(planned.plan->blocks(), [&](int64_t block) {
      planned.sampled()->put_unfinished(block, is_saved(block), *written);
    });
  }
  end_sweep(file, *written, job, planned, progress);
}

}  // namespace

void add_chunks(std::span<const BlockChunk> chunks, SweepWriter& sweep) {
  std::vector<ArrayChunk> all;
  for (const BlockChunk& each : chunks) all.push_back({each.array, each.chunk});
  sweep.add_chunks(all);
}

void write_result(const Path& path, const Job& job, const Progress& progress, Publishing begun,
                  const RunOptions& options, const StopCheck& check_stop) {
  require_whole(job.header, progress);
  JournalIndex& journals = *begun.journals;
  WritingMeter meter(options.output, journals, std::ssize(job.sweeps));
  if (!begun.file) begun.file = std::make_unique<ResultWriter>(path, job.header.config);
  for (int64_t i = 0; i < std::ssize(job.sweeps); ++i)
    write_finished(*begun.file, std::move(begun.sweeps[i]), job, i, progress, journals, meter,
                   check_stop);
  require_all_chunks(journals, progress);
  begun.file->close(root_attributes(job, options));
}

void write_snapshot(const Path& path, const Job& job, const Recovered& found,
                    JournalIndex& journals, const RunOptions& options) {
  WritingMeter meter(options.output, journals, std::ssize(job.sweeps));
  ResultWriter file(path, job.header.config);
  std::vector<int64_t> with_chunks;
  for (int64_t i = 0; i < std::ssize(job.sweeps); ++i) {
    const PlannedSweep& planned = job.sweeps[i];
    const SweepProgress& progress = found.progress.sweeps[i];
    if (progress.blocks.size() == planned.plan->blocks() && found.lacking_chunks[i].empty()) {
      write_finished(file, nullptr, job, i, found.progress, journals, meter, [] {});
      with_chunks.push_back(i);
    } else if (planned.sampled() != nullptr) {
      write_unfinished(file, job, i, found, journals);
      if (planned.sampled()->blocks_per_point() == 0) with_chunks.push_back(i);
    }
  }
  // A run that ends takes its files away, perhaps after they were first read.
  const std::vector<IndexSet> lacking = journals.lacking_chunks(found.progress);
  for (const int64_t i : with_chunks) {
    if (lacking[i].size() > found.lacking_chunks[i].size())
      throw Failure("the saved work changed while it was read");
  }
  Attributes attributes = root_attributes(job, options);
  attributes["snapshot"] = int64_t{1};
  file.close(attributes);
}

void write_part(const Path& path, const Job& job, const Progress& progress, JournalIndex& journal,
                const RunOptions& options) {
  const JournalHeader& header = job.header;
  require_whole(header, progress);
  const uint64_t identity = header.identity();
  File file(path, File::for_writing);
  write_opening(file, header, progress);
  if (!job.config.metadata.empty())
    file.append(metadata_record(job.config.metadata, identity).framed());
  WritingMeter meter(options.output, journal, std::ssize(header.sweeps));
  std::atomic<int64_t> end = file.size();
  for (int64_t sweep = 0; sweep < std::ssize(header.sweeps); ++sweep) {
    file.make_room(end + std::llround(journal.bytes_of_chunks(sweep)));
    journal.read_chunks(sweep, [&](std::span<const BlockChunk> chunks) {
      std::string records;
      for (const BlockChunk& each : chunks) records += each.record(identity).framed();
      file.write_at(end.fetch_add(std::ssize(records)), records);
      meter.add_chunks(chunks);
      meter.show();
    });
    meter.add_sweep();
  }
  require_all_chunks(journal, progress);
  file.resize(end);
  file.sync();
  file.close();
}

}  // namespace parlour
