#include "core/simd.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwy/targets.h>

#include "core/errors.hpp"
#include "core/integers.hpp"
#include "core/text.hpp"

namespace parlour {
namespace {

std::string name_of(int64_t target) {
  if (target == HWY_STATIC_TARGET) return "portable";
  if (target == HWY_AVX3) return "avx512";
  return lower_case(hwy::TargetName(target));
}

// Highway gives better targets lower bits.
const std::vector<int64_t>& runnable_targets() {
  static const std::vector<int64_t> targets = [] {
    std::vector<int64_t> found;
    const int64_t runnable = hwy::SupportedTargets() & HWY_TARGETS;
    for (int64_t target = 1; target < HWY_STATIC_TARGET; target *= 2) {
      if ((runnable & target) != 0) found.push_back(target);
    }
    found.push_back(HWY_STATIC_TARGET);
    return found;
  }();
  return targets;
}

size_t target_in_use = 0;

}  // namespace

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const int64_t target : runnable_targets()) names.push_back(name_of(target));
  return names;
}

void use_simd_target(std::string_view name) {
  const std::vector<std::string> names = simd_targets();
  const std::string wanted = lower_case(name);
  for (size_t i = 0; i < names.size(); ++i) {
    if (wanted != names[i] && wanted != "auto") continue;
    target_in_use = i;
    // Despite its name, this is Highway's only way to pick one target and later another.
    hwy::SetSupportedTargetsForTest(runnable_targets()[i]);
    hwy::GetChosenTarget().Update(runnable_targets()[i]);
    return;
  }
  throw BadInput(fmt::format("--simd: this machine cannot run \"{}\"; choose from auto, {}", name,
                             fmt::join(names, ", ")));
}

std::string simd_target_in_use() { return name_of(runnable_targets()[target_in_use]); }

}  // namespace parlour
