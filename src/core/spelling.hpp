// Words as users type them, and users' text as messages show it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace parlour {

std::string_view trimmed(std::string_view text);

// In lower case, without spaces, and without the accent of "misère".
std::string plain_spelling(std::string_view typed);

// Cut short if it is long, and with control characters replaced, so that a message stays one line.
std::string shown(std::string_view text, size_t most_bytes = 60);

// The position of the choice with the same plain spelling. Otherwise throws BadInput with any
// near spelling and all the choices. `what` is a noun, such as "key" or "study".
size_t find_choice(std::string_view typed, const std::vector<std::string>& choices,
                   std::string_view what, std::string_view place);

}  // namespace parlour
