#include "games/jenga/turn_statistics.hpp"

#include <bit>

#include "games/jenga/filled_cells.hpp"

namespace parlour::jenga {

std::vector<Dataset> turn_datasets(const std::vector<std::string>& axes) {
  std::vector<std::string> by_turn = axes;
  by_turn.emplace_back("turn");
  std::vector<Dataset> datasets{
      {"turns_histogram", Type::int64, by_turn, "towers whose game had this many completed turns"},
      {"mean_turns", Type::float64, axes, "mean number of completed turns"},
      {"mean_turns_stderr", Type::float64, axes, "standard error of mean_turns"}};
  for (Dataset& dataset : chance_datasets("first_player_win_chance",
                                          "share of games that the first player won", axes)) {
    datasets.push_back(std::move(dataset));
  }
  return datasets;
}

Dataset tower_turns_dataset(std::vector<std::string> axes) {
  axes.emplace_back("tower");
  return {"turns", Type::int32, axes, "completed turns of each tower", Presence::on_request};
}

Moments turn_moments(std::string_view dataset, std::span<const int64_t> histogram) {
  const bool is_mean = dataset == "mean_turns";
  Moments moments;
  // A histogram of few towers is nearly all zeros.
  for (int64_t first = 0; first < std::ssize(histogram); first += 64) {
    for (uint64_t cells = filled_cells(histogram.subspan(first)); cells != 0; cells &= cells - 1) {
      const int64_t turns = first + std::countr_zero(cells);
      // The first player wins the odd games.
      moments.add(is_mean ? turns : turns % 2, histogram[turns]);
    }
  }
  return moments;
}

}  // namespace parlour::jenga
