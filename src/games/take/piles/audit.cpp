// The literal rules play each sampled set from pile 0, as far as they can afford. If they find its
// period on the way, that carries them to any pile.

#include "games/take/piles/audit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "games/take/move_sets.hpp"

namespace parlour::take {
namespace {

constexpr int64_t piles_for_a_sample = 64;
constexpr int64_t most_piles_counted = 1'000'000;

class LiteralRow {
 public:
  LiteralRow(const Value& set, Sequence sequence, int64_t greatest_pile) {
    int64_t last = std::min(greatest_pile, int64_t{1} << 22);
    while (last > literal_reach(moves_ = moves_up_to(set, last))) last /= 2;
    const auto* listed = std::get_if<Moves>(&set);
    if (listed != nullptr && listed->back() < last / 2) {
      repeats_ = literal_periodicity(moves_, sequence, last / 2);
      if (repeats_.decided()) last = repeats_.preperiod + moves_.back() + repeats_.period - 1;
    }
    values_ = literal_values(moves_, sequence, last + 1);
  }

  bool reaches(int64_t pile) const { return repeats_.decided() || pile < std::ssize(values_); }
  int64_t played() const { return std::ssize(values_); }
  int64_t value(int64_t pile) const { return values_[like(pile)]; }
  int64_t winning_move(int64_t pile) const {
    return literal_winning_move(moves_, values_, like(pile));
  }

 private:
  int64_t like(int64_t pile) const {
    if (pile < std::ssize(values_)) return pile;
    const int64_t first = repeats_.preperiod + moves_.back();
    return first + (pile - first) % repeats_.period;
  }

  Moves moves_;
  Periodicity repeats_;
  std::vector<int32_t> values_;
};

// The part of a range of piles that is within reach, or the whole of a list.
Range reached_by(const LiteralRow& row, const Axis& piles) {
  const Progression* range = piles.progression();
  if (range == nullptr) return {0, piles.size()};
  int64_t count = 0;
  for (int64_t most = piles.size(); count < most;) {
    const int64_t middle = count + (most - count) / 2;
    const int64_t index = range->step < 0 ? piles.size() - 1 - middle : middle;
    if (row.reaches(piles.whole(index))) {
      count = middle + 1;
    } else {
      most = middle;
    }
  }
  return range->step < 0 ? Range{piles.size() - count, piles.size()} : Range{0, count};
}

// One set under one convention. Two of the checks return how many piles they covered.
class RowAudit {
 public:
  RowAudit(const PilesRequest& request, int64_t row, Audit& audit)
      : request_(request),
        piles_(request.piles),
        audit_(audit),
        row_(row),
        set_index_(row / request.conventions),
        set_(request.sets.value(set_index_)),
        sequence_(request.sequence_of(row)),
        wins_(set_, sequence_, request.greatest_pile),
        reached_(reached_by(wins_, piles_)) {}

  int64_t check_values() {
    if (!request_.stores_wins && !request_.stores_moves && !request_.stores_grundy) return 0;
    std::optional<LiteralRow> grundy;
    if (request_.stores_grundy) grundy.emplace(set_, Sequence::grundy, request_.greatest_pile);
    const int64_t samples = std::min(reached_.size(), piles_for_a_sample);
    int64_t checked = 0;
    for (int64_t sample = 0; sample < samples; ++sample) {
      const int64_t index =
          reached_.begin + (samples == reached_.size() ? sample : audit_.pick(reached_.size()));
      const int64_t pile = piles_.whole(index);
      if (!wins_.reaches(pile)) continue;
      ++checked;
      const int64_t point = row_ * piles_.size() + index;
      const auto expect = [&](std::string_view dataset, int64_t at, int64_t by_the_rules) {
        audit_.expect_equal(dataset, request_.sweep.point_text(point),
                            audit_.stored.whole(dataset, at), by_the_rules);
      };
      if (request_.stores_wins) expect("first_player_wins", point, wins_.value(pile));
      if (request_.stores_moves) expect("winning_move", point, wins_.winning_move(pile));
      if (grundy && grundy->reaches(pile)) {
        expect("grundy", set_index_ * piles_.size() + index, grundy->value(pile));
      }
    }
    return checked;
  }

  // A value that the rules do not show within their reach must not be given a pile there.
  void check_first_piles() {
    const LiteralRow grundy(set_, Sequence::grundy, request_.greatest_pile);
    const int64_t values = audit_.stored.size("first_pile") / request_.sets.size();
    const int64_t piles = std::min(grundy.played() - 1, request_.greatest_pile) + 1;
    std::vector<int64_t> firsts;
    for (int64_t pile = 0; pile < piles; ++pile) {
      if (grundy.value(pile) == std::ssize(firsts)) firsts.push_back(pile);
    }
    for (int64_t value = 0; value < std::max(values, std::ssize(firsts)); ++value) {
      const int64_t stored =
          value < values ? audit_.stored.whole("first_pile", set_index_ * values + value) : -1;
      const bool is_shown = value < std::ssize(firsts);
      if (!is_shown && stored >= piles && !grundy.reaches(request_.greatest_pile)) continue;
      audit_.expect_equal("first_pile",
                          fmt::format("moves={} grundy_value={}", text_of(set_), value), stored,
                          is_shown ? firsts[value] : -1);
    }
  }

  void check_powers() {
    const int64_t powers = powers_covered(request_.greatest_pile);
    int64_t losing = 0;
    for (int64_t power = 0, pile = 0; power < powers; ++power) {
      const int64_t end = int64_t{1} << power;
      if (end > 2 * most_piles_counted || !wins_.reaches(end - 1)) break;
      for (; pile < end; ++pile) losing += 1 - wins_.value(pile);
      audit_.expect_equal("losing_piles_below",
                          fmt::format("moves={} power={}", text_of(set_), power),
                          audit_.stored.whole("losing_piles_below", row_ * powers + power), losing);
    }
  }

  int64_t check_count() {
    Range part{reached_.begin, reached_.begin};
    int64_t losing = 0;
    int64_t greatest = 0;
    for (; part.size() < std::min(reached_.size(), most_piles_counted); ++part.end) {
      const int64_t pile = piles_.whole(part.end);
      if (!wins_.reaches(pile)) break;
      losing += 1 - wins_.value(pile);
      greatest = std::max(greatest, pile);
    }
    const std::string item = "moves=" + text_of(set_);
    if (part.size() == piles_.size()) {
      audit_.expect_equal("losing_piles", item, audit_.stored.whole("losing_piles", row_), losing);
    } else if (part.size() > 0) {
      // Only part of the count can be played, so the kernel is asked for that part.
      std::optional<TableShape> shape =
          shape_table(set_, sequence_, greatest, request_.max_piles, never_stop);
      if (!shape) return 0;
      audit_.expect_equal(
          "losing_piles", fmt::format("{} ({} of its piles)", item, part.size()),
          count_losing(WinsTable(std::move(*shape), never_stop), piles_, part, never_stop), losing);
    }
    return part.size();
  }

 private:
  const PilesRequest& request_;
  const Axis& piles_;
  Audit& audit_;
  int64_t row_;
  int64_t set_index_;
  Value set_;
  Sequence sequence_;
  LiteralRow wins_;
  Range reached_;
};

}  // namespace

std::string audit_piles(const PilesRequest& request, Audit& audit) {
  const int64_t rows = request.sets.size() * request.conventions;
  const int64_t piles = audit.sum_over_picks(rows, [&](int64_t index, Audit& own) {
    RowAudit row(request, index, own);
    if (request.stores_first_piles) row.check_first_piles();
    if (request.stores_powers) row.check_powers();
    const int64_t values = row.check_values();
    return std::max(values, row.check_count());
  });
  return fmt::format("{} piles of {} games played by the literal rules", with_commas(piles),
                     with_commas(std::min(rows, audit.samples)));
}

}  // namespace parlour::take
