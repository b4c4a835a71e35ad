#include "core/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace parlour {
namespace {

std::string with_prefix(double value, std::string_view unit) {
  constexpr std::array prefixes{"", "k", "M", "G", "T", "P", "E"};
  size_t power = 0;
  for (; value >= 999.5 && power + 1 < prefixes.size(); ++power) value /= 1000;
  if (power == 0 && unit.empty()) return fmt::format("{:.3g}", value);
  return fmt::format("{:.3g} {}{}", value, prefixes[power], unit);
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string changed;
  for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    changed.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return changed.append(text);
}

std::string with_commas(int64_t number) {
  std::string text = std::to_string(number);
  const int64_t first_digit = number < 0 ? 1 : 0;
  for (int64_t at = std::ssize(text) - 3; at > first_digit; at -= 3) text.insert(at, 1, ',');
  return text;
}

std::string rough_count(double count) { return with_prefix(count, ""); }

std::string rough_count(double count, std::string_view plural) {
  if (count == 1 && plural.ends_with('s')) plural.remove_suffix(1);
  return fmt::format("{} {}", rough_count(count), plural);
}

std::string rough_bytes(double bytes) { return with_prefix(bytes, "B"); }

std::string rough_time(double seconds) {
  constexpr int64_t minute = 60;
  constexpr int64_t hour = 60 * minute;
  constexpr int64_t day = 24 * hour;
  if (seconds < 10) return fmt::format("{:.2f} s", seconds);
  if (seconds < minute) return fmt::format("{:.1f} s", seconds);
  if (seconds >= 730 * day) return fmt::format("{:.3g} years", seconds / (365.25 * day));
  if (seconds >= 2 * day) return fmt::format("{:.1f} days", seconds / day);
  const int64_t whole = std::llround(seconds);
  if (whole < hour) return fmt::format("{} min {} s", whole / minute, whole % minute);
  return fmt::format("{} h {} min", whole / hour, whole % hour / minute);
}

std::string shortened_list(std::string_view list) {
  constexpr size_t longest = 100;
  constexpr size_t opening = 20;
  if (list.size() <= longest || list.find(',') > opening) return std::string(list);
  return fmt::format("{},...{} ({} numbers)", list.substr(0, list.rfind(',', opening)),
                     list.substr(list.rfind(',')), with_commas(std::ranges::count(list, ',') + 1));
}

std::string Table::text() const {
  std::vector<size_t> widths;
  const auto measure = [&](const std::vector<std::string>& cells) {
    widths.resize(std::max(widths.size(), cells.size()));
    for (size_t i = 0; i < cells.size(); ++i) widths[i] = std::max(widths[i], cells[i].size());
  };
  std::string lines;
  const auto print = [&](const std::vector<std::string>& cells) {
    for (size_t i = 0; i < cells.size(); ++i) lines += fmt::format("  {:>{}}", cells[i], widths[i]);
    lines.erase(lines.find_last_not_of(' ') + 1);
    lines += '\n';
  };
  measure(header);
  std::for_each(rows.begin(), rows.end(), measure);
  if (!header.empty()) print(header);
  std::for_each(rows.begin(), rows.end(), print);
  if (all_rows > std::ssize(rows)) {
    lines += fmt::format("  ({} of {} rows; `parlour export` gives the whole result)\n",
                         rows.size(), with_commas(all_rows));
  }
  for (const std::string& note : notes) lines += fmt::format("  {}\n", note);
  return lines;
}

}  // namespace parlour
