#include "games/catalog.hpp"

namespace parlour {

const Studies& all_studies() {
  static const Studies studies{
#define STUDY(game, function) &game::function(),
#define COMMAND(game, function)
#include "games/catalog.inc"
#undef STUDY
#undef COMMAND
  };
  return studies;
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
