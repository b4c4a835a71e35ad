#include <fmt/format.h>

#include <algorithm>

#include "games/take/cut.hpp"
#include "games/take/parameters.hpp"
#include "games/take/search/period_batch.hpp"
#include "study/plan.hpp"

namespace parlour::take {
namespace {

// A block is a run of sets, with every sequence for each.
class PeriodsPlan : public Plan {
 public:
  explicit PeriodsPlan(const Sweep& sweep)
      : sweep_(sweep),
        sets_(sweep.axis(keys::moves)),
        sizes_(sizes_of(sets_)),
        max_piles_(sweep.setting(keys::max_piles)),
        points_(sweep.points()) {
    for (int64_t point = 0; point < sweep.axis(keys::sequence).size(); ++point) {
      sequences_.push_back(sweep.at(keys::sequence, point));
    }
    const bool with_grundy = std::ranges::count(sequences_, Sequence::grundy) > 0;
    dearest_ = with_grundy ? Sequence::grundy : Sequence::wins;
    sets_in_block_ = sets_in_block(sizes_, dearest_);
  }

  int64_t chunk_size(std::string_view /*dataset*/) const override {
    return sets_in_block_ * std::ssize(sequences_);
  }
  double items() const override { return static_cast<double>(points_); }
  Memory memory() const override {
    const auto sets = static_cast<double>(std::min(sets_in_block_, sets_.size()));
    return {.block = batch_memory(sizes_.largest_move, dearest_) + 64 * sets};
  }

  int64_t blocks() const override { return divide_up(sets_.size(), sets_in_block_); }
  double weight(int64_t block) const override { return static_cast<double>(sets_of(block).size()); }

  void compute(int64_t block, BlockOutput& output) const override {
    const Range sets = sets_of(block);
    const int64_t width = std::ssize(sequences_);
    std::vector<int64_t> preperiods(sets.size() * width);
    std::vector<int64_t> periods(preperiods.size());
    for (int64_t column = 0; column < width; ++column) {
      SetReader reader(sets_, sets.begin);
      const std::vector<Periodicity> found = periodicities_of(
          [&]() -> const Moves& { return std::get<Moves>(reader.next()); }, sets.size(),
          sizes_.largest_move, sequences_[column], max_piles_,
          [&](double share) {
            const double done = (static_cast<double>(column) + share) / static_cast<double>(width);
            output.poll(share < 0 ? unknown_share : done);
          });
      for (int64_t row = 0; row < sets.size(); ++row) {
        preperiods[row * width + column] = found[row].preperiod;
        periods[row * width + column] = found[row].period;
      }
    }
    output.put("preperiod", sets.begin * width, preperiods);
    output.put("period", sets.begin * width, periods);
  }

  Table findings(const Stored& stored, const Totals& /*totals*/) const override {
    return point_findings(sweep_, stored, {"preperiod", "period"});
  }

  std::string audit(Audit& audit) const override {
    const int64_t samples = std::min(points_, audit.samples);
    int64_t played = 0;
    for (int64_t sample = 0; sample < samples; ++sample) {
      const int64_t point = samples == points_ ? sample : audit.pick(points_);
      const Moves moves = std::get<Moves>(sweep_.at(keys::moves, point));
      const int64_t reach = std::min(max_piles_, literal_reach(moves) - moves.back());
      if (reach < 1) continue;
      ++played;
      Periodicity stored{audit.stored.whole("preperiod", point),
                         audit.stored.whole("period", point)};
      // What lies beyond the reach of the literal rules must at least not show up within it.
      if (reach < max_piles_) stored = stored.within(reach);
      const Periodicity by_rules =
          literal_periodicity(moves, sequences_[point % std::ssize(sequences_)], reach);
      const std::string item = sweep_.point_text(point);
      audit.expect_equal("preperiod", item, stored.preperiod, by_rules.preperiod);
      audit.expect_equal("period", item, stored.period, by_rules.period);
    }
    return fmt::format("{} sequences played by the literal rules", with_commas(played));
  }

 private:
  Range sets_of(int64_t block) const {
    const int64_t first = block * sets_in_block_;
    return {first, first + std::min(sets_in_block_, sets_.size() - first)};
  }

  const Sweep& sweep_;
  const Axis& sets_;
  SetSizes sizes_;
  int64_t max_piles_;
  int64_t points_;
  std::vector<Sequence> sequences_;
  Sequence dearest_;
  int64_t sets_in_block_;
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
      .limits =
          {"The search for one set cannot be cut, so a run that stops in it begins it again."},
      .example = {.keys = "moves = { move_count = 3, up_to = 56 }\n"
                          "sequence = [\"wins\", \"grundy\"]\n",
                  .digest = "11ae704c3a249dcc"},
      .plan = make_plan<PeriodsPlan>};
  return study;
}

}  // namespace parlour::take
