#pragma once

#include <memory>
#include <vector>

#include "config/config.hpp"
#include "journal/journal.hpp"
#include "study/layout.hpp"

namespace parlour {

struct PlannedSweep {
  // Refuses a sweep that its study cannot plan, or that has too many blocks.
  explicit PlannedSweep(const Sweep& checked);

  // Whether the result file keeps this block's digest, for `verify`.
  bool is_sample(int64_t block) const;

  const Sweep& sweep;
  std::unique_ptr<Plan> plan;
  Layout layout;  // with tables still empty
};

// A config cut into blocks.
struct Job {
  explicit Job(Config checked, std::optional<Shard> shard = {});

  const Config config;
  std::vector<PlannedSweep> sweeps;
  JournalHeader header;
};

// How a job is carried out, which changes none of its values.
struct RunOptions {
  Path output;
  int threads = 1;
  bool overwrite = false;
  std::string command;  // for the file's record
};

}  // namespace parlour
