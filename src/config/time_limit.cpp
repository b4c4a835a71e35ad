#include "config/time_limit.hpp"

#include <fmt/format.h>
#include <regex.h>

#include <array>
#include <charconv>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/errors.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"

namespace parlour {
namespace {

constexpr double minute = 60;
constexpr double hour = 60 * minute;
constexpr double day = 24 * hour;
constexpr double most_days = 10'000;

// Empty unless the text matches the pattern, in which N stands for a number. Otherwise the numbers
// that open its groups, with 0 for a group that is absent.
std::vector<double> numbers_in(const std::string& text, std::string_view pattern) {
  regex_t compiled;
  regcomp(&compiled, replaced(pattern, "N", "[0-9]*[.]?[0-9]*").c_str(), REG_EXTENDED);
  std::vector<regmatch_t> groups(compiled.re_nsub + 1);
  const bool matches = regexec(&compiled, text.c_str(), groups.size(), groups.data(), 0) == 0;
  regfree(&compiled);
  if (!matches) return {};
  std::vector<double> numbers;
  for (const regmatch_t& group : std::span(groups).subspan(1)) {
    double& number = numbers.emplace_back();
    if (group.rm_so < 0) continue;
    if (std::from_chars(&text[group.rm_so], &text[group.rm_eo], number).ec != std::errc{})
      return {};
  }
  return numbers;
}

std::optional<double> seconds_in(const std::string& text) {
  const std::vector<double> parts = numbers_in(text, "^(Nd)?(Nh)?(Nm|Nmin)?(Ns)?(Nms)?$");
  constexpr std::array units{day, hour, minute, 1.0, 1e-3};
  if (!parts.empty()) return std::inner_product(parts.begin(), parts.end(), units.begin(), 0.0);
  const std::vector<double> clock = numbers_in(text, "^(N-)?(N):(N):(N)$");
  if (clock.empty() || clock[2] >= 60 || clock[3] >= 60) return std::nullopt;
  return std::inner_product(clock.begin(), clock.end(), units.begin(), 0.0);
}

}  // namespace

double parse_time_limit(std::string_view text, std::string_view place) {
  // "90" and "11:30" are refused: Slurm reads them as minutes, and other programs do not.
  const std::string plain = plain_spelling(text);
  const std::optional<double> seconds = seconds_in(plain);
  if (!seconds || plain.empty()) {
    throw BadInput(fmt::format(
        "{}: \"{}\" is not a time; give units, as in 11h30m or 90s, or all three parts of 11:30:00",
        place, shown(text)));
  }
  if (*seconds <= 0 || *seconds > most_days * day) {
    throw BadInput(
        fmt::format("{}: \"{}\" must be above 0 and at most {} days; for no limit, "
                    "leave it out",
                    place, shown(text), most_days));
  }
  return *seconds;
}

}  // namespace parlour
