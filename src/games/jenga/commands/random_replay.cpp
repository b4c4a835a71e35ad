#include "games/jenga/commands/drawings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "games/jenga/parameters.hpp"
#include "games/jenga/random/game.hpp"
#include "study/json.hpp"

namespace parlour::jenga {
namespace {

using Moves = std::vector<BlockTaken>;

std::string_view player_of(size_t turn) { return turn % 2 == 1 ? "first" : "second"; }

Json moves_json(const Moves& moves) {
  Json taken = Json::array();
  for (const BlockTaken& move : moves) taken.push_back({{"row", move.row}, {"slot", move.slot}});
  return {{"turns", moves.size()}, {"moves", taken}};
}

// From the top down. A gap shows the turn that made it. The rules give the blocks of an unfinished
// top row no slots, so they are drawn from the left.
std::vector<std::string> drawing(int64_t layers, const Moves& moves) {
  const int64_t blocks = 3 * layers + std::ssize(moves);
  std::vector<std::array<std::string, 3>> rows(divide_up(blocks, 3));
  for (int64_t block = 0; block < blocks; ++block) rows[block / 3][block % 3] = "[###]";
  for (size_t i = 0; i < moves.size(); ++i)
    rows[moves[i].row][moves[i].slot] = std::to_string(i + 1);

  std::vector<std::string> lines{"  row   0    1    2"};
  for (size_t row = rows.size(); row-- > 0;) {
    lines.push_back(fmt::format("{:>5} {:^5}", row, fmt::join(rows[row], "")));
  }
  return lines;
}

}  // namespace

void print_random_replay(const Sweep& sweep, int64_t point, int64_t tower, bool json) {
  const Moves moves = play_tower(RandomPoints(sweep).at(point), tower);
  if (json) return print_json(moves_json(moves));

  std::vector<std::string> left{" turn  player    row  slot"};
  for (size_t i = 0; i < moves.size(); ++i) {
    left.push_back(fmt::format("{:>5}  {:<6}  {:>5}  {:>4}", i + 1, player_of(i + 1), moves[i].row,
                               moves[i].slot));
  }
  std::vector<std::string> right = drawing(sweep.at(keys::layers, point), moves);
  left.resize(std::max(left.size(), right.size()));
  right.resize(left.size());

  fmt::print("Tower {} at {}\n", tower, sweep.point_text(point));
  fmt::print(
      "The drawing is of the end: [###] is a block, and a gap shows the turn that made it.\n\n");
  for (size_t i = 0; i < left.size(); ++i) {
    const std::string line = fmt::format("{:<32}{}", left[i], right[i]);
    fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
  }
  fmt::print("\nCompleted turns: {}. The {} player wins.\n", moves.size(), player_of(moves.size()));
}

}  // namespace parlour::jenga
