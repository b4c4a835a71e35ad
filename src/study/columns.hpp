// The values of some consecutive points, dataset by dataset.
#pragma once

#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "study/output.hpp"

namespace parlour {

// One dataset, by the number of the point in the sweep.
template <class Typed>
class Column {
 public:
  Column(std::span<Typed> values, int64_t first_point, int64_t width)
      : values_(values), first_point_(first_point), width_(width) {}

  Typed& operator[](int64_t point) const { return values_[point - first_point_]; }
  // For a dataset that has a dimension of the study's own.
  std::span<Typed> list(int64_t point) const {
    return values_.subspan((point - first_point_) * width_, width_);
  }

 private:
  std::span<Typed> values_;
  int64_t first_point_;
  int64_t width_;
};

// Whether the dataset has every axis and at most one further dimension, and so can be a column.
bool is_column(const Sweep& sweep, const Dataset& dataset);

class Columns {
 public:
  // `dimensions` are those of Plan::dimensions. The sweep outlives this.
  Columns(const Sweep& sweep, Range points, std::vector<Axis> dimensions);

  // Values begin as 0. A dataset that the sweep does not store may be filled too, to no effect.
  Column<int64_t> wholes(std::string_view dataset) { return column<int64_t>(dataset); }
  Column<double> reals(std::string_view dataset) { return column<double>(dataset); }
  Column<std::string> texts(std::string_view dataset) { return column<std::string>(dataset); }

  // The values that a point has in that dataset.
  int64_t width_of(const Dataset& dataset) const;
  // An earlier list of another length differs only in its trailing zeros.
  void copy(const Dataset& dataset, const EarlierPoint& earlier, int64_t point);
  // Puts the datasets that have been asked for.
  void put(Output& output) const;
  // Text can be put only when all blocks are done, so this moves it to the totals until then.
  void move_texts_to(Totals& totals);
  void take_texts_from(const Totals& totals);

  bool has_same_bits(std::string_view dataset, const Columns& other) const;
  // The same datasets must have been asked for as when it was saved.
  void visit(State& state);

 private:
  struct Filled {
    std::variant<std::vector<int64_t>, std::vector<double>, std::vector<std::string>> values;
    int64_t width;
  };

  template <class Typed>
  Column<Typed> column(std::string_view dataset) {
    auto found = filled_.find(dataset);
    if (found == filled_.end()) {
      const int64_t width = width_of(sweep_.study->dataset(dataset));
      Filled zeros{std::vector<Typed>(points_.size() * width), width};
      found = filled_.emplace(dataset, std::move(zeros)).first;
    }
    auto& [values, width] = found->second;
    return {std::get<std::vector<Typed>>(values), points_.begin, width};
  }

  const Sweep& sweep_;
  Range points_;
  std::vector<Axis> dimensions_;
  std::map<std::string, Filled, std::less<>> filled_;
};

}  // namespace parlour
