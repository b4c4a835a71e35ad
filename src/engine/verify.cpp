#include "engine/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "chunk/digest.hpp"
#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "engine/block_samples.hpp"
#include "engine/compute/block_run.hpp"
#include "engine/room.hpp"
#include "result/contents.hpp"
#include "system/machine.hpp"

namespace parlour {
namespace {

void verify_attributes(const Sweep& sweep, const StoredGroup& group, Verdict& verdict) {
  std::map<std::string, std::string> digests;
  for (const auto& [name, dataset] : datasets_in(group, sweep)) {
    if (dataset.is_in_digests) digests[name] = group.digest(name);
  }
  if (sweep_digest(sweep.study->name, digests) != group.text_attribute("digest")) {
    verdict.wrong.emplace_back("the sweep's digest is not that of its datasets' digests");
  }
  for (const Axis& setting : sweep.settings) {
    if (setting.kind() != Kind::whole) continue;
    if (group.whole_attribute(setting.name()) == setting.whole(0)) continue;
    verdict.wrong.push_back(
        fmt::format("the attribute {} differs from the config", setting.name()));
  }
}

using Samples = std::vector<std::pair<int64_t, BlockSample>>;

Samples samples_of(const StoredGroup& group, const Plan& plan) {
  Samples samples;
  for (const auto& [block, sample] : block_samples_in(group)) {
    if (block >= 0 && block < plan.blocks()) samples.emplace_back(block, sample);
  }
  // So that the first few are spread over the sweep.
  std::ranges::sort(samples, {}, [](const auto& each) { return mix(each.first + 1); });
  return samples;
}

// The complaints about one block.
std::vector<std::string> compute_again(const PlannedSweep& planned, const StoredGroup& group,
                                       int64_t block, uint64_t digest) {
  std::mutex noting;
  std::vector<std::string> wrong;
  const auto compare = [&](int64_t number, const Chunk& chunk) {
    const Array& array = planned.layout.arrays[number];
    const Range positions = array.chunks.range(chunk.index);
    if (group.sum_of(array.name, positions) == chunk.value_sum) return;
    const std::lock_guard lock(noting);
    wrong.push_back(fmt::format("{}: values {} to {} come out otherwise when computed again",
                                array.name, positions.begin, positions.end - 1));
  };
  try {
    BlockRun run(planned, compare, never_stop);
    planned.plan->compute(block, run);
    if (run.digest() != digest) {
      wrong.push_back(fmt::format("block {} comes out otherwise when computed again", block));
    }
  } catch (const std::exception& fault) {
    wrong.push_back(fmt::format("block {} cannot be checked: {}", block, fault.what()));
  }
  return wrong;
}

void verify_blocks(const PlannedSweep& planned, const StoredGroup& group,
                   const VerifyOptions& options, Verdict& verdict) {
  const Plan& plan = *planned.plan;
  const int64_t fitting = blocks_in_memory(plan);
  if (group.whole_attribute("plan_version") != plan_version) {
    verdict.checked.emplace_back("no blocks: this version cuts the sweep otherwise");
    return;
  }
  if (fitting < 1) {
    verdict.checked.emplace_back("no blocks: they need more memory than there is here");
    return;
  }
  Samples samples = samples_of(group, plan);
  const size_t too_long = std::erase_if(samples, [&](const auto& each) {
    return static_cast<double>(each.second.microseconds) > 1e6 * options.longest_block_seconds;
  });
  samples.resize(std::min(std::ssize(samples), options.samples));

  std::vector<std::vector<std::string>> complaints(samples.size());
  for_each_in_parallel(std::ssize(samples), fitting, [&](int64_t i) {
    complaints[i] = compute_again(planned, group, samples[i].first, samples[i].second.digest);
  });
  for (const auto& some : complaints) {
    verdict.wrong.insert(verdict.wrong.end(), some.begin(), some.end());
  }
  verdict.checked.push_back(fmt::format(
      "{} of {} blocks computed again{}", samples.size(), with_commas(plan.blocks()),
      too_long == 0 ? ""
                    : fmt::format(" ({} long ones are left out without --samples)", too_long)));
}

void verify_values(const PlannedSweep& planned, const StoredGroup& group,
                   const VerifyOptions& options, Verdict& verdict) {
  for (const std::string& correction : planned.plan->corrections(group)) {
    verdict.wrong.push_back(
        correction + "; this value has since been corrected, and a run with --reuse mends it");
  }
  if (!verdict.wrong.empty() || options.samples == 0) return;
  verify_blocks(planned, group, options, verdict);
  // A check may hold a kernel's tally beside that of the literal rules.
  Audit audit(group, options.samples, std::max<int64_t>(blocks_in_memory(*planned.plan) / 2, 1));
  verdict.checked.push_back(planned.plan->audit(audit));
  verdict.wrong.insert(verdict.wrong.end(), audit.wrong().begin(), audit.wrong().end());
}

}  // namespace

Verdict verify_digests(const StoredGroup& group, const std::vector<std::string>& datasets) {
  Verdict verdict;
  int64_t values = 0;
  for (const std::string& name : datasets) {
    try {
      if (!group.matches_digest(name)) {
        verdict.wrong.push_back(name + ": its values do not match its digest");
      }
      values += group.size(name);
    } catch (const Failure& unreadable) {
      verdict.wrong.push_back(name + ": " + unreadable.what());
    }
  }
  verdict.checked.push_back(fmt::format("checksums and digests of {} values in {} datasets",
                                        with_commas(values), datasets.size()));
  return verdict;
}

Verdict verify_sweep(const Sweep& sweep, const StoredGroup& group, const VerifyOptions& options) {
  std::vector<std::string> names;
  for (const auto& [name, dataset] : datasets_in(group, sweep)) names.push_back(name);
  Verdict verdict = verify_digests(group, names);
  if (!verdict.wrong.empty()) return verdict;
  verify_attributes(sweep, group, verdict);
  if (!verdict.wrong.empty()) return verdict;

  const int64_t model_version = group.whole_attribute("model_version");
  if (!sweep.study->plan) {
    verdict.checked.push_back(
        fmt::format("nothing more: only the program {}, built from the sources in this file, can "
                    "compute it again",
                    sweep.study->code->program));
  } else if (model_version < sweep.study->model_version) {
    verdict.wrong.push_back(
        fmt::format("it was made by model_version {} of {}, whose results have "
                    "since been corrected; compute it again",
                    model_version, sweep.study->name));
  } else if (model_version > sweep.study->model_version) {
    verdict.checked.emplace_back("nothing computed again: a newer model made it");
  } else if (sweep.is_unfinished) {
    verdict.checked.emplace_back("nothing computed again: it is unfinished");
  } else {
    verify_values(PlannedSweep(sweep), group, options, verdict);
  }
  return verdict;
}

}  // namespace parlour
