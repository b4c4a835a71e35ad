#pragma once

#include <string>
#include <string_view>

namespace parlour::config {

// UTF-8 with "\n" line ends and no byte-order mark, from text as editors save it: UTF-8, UTF-16 or
// Windows-1252 (and so Latin-1), with any line ends. Refuses what is not text.
std::string decode_text(std::string_view bytes, std::string_view source);

// Refuses a file that begins with these bytes unless it may be text.
void check_is_text(std::string_view bytes, std::string_view source);

// A byte that is not part of valid UTF-8 is taken as Windows-1252.
std::string as_utf8(std::string_view bytes);

}  // namespace parlour::config
