#include "games/jenga/physical/players.hpp"

#include <algorithm>
#include <cmath>

#include "games/jenga/physical/resting.hpp"

namespace parlour::jenga::physical {
namespace {

bool is_full(const Row& row) { return std::ranges::count(row.mass, 0.F) == 0; }

std::vector<Move> free_places(std::span<const Row> rows) {
  const int top = static_cast<int>(rows.size()) - 1;
  std::vector<Move> places;
  for (const int slot : {0, 1, 2}) {
    if (rows[top].mass[slot] == 0) places.push_back({top, slot});
  }
  return places;
}

// The first of the places that leave the greatest margin if they alone are given that mass.
Move safest_place(std::span<const Row> rows, std::span<const Move> places, float mass) {
  std::vector<Row> trial(rows.begin(), rows.end());
  std::vector<double> margins;
  for (const auto [row, slot] : places) {
    trial[row].mass[slot] = mass;
    lean_rows(trial);
    margins.push_back(std::floor(least_margin(trial, {}) * steps_in_a_mm + 0.5));
    trial[row] = rows[row];
  }
  return places[std::ranges::max_element(margins) - margins.begin()];
}

std::vector<Move> loose_among(const Model& model, std::span<const Row> rows,
                              std::span<const Move> legal) {
  std::vector<Move> loose;
  for (const Move move : legal) {
    if (is_loose(rows[move.row], move.slot, model.clearance)) loose.push_back(move);
  }
  return loose;
}

struct PickWords {
  uint32_t kind = 0;
  uint32_t choice = 0;
  uint32_t side = 0;
};

Move random_block(const Model& model, std::span<const Row> rows, std::span<const Move> legal,
                  PickWords words) {
  std::vector<int> full_rows;
  std::vector<Move> last_sides;
  for (const Move move : legal) {
    if (!is_full(rows[move.row])) last_sides.push_back(move);
    if (move.slot == 1) full_rows.push_back(move.row);
  }
  if (!model.picks_full_row(words.kind, static_cast<int>(full_rows.size()),
                            static_cast<int>(last_sides.size()))) {
    return last_sides[choice_of(words.choice, std::ssize(last_sides))];
  }
  const int row = full_rows[choice_of(words.choice, std::ssize(full_rows))];
  if (words.side >> 1 >= model.side_threshold) return {row, 1};
  return {row, words.side % 2 == 0 ? 0 : 2};
}

}  // namespace

std::vector<Move> legal_moves(std::span<const Row> playable) {
  std::vector<Move> moves;
  moves.reserve(3 * playable.size());
  for (int index = 0; index < std::ssize(playable); ++index) {
    const Row& row = playable[index];
    if (row.mass[1] == 0) continue;
    if (row.mass[0] > 0) moves.push_back({index, 0});
    if (is_full(row)) moves.push_back({index, 1});
    if (row.mass[2] > 0) moves.push_back({index, 2});
  }
  return moves;
}

Move pick_block(const Model& model, Player player, std::span<const Row> rows,
                std::span<const Move> legal, TowerRandom& random) {
  const PickWords words{random.word(), random.word(), random.word()};
  if (player == Player::random) return random_block(model, rows, legal, words);
  if (player == Player::careful) return careful_block(model, rows, legal);
  const std::vector<Move> loose = loose_among(model, rows, legal);
  if (loose.empty()) return random_block(model, rows, legal, words);
  return loose[choice_of(words.choice, std::ssize(loose))];
}

int pick_slot(Player player, std::span<const Row> rows, float mass, TowerRandom& random) {
  const uint32_t word = random.word();
  if (player == Player::careful) return careful_slot(rows, mass);
  const std::vector<Move> places = free_places(rows);
  return places[choice_of(word, std::ssize(places))].slot;
}

Move careful_block(const Model& model, std::span<const Row> rows, std::span<const Move> legal) {
  const std::vector<Move> loose = loose_among(model, rows, legal);
  return safest_place(rows, loose.empty() ? legal : loose, 0);
}

int careful_slot(std::span<const Row> rows, float mass) {
  return safest_place(rows, free_places(rows), mass).slot;
}

}  // namespace parlour::jenga::physical
