// What one reused file has for a job.
#pragma once

#include <vector>

#include "engine/reuse/offer.hpp"

namespace parlour {

struct Survey {
  struct Match {
    const ReusedSweep* theirs;
    Offer offer;
  };

  // By sweep of the job: the earlier sweeps that serve it, and then a few that do not.
  std::vector<std::vector<Match>> matches;
  // Whether the job's result will hold all that the file does.
  bool is_superseded = false;

  double cpu_seconds() const;
};

Survey survey_of(const ReusedFile& file, const Job& job);

}  // namespace parlour
