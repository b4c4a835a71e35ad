#include <cstring>
#include <numeric>

#include "core/parallel.hpp"
#include "games/cribbage/map/audit.hpp"
#include "games/cribbage/map/cut.hpp"
#include "games/cribbage/parameters.hpp"
#include "study/plan.hpp"

namespace parlour::cribbage {
namespace {

bool is_count(std::string_view dataset) { return std::ranges::count(outcome_names, dataset) > 0; }

class MapPlan : public Plan {
 public:
  explicit MapPlan(const Sweep& sweep)
      : sweep_(sweep),
        detail_{sweep.stores("outcome"), sweep.stores("games"), sweep.stores("period")},
        starts_(sweep),
        bins_(starts_, sweep.setting(keys::bins)),
        cut_(starts_, sweep.shape(), detail_) {
    require_rounding_for_fractions(sweep);
    if (starts_.are_linked() && sweep.setting(keys::bins) != 1) {
      sweep.refuse("bins",
                   "linked a and b are a list of starts, which is counted whole; leave bins at 1");
    }
  }

  std::vector<Axis> dimensions(const Totals& /*totals*/) const override {
    return {bins_.a.scale("a_bin", starts_.a), bins_.b.scale("b_bin", starts_.b)};
  }
  int64_t chunk_size(std::string_view dataset) const override {
    return is_count(dataset) ? usual_chunk_size : cut_.tiles().tile_size();
  }

  double items() const override { return static_cast<double>(sweep_.points()); }
  Memory memory() const override {
    const bool keeps_factors =
        has_doubling_periods() && !starts_.periods.covers(starts_.largest_total());
    const double factors = std::min<double>(items(), Doubling::most_totals_kept) * 250;
    return {.block = (keeps_factors ? 24 : 12) * static_cast<double>(cut_.tiles().tile_size()) +
                     (keeps_factors ? factors : 0),
            .shared = (has_doubling_periods() ? starts_.periods.bytes() : 0) +
                      20 * static_cast<double>(bins_.cells()) +
                      48 * static_cast<double>(bins_.a.count() + bins_.b.count())};
  }

  int64_t blocks() const override { return cut_.count(); }
  double weight(int64_t block) const override {
    const Range positions = cut_.positions_of(block);
    MapStarts::Place middle = starts_.place_of(positions.begin + positions.size() / 2);
    if (positions.size() >= starts_.b.size()) middle.column = starts_.b.size() / 2;
    if (positions.size() >= starts_.a.size() * starts_.b.size()) middle.row = starts_.a.size() / 2;
    return 1e9 * cut_.seconds(middle, positions.size());
  }

  void build_shared_tables(const Poll& /*poll*/) const override {
    if (has_doubling_periods()) starts_.periods.fill_all();
  }

  void compute(int64_t block, BlockOutput& output) const override {
    if (copies_twin() && output.twin() != nullptr) return copy_tiles(block, output);
    Solver solver(starts_.max_games, detail_, starts_.periods);
    const auto size = static_cast<double>(cut_.positions_of(block).size());
    solver.progress = Pacer(output, size, starts_between_polls);
    MapStarts::Recall recall;
    if (output.has_earlier()) {
      recall = [&](int64_t plane, const Slab& rectangle, int64_t position) {
        return recall_counts(plane, rectangle, solver, output) ||
               recall_starts(plane, rectangle, position, solver, output);
      };
    }
    MapBins::Counts counts;
    const Range tiles = cut_.tiles_of(block);
    for (int64_t tile = tiles.begin; tile < tiles.end; ++tile) {
      starts_.solve(cut_.tiles().slab(tile), solver, recall);
      const int64_t first = cut_.tiles().range(tile).begin;
      const Fates& fates = solver.fates;
      if (detail_.outcome) output.put("outcome", first, std::span(fates.outcomes));
      fates.games.put(output, "games", first);
      fates.periods.put(output, "period", first);
      bins_.count(fates.unusual, first, counts);
      solver.progress.poll();
    }
    MapBins::add(counts, output.totals);
  }

  void finish(const Totals& totals, Output& output) const override {
    Shape shape = sweep_.shape();
    shape.resize(shape.size() - (starts_.are_linked() ? 1 : 2));
    shape.insert(shape.end(), {bins_.a.count(), bins_.b.count()});
    const Tiling chunks(shape, usual_chunk_size);
    for_each_in_parallel(chunks.count(),
                         [&](int64_t chunk) { bins_.put(totals, chunks.range(chunk), output); });
  }

  Table findings(const Stored& /*stored*/, const Totals& totals) const override {
    Table table{{"multiplier", "rounding"}, {}, starts_.planes()};
    table.header.insert(table.header.end(), outcome_names.begin(), outcome_names.end());
    for (const int64_t plane : spread_indices(starts_.planes(), 9)) {
      const int64_t point = plane * starts_.a.size() * starts_.b.size();
      std::vector<std::string>& cells = table.rows.emplace_back();
      cells.push_back(label_of(sweep_.value_at(point, "multiplier")));
      cells.push_back(label_of(sweep_.value_at(point, "rounding")));
      for (const int64_t count : bins_.in_plane(totals, plane)) cells.push_back(with_commas(count));
    }
    int64_t undecided = 0;
    for (const auto& [key, counts] : totals.all("undecided"))
      undecided += std::reduce(counts.begin(), counts.end());
    if (undecided > 0) table.notes.push_back(undecided_remark(sweep_, undecided));
    return table;
  }

  std::string audit(Audit& audit) const override {
    return audit_map(sweep_, starts_, bins_, detail_, audit);
  }

  std::optional<std::string> why_not_reusable(const Sweep& earlier,
                                              const Sweep& ours) const override {
    if (!has_our_counts(earlier) && !earlier.stores("outcome")) return "it does not store outcome";
    return Plan::why_not_reusable(earlier, ours);
  }

  double share_saved_by(const EarlierPoint& earlier, int64_t point) const override {
    return has_our_counts(*earlier.sweep) || is_worth_copying(starts_.place_of(point)) ? 1 : 0;
  }

  bool copies_twin() const override { return detail_.outcome; }

 private:
  // The counts follow from the outcomes.
  void copy_tiles(int64_t block, BlockOutput& output) const {
    MapBins::Counts counts;
    const Range tiles = cut_.tiles_of(block);
    for (int64_t tile = tiles.begin; tile < tiles.end; ++tile) {
      const Range positions = cut_.tiles().range(tile);
      for (const char* dataset : {"outcome", "games", "period"})
        output.copy_from_twin(dataset, positions);
      bins_.count(unusual_in(output.twin()->bytes("outcome", positions), positions.begin),
                  positions.begin, counts);
    }
    MapBins::add(counts, output.totals);
  }

  std::vector<Fates::Unusual> unusual_in(std::span<const int8_t> outcomes, int64_t first) const {
    std::vector<Fates::Unusual> unusual;
    for (int64_t at = 0; at < std::ssize(outcomes);) {
      const int64_t plane = (first + at) / starts_.plane_size();
      const int64_t end =
          std::min((plane + 1) * starts_.plane_size() - first, std::ssize(outcomes));
      const auto usual = static_cast<int8_t>(usual_outcome(starts_.stakes(plane).multiplier));
      std::array<int8_t, 128> all_usual{};
      all_usual.fill(usual);
      for (; at < end; at = std::min(at + std::ssize(all_usual), end)) {
        const std::span some = outcomes.subspan(at, std::min(std::ssize(all_usual), end - at));
        if (std::memcmp(some.data(), all_usual.data(), some.size()) == 0) continue;
        for (int64_t i = 0; i < std::ssize(some); ++i) {
          if (some[i] != usual)
            unusual.push_back({static_cast<int32_t>(at + i), static_cast<Outcome>(some[i])});
        }
      }
    }
    return unusual;
  }

  bool has_doubling_periods() const {
    return detail_.period && sweep_.axis(keys::multiplier).index_of(Fraction{2});
  }

  // Whether each of its planes has all that this sweep wants of one.
  bool has_our_counts(const Sweep& earlier) const {
    return sweep_.store.empty() && earlier.axis(keys::a) == sweep_.axis(keys::a) &&
           earlier.axis(keys::b) == sweep_.axis(keys::b) &&
           earlier.is_linked(keys::a.name) == starts_.are_linked();
  }

  // Finding and reading a start takes about a microsecond, and so does factoring a total of 2^32.
  bool is_worth_copying(const MapStarts::Place& place) const {
    const int64_t total = starts_.a_at(place.row, place.column) + starts_.b[place.column];
    if (starts_.stakes(place.plane).multiplier == Fraction{2} && total < int64_t{1} << 32)
      return false;
    const int64_t size = cut_.tiles().tile_size();
    return cut_.seconds(place, size) > 1e-6 * static_cast<double>(size);
  }

  // The rectangle that holds a plane's first start brings in the counts of the whole plane.
  bool recall_counts(int64_t plane, const Slab& rectangle, Solver& solver,
                     BlockOutput& output) const {
    if (!sweep_.store.empty()) return false;
    const std::optional<EarlierPoint> earlier = output.earlier(plane * starts_.plane_size());
    if (!earlier || !has_our_counts(*earlier->sweep)) return false;
    if (rectangle.rows.begin == 0 && rectangle.columns.begin == 0)
      bins_.restore(*earlier, plane, output.totals);
    solver.progress.count(rectangle.rows.size() * rectangle.columns.size());
    return true;
  }

  bool recall_starts(int64_t plane, const Slab& rectangle, int64_t position, Solver& solver,
                     BlockOutput& output) const {
    const auto& [rows, columns] = rectangle;
    if (!is_worth_copying({plane, rows.begin, columns.begin}) &&
        !is_worth_copying({plane, rows.end - 1, columns.end - 1}))
      return false;
    const Outcome usual = usual_outcome(starts_.stakes(plane).multiplier);
    for (int64_t row = rows.begin; row < rows.end; ++row) {
      for (int64_t column = columns.begin; column < columns.end; ++column, ++position) {
        const std::optional<EarlierPoint> earlier =
            output.earlier(plane * starts_.plane_size() + row * starts_.b.size() + column);
        if (!earlier || !earlier->sweep->stores("outcome")) {
          solver.add(std::array{starts_.a_at(row, column)}, std::array{starts_.b[column]},
                     position);
          continue;
        }
        const Fate fate{static_cast<Outcome>(earlier->whole("outcome")),
                        detail_.games ? earlier->whole("games") : 0,
                        detail_.period ? earlier->whole("period") : 0};
        solver.fates.set(position, fate, usual);
        solver.progress.count();
      }
    }
    return true;
  }

  const Sweep& sweep_;
  Detail detail_;
  MapStarts starts_;
  MapBins bins_;
  MapCut cut_;
};

Parameter amount_parameter(AxisKey<int64_t> key, const std::string& player) {
  return declare(key, {.help = "what " + player + " holds at the start",
                       .most = {largest_amount},
                       .is_summed_over = true});
}

std::vector<Dataset> map_datasets() {
  std::vector<Dataset> datasets = outcome_counts({"multiplier", "rounding", "a_bin", "b_bin"});
  const std::vector<std::string> axes{"multiplier", "rounding", "a", "b"};
  datasets.push_back({.name = "outcome",
                      .type = Type::int8,
                      .dimensions = axes,
                      .help = "how play turns out",
                      .presence = Presence::by_default,
                      .flags = {outcome_names.begin(), outcome_names.end()}});
  datasets.push_back({.name = "games",
                      .type = Type::int32,
                      .dimensions = axes,
                      .help = "games until play ends or its cycle begins; max_games if undecided",
                      .presence = Presence::by_default});
  datasets.push_back({.name = "period",
                      .dimensions = axes,
                      .help = "games in the cycle; 0 if play ends, -1 if undecided",
                      .presence = Presence::by_default});
  return datasets;
}

}  // namespace

const Study& map_study() {
  static const Study study{
      .name = "cribbage.map",
      .help =
          "How play turns out from every start (a, b), after how many games, and with what "
          "period.",
      .item = "starts",
      .parameters = {multiplier_parameter(), rounding_parameter(), amount_parameter(keys::a, "A"),
                     amount_parameter(keys::b, "B"), max_games_parameter(),
                     declare(
                         keys::bins,
                         {.help =
                              "a and b are each divided into this many bins, in which the outcomes "
                              "are counted; that gives a picture of a map too big to store",
                          .default_value = "1",
                          .least = {1},
                          .most = {1'000'000}})},
      .datasets = map_datasets(),
      .limits = {"The counts take about 20 bytes of memory for each bin of each multiplier and "
                 "rounding.",
                 "The games of one start follow from one another, so it runs on one thread. "
                 "Finding that a start is undecided takes two to three times max_games games."},
      .example = {.keys = "multiplier = [2, 3, \"5/2\", \"3/2\"]\n"
                          "rounding = \"nearest\"\n"
                          "a = { from = 1, to = 300 }\n"
                          "b = { from = 1, to = 400 }\n"
                          "bins = 10\n",
                  .digest = "f88b2aa2a0db4039"},
      .plan = make_plan<MapPlan>};
  return study;
}

}  // namespace parlour::cribbage
