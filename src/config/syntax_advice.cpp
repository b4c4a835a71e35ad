// A parser says what it expected, which seldom tells a newcomer what to change. These rules know
// the usual slips by their look. They only choose a message, and never accept anything.
#include "config/syntax_advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/errors.hpp"
#include "core/spelling.hpp"

namespace parlour::config {
namespace {

bool has(std::string_view text, std::string_view part) { return text.find(part) != none; }

bool has_curly_quote(std::string_view line) {
  constexpr std::array quotes{"“", "”", "„", "‘", "’", "«", "»"};
  const std::string_view before_comment = line.substr(0, line.find('#'));
  return std::ranges::any_of(quotes, [&](const char* quote) { return has(before_comment, quote); });
}

bool looks_like_yaml(std::string_view line) {
  const size_t first_mark = line.find_first_of(":=[\"'#");
  return line.starts_with("---") || line.starts_with("- ") || line.starts_with("%YAML") ||
         (first_mark != none && line[first_mark] == ':');
}

std::string_view advice_by_look(std::string_view line, std::string_view otherwise) {
  if (has_curly_quote(line)) return "these are curly quotes; use straight ones (\")";
  if (line.starts_with("//") || line.starts_with(';')) return "begin a comment with #";
  if (line.starts_with("```")) return "this is a Markdown fence; remove it";
  if (line == "{" || line.starts_with("{\"")) {
    return "this looks like JSON, but a config is TOML; write key = value under [sweep.NAME]";
  }
  if (has(line, ":\\"))
    return "a backslash is special within double quotes; use / or single quotes";
  if (looks_like_yaml(line)) {
    return "this looks like YAML, but a config is TOML; write key = value under [sweep.NAME]";
  }
  return otherwise;
}

}  // namespace

void refuse_line(std::string_view text, size_t line, const Source& source,
                 std::string_view otherwise) {
  if (!source.is_file) throw BadInput(fmt::format("{}: {}", source.name, otherwise));
  for (size_t i = 1; i < line; ++i) text.remove_prefix(text.find('\n') + 1);
  const std::string_view content = trimmed(text.substr(0, text.find('\n')));
  throw BadInput(fmt::format("{}: `{}`: {}", source.place(line), shown(content),
                             advice_by_look(content, otherwise)));
}

std::string bare_value_advice(std::string_view word, bool is_in_list) {
  const bool is_numeric = word.find_first_of("0123456789+-.") == 0;
  if (word.ends_with(';')) return "a line ends without a semicolon; remove it";
  if (word.size() <= 4 && (word.ends_with("inf") || word.ends_with("nan"))) {
    return fmt::format("{} is not a finite number; give one, such as 0.5", word);
  }
  if (is_numeric && (has(word, "..") || has(word, ":"))) {
    return "write a range as { from = 1, to = 10, step = 1 }";
  }
  if (is_numeric && word.find_first_of("/^") == none) {
    return is_in_list && word.find_first_of(" ;") != none
               ? "put one comma between the values of a list"
               : fmt::format(
                     "{} is not a number; write it like 1000, 1_000, 1e3 or 1.1, and any "
                     "text in quotes",
                     shown(word));
  }
  return fmt::format("{0} needs quotes, as does any word, fraction or power; write \"{0}\"",
                     shown(word));
}

}  // namespace parlour::config
