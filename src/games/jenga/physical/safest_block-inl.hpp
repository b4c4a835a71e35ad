// The block that a careful player takes, for a tower in each lane.
//
// The margin of any one row (loads-inl.hpp) is a bound on the least margin, and a few rows decide
// most choices. So the search bounds every choice by the tightest row, tries the most promising
// choice against all rows, bounds the others by the row that was then tightest, and repeats until
// no choice is left that could beat the best one tried.
//
// Margins are known only to within an error, which can leave a tower in doubt. But choices that are
// limited by a contact whose load they do not move tie to the bit, however that margin rounds.

// Highway includes this file once for each target.
#if defined(PARLOUR_JENGA_PHYSICAL_SAFEST_BLOCK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PARLOUR_JENGA_PHYSICAL_SAFEST_BLOCK_INL
#undef PARLOUR_JENGA_PHYSICAL_SAFEST_BLOCK_INL
#else
#define PARLOUR_JENGA_PHYSICAL_SAFEST_BLOCK_INL
#endif

#include <span>
#include <vector>

#include "games/jenga/physical/loads-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace parlour::jenga::physical::HWY_NAMESPACE {

template <class T>
class BlockSearch {
 public:
  explicit BlockSearch(int most_rows) : loads_(most_rows), candidates_(most_rows) {}

  // The first choice that leaves the greatest margin, or in_doubt. Each tower has its own in rising
  // order, and then no_choice. Only with `may_lean` can they be blocks that are not loose.
  template <bool may_lean>
  HWY_NOINLINE Reals<T> safest(const Model& model, const Surveyed<T>& towers,
                               std::span<const PerLane<int32_t>> choices) {
    const Extent<T> extent = loads_.template find<may_lean>(towers, tightest_choice_);
    loads_.template fetch_load<may_lean>(whole(tightest_choice_), tightest_);
    const std::span<Candidate<T>> candidates(candidates_.data(), choices.size());
    Reals<T> slope_change = all<T>(0);
    for (size_t i = 0; i < choices.size(); ++i) {
      const auto choice = hn::Load(numbers, &choices[i].lanes[towers.first_lane]);
      loads_.template describe<may_lean>(choice, candidates[i]);
      if constexpr (may_lean) {
        const auto& [x, y] = candidates[i].slope_change;
        slope_change = greater(slope_change, hn::Abs(x.get() + y.get()));
      }
    }
    const Reals<T> error = extent.margin_error(model, towers.top + 1, slope_change);

    const Reals<T> none = all<T>(no_choice);
    Trial tried{none, all<T>(-no_limit), all<T>(-no_limit), none};
    Trial best = tried;
    Flags<T> doubt = hn::Not(error < all<T>(largest_error));
    for (;;) {
      const Reals<T> next = prune<may_lean>(candidates, tried, best, error);
      const Flags<T> goes_on = hn::AndNot(doubt, next > none);
      if (hn::AllFalse(tag, goes_on)) return hn::IfThenElse(doubt, all<T>(in_doubt), best.choice);
      tried = try_choice<may_lean>(towers, next, error);
      const Flags<T> wins = hn::And(goes_on, tried.beats(best));
      doubt = hn::Or(doubt, hn::AndNot(hn::Or(wins, best.beats(tried)), goes_on));
      best.take(wins, tried);
    }
  }

 private:
  static constexpr Tag<T> tag{};
  static constexpr auto numbers = Loads<T>::numbers;
  // A larger error would settle few choices, and a load less a block could round to 0.
  static constexpr double largest_error = 0.01;

  // A choice that has been tried against all rows.
  struct Trial {
    Reals<T> choice;
    Reals<T> fewest_steps;
    Reals<T> most_steps;
    // 4 * row + axis, if that contact is surely the tightest and the choice leaves its margin as it
    // was. Otherwise no_choice.
    Reals<T> fixed_limit;

    HWY_INLINE Flags<T> beats(const Trial& other) const {
      const Flags<T> ties = hn::And(fixed_limit == other.fixed_limit, fixed_limit >= all<T>(0));
      const Flags<T> matches = hn::Or(ties, fewest_steps >= other.most_steps);
      return hn::Or(fewest_steps > other.most_steps, hn::And(matches, choice < other.choice));
    }
    HWY_INLINE void take(Flags<T> lanes, const Trial& other) {
      choice = hn::IfThenElse(lanes, other.choice, choice);
      fewest_steps = hn::IfThenElse(lanes, other.fewest_steps, fewest_steps);
      most_steps = hn::IfThenElse(lanes, other.most_steps, most_steps);
      fixed_limit = hn::IfThenElse(lanes, other.fixed_limit, fixed_limit);
    }
  };

  HWY_INLINE static auto whole(Reals<T> values) {
    if constexpr (sizeof(T) == sizeof(int32_t)) {
      return hn::ConvertTo(numbers, values);
    } else {
      return hn::DemoteTo(numbers, values);
    }
  }

  // Bounds the candidates by the tightest row, and drops `tried` and those that cannot win. Gives
  // the most promising of the rest, or no_choice.
  template <bool may_lean>
  HWY_INLINE Reals<T> prune(std::span<Candidate<T>> candidates, const Trial& tried,
                            const Trial& best, Reals<T> error) const {
    const Reals<T> step = all<T>(1 / steps_in_a_mm);
    const Reals<T> to_match = (best.fewest_steps - all<T>(0.5)) * step - error;
    const Reals<T> to_beat = to_match + step;
    const Reals<T> tightest_choice = tightest_choice_;
    const Flags<T> is_limited_in_x = tried.fixed_limit == tightest_choice;
    const Reals<T> end_of_ties =
        hn::IfThenElse(tried.fixed_limit < all<T>(0), tried.choice, tightest_choice);
    Reals<T> next = all<T>(no_choice);
    Reals<T> greatest = all<T>(-no_limit);
    for (Candidate<T>& candidate : candidates) {
      const Reals<T> choice = candidate.choice.get();
      Flags<T> ties = hn::And(choice > tried.choice, choice < end_of_ties);
      if constexpr (may_lean) {
        const auto& [x, y] = candidate.slope_change;
        ties = hn::And(ties, hn::IfThenElse(is_limited_in_x, x.get(), y.get()) == all<T>(0));
      }
      const Reals<T> margin =
          EasedLoad<T, may_lean>(tightest_, tightest_choice, candidate).margin();
      const Reals<T> lower = lesser(margin, candidate.bound.get());
      const Reals<T> needed = hn::IfThenElse(choice < best.choice, to_match, to_beat);
      const Flags<T> stays = hn::AndNot(hn::Or(ties, choice == tried.choice), lower >= needed);
      const Reals<T> bound = hn::IfThenElse(stays, lower, all<T>(-no_limit));
      candidate.bound.set(bound);
      next = hn::IfThenElse(bound > greatest, choice, next);
      greatest = greater(greatest, bound);
    }
    return next;
  }

  // Also finds the row that the choice leaves tightest.
  template <bool may_lean>
  HWY_INLINE Trial try_choice(const Surveyed<T>& towers, Reals<T> choice, Reals<T> error) {
    Candidate<T> candidate;
    loads_.template describe<may_lean>(whole(choice), candidate);
    const Reals<T> edge =
        loads_.template margin_to_new_edges<may_lean>(whole(choice), candidate, towers.is_crooked);

    Reals<T> least = all<T>(no_limit);
    Reals<T> second_least = edge;
    Reals<T> tightest_choice = all<T>(0);
    Reals<T> first_choice = all<T>(0);
    for (int row = 0; row <= towers.top; ++row) {
      const Reals<T> margin = EasedLoad<T, may_lean>(loads_[row], first_choice, candidate).margin();
      tightest_choice = hn::IfThenElse(margin < least, first_choice, tightest_choice);
      second_least = lesser(second_least, greater(least, margin));
      least = lesser(least, margin);
      first_choice += all<T>(4);
    }
    tightest_choice_ = tightest_choice;
    loads_.template fetch_load<may_lean>(whole(tightest_choice), tightest_);

    const EasedLoad<T, may_lean> tightest(tightest_, tightest_choice, candidate);
    const Flags<T> is_y = tightest.margin(1) < tightest.margin(0);
    second_least = lesser(second_least, greater(tightest.margin(0), tightest.margin(1)));
    const Flags<T> is_clear = second_least - error > least + error;
    Flags<T> is_fixed = hn::And(is_clear, choice < tightest_choice);
    if constexpr (may_lean) {
      const auto& [x, y] = candidate.slope_change;
      is_fixed = hn::And(is_fixed, hn::IfThenElse(is_y, y.get(), x.get()) == all<T>(0));
    }
    const Reals<T> margin = lesser(least, edge);
    const Reals<T> contact = tightest_choice + hn::IfThenElseZero(is_y, all<T>(1));
    return {choice, steps_of<T>(margin - error), steps_of<T>(margin + error),
            hn::IfThenElse(is_fixed, contact, all<T>(no_choice))};
  }

  Loads<T> loads_;
  std::vector<Candidate<T>> candidates_;
  Load<T> tightest_;
  Reals<T> tightest_choice_;  // 4 times its row
};

}  // namespace parlour::jenga::physical::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
