#include "games/cribbage/map/audit.hpp"

#include <fmt/format.h>

#include "games/cribbage/map/cut.hpp"
#include "games/cribbage/referee.hpp"

namespace parlour::cribbage {
namespace {

class MapAudit {
 public:
  MapAudit(const Sweep& sweep, const MapStarts& starts, const Detail& detail, Audit& audit)
      : sweep_(sweep), starts_(starts), detail_(detail), audit_(audit) {}

  void check_stored_starts() {
    for (int64_t sample = 0; sample < audit_.samples; ++sample) {
      const int64_t position = audit_.pick(sweep_.points());
      const auto stored = [&](std::string_view dataset) {
        return sweep_.stores(dataset) ? audit_.stored.whole(dataset, position) : 0;
      };
      check(position, {static_cast<Outcome>(stored("outcome")), stored("games"), stored("period")},
            detail_);
    }
  }

  // The counts rest on the solver's list of unusual outcomes, so half the samples come from there.
  void check_solver() {
    const MapCut blocks(starts_, sweep_.shape(), detail_);
    const int64_t tiles = std::min<int64_t>({audit_.samples, blocks.tiles().count(), 4});
    Solver solver(starts_.max_games, detail_, starts_.periods);
    for (int64_t round = 0; round < tiles; ++round) {
      const int64_t tile = audit_.pick(blocks.tiles().count());
      const Range positions = blocks.tiles().range(tile);
      starts_.solve(blocks.tiles().slab(tile), solver);
      const std::vector<Fates::Unusual>& unusual = solver.fates.unusual;
      for (int64_t sample = round; sample < audit_.samples; sample += tiles) {
        const int64_t offset = audit_.pick(2) == 0 && !unusual.empty()
                                   ? unusual[audit_.pick(std::ssize(unusual))].position
                                   : audit_.pick(positions.size());
        const int64_t position = positions.begin + offset;
        const auto listed = std::ranges::find(unusual, offset, &Fates::Unusual::position);
        const Fraction multiplier = starts_.stakes(starts_.place_of(position).plane).multiplier;
        check(position, {listed != unusual.end() ? listed->outcome : usual_outcome(multiplier)},
              {.outcome = true});
      }
    }
  }

  void recount_cells(const MapBins& bins) {
    for (int64_t sample = 0; sample < std::min(audit_.samples, bins.cells()); ++sample) {
      const int64_t cell = bins.cells() <= audit_.samples ? sample : audit_.pick(bins.cells());
      const auto counts = count_by_the_rules(starts_.stakes(cell / bins.cells_per_plane()),
                                             bins.a.indices(cell / bins.b.count() % bins.a.count()),
                                             bins.b.indices(cell % bins.b.count()));
      if (!counts) continue;
      ++cells_recounted;
      for (size_t outcome = 0; outcome < counts->size(); ++outcome) {
        const std::string_view name = outcome_names[outcome];
        audit_.expect_equal(name, fmt::format("bin number {}", cell),
                            audit_.stored.whole(name, cell), (*counts)[outcome]);
      }
    }
  }

  int64_t starts_checked = 0;
  int64_t cells_recounted = 0;

 private:
  using Counts = std::array<int64_t, outcome_names.size()>;

  void check(int64_t position, const Fate& found, const Detail& known) {
    const auto [plane, row, column] = starts_.place_of(position);
    const std::optional<Fate> fate = referee_fate(starts_.a_at(row, column), starts_.b[column],
                                                  starts_.stakes(plane), starts_.max_games);
    if (!fate) return;
    ++starts_checked;
    const std::string item = sweep_.point_text(position);
    if (known.outcome) {
      audit_.expect_equal("outcome", item, static_cast<int64_t>(found.outcome),
                          static_cast<int64_t>(fate->outcome));
    }
    if (known.games) audit_.expect_equal("games", item, found.games, fate->games);
    if (known.period) audit_.expect_equal("period", item, found.period, fate->period);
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
  Audit& audit_;
};

}  // namespace

std::string audit_map(const Sweep& sweep, const MapStarts& starts, const MapBins& bins,
                      const Detail& detail, Audit& audit) {
  MapAudit checks(sweep, starts, detail, audit);
  if (detail.outcome || detail.games || detail.period) checks.check_stored_starts();
  if (!detail.outcome) checks.check_solver();
  checks.recount_cells(bins);
  return fmt::format("{} starts played and {} bins recounted by the literal rules",
                     checks.starts_checked, checks.cells_recounted);
}

}  // namespace parlour::cribbage
