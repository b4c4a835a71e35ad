// Opens the results that users name.
#pragma once

#include "config/config.hpp"
#include "result/reader.hpp"

namespace parlour {

// Where `path` is a part, an unfinished run or some other file, the Failure says so.
ResultFile open_result(const Path& path);

Config config_of(const ResultFile& file, const Studies& studies);

}  // namespace parlour
