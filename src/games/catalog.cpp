#include "games/catalog.hpp"

#include <deque>

namespace parlour {

namespace {

Studies& catalog() {
  static Studies studies{
#define STUDY(game, function) &game::function(),
#define COMMAND(game, function)
#include "games/catalog.inc"
#undef STUDY
#undef COMMAND
  };
  return studies;
}

}  // namespace

const Studies& all_studies() { return catalog(); }

void add_study(Study study) {
  static std::deque<Study> added;
  catalog().push_back(&added.emplace_back(std::move(study)));
}

std::vector<Command> game_commands() {
  return {
#define STUDY(game, function)
#define COMMAND(game, function) game::function(),
#include "games/catalog.inc"
#undef STUDY
#undef COMMAND
  };
}

}  // namespace parlour
