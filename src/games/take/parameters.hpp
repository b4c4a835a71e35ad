// The parameters that the take studies and commands share.
#pragma once

#include <array>

#include "games/take/move_sets.hpp"
#include "study/study.hpp"

namespace parlour::take {

// A Grundy value is at most the number of moves, and is kept in 16 bits.
inline constexpr int64_t most_moves = 65'535;
// The search for a period takes up to ten bytes for each counter of the largest move.
inline constexpr int64_t largest_listed_move = 100'000'000;

constexpr auto words_of(Convention) {
  return std::to_array<Word<Convention>>(
      {{"normal", Convention::normal}, {"misere", Convention::misere}});
}

constexpr auto words_of(Sequence) {
  return std::to_array<Word<Sequence>>({{"wins", Sequence::wins},
                                        {"misere_wins", Sequence::misere_wins},
                                        {"grundy", Sequence::grundy}});
}

constexpr auto words_of(SetFamily) {
  return std::to_array<Word<SetFamily>>(
      {{"all", SetFamily::all}, {"symmetric", SetFamily::symmetric}});
}

namespace keys {
inline constexpr AxisKey<Value> moves{"moves"};
inline constexpr AxisKey<Convention> convention{"convention"};
inline constexpr AxisKey<Sequence> sequence{"sequence"};
inline constexpr AxisKey<int64_t> pile{"pile"};
inline constexpr AxisKey<Fraction> random_move_first{"random_move_first"};
inline constexpr AxisKey<Fraction> random_move_second{"random_move_second"};
inline constexpr AxisKey<int64_t> move_count{"move_count"};
inline constexpr AxisKey<int64_t> largest_move{"largest_move"};
inline constexpr AxisKey<SetFamily> family{"family"};
inline constexpr SettingKey<int64_t> max_piles{"max_piles"};
}  // namespace keys

Parameter finite_moves_parameter(std::string default_value);
// Also takes the named infinite sets.
Parameter any_moves_parameter();
Parameter convention_parameter();
Parameter sequence_parameter();
Parameter pile_parameter();
Parameter max_piles_parameter(std::string help);

// Reads a set as a result file holds it.
Moves stored_moves(std::string_view text);

}  // namespace parlour::take
