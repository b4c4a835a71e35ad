// The attribute reuse_notes of a sweep's group: what a later run must know in order to carry on
// from the sweep, beyond its datasets.
#pragma once

#include <optional>
#include <string>

#include "result/reader.hpp"
#include "study/totals.hpp"

namespace parlour {

std::string reuse_notes_text(const Totals& notes);
// Empty if the group has no such attribute. Fails if it is damaged.
std::optional<Totals> reuse_notes_in(const ResultFile& file, const std::string& sweep);

}  // namespace parlour
