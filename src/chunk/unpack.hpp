#pragma once

#include <optional>
#include <string>

#include "study/layout.hpp"

namespace parlour {

// Whether a chunk's bytes match the checksum at their end.
bool has_sound_checksum(std::string_view bytes);

// The `count` numbers of a chunk, padding included. Integers come in the narrowest type that
// surely holds them. They last until this thread unpacks another, and `bytes` is spoilt. Empty if
// the chunk is damaged, or is in any form that this does not expect.
std::optional<Values> unpack_chunk(std::string& bytes, Type type, int64_t count);

}  // namespace parlour
