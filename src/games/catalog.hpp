// All that the games offer, as catalog.inc lists it.
#pragma once

#include <string_view>
#include <vector>

#include "study/command.hpp"
#include "study/study.hpp"

namespace parlour {

inline constexpr std::string_view games_in_words =
    "three parlour games (cribbage stakes, Jenga and subtraction games)";

const Studies& all_studies();
// For a user's own. It comes before any use of all_studies() but for the built-in ones.
void add_study(Study study);
std::vector<Command> game_commands();

#define STUDY(game, function) \
  namespace game {            \
  const Study& function();    \
  }
#define COMMAND(game, function) \
  namespace game {              \
  Command function();           \
  }
#include "games/catalog.inc"
#undef STUDY
#undef COMMAND

}  // namespace parlour
