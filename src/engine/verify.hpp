#pragma once

#include <string>
#include <vector>

#include "engine/job.hpp"
#include "result/reader.hpp"

namespace parlour {

struct Verdict {
  std::vector<std::string> checked;
  std::vector<std::string> wrong;  // each opens with the dataset's name, where one is to blame
};

struct VerifyOptions {
  int64_t samples = 32;  // blocks, and items, of each sweep
  double longest_block_seconds = 20;
};

// Reads every value of a group, and so every checksum, and compares each dataset's digest.
Verdict verify_digests(const StoredGroup& group, const std::vector<std::string>& datasets);

// That, then sample blocks computed again, then sample items by the literal rules.
Verdict verify_sweep(const Sweep& sweep, const StoredGroup& group, const VerifyOptions& options);

}  // namespace parlour
