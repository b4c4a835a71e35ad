#pragma once

#include <string>
#include <string_view>

namespace parlour::config {

inline constexpr size_t none = std::string_view::npos;

// Names the text in messages.
struct Source {
  std::string name;
  bool is_file = true;  // and not an option, which has no lines and may have lost its quotes

  std::string place(size_t line) const {
    return is_file ? name + ":" + std::to_string(line) : name;
  }
};

// Throws BadInput with that line of the text (from 1), and the cause and fix of its fault.
// `otherwise` gives them unless the look of the line tells more.
[[noreturn]] void refuse_line(std::string_view text, size_t line, const Source& source,
                              std::string_view otherwise);

// The cause and the fix for a value that has no quotes and is not a plain number.
std::string bare_value_advice(std::string_view word, bool is_in_list);

}  // namespace parlour::config
