#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/parallel.hpp"
#include "games/jenga/fairness/earlier_chances.hpp"
#include "games/jenga/fairness/game_tree.hpp"
#include "games/jenga/parameters.hpp"
#include "study/exact.hpp"

namespace parlour::jenga {
namespace {

constexpr int64_t most_fairness_layers = 10'000;
constexpr int64_t most_rows_to_search = 30;

// Frozen: see Plan.
int64_t pairs_in_block(int64_t rows) {
  return std::max<int64_t>(1'000'000 / (rows * rows + 50), 1);
}

// One pass solves every tower (a height with its rules) for one pair of rates. The rates vary
// fastest in the file, so a block of pairs leaves its chances in the totals, as the bits of doubles
// that nothing is added to, and finish() puts them in order. The last block finds `grundy`. An axis
// that is linked with a rate counts as part of the pair.
class FairnessPlan : public ExactPlan {
 public:
  explicit FairnessPlan(const Sweep& sweep)
      : ExactPlan(sweep),
        pairs_(sweep, {keys::random_move_first.name, keys::random_move_second.name}),
        towers_(pairs_.rest()),
        grundy_places_(sweep, {keys::layers.name, keys::rules.name}),
        most_rows_(most_starting_rows(sweep)),
        pairs_per_block_(pairs_in_block(most_rows_)) {
    sweep.points();  // refuses a sweep too large to number
  }

  Memory memory() const override {
    return {8 * static_cast<double>(towers_.size() * pairs_per_block_ + 16 * most_rows_),
            8 * (items() + usual_chunk_size) + 100 * static_cast<double>(blocks())};
  }

  int64_t blocks() const override { return divide_up(pairs_.size(), pairs_per_block_) + 1; }

  double weight(int64_t block) const override {
    const double passes =
        block == blocks() - 1 ? 0.03 : static_cast<double>(pairs_of(block).size());
    return passes * 5 * static_cast<double>(most_rows_ * (most_rows_ + 20) + 100);
  }

  void compute(int64_t block, BlockOutput& output) const override {
    if (block == blocks() - 1) return put_grundy(output);
    const Range pairs = pairs_of(block);
    std::vector<int64_t> bits(towers_.size() * pairs.size());
    for (int64_t i = 0; i < pairs.size(); ++i) {
      const int64_t first = pairs_.first_point(pairs.begin + i);
      const std::vector<double> chances =
          chances_of_towers(first, output, Poll(output).part(i, pairs.size()));
      for (int64_t tower = 0; tower < towers_.size(); ++tower)
        bits[tower * pairs.size() + i] = std::bit_cast<int64_t>(chances[tower]);
    }
    output.totals.add("chances", block, bits);
  }

  void finish(const Totals& totals, Output& output) const override {
    const Tiling chunks(sweep_.shape(), usual_chunk_size);
    for_each_in_parallel(chunks.count(), [&](int64_t chunk) {
      const Range points = chunks.range(chunk);
      std::vector<double> chances;
      for (int64_t point = points.begin; point < points.end; ++point) {
        const int64_t pair = pairs_.index_at(point);
        const int64_t block = pair / pairs_per_block_;
        const Range pairs = pairs_of(block);
        const int64_t place = towers_.index_at(point) * pairs.size() + pair - pairs.begin;
        chances.push_back(std::bit_cast<double>(totals.at("chances", block)[place]));
      }
      output.put("first_player_win_chance", points.begin, chances);
    });
  }

  std::string audit(Audit& audit) const override {
    const int64_t too_tall = audit.sum_over(audit.samples, [&](int64_t /*sample*/, Audit& own) {
      const int64_t point = own.pick(sweep_.points());
      const int64_t rows = starting_rows_at(sweep_, point);
      if (rows <= most_rows_to_search) {
        search(own, point, rows, own.stored.whole("grundy", grundy_places_.index_at(point)),
               own.stored.real("first_player_win_chance", point));
        return 0;
      }
      search(own, point, most_rows_to_search, grundy_values(most_rows_to_search, never_stop).back(),
             first_player_win_chances(most_rows_to_search, rates_at(point), never_stop).back());
      return 1;
    });
    return fmt::format("{} points by a search of every move ({} of them cut down to {} rows)",
                       audit.samples, too_tall, most_rows_to_search);
  }

 private:
  Range pairs_of(int64_t block) const {
    return {block * pairs_per_block_, std::min((block + 1) * pairs_per_block_, pairs_.size())};
  }

  void put_grundy(BlockOutput& output) const {
    const std::vector<int8_t> by_rows = grundy_values(most_rows_, output);
    std::vector<int8_t> values(grundy_places_.size());
    for (int64_t i = 0; i < grundy_places_.size(); ++i)
      values[i] = by_rows[starting_rows_at(sweep_, grundy_places_.first_point(i))];
    output.put("grundy", 0, values);
  }

  // For the pair of rates at that point. The pass need only reach the tallest tower that is not
  // known.
  std::vector<double> chances_of_towers(int64_t first_point, BlockOutput& output,
                                        const Poll& poll) const {
    std::vector<double> chances(towers_.size());
    std::vector<std::pair<int64_t, int64_t>> unknown_rows;  // with their towers
    int64_t most_rows = 0;
    EarlierChances::Piece last_piece;
    for (int64_t tower = 0; tower < towers_.size(); ++tower) {
      const int64_t point = first_point + towers_.first_point(tower);
      if (const std::optional<EarlierPoint> earlier = output.earlier(point)) {
        chances[tower] = earlier_chances_.at(*earlier, last_piece);
        continue;
      }
      const int64_t rows = starting_rows_at(sweep_, point);
      unknown_rows.emplace_back(tower, rows);
      most_rows = std::max(most_rows, rows);
    }
    const std::vector<double> by_rows =
        first_player_win_chances(most_rows, rates_at(first_point), poll);
    for (const auto& [tower, rows] : unknown_rows) chances[tower] = by_rows[rows];
    return chances;
  }

  RandomMoveRates rates_at(int64_t point) const {
    return {sweep_.at(keys::random_move_first, point).to_double(),
            sweep_.at(keys::random_move_second, point).to_double()};
  }

  void search(Audit& audit, int64_t point, int64_t rows, int64_t grundy, double chance) const {
    const std::string where = fmt::format("{} ({} rows)", sweep_.point_text(point), rows);
    GameTree tree(rates_at(point));
    audit.expect_equal("grundy", where, grundy, tree.grundy({rows}));
    const double by_the_rules = tree.chance_of_player_to_move({rows});
    if (std::abs(chance - by_the_rules) <= 1e-12) return;
    audit.report_wrong("first_player_win_chance", fmt::format("{} has {}, but the rules give {}",
                                                              where, chance, by_the_rules));
  }

  SubGrid pairs_;
  SubGrid towers_;
  SubGrid grundy_places_;
  int64_t most_rows_;
  int64_t pairs_per_block_;
  mutable EarlierChances earlier_chances_;
};

Parameter random_move_parameter(AxisKey<Fraction> key, const std::string& player) {
  return declare(
      key, {.help = "the chance that the " + player + " player takes any legal block, not the best",
            .default_value = "0",
            .most = {1}});
}

}  // namespace

const Study& fairness_study() {
  static const Study study{
      .name = "jenga.fairness",
      .help = "Who should win at Jenga, with perfect play or with some moves made at random.",
      .item = "points",
      .parameters = {layers_parameter(most_fairness_layers), rules_parameter(),
                     random_move_parameter(keys::random_move_first, "first"),
                     random_move_parameter(keys::random_move_second, "second")},
      .datasets =
          {{"grundy",
            Type::int32,
            {"layers", "rules"},
            "Grundy value of the tower; with perfect play the first player wins unless it is 0"},
           {"first_player_win_chance",
            Type::float64,
            {"layers", "rules", "random_move_first", "random_move_second"},
            "chance that the first player wins"}},
      .limits = {"Each pair of rates runs on one thread, in a time that grows with the square of "
                 "the most layers, and is about a second at the limit. The run keeps 8 bytes a "
                 "point in memory, "
                 "and as much for each point of a result that it reuses."},
      .example = {.keys = "layers = { from = 1, to = 200 }\nrandom_move_first = { from = 0, to = "
                          "1, step = 0.1 }\n"
                          "random_move_second = [0, 0.1, 0.5, 1]\n",
                  .digest = "936517f3a0491f32"},
      .plan = make_plan<FairnessPlan>};
  return study;
}

}  // namespace parlour::jenga
