#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "games/cribbage/parameters.hpp"
#include "games/cribbage/survivors/listing.hpp"
#include "games/cribbage/survivors/search.hpp"
#include "study/exact.hpp"

namespace parlour::cribbage {
namespace {

constexpr int64_t most_searches = 100'000;

constexpr SettingKey<int64_t> max_total_key{"max_total"};

// Totals are kept for each multiplier, under the total of the row.
std::string counts_name(int64_t multiplier) { return fmt::format("counts {}", multiplier); }
std::string smallest_name(int64_t multiplier) { return fmt::format("smallest {}", multiplier); }

void add_row(int64_t multiplier, int64_t total, std::array<int64_t, 2> cleared_and_cycle,
             int64_t smallest, Totals& totals) {
  totals.add(counts_name(multiplier), total, cleared_and_cycle);
  totals.keep_least(smallest_name(multiplier), total, std::array{smallest});
}

class SurvivorsPlan : public PointsInPartsPlan {
 public:
  explicit SurvivorsPlan(const Sweep& sweep)
      : PointsInPartsPlan(sweep),
        max_total_(sweep.setting(max_total_key)),
        lists_starts_(sweep.stores("starts")) {
    const Axis& axis = sweep.axis(keys::whole_multiplier);
    if (axis.size() > most_searches) {
      sweep.refuse("multiplier",
                   fmt::format("{} multipliers are more than the limit of {}; split the sweep",
                               with_commas(axis.size()), with_commas(most_searches)));
    }
    for (int64_t i = 0; i < axis.size(); ++i) multipliers_.push_back(axis.whole(i));
    for (int64_t i = 0; i < axis.size(); ++i) points_[axis.whole(i)] = i;
    std::ranges::sort(multipliers_);

    for (int64_t i = 0; i < axis.size(); ++i) {
      const SearchCut search(multipliers_[i], max_total_);
      if (static_cast<double>(cut_.blocks()) + search.parts() > static_cast<double>(most_blocks)) {
        sweep.refuse("max_total",
                     fmt::format("a search to {} with multiplier {} would take years of processor "
                                 "time; lower max_total",
                                 with_commas(max_total_), multipliers_[i]));
      }
      cut_.add(search);
    }
  }

  std::vector<Axis> dimensions(const Totals& totals) const override {
    int64_t rows = 0;
    int64_t starts = 0;
    for (const int64_t m : multipliers_) {
      for (const auto& [total, counts] : totals.all(counts_name(m))) {
        ++rows;
        starts += counts[0] + counts[1];
      }
    }
    return {Axis::counting("row", rows), Axis::counting("start", starts)};
  }

  double items() const override {
    return static_cast<double>(multipliers_.size()) * static_cast<double>(max_total_ - 1);
  }

  Memory memory() const override {
    // A fit to the rows found for tripling, about 750 up to 3^13 and 1,900 up to 3^16.
    double rows = 0;
    for (const int64_t m : multipliers_) {
      const double digits = std::log(max_total_) / std::log(m);
      rows += 2 + std::pow(digits, 4) / 30;
    }
    // The least multiplier has the most survivors.
    const double listing =
        lists_starts_ ? ListingSize(multipliers_[0], max_total_).memory_bytes : 0;
    return {.block = 1e6, .shared = 400 * rows + listing};
  }

  LongTable long_table() const override {
    LongTable table;
    if (!lists_starts_) return table;
    for (const int64_t m : multipliers_) {
      const ListingSize size(m, max_total_);
      table.seconds += size.seconds;
      table.file_bytes += size.file_bytes;
    }
    return table;
  }

  int64_t blocks() const override { return cut_.blocks(); }
  double weight(int64_t block) const override { return cut_.group_of(block).nanoseconds; }

  void finish(const Totals& totals, Output& output) const override {
    SurvivorTable table;
    for (const int64_t m : multipliers_) {
      for (const auto& [total, counts] : totals.all(counts_name(m))) {
        table.multiplier.push_back(m);
        table.total.push_back(total);
        table.cleared.push_back(counts[0]);
        table.cycle.push_back(counts[1]);
        table.smallest.push_back(totals.at(smallest_name(m), total)[0]);
      }
    }
    table.put(output);
    if (lists_starts_) list_survivors(table, output);
  }

  // The list of starts is made from the table.
  std::optional<std::string> why_not_reusable(const Sweep& /*earlier*/,
                                              const Sweep& /*ours*/) const override {
    return std::nullopt;
  }

  // Reading the table takes longer than a small search.
  double share_saved_by(const EarlierPoint& earlier, int64_t /*point*/) const override {
    const SearchCut search(earlier.sweep->at(keys::whole_multiplier, earlier.point), max_total_);
    return search.parts() * search.part_nanoseconds() >
                   100 * static_cast<double>(earlier.stored->size("total"))
               ? 1
               : 0;
  }

  Table findings(const Stored& stored, const Totals& /*totals*/) const override {
    return SurvivorTable::read(stored).findings(multipliers_);
  }

  std::string audit(Audit& audit) const override {
    const SurvivorTable table = SurvivorTable::read(audit.stored);
    std::string checked = table.audit(multipliers_, max_total_, audit);
    if (!lists_starts_) return checked;
    audit_listing(table, audit);
    return checked + "; and sample starts of the list";
  }

 private:
  Work work_of(int64_t block) const override {
    const SurvivorsCut::Group& group = cut_.group_of(block);
    Work work{.part = block - group.first_block};
    for (int64_t search = group.searches.begin; search < group.searches.end; ++search)
      work.points.push_back(points_.at(multipliers_[search]));
    return work;
  }

  void solve(const Unsolved& unsolved, int64_t block, Totals& totals) const override {
    const int64_t part = block - cut_.group_of(block).first_block;
    unsolved.for_each([&](int64_t point, const Poll& poll) {
      const int64_t m = sweep_.at(keys::whole_multiplier, point);
      for (const auto& [total, row] : find_survivors(SearchCut(m, max_total_), part, poll))
        add_row(m, total, {row.cleared, row.cycle}, row.smallest, totals);
    });
  }

  void restore(const EarlierPoint& earlier, int64_t point, Totals& totals) const override {
    const int64_t m = sweep_.at(keys::whole_multiplier, point);
    const SurvivorTable table = SurvivorTable::read(*earlier.stored);
    const Range rows = table.rows_of(m);
    for (int64_t i = rows.begin; i < rows.end; ++i)
      add_row(m, table.total[i], {table.cleared[i], table.cycle[i]}, table.smallest[i], totals);
  }

  int64_t max_total_;
  bool lists_starts_;
  std::map<int64_t, int64_t> points_;  // by multiplier
  std::vector<int64_t> multipliers_;   // rising
  SurvivorsCut cut_;
};

Dataset column(std::string name, std::string help) {
  return {.name = std::move(name), .dimensions = {"row"}, .help = std::move(help)};
}

Dataset start_column(std::string name, std::string help) {
  return {.name = std::move(name),
          .dimensions = {"start"},
          .help = std::move(help),
          .presence = Presence::on_request,
          .stored_with = "starts"};
}

}  // namespace

const Study& survivors_study() {
  static const Study study{
      .name = "cribbage.survivors",
      .help =
          "The totals at which some coprime start never goes bust. Under tripling these are the "
          "denominators of the rationals in the Cantor set.",
      .item = "totals",
      .parameters = {declare(
                         keys::whole_multiplier,
                         {.help = "what the winner's holding is multiplied by, at the loser's cost",
                          .default_value = "3",
                          .least = {3}}),
                     declare(max_total_key, {.help = "the largest total a + b to search",
                                             .least = {2},
                                             .most = {largest_amount}})},
      .datasets = {column("multiplier", "the multiplier"),
                   column("total", "a total at which some coprime start never goes bust"),
                   column("cleared", "coprime starts of this total that end cleared"),
                   column("cycle", "coprime starts of this total that cycle"),
                   column("smallest", "the least a among those starts"),
                   {.name = "starts",
                    .dimensions = {"row"},
                    .help = "how many coprime starts of this total never go bust; the datasets "
                            "along start list them, by multiplier, total and a",
                    .presence = Presence::on_request},
                   start_column("start_multiplier", "the multiplier"),
                   start_column("start_total", "the total of a coprime start that never goes bust"),
                   start_column("start_a", "what A holds at that start"),
                   start_column("start_games", "its games to the end, or before its cycle begins"),
                   start_column("start_period", "the length of its cycle, or 0 if it clears")},
      .limits = {"A sweep has at most 100,000 multipliers.",
                 "Time grows as max_total^(2 log 2 / log multiplier), which for tripling is about "
                 "4 times for each tripling of max_total. A search that would take years of "
                 "processor time is refused: for tripling, one past about 1e14.",
                 "The list of `starts` is written as the run ends. A list that is "
                 "estimated not to fit the disk is refused before the search."},
      .example = {.keys = "multiplier = [3, 4, 10]\nmax_total = \"3^15\"\n",
                  .digest = "131334d2e035d3ea"},
      .plan = make_plan<SurvivorsPlan>};
  return study;
}

}  // namespace parlour::cribbage
