#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "config/config.hpp"
#include "engine/reuse/reuse_links.hpp"
#include "journal/journal.hpp"
#include "study/layout.hpp"
#include "study/sampled.hpp"

namespace parlour {

class SharedReader;

struct PlannedSweep {
  // Refuses a sweep that its study cannot plan, or that has too many blocks.
  explicit PlannedSweep(const Sweep& checked);

  // Whether the result file keeps this block's digest, for `verify`.
  bool is_sample(int64_t block) const;

  // Null unless its study is sampled, or unless it has a precision.
  const SampledPlan* sampled() const { return dynamic_cast<const SampledPlan*>(plan.get()); }
  const Ladder* ladder() const { return sampled() != nullptr ? sampled()->ladder() : nullptr; }
  // Shards cannot talk, so under a precision each takes whole points.
  int64_t blocks_together() const { return ladder() != nullptr ? ladder()->slices() : 1; }

  const Sweep& sweep;
  std::unique_ptr<Plan> plan;
  Layout layout;  // with tables still empty
  Earlier earlier;
  // Both are of a reused sweep that is the very same, and so has the same blocks and chunks.
  std::shared_ptr<const SharedReader> twin;
  BlockSamples earlier_samples;
};

// A config cut into blocks.
struct Job {
  explicit Job(Config checked, std::optional<Shard> shard = {});

  Config config;  // the plans refer to its sweeps
  std::vector<PlannedSweep> sweeps;
  JournalHeader header;
  std::vector<ReuseLink> reused_files;  // those that header.reuse names
};

// The config of saved work, which `name` holds. Refuses that of other sources or another program.
Config config_of_saved(const JournalHeader& saved, const std::string& name, const Studies& studies);

// How a job is carried out, which changes none of its values.
struct RunOptions {
  Path output;
  bool overwrite = false;
  std::string command;  // for the file's record
  // The lead calls it when any rank first saves new work.
  std::function<void()> on_first_save = [] {};
};

}  // namespace parlour
