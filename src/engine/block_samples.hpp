// The attribute `sample_blocks`: digests of some blocks, which `verify` computes again.
#pragma once

#include <string>

#include "journal/journal.hpp"
#include "result/reader.hpp"

namespace parlour {

std::string block_samples_text(const BlockSamples& samples);
BlockSamples block_samples_in(const StoredGroup& sweep);

}  // namespace parlour
