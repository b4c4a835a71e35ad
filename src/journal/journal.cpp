#include "journal/journal.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

#include "study/plan.hpp"

namespace parlour {
namespace {

constexpr int64_t journal_version = 1;
constexpr int64_t most_microseconds = largest_int64 / 64;  // over 4,000 years

Totals read_totals(ByteReader& reader) {
  Totals totals;
  std::vector<int64_t> values;
  for (int64_t tallies = reader.count(); tallies > 0; --tallies) {
    const std::string_view name = reader.text();
    ByteReader::require(!totals.tallies().contains(name));
    const auto rule = static_cast<Totals::Rule>(reader.whole(0, 1));
    for (int64_t lists = reader.count(); lists > 0; --lists) {
      const int64_t key = reader.whole();
      values.resize(reader.count());
      for (int64_t& value : values) value = reader.whole();
      totals.combine(rule, name, key, values);
    }
  }
  return totals;
}

void write_sweep(const SweepProgress& sweep, ByteWriter& writer) {
  sweep.blocks.write(writer);
  writer.whole(std::ssize(sweep.chunk_counts));
  for (const auto& [block, chunks] : sweep.chunk_counts) {
    writer.whole(block);
    writer.whole(chunks);
  }
  write_totals(sweep.totals, writer);
  writer.whole(std::ssize(sweep.samples));
  for (const auto& [block, sample] : sweep.samples) {
    writer.whole(block);
    writer.whole(static_cast<int64_t>(sample.digest));
    writer.whole(sample.microseconds);
  }
  writer.whole(sweep.microseconds);
  writer.whole(std::ssize(sweep.machines));
  for (const std::string& machine : sweep.machines) writer.text(machine);
}

SweepProgress read_sweep(ByteReader& reader, int64_t blocks) {
  SweepProgress sweep;
  sweep.blocks = IndexSet::read(reader, blocks);
  for (int64_t left = reader.count(); left > 0; --left) {
    const int64_t block = reader.whole(0, blocks - 1);
    ByteReader::require(sweep.blocks.contains(block));
    sweep.chunk_counts[block] = reader.whole();
  }
  sweep.totals = read_totals(reader);
  for (int64_t left = reader.count(); left > 0; --left) {
    const int64_t block = reader.whole(0, blocks - 1);
    sweep.samples[block] = {static_cast<uint64_t>(reader.whole()), reader.whole()};
  }
  sweep.microseconds = reader.whole(0, most_microseconds);
  for (int64_t left = reader.count(); left > 0; --left) sweep.machines.emplace(reader.text());
  return sweep;
}

}  // namespace

void write_totals(const Totals& totals, ByteWriter& writer) {
  writer.whole(std::ssize(totals.tallies()));
  for (const auto& [name, tally] : totals.tallies()) {
    writer.text(name);
    writer.whole(static_cast<int64_t>(tally.rule));
    writer.whole(std::ssize(tally.lists));
    for (const auto& [key, values] : tally.lists) {
      writer.whole(key);
      writer.whole(std::ssize(values));
      for (const int64_t value : values) writer.whole(value);
    }
  }
}

uint64_t JournalHeader::identity() const { return record().journal; }

Record JournalHeader::record() const {
  ByteWriter writer;
  writer.whole(journal_version);
  writer.text(config);
  writer.whole(std::ssize(sweeps));
  for (const SweepPlan& sweep : sweeps) {
    writer.text(sweep.name);
    writer.text(sweep.study);
    writer.whole(sweep.model_version);
    writer.whole(sweep.plan_version);
    writer.whole(sweep.blocks);
  }
  writer.whole(shard ? shard->count : 0);
  if (shard) writer.whole(shard->index);
  // Written only where it is needed, so that other journals keep their released identities.
  const auto goes_singly = [](const SweepPlan& sweep) { return sweep.blocks_together == 1; };
  if (!reuse.empty() || !std::ranges::all_of(sweeps, goes_singly)) {
    writer.text(reuse.text());
    for (const SweepPlan& sweep : sweeps) writer.whole(sweep.blocks_together);
  }
  const uint64_t identity = XXH3_64bits(writer.bytes.data(), writer.bytes.size());
  for (const auto& [sweep, microseconds] : reused_microseconds) {
    writer.text(sweep);
    writer.whole(microseconds);
  }
  return {RecordKind::header, identity, writer.bytes};
}

JournalHeader JournalHeader::of(std::string_view payload) {
  ByteReader reader(payload);
  if (const int64_t version = reader.whole(); version != journal_version) {
    throw Failure(
        fmt::format("progress was saved by a newer Parlour (journal version {}); upgrade "
                    "to carry on from it",
                    version));
  }
  JournalHeader header{std::string(reader.text())};
  for (int64_t left = reader.count(); left > 0; --left) {
    header.sweeps.push_back({std::string(reader.text()), std::string(reader.text()), reader.whole(),
                             reader.whole(), reader.whole(0, Plan::most_blocks)});
  }
  if (const int64_t count = reader.whole(0, largest_int32)) {
    header.shard = Shard{reader.whole(0, count - 1), count};
  }
  if (reader.is_at_end()) return header;
  header.reuse = ReuseList::of(reader.text());
  for (SweepPlan& sweep : header.sweeps) sweep.blocks_together = reader.whole(1, Plan::most_blocks);
  while (!reader.is_at_end()) {
    const std::string sweep(reader.text());
    header.reused_microseconds[sweep] = reader.whole(0, largest_int64);
  }
  return header;
}

Record BlockChunk::record(uint64_t journal) const {
  ByteWriter writer;
  for (const int64_t number : {sweep, block, array, chunk.index}) writer.whole(number);
  writer.whole(static_cast<int64_t>(chunk.value_sum));
  writer.text(chunk.bytes);
  return {RecordKind::chunk, journal, std::move(writer.bytes)};
}

BlockChunk BlockChunk::of(std::string_view payload, const JournalHeader& header) {
  ByteReader reader(payload);
  const int64_t sweep = reader.whole(0, std::ssize(header.sweeps) - 1);
  return {sweep,
          reader.whole(0, header.sweeps[sweep].blocks - 1),
          reader.whole(0, largest_int32),
          {reader.whole(0, largest_int64), static_cast<uint64_t>(reader.whole()), reader.text()}};
}

std::optional<BlockChunk> BlockChunk::owner_of(std::string_view payload,
                                               const JournalHeader& header) {
  try {
    ByteReader reader(payload);
    return BlockChunk{reader.whole(0, std::ssize(header.sweeps) - 1), reader.whole()};
  } catch (const Failure&) {
    return std::nullopt;
  }
}

void SweepProgress::prepare_to_merge(const SweepProgress& other) {
  for (const auto& [name, tally] : other.totals.tallies()) {
    const auto ours = totals.tallies().find(name);
    ByteReader::require(ours == totals.tallies().end() || ours->second.rule == tally.rule);
  }
  totals.prepare_to_merge(other.totals);
}

void SweepProgress::merge(SweepProgress&& other) {
  prepare_to_merge(other);
  totals.merge(std::move(other.totals));
  blocks.merge(std::move(other.blocks));
  chunk_counts.merge(other.chunk_counts);
  samples.merge(other.samples);
  microseconds = std::min(microseconds + other.microseconds, most_microseconds);
  machines.merge(other.machines);
}

int64_t Progress::blocks() const {
  int64_t count = 0;
  for (const SweepProgress& sweep : sweeps) count += sweep.blocks.size();
  return count;
}

void Progress::prepare_to_merge(const Progress& other) {
  for (size_t i = 0; i < sweeps.size(); ++i) sweeps[i].prepare_to_merge(other.sweeps[i]);
}

bool Progress::merge(Progress&& other) {
  for (size_t i = 0; i < sweeps.size(); ++i) {
    if (sweeps[i].blocks.overlaps(other.sweeps[i].blocks)) return false;
  }
  prepare_to_merge(other);
  for (size_t i = 0; i < sweeps.size(); ++i) sweeps[i].merge(std::move(other.sweeps[i]));
  return true;
}

Record Progress::record(uint64_t journal) const {
  ByteWriter writer;
  for (const SweepProgress& sweep : sweeps) write_sweep(sweep, writer);
  return {RecordKind::progress, journal, std::move(writer.bytes)};
}

Progress Progress::of(std::string_view payload, const JournalHeader& header) {
  ByteReader reader(payload);
  Progress progress(header);
  for (size_t i = 0; i < header.sweeps.size(); ++i) {
    progress.sweeps[i] = read_sweep(reader, header.sweeps[i].blocks);
  }
  return progress;
}

}  // namespace parlour
