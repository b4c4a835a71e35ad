#include <fmt/format.h>

#include <algorithm>

#include "games/take/cut.hpp"
#include "games/take/parameters.hpp"
#include "games/take/search/period_batch.hpp"
#include "study/exact.hpp"

namespace parlour::take {
namespace {

Sequence dearest_sequence(const Sweep& sweep) {
  const Axis& sequences = sweep.axis(keys::sequence);
  for (int64_t i = 0; i < sequences.size(); ++i) {
    if (typed<Sequence>(sequences.value(i)) == Sequence::grundy) return Sequence::grundy;
  }
  return Sequence::wins;
}

// A block is a run of sets, with every sequence for each, or with its own where they are linked.
// Frozen: see Plan.
Tiling periods_cut(const Sweep& sweep) {
  const Axis& sets = sweep.axis(keys::moves);
  const int64_t points_of_a_set = sweep.points() / sets.size();
  return {sweep.shape(), sets_in_block(sizes_of(sets), dearest_sequence(sweep)) * points_of_a_set};
}

class PeriodsPlan : public WholePointsPlan {
 public:
  explicit PeriodsPlan(const Sweep& sweep)
      : WholePointsPlan(sweep, periods_cut(sweep)),
        sets_(sweep.axis(keys::moves)),
        sizes_(sizes_of(sets_)),
        max_piles_(sweep.setting(keys::max_piles)),
        points_of_a_set_(sweep.points() / sets_.size()),
        dearest_(dearest_sequence(sweep)) {
    const Axis& sequences = sweep.axis(keys::sequence);
    for (int64_t i = 0; i < sequences.size(); ++i)
      sequences_.push_back(typed<Sequence>(sequences.value(i)));
  }

  Memory memory() const override {
    return {WholePointsPlan::memory().block + batch_memory(sizes_.largest_move, dearest_)};
  }
  std::optional<double> most_bytes_of_a_search() const override { return memory().block; }

  std::optional<std::string> why_not_reusable(const Sweep& /*earlier*/,
                                              const Sweep& /*ours*/) const override {
    if (sets_.is_listed() || sizes_.largest_move > largest_move_in_lanes) return std::nullopt;
    return "sets this small cost less to compute than to look up";
  }

  std::string audit(Audit& audit) const override {
    const int64_t played = audit.sum_over_picks(sweep_.points(), [&](int64_t point, Audit& own) {
      const Moves moves = std::get<Moves>(sweep_.at(keys::moves, point));
      const int64_t reach = std::min(max_piles_, literal_reach(moves) - moves.back());
      if (reach < 1) return 0;
      Periodicity stored{own.stored.whole("preperiod", point), own.stored.whole("period", point)};
      // What lies beyond the reach of the literal rules must at least not show up within it.
      if (reach < max_piles_) stored = stored.within(reach);
      const Periodicity by_rules = literal_periodicity(moves, sequence_at(point), reach);
      const std::string item = sweep_.point_text(point);
      own.expect_equal("preperiod", item, stored.preperiod, by_rules.preperiod);
      own.expect_equal("period", item, stored.period, by_rules.period);
      return 1;
    });
    return fmt::format("{} sequences played by the literal rules", with_commas(played));
  }

 private:
  double nanoseconds(int64_t /*point*/) const override { return rough_set_time(sizes_, dearest_); }

  // The lanes of a search all follow one sequence.
  void solve(const Unsolved& unsolved, Columns& columns) const override {
    const Column<int64_t> preperiod = columns.wholes("preperiod");
    const Column<int64_t> period = columns.wholes("period");
    std::map<Sequence, std::vector<int64_t>> points_of;
    for (const int64_t point : unsolved.points) points_of[sequence_at(point)].push_back(point);
    PollParts polls(unsolved.poll, static_cast<double>(points_of.size()));
    for (const auto& [sequence, points] : points_of) {
      const std::vector<Periodicity> found = search(sequence, points, polls.next(1));
      for (size_t i = 0; i < points.size(); ++i) {
        preperiod[points[i]] = found[i].preperiod;
        period[points[i]] = found[i].period;
      }
    }
  }

  Sequence sequence_at(int64_t point) const { return sequences_[point % std::ssize(sequences_)]; }

  // The points rise.
  std::vector<Periodicity> search(Sequence sequence, std::span<const int64_t> points,
                                  const Poll& poll) const {
    int64_t next_to_read = points.front() / points_of_a_set_;
    SetReader reader(sets_, next_to_read);
    auto point = points.begin();
    const auto next_set = [&]() -> const Moves& {
      for (; next_to_read < *point / points_of_a_set_; ++next_to_read) reader.next();
      ++point;
      ++next_to_read;
      return std::get<Moves>(reader.next());
    };
    return periodicities_of(next_set, std::ssize(points), sizes_.largest_move, sequence, max_piles_,
                            poll);
  }

  const Axis& sets_;
  SetSizes sizes_;
  int64_t max_piles_;
  int64_t points_of_a_set_;
  Sequence dearest_;
  std::vector<Sequence> sequences_;
};

}  // namespace

const Study& periods_study() {
  static const Study study{
      .name = "take.periods",
      .help = "The proven preperiod and period of each subtraction game",
      .item = "sequences",
      .parameters = {finite_moves_parameter(""), sequence_parameter(),
                     max_piles_parameter("a set is undecided if preperiod + period exceeds this")},
      .datasets = {{.name = "preperiod",
                    .dimensions = {"moves", "sequence"},
                    .help = "the least pile from which the values repeat, or -1 if undecided"},
                   {.name = "period",
                    .dimensions = {"moves", "sequence"},
                    .help = "the least distance at which the values repeat, or -1 if undecided"}},
      .limits = {"The search for one set runs on one thread."},
      .example = {.keys = "moves = { move_count = 3, up_to = 56 }\n"
                          "sequence = [\"wins\", \"grundy\"]\n",
                  .digest = "11ae704c3a249dcc"},
      .plan = make_plan<PeriodsPlan>};
  return study;
}

}  // namespace parlour::take
