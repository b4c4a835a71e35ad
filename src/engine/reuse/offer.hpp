// Compares one earlier sweep with one of ours, of the same study.
#pragma once

#include <string>

#include "engine/job.hpp"
#include "engine/reuse/reused_file.hpp"

namespace parlour {

struct Offer {
  bool serves = false;
  bool needs_inference = false;  // EarlierPoint::may_infer may change what is taken
  double cpu_seconds = 0;        // behind what it gives
  std::string text;              // for the log: what it gives, or why it gives nothing
};

Offer offer_of(const ReusedSweep& theirs, const PlannedSweep& ours);
// From now on, the blocks of our sweep find their points there.
void take_from(const ReusedSweep& theirs, bool may_infer, PlannedSweep& ours);

// Whether our result will hold all that the reused sweep does.
bool supersedes(const Sweep& ours, const ReusedSweep& reused);

// Whether a setting must be the same for two sweeps to have any value in common.
bool must_be_equal(const Study& study, const Parameter& setting);

}  // namespace parlour
