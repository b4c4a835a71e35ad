#include "games/jenga/commands/drawings.hpp"

#include <fmt/format.h>

#include <numbers>

#include "core/text.hpp"
#include "games/jenga/physical/game.hpp"
#include "games/jenga/physical/resting.hpp"
#include "study/json.hpp"

namespace parlour::jenga {
namespace {

using namespace physical;
using Place = std::array<double, 2>;

double degrees(double radians) { return radians * (180 / std::numbers::pi) + 0.0; }  // never -0

std::vector<Place> row_centres(const Game& game) {
  std::vector<Place> centres;
  Place centre{};
  for (const Row& row : game.rows) {
    for (const int axis : {0, 1}) centre[axis] += row.offset[axis];
    centres.push_back(centre);
  }
  return centres;
}

// The support that failed, measured from the table's origin.
Support failed_support(const Game& game) {
  Support support = support_of(game.rows, game.tilt, game.ending.fall_row);
  const Place centre = row_centres(game)[game.ending.fall_row];
  for (const int axis : {0, 1}) {
    support.contact[axis].low += centre[axis];
    support.contact[axis].high += centre[axis];
    support.line[axis] += centre[axis];
  }
  return support;
}

// Nothing lies on the top row, so there is no gap over its blocks.
bool shows_as_loose(const Model& model, const Game& game, int row, int slot) {
  return row + 1 < std::ssize(game.rows) && is_loose(game.rows[row], slot, model.clearance);
}

Json blocks_json(const Model& model, const Game& game) {
  const std::vector<Place> centres = row_centres(game);
  Json blocks = Json::array();
  for (int row = 0; row < std::ssize(game.rows); ++row) {
    for (const int slot : {0, 1, 2}) {
      const float mass = game.rows[row].mass[slot];
      if (mass == 0) continue;
      Place centre = centres[row];
      centre[across_axis(row)] += slot_centre(slot);
      blocks.push_back({{"row", row},
                        {"slot", slot},
                        {"x", centre[0]},
                        {"y", centre[1]},
                        {"mass", mass},
                        {"thickness", double{block_height} + game.rows[row].excess[slot]},
                        {"loose", shows_as_loose(model, game, row, slot)}});
    }
  }
  return blocks;
}

Json lean_json(const Game& game) {
  Json lean = Json::array();
  for (const Row& row : game.rows) lean.push_back({degrees(row.lean[0]), degrees(row.lean[1])});
  return lean;
}

Json game_json(const Model& model, int64_t tower, const Game& game) {
  const Game start{.rows = starting_tower(model, tower)};
  Json moves = Json::array();
  for (const Move& move : game.moves) moves.push_back({{"row", move.row}, {"slot", move.slot}});
  Json all{{"turns", game.ending.turns},
           {"moves", moves},
           {"fell", game.ending.fell()},
           {"fall_row", game.ending.fall_row},
           {"tilt", {degrees(game.tilt[0]), degrees(game.tilt[1])}},
           {"block_in_hand", game.block_in_hand},
           {"margin", least_margin(game.rows, game.tilt)},
           {"contact", nullptr},
           {"line_of_gravity", nullptr},
           {"blocks", blocks_json(model, game)},
           {"lean", lean_json(game)},
           {"clearance", model.clearance},
           {"start", {{"blocks", blocks_json(model, start)}, {"lean", lean_json(start)}}}};
  if (game.ending.fell()) {
    const Support support = failed_support(game);
    const auto [x, y] = support.contact;
    if (support.has_contact()) all["contact"] = {{"x", {x.low, x.high}}, {"y", {y.low, y.high}}};
    all["line_of_gravity"] = support.line;
  }
  return all;
}

void print_moves(const Game& game) {
  if (game.moves.empty()) return;
  Table table{{"turn", "player", "row", "slot"}, {}};
  for (const Move& move : game.moves) {
    const size_t turn = table.rows.size() + 1;
    table.rows.push_back({std::to_string(turn), turn % 2 == 1 ? "first" : "second",
                          std::to_string(move.row), std::to_string(move.slot)});
  }
  fmt::print("{}\n", table.text());
}

std::string slots_text(const Model& model, const Game& game, int row) {
  std::string slots = "...";
  for (const int slot : {0, 1, 2}) {
    if (game.rows[row].mass[slot] == 0) continue;
    slots[slot] = shows_as_loose(model, game, row, slot) ? 'o' : '#';
  }
  return slots;
}

void print_position(const Model& model, const Game& game) {
  fmt::print(
      "At the last check, with the table tilted {:.3f} degrees towards x and {:.3f} towards y "
      "(lengths in mm):\n\n",
      degrees(game.tilt[0]), degrees(game.tilt[1]));
  const std::vector<Place> centres = row_centres(game);
  Table table{{"row", "slots", "x", "y", "margin"}, {}};
  const bool is_uneven = model.thickness_sd > 0;
  if (is_uneven) table.header.insert(table.header.end(), {"lean x", "lean y"});
  for (int row = static_cast<int>(game.rows.size()) - 1; row >= 0; --row) {
    const Support support = support_of(game.rows, game.tilt, row);
    table.rows.push_back(
        {std::to_string(row), slots_text(model, game, row), fmt::format("{:.2f}", centres[row][0]),
         fmt::format("{:.2f}", centres[row][1]),
         support.has_contact() ? fmt::format("{:.2f}", support.margin()) : "no contact"});
    if (!is_uneven) continue;
    for (const double lean : game.rows[row].lean) {
      table.rows.back().push_back(fmt::format("{:.2f}", degrees(lean)));
    }
  }
  fmt::print("{}\n", table.text());
  if (is_uneven) fmt::print("A loose block is drawn as o, and leans are in degrees.\n");
}

void print_cause(const Game& game) {
  const int row = game.ending.fall_row;
  fmt::print("The tower fell at row {} in turn {}, {}.\n", row, game.ending.turns + 1,
             game.block_in_hand ? "as the block came out" : "as the block was laid on top");
  const Support support = failed_support(game);
  if (!support.has_contact()) return fmt::print("Row {} does not touch the row below.\n", row);
  for (const int axis : {0, 1}) {
    const auto [low, high] = support.contact[axis];
    const double line = support.line[axis];
    if (low <= line && line <= high) continue;
    fmt::print(
        "The line of gravity of that row and all above meets its underside at {0} = {1:.2f} mm,\n"
        "{2:.3g} mm outside its contact, which spans {0} = {3:.2f} to {4:.2f} mm.\n",
        "xy"[axis], line, std::max(low - line, line - high), low, high);
  }
}

}  // namespace

void print_physical_replay(const Sweep& sweep, int64_t point, int64_t tower, bool json) {
  const Model model = Model::at(sweep, point);
  const Game game = play_game(model, tower);
  if (json) return print_json(game_json(model, tower, game));

  fmt::print("Tower {} at {}\n\n", tower, sweep.point_text(point));
  print_moves(game);
  print_position(model, game);
  if (game.ending.fell()) {
    print_cause(game);
  } else {
    fmt::print("The tower stood until no block could be taken.\n");
  }
  fmt::print("Completed turns: {}. The {} player wins.\n", game.ending.turns,
             game.ending.turns % 2 == 1 ? "first" : "second");
}

}  // namespace parlour::jenga
