#include <fmt/format.h>

#include "core/errors.hpp"
#include "study/exact.hpp"
#include "study/user_code.hpp"
#include "user/arguments.hpp"
#include "user/plans.hpp"
#include "user/turns.hpp"

#include <algorithm>
#include <utility>

namespace parlour::user {
namespace {

// Where one dataset's values go. Only the one of its type is used.
struct Target {
  const detail::SetDataset* declared;
  int64_t width;
  bool is_one_whole = declared->type == Type::int64 && !declared->dimension;
  std::optional<Column<int64_t>> wholes;
  std::optional<Column<double>> reals;
  std::optional<Column<std::string>> texts;
};

std::vector<Target> targets_in(Columns& columns, const Sweep& sweep,
                               const detail::Declaration& declared) {
  std::vector<Target> targets;
  for (const detail::SetDataset& dataset : declared.datasets) {
    const std::string& name = dataset.name;
    Target& target =
        targets.emplace_back(Target{&dataset, columns.width_of(sweep.study->dataset(name))});
    if (dataset.type == Type::int64) target.wholes = columns.wholes(name);
    if (dataset.type == Type::float64) target.reals = columns.reals(name);
    if (dataset.type == Type::text) target.texts = columns.texts(name);
  }
  return targets;
}

// Machines differ in the bits of the NaN that they make.
double with_one_nan(double number) {
  return std::isnan(number) ? std::numeric_limits<double>::quiet_NaN() : number;
}

// Solves points for one turn.
class Solver final : public detail::Caller {
 public:
  Solver(const Sweep& sweep, const detail::Declaration& declared, const ArgumentTables& tables,
         std::span<const Target> targets, const Poll& poll)
      : Caller(poll),
        sweep_(sweep),
        declared_(declared),
        targets_(targets),
        arguments_(tables),
        cells_(targets.size()) {
    detail::Access::connect(given_, declared, arguments_.by_handle(), *this);
    detail::Access::give_cells(given_, cells_.data());
  }

  void solve(std::span<const int64_t> points, Range& left) {
    constexpr int64_t points_between_looks = 32;
    int64_t next_look = left.begin + 1;
    try {
      while (left.size() > 0) {
        point_ = points[left.begin];
        arguments_.move_to(point_);
        declared_.solve(given_);
        if (has_polled_long_) require_no_stop();
        detail::Access::Cell* cell = cells_.data();
        for (const Target& target : targets_) take(*cell++, target);
        if (++left.begin < next_look && !has_polled_long_) [[likely]]
          continue;
        if (is_out_of_time()) return;
        next_look += points_between_looks;
      }
    } catch (...) {
      rethrow_at(fmt::format("{} at {}", sweep_.study->name, sweep_.point_text(point_)));
    }
  }

  void set_text(size_t dataset, std::string_view text) {
    const Target& target = targets_[dataset];
    if (!is_storable_text(text))
      throw Failure(target.declared->name + " is given a text that is not UTF-8, or holds a NUL");
    (*target.texts)[point_] = text;
  }

  template <class Number>
  Number* array_of(size_t dataset, size_t count, std::optional<Column<Number>> Target::*column) {
    const Target& target = targets_[dataset];
    if (static_cast<int64_t>(count) == target.width) return (target.*column)->list(point_).data();
    throw Failure(fmt::format("{} is given {} values, but its dimension {} has {}",
                              target.declared->name, with_commas(static_cast<int64_t>(count)),
                              declared_.dimensions[*target.declared->dimension].name,
                              with_commas(target.width)));
  }

 private:
  void end_soon() override { has_polled_long_ = true; }

  void take(detail::Access::Cell& cell, const Target& target) const {
    if (!std::exchange(cell.is_set, false)) refuse_unset(*target.declared);
    if (target.is_one_whole) [[likely]] {
      require_within(*target.declared, cell.bits);
      (*target.wholes)[point_] = cell.bits;
    } else if (target.declared->dimension) {
      take_array(target);
    } else if (target.reals) {
      (*target.reals)[point_] = with_one_nan(std::bit_cast<double>(cell.bits));
    }
  }

  [[gnu::noinline]] void take_array(const Target& target) const {
    if (target.wholes) {
      for (const int64_t value : target.wholes->list(point_))
        require_within(*target.declared, value);
    } else {
      for (double& value : target.reals->list(point_)) value = with_one_nan(value);
    }
  }

  const Sweep& sweep_;
  const detail::Declaration& declared_;
  std::span<const Target> targets_;
  Arguments arguments_;
  std::vector<detail::Access::Cell> cells_;
  Point given_;
  int64_t point_ = 0;
  bool has_polled_long_ = false;
};

// Frozen: see Plan.
Tiling exact_cut(const Sweep& sweep, const detail::Declaration& declared) {
  int64_t widest = 1;
  for (const Axis& scale : declared.scales(sweep)) widest = std::max(widest, scale.size());
  return Tiling::even(sweep.shape(), std::min(calls_in_a_block(static_cast<double>(sweep.points())),
                                              Plan::usual_chunk_size / widest));
}

class UsersExactPlan : public WholePointsPlan {
 public:
  UsersExactPlan(const Sweep& sweep, const detail::Declaration& declared)
      : WholePointsPlan(sweep, exact_cut(sweep, declared)),
        declared_(declared),
        tables_(sweep, declared) {}

  std::vector<Axis> dimensions(const Totals& /*totals*/) const override {
    return declared_.scales(sweep_);
  }

  // A point's long array has several chunks.
  int64_t chunk_size(std::string_view dataset) const override {
    return std::min(WholePointsPlan::chunk_size(dataset), usual_chunk_size);
  }

  double most_gain(int64_t block) const override {
    return static_cast<double>(blocks_.range(block).size());
  }

  Table findings(const Stored& stored, const Totals& totals) const override {
    Table table = WholePointsPlan::findings(stored, totals);
    const auto is_array = [](const auto& dataset) { return dataset.dimension.has_value(); };
    if (std::ranges::all_of(declared_.datasets, is_array)) table = {};
    for (const detail::SetDataset& dataset : declared_.datasets) {
      if (!is_array(dataset)) continue;
      table.notes.push_back(fmt::format("{} has a value for each {}; `parlour export` gives them.",
                                        dataset.name,
                                        declared_.dimensions[*dataset.dimension].name));
    }
    return table;
  }

  std::string audit(Audit& audit) const override {
    Patience patience;
    const int64_t solved = audit.sum_over_picks(sweep_.points(), [&](int64_t point, Audit& own) {
      return patience.allows([&](const Poll& poll) { solve_again(point, own, poll); }) ? 1 : 0;
    });
    return fmt::format("{} points solved again, each by itself", with_commas(solved));
  }

 private:
  double nanoseconds(int64_t /*point*/) const override { return nominal_nanoseconds_of_a_call; }

  void solve(const Unsolved& unsolved, Columns& columns) const override {
    const std::vector<Target> targets = targets_in(columns, sweep_, declared_);
    const int64_t count = std::ssize(unsolved.points);
    call_in_turns(
        count, unsolved.poll, {"points", {unsolved.points[0], count}},
        [&](State& state) { state(columns); },
        [&](Range& left, const Poll& poll) {
          Solver(sweep_, declared_, tables_, targets, poll).solve(unsolved.points, left);
        });
  }

  void solve_again(int64_t point, Audit& audit, const Poll& poll) const {
    Columns again(sweep_, {point, point + 1}, dimensions({}));
    solve({{&point, 1}, poll}, again);
    Columns stored(sweep_, {point, point + 1}, dimensions({}));
    for (const Dataset& dataset : sweep_.study->datasets) {
      stored.copy(dataset, {&sweep_, &audit.stored, point}, point);
      if (stored.has_same_bits(dataset.name, again)) continue;
      audit.report_wrong(dataset.name, fmt::format("{} comes out otherwise when solved again; {}",
                                                   sweep_.point_text(point), how_to_be_repeatable));
    }
  }

  const detail::Declaration& declared_;
  ArgumentTables tables_;
};

}  // namespace

std::unique_ptr<Plan> exact_plan(const Sweep& sweep, const detail::Declaration& declared) {
  return std::make_unique<UsersExactPlan>(sweep, declared);
}

void Point::set(DatasetOf<std::string> dataset, std::string_view text) {
  cell_of(dataset.id).is_set = true;
  static_cast<Solver&>(*caller_).set_text(dataset.id - dataset_ids_.first, text);
}

int64_t* Point::wholes_of(uint32_t id, size_t count) {
  cell_of(id).is_set = true;
  return static_cast<Solver&>(*caller_).array_of(id - dataset_ids_.first, count, &Target::wholes);
}

double* Point::reals_of(uint32_t id, size_t count) {
  cell_of(id).is_set = true;
  return static_cast<Solver&>(*caller_).array_of(id - dataset_ids_.first, count, &Target::reals);
}

}  // namespace parlour::user
