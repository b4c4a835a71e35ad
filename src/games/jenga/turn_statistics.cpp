#include "games/jenga/turn_statistics.hpp"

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
  for (int64_t turns = 0; turns < std::ssize(histogram); ++turns) {
    // The first player wins the odd games.
    if (histogram[turns] != 0) moments.add(is_mean ? turns : turns % 2, histogram[turns]);
  }
  return moments;
}

}  // namespace parlour::jenga
