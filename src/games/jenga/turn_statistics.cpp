#include "games/jenga/turn_statistics.hpp"

#include "core/statistics.hpp"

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

std::vector<Dataset> chance_datasets(const std::string& name, const std::string& help,
                                     const std::vector<std::string>& axes) {
  return {
      {name, Type::float64, axes, help},
      {name + "_low95", Type::float64, axes, "lower end of the 95% Wilson interval of " + name},
      {name + "_high95", Type::float64, axes, "upper end of the 95% Wilson interval of " + name}};
}

void put_turn_statistics(Output& output, int64_t first_point, int64_t turn_count,
                         std::span<const int64_t> histograms) {
  std::vector<double> means;
  std::vector<double> errors;
  std::vector<int64_t> wins;
  int64_t towers = 0;
  for (int64_t first = 0; first < std::ssize(histograms); first += turn_count) {
    towers = 0;
    int64_t odd_games = 0;
    int128_t sum = 0;
    int128_t sum_of_squares = 0;
    for (int64_t turns = 0; turns < turn_count; ++turns) {
      const int64_t count = histograms[first + turns];
      if (count == 0) continue;
      towers += count;
      odd_games += turns % 2 * count;
      sum += int128_t{count} * turns;
      sum_of_squares += int128_t{count} * (turns * turns);
    }
    const Mean mean = mean_of(sum, sum_of_squares, towers);
    means.push_back(mean.value);
    errors.push_back(mean.standard_error);
    wins.push_back(odd_games);
  }
  output.put("turns_histogram", first_point * turn_count, histograms);
  output.put("mean_turns", first_point, means);
  output.put("mean_turns_stderr", first_point, errors);
  put_chances(output, "first_player_win_chance", first_point, wins, towers);
}

void put_chances(Output& output, const std::string& name, int64_t first_point,
                 std::span<const int64_t> successes, int64_t trials) {
  std::vector<double> values;
  std::vector<double> lows;
  std::vector<double> highs;
  for (const int64_t count : successes) {
    const Chance chance = chance_of(count, trials);
    values.push_back(chance.value);
    lows.push_back(chance.low95);
    highs.push_back(chance.high95);
  }
  output.put(name, first_point, values);
  output.put(name + "_low95", first_point, lows);
  output.put(name + "_high95", first_point, highs);
}

}  // namespace parlour::jenga
