#include "games/cribbage/map/cut.hpp"

#include "study/plan.hpp"

namespace parlour::cribbage {

MapCut::MapCut(const MapStarts& starts, const Shape& shape, const Detail& detail)
    : starts_(starts), detail_(detail), tiles_(Tiling::even(shape, tile_size())) {
  // Short blocks share out evenly. Long ones are worth it where starts share the factoring of their
  // totals, or where there would be a great many.
  while (count() > 1) {
    const int64_t size = tiles_per_block_ * tiles_.tile_size();
    const double doubled = most_seconds(2 * size);
    const bool pays = doubled < 1.5 * most_seconds(size) || count() > 1'000'000;
    if (doubled > (pays ? 1 : 0.01)) break;
    tiles_per_block_ *= 2;
  }
}

int64_t MapCut::tile_size() const {
  const bool stores_starts = detail_.outcome || detail_.games || detail_.period;
  int64_t size = stores_starts ? Plan::usual_chunk_size : int64_t{1} << 20;
  // With fewer starts than this, the lanes would stand idle.
  while (size > 32 && most_seconds(size) > 0.5) size /= 2;
  return size;
}

Range MapCut::tiles_of(int64_t block) const {
  const int64_t first = block * tiles_per_block_;
  return {first, std::min(first + tiles_per_block_, tiles_.count())};
}

Range MapCut::positions_of(int64_t block) const {
  const Range some = tiles_of(block);
  return {tiles_.range(some.begin).begin, tiles_.range(some.end - 1).end};
}

Workload MapCut::workload(const MapStarts::Place& place, int64_t size) const {
  const Amounts& a = starts_.a;
  const Amounts& b = starts_.b;
  const int64_t width = std::min(size, b.size());
  const int64_t height = std::min(size / width, a.size());
  const bool by_rows = a.step() == 0 || (b.step() != 0 && width >= std::min<int64_t>(height, 256));
  const int64_t step = by_rows ? b.step() : a.step();
  const int64_t line_size = by_rows ? width : height;
  const bool has_lines = !starts_.are_linked() && step != 0 && line_size >= 32;
  const bool has_diagonals = a.step() != 0 && std::abs(a.step()) == std::abs(b.step()) &&
                             std::min(width, height) > 1 && width < 1 << 16;
  return {.stakes = starts_.stakes(place.plane),
          .a = starts_.a_at(place.row, place.column),
          .b = b[place.column],
          .max_games = starts_.max_games,
          .starts = static_cast<double>(size),
          .totals = static_cast<double>(has_diagonals ? width + height : width * height),
          .line_size = has_lines ? static_cast<double>(line_size) : 1,
          .consecutive = has_lines && std::abs(step) == 1};
}

double MapCut::seconds(const MapStarts::Place& place, int64_t size) const {
  const double storing =
      (detail_.outcome ? 0.5 : 0) + (detail_.games ? 0.5 : 0) + (detail_.period ? 1 : 0);
  const double new_planes = 100 / static_cast<double>(starts_.a.size() * starts_.b.size());
  return nominal_seconds(workload(place, size), detail_) +
         1e-9 * (0.01 + storing + new_planes) * static_cast<double>(size);
}

double MapCut::most_seconds(int64_t size) const {
  double most = 0;
  for (const int64_t plane : spread_indices(starts_.planes(), 64)) {
    for (const int64_t row : {int64_t{0}, starts_.a.size() - 1}) {
      for (const int64_t column : {int64_t{0}, starts_.b.size() - 1}) {
        most = std::max(most, seconds({plane, row, column}, size));
      }
    }
  }
  return most;
}

}  // namespace parlour::cribbage
