#include <fmt/format.h>

#include <algorithm>

#include "config/config.hpp"
#include "core/decimals.hpp"
#include "core/errors.hpp"
#include "study/sampling.hpp"

namespace parlour {
namespace {

void refuse_idle_seed(const Config& config) {
  const auto sampled_sweep = std::ranges::find_if(config.sweeps, is_sampled);
  if (!config.is_seed_edited || config.uses_seed() || sampled_sweep == config.sweeps.end()) return;
  throw BadInput(
      fmt::format("--set seed={0}: this would change nothing, since every sampled sweep has a "
                  "`seed` of its own; set that one, as in --set sweep.{1}.seed={0}",
                  config.seed, sampled_sweep->name));
}

void refuse_percentage(const Sweep& sweep) {
  const Fraction precision = sweep.setting(sampling::precision);
  if (precision < Fraction{1}) return;
  sweep.refuse(sampling::precision.name,
               fmt::format("{} is too large: it is a share of the estimate, and must be below 1; "
                           "write 0.05 for 5%, or use absolute_precision",
                           typed_text(precision)));
}

}  // namespace

bool Config::uses_seed() const {
  return std::ranges::any_of(
      sweeps, [](const Sweep& sweep) { return is_sampled(sweep) && !has_own_seeds(sweep); });
}

void refuse_slips(const Config& config) {
  refuse_idle_seed(config);
  for (const Sweep& sweep : config.sweeps) {
    if (is_sampled(sweep)) refuse_percentage(sweep);
  }
}

}  // namespace parlour
