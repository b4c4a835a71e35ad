#include "games/cribbage/map/audit.hpp"

#include <fmt/format.h>

#include "games/cribbage/map/cut.hpp"
#include "games/cribbage/referee.hpp"

namespace parlour::cribbage {
namespace {

class MapAudit {
 public:
  MapAudit(const Sweep& sweep, const MapStarts& starts, const Detail& detail)
      : sweep_(sweep), starts_(starts), detail_(detail) {}

  // Each check gives the number of starts or bins that the rules could play.
  int64_t check_stored_start(Audit& audit) const {
    const int64_t position = audit.pick(sweep_.points());
    const auto stored = [&](std::string_view dataset) {
      return sweep_.stores(dataset) ? audit.stored.whole(dataset, position) : 0;
    };
    return check(position,
                 {static_cast<Outcome>(stored("outcome")), stored("games"), stored("period")},
                 detail_, audit);
  }

  // The counts rest on the solver's list of unusual outcomes, so half the samples come from there.
  int64_t check_solver(Audit& audit) const {
    const MapCut blocks(starts_, sweep_.shape(), detail_);
    const int64_t tiles = std::min<int64_t>({audit.samples, blocks.tiles().count(), 4});
    return audit.sum_over(tiles, [&](int64_t round, Audit& own) {
      Solver solver(starts_.max_games, detail_, starts_.periods);
      const int64_t tile = own.pick(blocks.tiles().count());
      const Range positions = blocks.tiles().range(tile);
      starts_.solve(blocks.tiles().slab(tile), solver);
      const std::vector<Fates::Unusual>& unusual = solver.fates.unusual;
      int64_t checked = 0;
      for (int64_t sample = round; sample < own.samples; sample += tiles) {
        const int64_t offset = own.pick(2) == 0 && !unusual.empty()
                                   ? unusual[own.pick(std::ssize(unusual))].position
                                   : own.pick(positions.size());
        const int64_t position = positions.begin + offset;
        const auto listed = std::ranges::find(unusual, offset, &Fates::Unusual::position);
        const Fraction multiplier = starts_.stakes(starts_.place_of(position).plane).multiplier;
        checked +=
            check(position, {listed != unusual.end() ? listed->outcome : usual_outcome(multiplier)},
                  {.outcome = true}, own);
      }
      return checked;
    });
  }

  int64_t recount_cell(const MapBins& bins, int64_t cell, Audit& audit) const {
    const auto counts = count_by_the_rules(starts_.stakes(cell / bins.cells_per_plane()),
                                           bins.a.indices(cell / bins.b.count() % bins.a.count()),
                                           bins.b.indices(cell % bins.b.count()));
    if (!counts) return 0;
    for (size_t outcome = 0; outcome < counts->size(); ++outcome) {
      const std::string_view name = outcome_names[outcome];
      audit.expect_equal(name, fmt::format("bin number {}", cell), audit.stored.whole(name, cell),
                         (*counts)[outcome]);
    }
    return 1;
  }

 private:
  using Counts = std::array<int64_t, outcome_names.size()>;

  int64_t check(int64_t position, const Fate& found, const Detail& known, Audit& audit) const {
    const auto [plane, row, column] = starts_.place_of(position);
    const std::optional<Fate> fate = referee_fate(starts_.a_at(row, column), starts_.b[column],
                                                  starts_.stakes(plane), starts_.max_games);
    if (!fate) return 0;
    const std::string item = sweep_.point_text(position);
    if (known.outcome) {
      audit.expect_equal("outcome", item, static_cast<int64_t>(found.outcome),
                         static_cast<int64_t>(fate->outcome));
    }
    if (known.games) audit.expect_equal("games", item, found.games, fate->games);
    if (known.period) audit.expect_equal("period", item, found.period, fate->period);
    return 1;
  }

  // Gives up on a cell that would take too long.
  std::optional<Counts> count_by_the_rules(const Stakes& stakes, Range rows, Range columns) const {
    int64_t games_left = 3'000'000;
    if (rows.size() * columns.size() > games_left / 2) return std::nullopt;
    Counts counts{};
    for (int64_t row = rows.begin; row < rows.end; ++row) {
      for (int64_t column = columns.begin; column < columns.end; ++column) {
        const std::optional<Fate> fate =
            referee_fate(starts_.a_at(row, column), starts_.b[column], stakes, starts_.max_games);
        if (!fate || games_left < 0) return std::nullopt;
        games_left -= fate->games + fate->period;
        ++counts[index_of(fate->outcome)];
      }
    }
    return counts;
  }

  const Sweep& sweep_;
  const MapStarts& starts_;
  Detail detail_;
};

}  // namespace

std::string audit_map(const Sweep& sweep, const MapStarts& starts, const MapBins& bins,
                      const Detail& detail, Audit& audit) {
  const MapAudit checks(sweep, starts, detail);
  int64_t played = detail.outcome ? 0 : checks.check_solver(audit);
  if (detail.outcome || detail.games || detail.period) {
    played += audit.sum_over(audit.samples, [&](int64_t /*sample*/, Audit& own) {
      return checks.check_stored_start(own);
    });
  }
  const int64_t recounted = audit.sum_over_picks(
      bins.cells(), [&](int64_t cell, Audit& own) { return checks.recount_cell(bins, cell, own); });
  return fmt::format("{} starts played and {} bins recounted by the literal rules", played,
                     recounted);
}

}  // namespace parlour::cribbage
