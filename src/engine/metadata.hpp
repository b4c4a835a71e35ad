// A config's [metadata], as a result's root attributes and as a record of a shard's part.
#pragma once

#include "config/config.hpp"
#include "journal/record.hpp"
#include "result/writer.hpp"

namespace parlour {

Attributes metadata_attributes(const Metadata& metadata);
Record metadata_record(const Metadata& metadata, uint64_t journal);

// Empty if the part has none.
Metadata metadata_of_part(const Path& part);
Metadata metadata_of_result(const ResultFile& result);
// Of a result or a part.
bool has_metadata(const Path& file, const Metadata& metadata);

}  // namespace parlour
