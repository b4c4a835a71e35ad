// The choices of careful players, for a tower in each lane.
//
// Margins are compared to a micrometre, which single precision can barely do. So each choice is
// made in single precision, with a bound on the error. A few towers in a hundred are left in doubt,
// and are tried again in double precision. Any that are still in doubt are for the literal rule.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_PHYSICAL_CAREFUL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_PHYSICAL_CAREFUL_INL
#undef PARLOUR_JENGA_PHYSICAL_CAREFUL_INL
#else
#define PARLOUR_JENGA_PHYSICAL_CAREFUL_INL
#endif

#include <algorithm>
#include <span>
#include <vector>

#include "core/integers.hpp"
#include "games/jenga/physical/safest_block-inl.hpp"
#include "games/jenga/physical/safest_slot-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {

class CarefulPlayer {
 public:
  CarefulPlayer(const Model& model, int most_rows)
      : model_(model), choices_(most_rows), in_floats_(most_rows), in_doubles_(most_rows) {}

  // For each tower in `lanes`, 4 * row + slot of the block to take, or in_doubt. `loose` is above 0
  // for a tower that has a loose block in its playable rows.
  PerLane<int32_t> choose_block(const Surveyed<float>& towers, int playable, Ints loose,
                                LaneMask lanes) {
    const auto takes_loose = hn::Gt(loose, hn::Zero(ints));
    return hn::AllFalse(ints, hn::AndNot(takes_loose, lanes))
               ? search_blocks<false>(towers, playable, takes_loose, lanes)
               : search_blocks<true>(towers, playable, takes_loose, lanes);
  }

  // For each tower in `lanes`, the slot of the top row to lay the block in, or in_doubt.
  PerLane<int32_t> choose_slot(const Surveyed<float>& towers, const PerLane<float>& mass_in_hand,
                               LaneMask lanes) const {
    return settle(towers, lanes, [&]<class T>(const Surveyed<T>& some) HWY_ATTR {
      return safest_slot(model_, some, mass_in_hand);
    });
  }

 private:
  static constexpr int rows_in_word = 8;
  // Single precision settles too little in a taller tower to be worth trying.
  static constexpr int most_rows_in_floats = 56;

  BlockSearch<float>& search_in(float /*precision*/) { return in_floats_; }
  BlockSearch<double>& search_in(double /*precision*/) { return in_doubles_; }

  template <bool may_lean>
  PerLane<int32_t> search_blocks(const Surveyed<float>& towers, int playable, LaneMask takes_loose,
                                 LaneMask lanes) {
    mark_choices<may_lean>(towers.rows, towers.uneven, playable, takes_loose, lanes);
    const std::span<const PerLane<int32_t>> choices = list_choices();
    return settle(towers, lanes, [&]<class T>(const Surveyed<T>& some) HWY_ATTR {
      return search_in(T{}).template safest<may_lean>(model_, some, choices);
    });
  }

  template <class Choose>
  HWY_INLINE static PerLane<int32_t> settle(const Surveyed<float>& towers, LaneMask lanes,
                                            Choose choose) {
    Ints rough = hn::Set(ints, in_doubt);
    if (towers.top < most_rows_in_floats) rough = hn::ConvertTo(ints, choose(towers));
    PerLane<int32_t> chosen;
    chosen.set(rough);
    const uint32_t doubts = lane_bits(hn::And(lanes, hn::Eq(rough, hn::Set(ints, in_doubt))));
    const int half = lane_count() / 2;
    const hn::Rebind<int32_t, Tag<double>> narrow;
    for (const int first : {0, half}) {
      if ((doubts >> first & first_lanes(half)) == 0) continue;
      const Reals<double> fine = choose(
          Surveyed<double>{towers.rows, towers.uneven, towers.top, first, towers.is_crooked});
      hn::Store(hn::DemoteTo(narrow, fine), narrow, &chosen[first]);
    }
    chosen.set(hn::IfThenElse(lanes, chosen.get(), hn::Set(ints, in_doubt)));
    return chosen;
  }

  template <bool may_lean>
  HWY_INLINE void mark_choices(const LaneRow* rows, const UnevenRow* uneven, int playable,
                               LaneMask takes_loose, LaneMask lanes) {
    marks_.resize(divide_up(playable, rows_in_word));
    for (int word = 0; word < std::ssize(marks_); ++word) {
      const int lowest = word * rows_in_word;
      Ints loose = hn::Zero(ints);
      Ints sides = hn::Zero(ints);  // those that are legal
      for (int row = std::min(lowest + rows_in_word, playable) - 1; row >= lowest; --row) {
        loose =
            hn::ShiftLeft<4>(loose) | (uneven[row].loose.get() & hn::Set(ints, loose_slot_bits));
        if constexpr (may_lean) {
          // The bits of a mass are 0, or above any slot's bit.
          const auto has = [&](int slot)
                               HWY_ATTR { return hn::BitCast(ints, rows[row].mass[slot].get()); };
          const Ints present =
              lesser(has(0), hn::Set(ints, 0b001)) | lesser(has(2), hn::Set(ints, 0b100));
          sides = hn::ShiftLeft<4>(sides) | lesser(present, has(1));
        }
      }
      // A centre is legal if both its sides are.
      const Ints centres =
          hn::ShiftLeft<1>(sides) & hn::ShiftRight<1>(sides) & hn::Set(ints, 0x22222222);
      marks_[word].set(
          hn::IfThenElseZero(lanes, hn::IfThenElse(takes_loose, loose, sides | centres)));
    }
  }

  // Takes each tower's lowest mark, again and again until none has any.
  HWY_INLINE std::span<const PerLane<int32_t>> list_choices() {
    for (size_t count = 0;; ++count) {
      Ints lowest = hn::Zero(ints);
      Ints words_passed = hn::Zero(ints);
      auto is_looking = hn::Eq(lowest, hn::Zero(ints));
      for (PerLane<int32_t>& word : marks_) {
        const Ints bit = hn::IfThenElseZero(is_looking, hn::And(word.get(), hn::Neg(word.get())));
        is_looking = hn::And(is_looking, hn::Eq(word.get(), hn::Zero(ints)));
        word.set(hn::Xor(word.get(), bit));
        lowest = hn::Or(lowest, bit);
        words_passed = hn::Sub(words_passed, hn::VecFromMask(ints, is_looking));
      }
      if (hn::AllTrue(ints, is_looking)) return {choices_.data(), count};
      // A power of two has its place in the exponent of its float.
      const Ints exponent = hn::ShiftRight<23>(hn::BitCast(ints, hn::ConvertTo(floats, lowest)));
      const Ints choice =
          hn::Add(hn::ShiftLeft<5>(words_passed), hn::Sub(exponent, hn::Set(ints, 127)));
      choices_[count].set(hn::IfThenElse(is_looking, hn::Set(ints, no_choice), choice));
    }
  }

  const Model& model_;
  std::vector<PerLane<int32_t>> marks_;  // bit 4 * row + slot is set for each choice
  std::vector<PerLane<int32_t>> choices_;
  BlockSearch<float> in_floats_;
  BlockSearch<double> in_doubles_;
};

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
