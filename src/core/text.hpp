// Numbers and tables as people like to read them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/integers.hpp"

namespace parlour {

// Changes ASCII letters only.
std::string lower_case(std::string_view text);

// With `to` in place of every `from`.
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

// "1,234,567"
std::string with_commas(int64_t number);
// "1.23 G"
std::string rough_count(double count);
// "1.23 G towers" or "1 tower"
std::string rough_count(double count, std::string_view plural);
// "12.3 MB"
std::string rough_bytes(double bytes);
// "0.25 s", "3 min 20 s", "5.2 days"
std::string rough_time(double seconds);

// "1,2,3,...,1414 (1,414 numbers)" for a long list with commas; any other text as it is.
std::string shortened_list(std::string_view list);

struct Table {
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows;
  int64_t all_rows = 0;            // where `rows` are only some of them
  std::vector<std::string> notes;  // lines that follow them

  // Right-aligned columns, each line indented by two spaces and ended by a newline.
  std::string text() const;
};

}  // namespace parlour
