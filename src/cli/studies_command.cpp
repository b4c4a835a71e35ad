#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/contradictions.hpp"
#include "cli/studies_json.hpp"
#include "cli/studies_text.hpp"
#include "core/spelling.hpp"
#include "games/catalog.hpp"

namespace parlour::cli {
namespace {

ExitStatus show_studies(const Arguments& arguments) {
  refuse_both(arguments, "--json", "--markdown");
  Studies studies = all_studies();
  if (arguments.has("STUDY")) {
    std::vector<std::string> names;
    for (const Study* study : studies) names.push_back(study->name);
    studies = {studies[find_choice(arguments.text("STUDY"), names, "study", "STUDY")]};
  }
  if (arguments.has("--json")) {
    print_json(studies_json(studies), 2);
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
