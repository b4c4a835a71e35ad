// One pass over the text before toml++ sees it, for four reasons.
//
// - toml++ reads 1.1 as a double, which is not 11/10. In quotes, a number arrives as it was typed.
// - It has no limit on the values that it allocates or on the depth of a dotted key.
// - It knows only TOML 1.0, in which a range has one line and no comma at its end.
// - It asserts, where it should report, on some stray brackets, headings, dates and characters.
#include "config/screening.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "config/limits.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"

namespace parlour::config {
namespace {

constexpr std::string_view no_break_space = "\u00a0";
constexpr std::string_view comma_advice =
    "a number cannot hold a comma; write a decimal point (1.5), thousands as in 1_000, and a list "
    "in brackets ([1, 5])";
constexpr std::string_view heading_advice =
    "write a heading as [sweep.name], or with spaces or accents as [sweep.\"the name\"]";

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_in_bare_key(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         letter == '_' || letter == '-';
}

// Of the string that opens `rest`, quotes included; 0 if it is never closed.
size_t string_length(std::string_view rest) {
  const char quote = rest[0];
  const bool is_multiline = rest.starts_with(std::string(3, quote));
  const std::string_view mark = rest.substr(0, is_multiline ? 3 : 1);
  for (size_t at = mark.size(); at < rest.size() && (is_multiline || rest[at] != '\n'); ++at) {
    if (rest[at] == '\\' && quote == '"') {
      ++at;
    } else if (rest.substr(at).starts_with(mark)) {
      // A multi-line string may end in one or two quotes of its own.
      return is_multiline ? std::min({rest.find_first_not_of(quote, at), at + 5, rest.size()})
                          : at + 1;
    }
  }
  return 0;
}

// toml++ 3.3 reaches undefined behaviour if an accent follows a backslash that joins two lines.
bool upsets_parser(std::string_view quoted) {
  return quoted.starts_with(R"(""")") && quoted.find('\\') != none &&
         std::ranges::any_of(quoted, [](unsigned char byte) { return byte >= 0x80; });
}

class Screen {
 public:
  Screen(std::string_view text, const Source& source) : text_(text), source_(source) {}

  std::string run() && {
    while (at_ < text_.size()) at_ += step(text_.substr(at_));
    if (!open_.empty()) refuse_unclosed();
    return std::move(kept_);
  }

 private:
  enum class Bracket { heading, list, table };
  struct Open {
    Bracket bracket;
    size_t at;
    int64_t items = 0;
  };

  // This and the take_ functions return how many bytes they have dealt with.
  size_t step(std::string_view rest) {
    const char letter = rest[0];
    if (letter == '#') return std::min(rest.find('\n'), rest.size());
    if (letter == '"' || letter == '\'') return take_string(rest);
    if (rest.starts_with(no_break_space)) {
      kept_ += ' ';
      return no_break_space.size();
    }
    if (letter == '[' || letter == '{') {
      open(letter);
    } else if (letter == ']' || letter == '}') {
      return close(letter);
    } else if (letter == ',') {
      comma();
    } else if (letter == '=') {
      if (is_in(Bracket::list)) refuse_unclosed();
      if (is_in(Bracket::heading)) refuse(heading_advice);
      count_key();
      wants_value_ = true;
    } else if (letter == '\n') {
      if (is_in(Bracket::heading)) refuse(heading_advice);
      wants_value_ = wants_value_ && !open_.empty();
      begin_key();
      if (is_in(Bracket::table)) return hold_line_end();
    } else if (letter != ' ' && letter != '\t') {
      if (wants_value_) return take_bare_value(rest);
      check_letter_of_key(letter);
    }
    kept_ += letter;
    return 1;
  }

  size_t take_string(std::string_view rest) {
    const size_t length = string_length(rest);
    if (length == 0) refuse("the quotes are not closed; close them on the same line");
    check_length(length);
    if (upsets_parser(rest.substr(0, length))) refuse("write this text on one line, in \" or '");
    if (wants_value_) count_value();
    kept_ += rest.substr(0, length);
    wants_value_ = false;
    return length;
  }

  size_t take_bare_value(std::string_view rest) {
    const size_t end = std::min(rest.find_first_of(",]}#=\n\"'"), rest.size());
    const std::string_view word =
        trimmed(rest.substr(0, std::min(end, rest.substr(0, end).find(no_break_space))));
    if (is_in(Bracket::list) && rest.substr(end).starts_with('=')) refuse_unclosed();
    check_length(word.size());
    count_value();
    // [1,000] is two numbers to TOML.
    if (word.size() > 1 && word[0] == '0' && is_digit(word[1]) && follows_digit_and_comma(at_)) {
      refuse(comma_advice);
    }
    const bool is_decimal = word.find_first_not_of("0123456789_.eE+-") == none &&
                            word.find_first_of("eE_") != 0 && word.find("..") == none;
    const bool has_base = word.size() > 2 && word[0] == '0' && word.find_first_of("xob") == 1 &&
                          word.find_first_not_of("0123456789abcdefABCDEF_", 2) == none;
    if (!is_decimal && !has_base && word != "true" && word != "false" && source_.is_file) {
      refuse(bare_value_advice(word, is_in(Bracket::list)));
    }
    const std::string_view quote = has_base ? "" : "'";
    // The space stops toml++ from reading on into whatever follows 0xff.
    kept_.append(quote).append(word).append(quote).append(" ");
    wants_value_ = false;
    return word.size();
  }

  void check_letter_of_key(char letter) {
    check_length(++key_length_);
    if (letter == '.' && ++dots_ >= most_nesting) refuse_depth("the parts of a key");
    if (letter == '.') ++keys_;
    if (is_in_bare_key(letter) || (letter == '.' && !follows_bracket())) return;
    refuse(is_in(Bracket::heading)
               ? heading_advice
               : "write key = value, in ASCII letters and with words in quotes; begin a comment "
                 "with #");
  }

  void open(char letter) {
    const bool is_heading = letter == '[' && !wants_value_;
    if (is_heading && (is_in(Bracket::list) || is_in(Bracket::table))) refuse_unclosed();
    if (is_heading) {
      count_key();
    } else {
      count_value();
    }
    if (letter == '{' && !wants_value_) refuse("write a range as key = { from = 1, to = 10 }");
    if (is_heading && !open_.empty() && (open_.size() > 1 || open_.back().at + 1 != at_)) {
      refuse(heading_advice);
    }
    open_.push_back({is_heading      ? Bracket::heading
                     : letter == '[' ? Bracket::list
                                     : Bracket::table,
                     at_});
    if (std::ssize(open_) > most_nesting) refuse_depth("brackets");
    wants_value_ = is_in(Bracket::list);
  }

  size_t hold_line_end() {
    ++line_ends_held_;
    kept_ += ' ';
    return 1;
  }

  size_t close(char letter) {
    if (open_.empty()) refuse(fmt::format("nothing opens this {}; remove it", letter));
    if ((letter == '}') != is_in(Bracket::table)) refuse_unclosed();
    if (letter == '}') drop_last_comma();
    open_.pop_back();
    wants_value_ = false;
    kept_ += letter;
    if (!is_in(Bracket::table)) kept_.append(std::exchange(line_ends_held_, 0), '\n');
    return 1;
  }

  void drop_last_comma() {
    const size_t last = kept_.find_last_not_of(" \t");
    const size_t before = kept_.find_last_not_of(" \t", last - 1);
    if (kept_[last] == ',' && kept_[before] != '{') kept_[last] = ' ';
  }

  void comma() {
    if (is_in(Bracket::heading)) refuse(heading_advice);
    wants_value_ = is_in(Bracket::list);
    if (wants_value_) return;
    if (follows_digit_and_comma(at_ + 1) && at_ + 1 < text_.size() && is_digit(text_[at_ + 1])) {
      refuse(comma_advice);
    }
    if (open_.empty()) refuse("a comma belongs in a list; write key = [1, 2], or remove it");
  }

  void begin_key() {
    dots_ = 0;
    key_length_ = 0;
  }

  void count_key() {
    begin_key();
    if (++keys_ > most_keys)
      refuse_size("a config holds", most_keys, "keys and headings; split it");
  }

  void count_value() {
    if (is_in(Bracket::list) && ++open_.back().items > most_values_in_list) {
      refuse_size("a list holds", most_values_in_list, "values; use a range with a step");
    }
    if (++values_ > most_values_in_all) {
      refuse_size("a config lists", most_values_in_all, "values in all; use ranges with a step");
    }
  }

  void check_length(int64_t bytes) const {
    if (bytes > most_bytes_in_word) refuse_size("a key or value has", most_bytes_in_word, "bytes");
  }

  bool is_in(Bracket bracket) const { return !open_.empty() && open_.back().bracket == bracket; }

  bool follows_bracket() const {
    const size_t last = kept_.find_last_not_of(" \t");
    return last != none && kept_[last] == '[';
  }

  bool follows_digit_and_comma(size_t at) const {
    return at >= 2 && text_[at - 1] == ',' && is_digit(text_[at - 2]);
  }

  [[noreturn]] void refuse(std::string_view advice) const {
    refuse_line(text_, std::ranges::count(text_.substr(0, at_), '\n') + 1, source_, advice);
  }

  [[noreturn]] void refuse_size(std::string_view what, int64_t most, std::string_view rest) const {
    refuse(fmt::format("{} at most {} {}", what, with_commas(most), rest));
  }

  [[noreturn]] void refuse_depth(std::string_view what) const {
    refuse(fmt::format("{} are nested too deeply: the limit is {} levels", what, most_nesting));
  }

  [[noreturn]] void refuse_unclosed() {
    at_ = open_.back().at;
    refuse(is_in(Bracket::table) ? "the { is not closed; end the range with }"
                                 : "the [ is not closed, or a comma is missing; end it with ]");
  }

  std::string_view text_;
  const Source& source_;
  size_t at_ = 0;
  std::string kept_;
  std::vector<Open> open_;
  bool wants_value_ = false;
  size_t line_ends_held_ = 0;  // back from a range, so that later lines keep their numbers
  int64_t dots_ = 0;           // in the key so far
  int64_t key_length_ = 0;
  int64_t keys_ = 0;
  int64_t values_ = 0;
};

}  // namespace

std::string screen_toml(std::string_view text, const Source& source) {
  return Screen(text, source).run();
}

}  // namespace parlour::config
