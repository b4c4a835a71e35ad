#include "games/cribbage/random/cut.hpp"

#include <algorithm>

#include "games/cribbage/parameters.hpp"
#include "games/cribbage/solver/nominal_cost.hpp"

namespace parlour::cribbage {

SampleCut random_cut(const Sweep& sweep) {
  // Fewer, where long histograms would make a chunk too large.
  const int64_t most_chunk_points =
      std::clamp<int64_t>((1 << 18) / sweep.setting(keys::histogram_length), 1, 1024);
  const int64_t starts = sweep.setting(keys::starts);
  const Shape shape = shape_with_samples(sweep);
  const int64_t amounts = sweep.shape().back();
  double seconds = 0;
  for (const int64_t row : spread_indices(sweep.points() / amounts, 64)) {
    seconds = std::max({seconds, nominal_seconds_per_start(sweep, row * amounts),
                        nominal_seconds_per_start(sweep, row * amounts + amounts - 1)});
  }
  // Slow starts still come in numbers that fill the lanes.
  const auto size =
      static_cast<int64_t>(std::max({0.03 / seconds, std::min(0.5 / seconds, 1024.0), 32.0}));
  return {
      Tiling::even(shape, size / most_chunk_points < starts ? size : most_chunk_points * starts),
      most_chunk_points, size};
}

double nominal_seconds_per_start(const Sweep& sweep, int64_t point) {
  const int64_t most = sweep.at(keys::max_amount, point);
  const Workload work{stakes_at(sweep, point), most / 2 + 1, most / 2,
                      sweep.setting(keys::max_games)};
  const auto starts = static_cast<double>(sweep.setting(keys::starts));
  return nominal_seconds(work, {.games = true, .of_cycles = false}) + 5e-9 + 3e-6 / starts;
}

}  // namespace parlour::cribbage
