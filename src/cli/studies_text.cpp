#include "cli/studies_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <sstream>

#include "core/spelling.hpp"
#include "core/text.hpp"
#include "study/sampling.hpp"

namespace parlour::cli {
namespace {

constexpr const char* always_stored = "always stored";

// A parameter or a dataset.
struct Entry {
  std::string name;
  std::string form;  // the values that it takes, or its type and dimensions
  std::string rule;  // its default, or when it is stored
  std::string help;
};

struct Section {
  std::string title;
  std::string columns;  // in Markdown
  std::vector<Entry> entries;
};

std::string limit_text(Fraction limit) {
  if (!limit.is_whole()) return limit.text();
  const auto next = static_cast<uint64_t>(limit.numerator) + 1;
  return limit.numerator >= largest_int32 && std::has_single_bit(next)
             ? fmt::format("2^{}-1", std::countr_zero(next))
             : with_commas(limit.numerator);
}

std::string bounds_text(const Parameter& parameter) {
  const std::string least = limit_text(parameter.least);
  if (parameter.kind == Kind::fraction && parameter.most == Fraction{largest_int64}) {
    return (parameter.above_least ? "above " : "from ") + least;
  }
  return fmt::format(
      fmt::runtime(parameter.above_least ? "above {}, up to {}{}" : "from {} to {}{}"), least,
      parameter.below_most ? "just below " : "", limit_text(parameter.most));
}

std::string values_text(const Parameter& parameter) {
  std::string words = fmt::format("one of {}", fmt::join(parameter.words, ", "));
  if (parameter.kind == Kind::word) return words;
  if (parameter.kind == Kind::set) {
    return fmt::format("a set of up to {} whole numbers {}{}", with_commas(parameter.most_members),
                       bounds_text(parameter), parameter.words.empty() ? "" : ", or " + words);
  }
  return (parameter.kind == Kind::whole ? "a whole number " : "a number ") + bounds_text(parameter);
}

std::string with_units(const std::string& help, const std::string& units) {
  return units.empty() ? help : fmt::format("{} ({})", help, units);
}

std::string rule_of(const Parameter& parameter) {
  if (parameter.name == sampling::seed.name)
    return "default the config's seed; it is a dimension only if it is given";
  if (parameter.default_value.empty()) return "required";
  const bool may_be_absent = parameter.added_later && parameter.role == Role::axis;
  return "default " + parameter.default_value +
         (may_be_absent ? "; it is a dimension only with other values" : "");
}

Entry entry_of(const Parameter& parameter) {
  return {parameter.name, values_text(parameter), rule_of(parameter),
          with_units(parameter.help, parameter.units)};
}

// The word "axes" stands for all of the study's.
std::string dimensions_text(const Dataset& dataset, const Study& study) {
  auto next = dataset.dimensions.begin();
  for (const Parameter& parameter : study.parameters) {
    if (parameter.role != Role::axis) continue;
    if (next == dataset.dimensions.end() || *next++ != parameter.name)
      return fmt::format("{}", fmt::join(dataset.dimensions, ", "));
  }
  std::vector<std::string> names{"axes"};
  names.insert(names.end(), next, dataset.dimensions.end());
  return fmt::format("{}", fmt::join(names, ", "));
}

Entry entry_of(const Dataset& dataset, const Study& study) {
  constexpr std::array presences{always_stored, "stored by default", "stored on request",
                                 "stored under a precision",
                                 "stored under a precision, and in a snapshot"};
  Entry entry{dataset.name,
              fmt::format("{} [{}]", type_name(dataset.type), dimensions_text(dataset, study)),
              dataset.stored_with.empty() ? presences.at(static_cast<size_t>(dataset.presence))
                                          : "stored with " + dataset.stored_with,
              with_units(dataset.help, dataset.units)};
  for (size_t i = 0; i < dataset.flags.size(); ++i) {
    entry.help += fmt::format("{} {} {}", i == 0 ? ":" : ",", i + 1, dataset.flags[i]);
  }
  return entry;
}

std::vector<Section> sections_of(const Study& study) {
  std::vector<Section> sections{
      {"Axes, swept in every combination", "axis | values"},
      {"Settings, with one value each", "setting | value"},
      {"Datasets, in whose dimensions \"axes\" stands for all the axes above",
       "dataset | type and dimensions"}};
  for (const Parameter& parameter : study.parameters) {
    sections[parameter.role == Role::axis ? 0 : 1].entries.push_back(entry_of(parameter));
  }
  for (const Dataset& dataset : study.datasets)
    sections[2].entries.push_back(entry_of(dataset, study));
  std::erase_if(sections, [](const Section& section) { return section.entries.empty(); });
  return sections;
}

// `opening` begins the first line, and as many spaces begin the others.
std::string wrapped(std::string_view opening, const std::string& text) {
  constexpr size_t width = 100;
  std::string lines;
  std::string line(opening);
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (line.size() > opening.size() && line.size() + 1 + word.size() > width) {
      lines.append(line).append("\n");
      line.assign(opening.size(), ' ');
    }
    line.append(line.size() > opening.size() ? " " : "").append(word);
  }
  return lines + line + '\n';
}

std::string escaped(std::string_view text) {
  std::string markdown;
  for (const char letter : text) {
    if (letter == '|' || letter == '*' || letter == '<') markdown += '\\';
    markdown += letter;
  }
  return markdown;
}

// The page describes these once, for all studies.
bool is_common(const std::string& name, const Study& study) {
  const std::array<std::string_view, 6> of_sampling{sampling::seed.name,
                                                    sampling::common_random_numbers.name,
                                                    sampling::precision.name,
                                                    sampling::absolute_precision.name,
                                                    "samples",
                                                    "precision_met"};
  return !study.sample.empty() && (std::ranges::count(of_sampling, name) > 0 ||
                                   name.ends_with("_low95") || name.ends_with("_high95"));
}

std::string study_markdown(const Study& study) {
  std::string page = fmt::format("\n## {}\n\n{}\n```toml\n{}```\n", study.name,
                                 wrapped("", escaped(summary_of(study))), example_of(study));
  for (const Section& section : sections_of(study)) {
    page += fmt::format("\n| {} | meaning |\n|---|---|---|\n", section.columns);
    for (const Entry& entry : section.entries) {
      if (is_common(entry.name, study)) continue;
      page +=
          fmt::format("| `{}` | {}{} | {} |\n", entry.name, entry.form,
                      entry.rule == always_stored ? "" : "; " + entry.rule, escaped(entry.help));
    }
  }
  if (!study.limits.empty()) page += "\nLimits:\n\n";
  for (const std::string& limit : study.limits) page += wrapped("- ", escaped(limit));
  return study.model_version == 1
             ? page
             : page + fmt::format("\nModel version {}.\n", study.model_version);
}

}  // namespace

const char* type_name(Type type) {
  constexpr std::array names{"int8", "int32", "int64", "float64", "text"};
  return names.at(static_cast<size_t>(type));
}

std::string summary_of(const Study& study) {
  std::string sentence = study.help.ends_with('.') ? study.help : study.help + '.';
  sentence[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(sentence[0])));
  return sentence;
}

std::string example_of(const Study& study) {
  std::string sweep = study.name;
  std::ranges::replace(sweep, '.', '_');
  return fmt::format("[sweep.{}]\nstudy = \"{}\"\n{}\n", sweep, study.name,
                     trimmed(study.example.keys));
}

std::string study_list(const Studies& studies) {
  size_t width = 0;
  for (const Study* study : studies) width = std::max(width, study->name.size());
  std::string text;
  for (const Study* study : studies) {
    text += wrapped(fmt::format("{:{}}  ", study->name, width), summary_of(*study));
  }
  return text +
         "\n`parlour studies STUDY` shows a study's keys, datasets, limits and an example.\n";
}

std::string study_text(const Study& study) {
  std::string text = study.name + '\n' + wrapped("  ", summary_of(study));
  for (const Section& section : sections_of(study)) {
    text += fmt::format("\n{}\n", section.title);
    for (const Entry& entry : section.entries) {
      text += wrapped(fmt::format("  {}: ", entry.name), entry.form + "; " + entry.rule);
      text += wrapped("      ", entry.help);
    }
  }
  if (!study.limits.empty()) text += "\nLimits\n";
  for (const std::string& limit : study.limits) text += wrapped("  - ", limit);
  return text + "\nExample\n" + example_of(study);
}

std::string reference_page(const Studies& studies) {
  std::string page =
      "# Studies\n\n"
      "<!-- scripts/test writes this page from the declarations, with `parlour studies "
      "--markdown`. -->\n\n"
      "A sweep names one study, and gives values to its *axes* and *settings*, as "
      "[Configs](config.md) describes.\n"
      "The result holds the study's *datasets*. One that is stored on request is kept only if "
      "`store` lists it,\n"
      "and one that is stored by default is kept unless `store` leaves it out. In a dataset's "
      "dimensions, `axes`\n"
      "stands for all the study's axes, in order. `parlour studies STUDY` prints one section of "
      "this page.\n\n"
      "A study that has `precision_of` draws samples. It also has the axis "
      "[`seed`](designs.md#several-seeds), the settings\n"
      "[`common_random_numbers`](designs.md#common-random-numbers) and\n"
      "[`precision` and `absolute_precision`](growing.md#stopping-at-a-precision), and under a "
      "precision the datasets `samples`\n"
      "and `precision_met`. Each of its chances comes with `NAME_low95` and `NAME_high95`, the "
      "ends of its 95% Wilson interval.\n";
  for (const Study* study : studies) page += study_markdown(*study);
  return page;
}

}  // namespace parlour::cli
