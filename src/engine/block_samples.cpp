#include "engine/block_samples.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>
#include <vector>

#include "chunk/digest.hpp"

namespace parlour {

std::string block_samples_text(const BlockSamples& samples) {
  std::vector<std::string> lines;
  for (const auto& [block, sample] : samples) {
    lines.push_back(fmt::format("{} {} {}", block, hex_of(sample.digest), sample.microseconds));
  }
  return fmt::format("{}", fmt::join(lines, "\n"));
}

BlockSamples block_samples_in(const StoredGroup& sweep) {
  BlockSamples samples;
  std::istringstream lines(sweep.text_attribute("sample_blocks"));
  int64_t block = 0;
  BlockSample sample;
  while (lines >> std::dec >> block >> std::hex >> sample.digest >> std::dec >>
         sample.microseconds) {
    samples[block] = sample;
  }
  return samples;
}

}  // namespace parlour
