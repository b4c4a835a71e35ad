#include <fmt/format.h>

#include <algorithm>

#include "games/take/cut.hpp"
#include "games/take/parameters.hpp"
#include "games/take/search/period_batch.hpp"
#include "study/plan.hpp"

namespace parlour::take {
namespace {

// A block is a run of sets, with every sequence for each, or with its own where they are linked.
class PeriodsPlan : public Plan {
 public:
  explicit PeriodsPlan(const Sweep& sweep)
      : sweep_(sweep),
        sets_(sweep.axis(keys::moves)),
        sizes_(sizes_of(sets_)),
        max_piles_(sweep.setting(keys::max_piles)),
        points_(sweep.points()),
        width_(points_ / sets_.size()) {
    const Axis& sequences = sweep.axis(keys::sequence);
    for (int64_t i = 0; i < sequences.size(); ++i)
      sequences_.push_back(typed<Sequence>(sequences.value(i)));
    const bool with_grundy = std::ranges::count(sequences_, Sequence::grundy) > 0;
    dearest_ = with_grundy ? Sequence::grundy : Sequence::wins;
    sets_in_block_ = sets_in_block(sizes_, dearest_);
  }

  int64_t chunk_size(std::string_view /*dataset*/) const override {
    return sets_in_block_ * width_;
  }
  double items() const override { return static_cast<double>(points_); }
  Memory memory() const override {
    const auto sets = static_cast<double>(std::min(sets_in_block_, sets_.size()));
    return {.block = batch_memory(sizes_.largest_move, dearest_) + 64 * sets};
  }
  std::optional<double> most_bytes_of_a_search() const override { return memory().block; }

  int64_t blocks() const override { return divide_up(sets_.size(), sets_in_block_); }
  double weight(int64_t block) const override {
    return static_cast<double>(sets_of(block).size() * width_) * rough_set_time(sizes_, dearest_);
  }

  void compute(int64_t block, BlockOutput& output) const override {
    const Range sets = sets_of(block);
    const Range points{sets.begin * width_, sets.end * width_};
    std::vector<int64_t> preperiods(points.size());
    std::vector<int64_t> periods(points.size());
    std::map<Sequence, std::vector<int64_t>> unknown;  // places in those lists
    for (int64_t i = 0; i < points.size(); ++i) {
      if (const std::optional<EarlierPoint> earlier = output.earlier(points.begin + i)) {
        preperiods[i] = earlier->whole("preperiod");
        periods[i] = earlier->whole("period");
      } else {
        unknown[sequence_at(points.begin + i)].push_back(i);
      }
    }
    PollParts polls(output, static_cast<double>(unknown.size()));
    for (const auto& [sequence, places] : unknown) {
      const std::vector<Periodicity> found = search(sets.begin, sequence, places, polls.next(1));
      for (size_t i = 0; i < places.size(); ++i) {
        preperiods[places[i]] = found[i].preperiod;
        periods[places[i]] = found[i].period;
      }
    }
    output.put("preperiod", points.begin, preperiods);
    output.put("period", points.begin, periods);
  }

  std::optional<std::string> objection_to(const Sweep& /*earlier*/,
                                          const Sweep& /*ours*/) const override {
    if (sets_.is_listed() || sizes_.largest_move > largest_move_in_lanes) return std::nullopt;
    return "sets this small cost less to compute than to look up";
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
      const Periodicity by_rules = literal_periodicity(moves, sequence_at(point), reach);
      const std::string item = sweep_.point_text(point);
      audit.expect_equal("preperiod", item, stored.preperiod, by_rules.preperiod);
      audit.expect_equal("period", item, stored.period, by_rules.period);
    }
    return fmt::format("{} sequences played by the literal rules", with_commas(played));
  }

 private:
  Sequence sequence_at(int64_t point) const { return sequences_[point % std::ssize(sequences_)]; }

  // For the points at these rising places, counted from the first point of `first_set`.
  std::vector<Periodicity> search(int64_t first_set, Sequence sequence,
                                  std::span<const int64_t> places, const Poll& poll) const {
    SetReader reader(sets_, first_set);
    int64_t sets_read = 0;
    auto place = places.begin();
    const auto next_set = [&]() -> const Moves& {
      for (; sets_read < *place / width_; ++sets_read) reader.next();
      ++place;
      ++sets_read;
      return std::get<Moves>(reader.next());
    };
    return periodicities_of(next_set, std::ssize(places), sizes_.largest_move, sequence, max_piles_,
                            poll);
  }

  Range sets_of(int64_t block) const {
    const int64_t first = block * sets_in_block_;
    return {first, first + std::min(sets_in_block_, sets_.size() - first)};
  }

  const Sweep& sweep_;
  const Axis& sets_;
  SetSizes sizes_;
  int64_t max_piles_;
  int64_t points_;
  int64_t width_;  // the points of each set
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
      .limits = {"The search for one set cannot be saved part way, so a run that stops in it "
                 "begins it again."},
      .example = {.keys = "moves = { move_count = 3, up_to = 56 }\n"
                          "sequence = [\"wins\", \"grundy\"]\n",
                  .digest = "11ae704c3a249dcc"},
      .plan = make_plan<PeriodsPlan>};
  return study;
}

}  // namespace parlour::take
