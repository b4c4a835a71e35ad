#include "engine/early_draft.hpp"

#include <unistd.h>

#include "system/log.hpp"
#include "system/threads.hpp"

namespace parlour {

EarlyDraft::EarlyDraft(const Job& job, const Destination& destination, StopCheck check_stop)
    : job_(job), destination_(destination), check_stop_(std::move(check_stop)) {
  copying_ = repeat_every(std::chrono::milliseconds(50), [this] {
    try {
      if (!has_given_up_) copy_new_chunks();
    } catch (const std::exception& fault) {
      log::debug(std::string("the file will be written at the end, since: ") + fault.what());
      give_up();
    }
  });
}

EarlyDraft::~EarlyDraft() {
  is_ending_ = true;
  copying_ = {};
  give_up();
}

Publishing EarlyDraft::take() {
  is_ending_ = true;
  copying_ = {};
  return std::move(begun_);
}

void EarlyDraft::give_up() {
  has_given_up_ = true;
  const bool has_file = begun_.file != nullptr;
  begun_.sweeps.clear();
  begun_ = {};
  if (has_file) unlink(destination_.draft().c_str());
}

void EarlyDraft::copy_new_chunks() {
  if (!begun_.journals) {
    begun_.journals = std::make_unique<JournalIndex>(
        job_.header, std::array{Journal{destination_.folder()}}, check_stop_);
  }
  JournalIndex& journal = *begun_.journals;
  journal.find_new_chunks();
  if (destination_.free_bytes() < 2 * journal.bytes_found()) return give_up();
  for (int64_t sweep = 0; sweep < std::ssize(job_.sweeps); ++sweep) {
    if (!begun_.sweeps.contains(sweep) && !begin_if_large(sweep)) continue;
    const auto copy = [&](std::span<const BlockChunk> chunks) {
      add_chunks(chunks, *begun_.sweeps.at(sweep));
    };
    while (!is_ending_ && journal.read_some_chunks(sweep, copy)) {
    }
  }
}

bool EarlyDraft::begin_if_large(int64_t sweep) {
  constexpr double least_bytes = 8e6;
  constexpr size_t most_open_sweeps = 16;  // since HDF5 needs much memory for each
  if (job_.sweeps[sweep].plan->puts_beside_a_table()) return false;
  if (begun_.journals->bytes_of_chunks(sweep) < least_bytes ||
      begun_.sweeps.size() == most_open_sweeps)
    return false;
  if (!begun_.file)
    begun_.file = std::make_unique<ResultWriter>(destination_.draft(), job_.header.config);
  // The file lists its sweeps in the order in which they were named.
  for (int64_t before = 0; before < sweep; ++before)
    begun_.file->name_sweep(job_.sweeps[before].sweep);
  const PlannedSweep& planned = job_.sweeps[sweep];
  begun_.sweeps[sweep] = begun_.file->begin_sweep(planned.sweep, planned.layout);
  return true;
}

}  // namespace parlour
