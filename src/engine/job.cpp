#include "engine/job.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/spelling.hpp"
#include "study/user_code.hpp"

namespace parlour {

PlannedSweep::PlannedSweep(const Sweep& checked)
    : sweep(checked), plan(sweep.study->plan(sweep)), layout(sweep, *plan, Totals{}) {
  if (plan->blocks() <= Plan::most_blocks) return;
  throw BadInput(fmt::format(
      "{}: sweep.{} is too large: its {} {} make {} blocks of work, and the limit is {}; use fewer "
      "values, or split it into several sweeps",
      sweep.place, sweep.name, rough_count(plan->items()), sweep.study->item,
      with_commas(plan->blocks()), with_commas(Plan::most_blocks)));
}

// One block from each of 32 stretches. Under a precision only a point's first is sure to be
// computed.
bool PlannedSweep::is_sample(int64_t block) const {
  const int64_t together = blocks_together();
  const int64_t stretch = divide_up(plan->blocks() / together, 32);
  const int64_t unit = block / together;
  return block % together == 0 &&
         unit % stretch == static_cast<int64_t>(mix(unit / stretch) % stretch);
}

Job::Job(Config checked, std::optional<Shard> shard)
    : config(std::move(checked)), header{resolved_text(config), {}, shard} {
  for (const Sweep& sweep : config.sweeps) {
    const Study& study = *sweep.study;
    const PlannedSweep& planned = sweeps.emplace_back(sweep);
    header.sweeps.push_back({sweep.name, study.name, study.model_version, plan_version,
                             planned.plan->blocks(), planned.blocks_together()});
  }
}

Config config_of_saved(const JournalHeader& saved, const std::string& name,
                       const Studies& studies) {
  for (const JournalHeader::SweepPlan& sweep : saved.sweeps) {
    const auto ours = std::ranges::find(studies, sweep.study, &Study::name);
    if (ours == studies.end()) {
      throw BadInput(
          fmt::format("{} is of the study {}, which this program lacks; use the one that made it",
                      name, shown(sweep.study)));
    }
    if ((*ours)->model_version != sweep.model_version)
      throw BadInput(name + " " + other_model_text(sweep.model_version, **ours));
  }
  return parse_config(saved.config, "the saved config", studies);
}

}  // namespace parlour
