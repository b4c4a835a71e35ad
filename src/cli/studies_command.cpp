// `parlour studies`: the studies' declarations put into words, for a terminal or as
// docs/studies.md, or as JSON.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <sstream>

#include "cli/commands.hpp"
#include "core/errors.hpp"
#include "core/spelling.hpp"
#include "core/text.hpp"
#include "games/catalog.hpp"
#include "study/json.hpp"
#include "study/sampling.hpp"

namespace parlour::cli {
namespace {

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
  return fmt::format(fmt::runtime(parameter.above_least ? "above {}, up to {}" : "from {} to {}"),
                     least, limit_text(parameter.most));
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
    return "default the config's seed; a dimension only if it is given";
  if (parameter.default_value.empty()) return "required";
  const bool may_be_absent = parameter.added_later && parameter.role == Role::axis;
  return "default " + parameter.default_value +
         (may_be_absent ? "; a dimension only if it differs" : "");
}

Entry entry_of(const Parameter& parameter) {
  return {parameter.name, values_text(parameter), rule_of(parameter),
          with_units(parameter.help, parameter.units)};
}

const char* type_name(Type type) {
  constexpr std::array names{"int8", "int32", "int64", "float64", "text"};
  return names.at(static_cast<size_t>(type));
}

Entry entry_of(const Dataset& dataset) {
  constexpr std::array presences{"always stored", "stored by default", "stored on request",
                                 "stored under a precision",
                                 "stored under a precision, and in a snapshot"};
  Entry entry{dataset.name,
              fmt::format("{} [{}]", type_name(dataset.type), fmt::join(dataset.dimensions, ", ")),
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
      {"Axes, swept in every combination", "axis | values | default or required"},
      {"Settings, with one value each", "setting | value | default or required"},
      {"Datasets", "dataset | type and dimensions | when"}};
  for (const Parameter& parameter : study.parameters) {
    sections[parameter.role == Role::axis ? 0 : 1].entries.push_back(entry_of(parameter));
  }
  for (const Dataset& dataset : study.datasets) sections[2].entries.push_back(entry_of(dataset));
  std::erase_if(sections, [](const Section& section) { return section.entries.empty(); });
  return sections;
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

std::string study_markdown(const Study& study) {
  std::string page = fmt::format("\n## {}\n\n{}\n```toml\n{}```\n", study.name,
                                 wrapped("", escaped(summary_of(study))), example_of(study));
  for (const Section& section : sections_of(study)) {
    page += fmt::format("\n| {} | meaning |\n|---|---|---|---|\n", section.columns);
    for (const Entry& entry : section.entries) {
      page += fmt::format("| `{}` | {} | {} | {} |\n", entry.name, entry.form, entry.rule,
                          escaped(entry.help));
    }
  }
  if (!study.limits.empty()) page += "\nLimits:\n\n";
  for (const std::string& limit : study.limits) page += wrapped("- ", escaped(limit));
  return page + fmt::format("\nModel version {}.\n", study.model_version);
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
      "A sweep names one study. Its axes are swept in every combination, and its settings take "
      "one\n"
      "value each. `store` lists the optional datasets to keep. [Configs](config.md) gives the\n"
      "syntax, and `parlour studies STUDY` prints a section of this page.\n\n"
      "| study | what it computes |\n|---|---|\n";
  for (const Study* study : studies) {
    std::string anchor = study->name;
    std::erase(anchor, '.');
    page += fmt::format("| [`{}`](#{}) | {} |\n", study->name, anchor, escaped(summary_of(*study)));
  }
  for (const Study* study : studies) page += study_markdown(*study);
  return page;
}

// Text where it is a fraction, or where readers of JSON would round it.
Json limit_json(Fraction limit) {
  const bool is_safe = limit.is_whole() && limit.numerator <= int64_t{1} << 53;
  return is_safe ? Json(limit.numerator) : Json(limit.text());
}

const char* kind_name(Kind kind) {
  if (kind == Kind::whole) return "whole";
  if (kind == Kind::fraction) return "fraction";
  return kind == Kind::word ? "word" : "set";
}

Json json_of(const Parameter& parameter) {
  // Without a seed of its own, a sweep has the config's.
  const bool is_seed = parameter.name == sampling::seed.name;
  const bool has_default = !is_seed && !parameter.default_value.empty();
  Json json{{"role", parameter.role == Role::axis ? "axis" : "setting"},
            {"kind", kind_name(parameter.kind)},
            {"help", parameter.help},
            {"units", parameter.units},
            {"required", !is_seed && !has_default},
            {"default", has_default ? Json::parse(parameter.default_value) : Json()},
            {"words", parameter.words}};
  if (parameter.kind == Kind::word) return json;
  json["least"] = limit_json(parameter.least);
  json["above_least"] = parameter.above_least;
  json["most"] = limit_json(parameter.most);
  if (parameter.kind == Kind::set) json["most_members"] = parameter.most_members;
  return json;
}

Json json_of(const Dataset& dataset) {
  constexpr std::array presences{"always", "by_default", "on_request", "with_precision",
                                 "with_precision_or_snapshot"};
  return {
      {"type", type_name(dataset.type)},
      {"dimensions", dataset.dimensions},
      {"help", dataset.help},
      {"units", dataset.units},
      {"stored", dataset.stored_with.empty() ? presences.at(static_cast<size_t>(dataset.presence))
                                             : "with_another"},
      {"stored_with", dataset.stored_with.empty() ? Json() : Json(dataset.stored_with)},
      {"flags", dataset.flags}};
}

template <class Declaration>
Json by_name(const std::vector<Declaration>& declarations) {
  Json json = Json::object();
  for (const Declaration& each : declarations) json[each.name] = json_of(each);
  return json;
}

Json json_of(const Studies& studies) {
  Json json = Json::object();
  for (const Study* study : studies) {
    json[study->name] = {{"help", summary_of(*study)},
                         {"model_version", study->model_version},
                         {"parameters", by_name(study->parameters)},
                         {"datasets", by_name(study->datasets)},
                         {"limits", study->limits},
                         {"example", example_of(*study)}};
  }
  return json;
}

ExitStatus show_studies(const Arguments& arguments) {
  if (arguments.has("--json") && arguments.has("--markdown")) {
    throw BadInput("--json and --markdown ask for different things; give one of them");
  }
  Studies studies = all_studies();
  if (arguments.has("STUDY")) {
    std::vector<std::string> names;
    for (const Study* study : studies) names.push_back(study->name);
    studies = {studies[find_choice(arguments.text("STUDY"), names, "study", "STUDY")]};
  }
  if (arguments.has("--json")) {
    print_json(json_of(studies), 2);
  } else if (arguments.has("--markdown")) {
    fmt::print("{}", reference_page(studies));
  } else {
    fmt::print("{}", arguments.has("STUDY") ? study_text(*studies[0]) : study_list(studies));
  }
  return done;
}

}  // namespace

Command studies_command() {
  return {
      .name = "studies",
      .help = "List the studies, or show one's keys, datasets, limits and an example",
      .options = {{"STUDY", Option::optional, "", "The study to show in full"},
                  {"--json", Option::flag, "", "As JSON, with each study under its name"},
                  {"--markdown", Option::flag, "", "Print the reference page, docs/studies.md"}},
      .examples = {"parlour studies", "parlour studies " + all_studies()[0]->name},
      .run = show_studies};
}

}  // namespace parlour::cli
