#include "cluster/merge.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "engine/destination.hpp"
#include "engine/metadata.hpp"
#include "engine/publish.hpp"
#include "journal/index.hpp"
#include "journal/shards.hpp"
#include "system/log.hpp"

namespace parlour {
namespace {

using Complaints = std::vector<std::string>;

std::string listed(const Complaints& complaints) {
  if (complaints.size() == 1) return complaints[0];
  return fmt::format("the parts cannot be merged:\n  {}", fmt::join(complaints, "\n  "));
}

// Empty, with a complaint, unless it is a shard's part.
std::optional<JournalHeader> header_of_part(const Path& part, Complaints& complaints) {
  const std::string name = part.string();
  std::optional<JournalHeader> header = read_header(part);
  if (is_directory(part) ? header.has_value() : !exists(part) && exists(partial_folder(part))) {
    complaints.push_back(name + " is unfinished; run its command again to carry on");
  } else if (!exists(part)) {
    complaints.push_back(name + " is missing; run its shard");
  } else if (is_hdf5(part)) {
    complaints.push_back(name + " is a whole HDF5 file, not a shard's part; leave it out");
  } else if (!header || !header->shard) {
    complaints.push_back(name + " is not a shard's part, or is damaged past recognition");
  } else {
    return header;
  }
  return std::nullopt;
}

// "0-3, 7"
std::string gaps_in(const std::map<int64_t, Path>& present, int64_t count) {
  std::vector<std::string> gaps;
  int64_t next = 0;
  const auto gap_until = [&](int64_t end) {
    if (end == next + 1) gaps.push_back(std::to_string(next));
    if (end > next + 1) gaps.push_back(fmt::format("{}-{}", next, end - 1));
    next = end + 1;
  };
  for (const auto& [index, path] : present) gap_until(index);
  gap_until(count);
  return fmt::format("{}", fmt::join(gaps, ", "));
}

// The part whose work most of them share, so that the odd one out gets the blame.
std::optional<JournalHeader> commonest_header(const std::vector<Path>& parts) {
  std::map<uint64_t, int> votes;
  std::optional<JournalHeader> commonest;
  int most_votes = 0;
  for (const Path& part : parts) {
    Complaints for_later;
    std::optional<JournalHeader> header = header_of_part(part, for_later);
    if (!header) continue;
    header->shard->index = 0;
    if (const int count = ++votes[header->identity()]; count > most_votes) {
      most_votes = count;
      commonest = header;
    }
  }
  return commonest;
}

// Refuses unless the parts are those of shards 0 to count - 1 of the job.
std::vector<Journal> one_of_each_shard(const std::vector<Path>& parts, const Job& job,
                                       int64_t count, const Studies& studies) {
  Complaints complaints;
  std::map<int64_t, Path> by_shard;
  for (const Path& part : parts) {
    const std::optional<JournalHeader> header = header_of_part(part, complaints);
    if (!header) continue;
    const Shard shard = *header->shard;
    if (const auto objection = difference(*header, job, studies)) {
      complaints.push_back(part.string() + " " + *objection);
    } else if (shard.count != count) {
      complaints.push_back(fmt::format("{} is shard {}/{}, and the others are of {} shards",
                                       part.string(), shard.index, shard.count, count));
    } else if (const auto [first, is_new] = by_shard.emplace(shard.index, part); !is_new) {
      complaints.push_back(fmt::format("shard {}/{} is repeated, as {} and {}; give it once",
                                       shard.index, count, first->second.string(), part.string()));
    }
  }
  if (std::ssize(by_shard) < count) {
    const std::string gaps = gaps_in(by_shard, count);
    complaints.push_back(
        std::ssize(by_shard) + 1 == count
            ? fmt::format("the part of shard {}/{} is missing", gaps, count)
            : fmt::format("the parts of shards {} of {} are missing", gaps, count));
  }
  if (!complaints.empty()) throw BadInput(listed(complaints));

  std::vector<Journal> journals;
  journals.reserve(count);
  for (const auto& [index, part] : by_shard) journals.push_back({part, Shard{index, count}});
  return journals;
}

// Reads all of every part.
void require_sound_parts(const std::vector<Journal>& parts, JournalHeader header,
                         const StopCheck& check_stop) {
  Complaints complaints;
  for (const Journal& part : parts) {
    header.shard = part.shard;
    if (recover(part.path, header, check_stop).is_whole(header)) continue;
    complaints.push_back(
        fmt::format("{} is damaged; run shard {}/{} again, which computes only what it has lost",
                    part.path.string(), part.shard->index, part.shard->count));
  }
  if (!complaints.empty()) throw Failure(listed(complaints));
}

Progress sum_of(JournalIndex& index, int64_t parts, const JournalHeader& header) {
  Progress sum(header);
  std::mutex adding;
  for_each_in_parallel(parts, [&](int64_t part) {
    Progress found = index.progress_of(part);
    const std::lock_guard lock(adding);
    if (!sum.merge(std::move(found))) throw Failure("two parts hold the same block");
  });
  if (index.damaged_bytes() > 0) throw Failure("a part is damaged");
  return sum;
}

}  // namespace

void merge(const std::vector<Path>& parts, const Studies& studies, const RunOptions& options,
           const Stop& stop) {
  for (const Path& part : parts) {
    std::error_code missing;
    if (equivalent(part, options.output, missing)) {
      throw BadInput(part.string() + " is both a part and the output; choose another file with -o");
    }
  }
  const std::optional<JournalHeader> common = commonest_header(parts);
  if (!common) {
    Complaints complaints;
    for (const Path& part : parts) header_of_part(part, complaints);
    throw BadInput(listed(complaints));
  }
  Job job(config_of_saved(*common, "the work in the parts", studies));
  job.header.reuse = common->reuse;
  job.header.reused_microseconds = common->reused_microseconds;
  const std::vector<Journal> journals =
      one_of_each_shard(parts, job, common->shard->count, studies);
  job.config.metadata = metadata_of_part(journals[0].path);

  const StopCheck check_stop = [&] { stop.poll(); };
  Destination destination(job, studies, options.output, options.overwrite, check_stop);
  destination.claim();
  if (destination.is_finished()) {
    log::info(options.output.string() + " is finished already");
    return;
  }
  // The parts are checked as they are copied, and only a fault calls for a closer look.
  try {
    auto index = std::make_unique<JournalIndex>(job.header, journals, check_stop);
    const Progress progress = sum_of(*index, std::ssize(journals), job.header);
    destination.publish([&] {
      write_result(destination.draft(), job, progress, {std::move(index)}, options, check_stop);
    });
  } catch (const Failure&) {
    require_sound_parts(journals, job.header, check_stop);
    throw;
  }
}

}  // namespace parlour
