#include "core/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace parlour {
namespace {

// The fewest letters to insert, delete or replace.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t changed = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({changed, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

// Opens the list of choices, with the nearest one if that is near enough to have been meant.
std::string suggestion(std::string_view typed, const std::vector<std::string>& choices) {
  const size_t most_edits = std::min(std::max<size_t>(2, typed.size() / 3), typed.size() - 1);
  const std::string* nearest = nullptr;
  std::pair least(true, most_edits + 1);
  for (const std::string& choice : choices) {
    // A part of a name, such as "physical", is nearer to it than to any name of its own length.
    const std::string plain = plain_spelling(choice);
    const bool is_part = typed.size() > 2 && plain.find(typed) != std::string::npos;
    const std::pair distance(!is_part, edit_distance(typed, plain));
    if (distance >= least) continue;
    least = distance;
    nearest = &choice;
  }
  return nearest == nullptr ? "the" : fmt::format("did you mean \"{}\"? The", *nearest);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string plain_spelling(std::string_view typed) {
  std::string plain(typed);
  // macOS writes an accent as a code point of its own, U+0300. U+00A0 is the no-break space.
  for (const char* ignored : {" ", "\t", "\u00a0", "\u0300"}) plain = replaced(plain, ignored, "");
  for (const char* accented : {"è", "È"}) plain = replaced(plain, accented, "e");
  return lower_case(plain);
}

std::string shown(std::string_view text, size_t most_bytes) {
  size_t length = std::min(text.size(), most_bytes);
  while (length > 0 && length < text.size() && (text[length] & 0xc0) == 0x80) --length;
  std::string part(text.substr(0, length));
  std::ranges::replace_if(
      part, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '?');
  return length < text.size() ? part + "..." : part;
}

size_t find_choice(std::string_view typed, const std::vector<std::string>& choices,
                   std::string_view what, std::string_view place) {
  const std::string plain = plain_spelling(typed);
  for (size_t i = 0; i < choices.size(); ++i) {
    if (plain_spelling(choices[i]) == plain) return i;
  }
  const std::string cause = fmt::format("{}: unknown {} \"{}\"", place, what, shown(typed));
  if (choices.empty()) throw BadInput(cause + "; there are none to choose from");
  // They may be a user's own names.
  std::vector<std::string> listed(choices.size());
  std::ranges::transform(choices, listed.begin(),
                         [](const std::string& choice) { return shown(choice); });
  throw BadInput(fmt::format("{}; {} choices are: {}", cause, suggestion(shown(plain), listed),
                             fmt::join(listed, ", ")));
}

}  // namespace parlour
