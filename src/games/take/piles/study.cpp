#include <algorithm>

#include "games/take/cut.hpp"
#include "games/take/move_sets.hpp"
#include "games/take/parameters.hpp"
#include "games/take/piles/audit.hpp"
#include "games/take/piles/cost.hpp"
#include "study/plan.hpp"

namespace parlour::take {
namespace {

int64_t grundy_values(const Totals& totals) {
  int64_t count = 1;
  for (const auto& [set, piles] : totals.all("first_pile"))
    count = std::max(count, std::ssize(piles));
  return count;
}

// A list that is too short is filled up with -1.
std::vector<int64_t> in_rows(const Totals::Lists& lists, int64_t length) {
  std::vector<int64_t> rows(lists.size() * length, -1);
  int64_t row = 0;
  for (const auto& [key, list] : lists) std::ranges::copy(list, rows.begin() + row++ * length);
  return rows;
}

class PilesPlan : public Plan {
 public:
  explicit PilesPlan(const Sweep& sweep)
      : request_(sweep), points_(sweep.points()), conventions_(request_.conventions), cut_(sweep) {
    refuse_early();
  }

  std::vector<Axis> dimensions(const Totals& totals) const override {
    return {Axis::counting("grundy_value", grundy_values(totals)),
            Axis::counting("power", powers_covered(request_.greatest_pile))};
  }
  bool puts_beside_a_table() const override { return request_.stores_first_piles; }

  std::optional<Type> wider_type(std::string_view dataset) const override {
    if (dataset == "winning_move" && request_.wide_moves) return Type::int64;
    return std::nullopt;
  }

  int64_t chunk_size(std::string_view dataset) const override {
    if (dataset == "first_pile" || dataset == "losing_piles_below") return usual_chunk_size;
    if (dataset == "losing_piles") {
      return cut_.slices == 1 ? cut_.sets_in_block * conventions_ : usual_chunk_size;
    }
    const int64_t piles = request_.piles.size();
    if (cut_.sets_in_block == 1) return std::min(piles, usual_chunk_size);
    return cut_.sets_in_block * (dataset == "grundy" ? 1 : conventions_) * piles;
  }

  double items() const override { return static_cast<double>(points_); }
  Memory memory() const override {
    double bytes = 0;
    for (const Value& set : telling_sets(request_.sets)) {
      bytes = std::max(bytes, PilesCost(request_, set, request_.piles.size()).memory);
    }
    const double powers = 100 + 16 * static_cast<double>(powers_covered(request_.greatest_pile));
    const double totals_of_a_set =
        (cut_.slices == 1 ? 0 : 150) + (request_.stores_first_piles ? 300 : 0) +
        (request_.stores_powers ? powers * static_cast<double>(conventions_) : 0);
    return {bytes, totals_of_a_set * static_cast<double>(request_.sets.size())};
  }

  std::optional<double> most_bytes_of_a_search() const override {
    if (has_only_short_periods(request_)) return std::nullopt;
    double bytes = 0;
    for (const Value& set : telling_sets(request_.sets)) {
      bytes = std::max(bytes, PilesCost(request_, set, request_.piles.size()).most_memory);
    }
    return bytes;
  }

  int64_t blocks() const override { return cut_.blocks(); }

  double weight(int64_t block) const override {
    const Range sets = cut_.sets_of(block);
    const PilesCost cost(request_, request_.sets.value(sets.begin), cut_.piles_of(block).size());
    return cost.time * static_cast<double>(sets.size());
  }

  double most_gain(int64_t block) const override {
    const Value set = request_.sets.value(cut_.sets_of(block).begin);
    const PilesCost cost(request_, set, cut_.piles_of(block).size());
    return cost.time / cost.serial_time;
  }

  // A table is stored only once it is whole. With fewer piles, a listed set would be another game.
  std::optional<Sweep> miniature(int64_t block, double scale) const override {
    const int64_t set = cut_.sets_of(block).begin;
    if (std::holds_alternative<Moves>(request_.sets.value(set))) return std::nullopt;
    return smaller_piles(request_, set, scale);
  }

  void compute(int64_t block, BlockOutput& output) const override {
    const Range sets = cut_.sets_of(block);
    const std::vector<int64_t> losing =
        compute_piles(request_, sets, cut_.piles_of(block), cut_.sets_in_block > 1, output);
    if (cut_.slices == 1) {
      output.put("losing_piles", sets.begin * conventions_, losing);
    } else {
      output.totals.add("losing_piles", sets.begin, losing);
    }
  }

  void finish(const Totals& totals, Output& output) const override {
    output.put("losing_piles", 0, in_rows(totals.all("losing_piles"), conventions_));
    output.put("first_pile", 0, in_rows(totals.all("first_pile"), grundy_values(totals)));
    output.put("losing_piles_below", 0,
               in_rows(totals.all("losing_piles_below"), powers_covered(request_.greatest_pile)));
  }

  bool copies_twin() const override { return true; }

  std::optional<std::string> why_not_reusable(const Sweep& earlier,
                                              const Sweep& ours) const override {
    if (auto objection = other_axis(keys::pile.name, earlier, ours)) return objection;
    return Plan::why_not_reusable(earlier, ours);
  }

  Table findings(const Stored& stored, const Totals& /*totals*/) const override {
    const Sweep& sweep = request_.sweep;
    const int64_t piles = request_.piles.size();
    const int64_t rows = points_ / piles;
    if (points_ <= 8 && request_.stores_wins && request_.stores_moves) {
      return point_findings(sweep, stored, {"first_player_wins", "winning_move"});
    }
    Table table{{"moves", "convention", "piles", "losing_piles"}, {}, rows};
    for (int64_t row = 0; row < std::min<int64_t>(rows, 10); ++row) {
      table.rows.push_back({label_of(sweep.value_at(row * piles, "moves")),
                            label_of(sweep.value_at(row * piles, "convention")), with_commas(piles),
                            with_commas(stored.whole("losing_piles", row))});
    }
    return table;
  }

  std::string audit(Audit& audit) const override { return audit_piles(request_, audit); }

 private:
  // A pile out of reach is refused here if that is quick to tell, and otherwise by its block.
  void refuse_early() const {
    if (request_.greatest_pile <= std::min(request_.max_piles, greatest_table_pile)) return;
    double steps_left = 1e7;
    for (const int64_t index : spread_indices(
             request_.sets.size(), request_.sets.is_listed() ? request_.sets.size() : 2)) {
      const Value set = request_.sets.value(index);
      if (const auto* moves = std::get_if<Moves>(&set)) {
        steps_left -= static_cast<double>(request_.max_piles + moves->back()) *
                      static_cast<double>(moves->size());
        if (steps_left < 0) continue;
      }
      for (int64_t row = index * conventions_; row < (index + 1) * conventions_; ++row) {
        request_.shape_or_refuse(set, request_.sequence_of(row), never_stop);
      }
      if (request_.needs_grundy_values())
        request_.shape_or_refuse(set, Sequence::grundy, never_stop);
    }
  }

  PilesRequest request_;
  int64_t points_;
  int64_t conventions_;
  PilesCut cut_;
};

}  // namespace

const Study& piles_study() {
  static const Study study{
      .name = "take.piles",
      .help = "Who wins a subtraction game from each pile, by which move, and its Grundy value",
      .item = "piles",
      .parameters = {any_moves_parameter(), convention_parameter(), pile_parameter(),
                     max_piles_parameter(
                         "the greatest pile that is computed for a set whose values do not repeat, "
                         "and the greatest preperiod + period that is looked for")},
      .datasets = {{.name = "losing_piles",
                    .dimensions = {"moves", "convention"},
                    .help = "how many of the piles the first player loses"},
                   {.name = "first_player_wins",
                    .type = Type::int8,
                    .dimensions = {"moves", "convention", "pile"},
                    .help = "1 if the first player wins with perfect play, else 0",
                    .presence = Presence::by_default},
                   {.name = "winning_move",
                    .type = Type::int32,
                    .dimensions = {"moves", "convention", "pile"},
                    .help = "the least winning move, or 0 if there is none",
                    .presence = Presence::by_default},
                   {.name = "grundy",
                    .type = Type::int32,
                    .dimensions = {"moves", "pile"},
                    .help = "Grundy value under normal play",
                    .presence = Presence::by_default},
                   {.name = "first_pile",
                    .dimensions = {"moves", "grundy_value"},
                    .help = "the least pile with that Grundy value, among all up to the greatest "
                            "pile, or -1 if there is none",
                    .presence = Presence::on_request},
                   {.name = "losing_piles_below",
                    .dimensions = {"moves", "convention", "power"},
                    .help = "how many of all the piles below 2^power the first player loses",
                    .presence = Presence::on_request}},
      .limits =
          {"A pile beyond max_piles or 2^40 needs a finite set of moves whose "
           "values repeat before both of those limits.",
           "A set's piles are held in memory until they repeat. Who wins takes 2 to 3 bits a pile, "
           "and Grundy values take 1 to 2 bytes.",
           "winning_move has 64 bits where a named set has a pile of 2^31 or more.",
           "Each Grundy value of \"squares\", \"cubes\" and \"triangular\" tries every legal "
           "move, so with many millions of piles leave grundy and first_pile out of store."},
      .example = {.keys = "moves = [[1, 2], [2, 5, 7], \"squares\", \"primes\"]\n"
                          "convention = [\"normal\", \"misere\"]\n"
                          "pile = { from = 0, to = 1e5 }\n",
                  .digest = "d1ce9b0f4a196ded"},
      .plan = make_plan<PilesPlan>};
  return study;
}

}  // namespace parlour::take
