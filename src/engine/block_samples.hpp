// The attribute `sample_blocks`: digests of some blocks, which `verify` computes again.
#pragma once

#include <map>
#include <string>

#include "journal/journal.hpp"
#include "result/reader.hpp"

namespace parlour {

using BlockSamples = std::map<int64_t, BlockSample>;  // by block

std::string block_samples_text(const BlockSamples& samples);
BlockSamples block_samples_in(const StoredGroup& sweep);

}  // namespace parlour
