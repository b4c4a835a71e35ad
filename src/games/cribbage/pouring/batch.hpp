// Plays or undoes one game in each of many starts of one total, in vector lanes.
#pragma once

#include "games/cribbage/pouring/starts.hpp"

namespace parlour::cribbage {

struct StartBatch {
  static constexpr size_t most_starts = 576;
  static constexpr size_t stride = most_starts + 16;  // a vector may run past the last start
  using Column = std::array<uint32_t, stride>;

  size_t count = 0;
  // A column for each player, poorest first, and then one of tags that stay with their starts.
  alignas(64) std::array<uint32_t, (most_players + 1) * stride> cells{};

  uint32_t* column(size_t index) { return &cells[index * stride]; }
  const uint32_t* column(size_t index) const { return &cells[index * stride]; }
};

struct BatchRules {
  // For a multiplier from 2 to total + 1.
  BatchRules(int player_count, uint32_t multiplier_used, uint32_t total_held);

  int players;
  uint32_t multiplier;
  uint32_t total;
  uint32_t most_to_win_with;
  // A multiple of the multiplier, times `inverse` modulo 2^32 and shifted down, is their quotient.
  uint32_t inverse;
  int shift;
};

// The players are given by their places in a start.
struct BatchGame {
  int winner;
  int loser;
  // To undo a game, the winner must hold a multiple of the multiplier. To play one, the winner must
  // be the poorer; if the loser cannot pay, or would be cleared, the start stays as it is.
  bool is_undone;
};

using BatchNumbers = std::array<int64_t, StartBatch::stride>;

// Adds the tag `first_tag` + i for each set bit i of the words, while there is room for a whole
// word's. Gives how many words it took.
size_t add_tags(int players, std::span<const uint64_t> words, uint32_t first_tag,
                StartBatch& starts);

// Fills in the holdings of the starts whose numbers are `base` plus their tags, which rise.
void write_holdings(int players, StartWalk& walk, int64_t base, StartBatch& starts);

// Leaves in `reached` only the starts that were not settled, settles them, and counts them.
int64_t settle_reached(std::span<uint64_t> reached, std::span<uint64_t> settled);

// The number of each start after the game. Only the players who sit it out need be in order.
void find_numbers(const BatchRules& rules, const StartNumbers& numbering, const StartBatch& starts,
                  BatchGame game, BatchNumbers& numbers);

// Copies the starts in which this player holds a multiple of the multiplier.
void copy_possible_winners(const BatchRules& rules, const StartBatch& starts, int player,
                           StartBatch& copied);

// Drops the starts whose flag is not 0.
void drop_flagged(const BatchRules& rules, const StartBatch::Column& flags, StartBatch& starts);

}  // namespace parlour::cribbage
