#include "study/columns.hpp"

#include <algorithm>
#include <cstring>

namespace parlour {
namespace {

template <class Number>
void copy_what_fits(const std::vector<Number>& from, std::span<Number> to) {
  std::copy_n(from.begin(), std::min(from.size(), to.size()), to.begin());
}

}  // namespace

bool is_column(const Sweep& sweep, const Dataset& dataset) {
  const std::vector<std::string> of_points = sweep.dimensions();
  std::vector<std::string> dimensions = sweep.dimensions_of(dataset);
  if (dimensions.size() == of_points.size() + 1) dimensions.pop_back();
  return dimensions == of_points;
}

Columns::Columns(const Sweep& sweep, Range points, std::vector<Axis> dimensions)
    : sweep_(sweep), points_(points), dimensions_(std::move(dimensions)) {}

int64_t Columns::width_of(const Dataset& dataset) const {
  const Axis* own = find_named(dimensions_, dataset.dimensions.back());
  return own != nullptr ? own->size() : 1;
}

void Columns::copy(const Dataset& dataset, const EarlierPoint& earlier, int64_t point) {
  const std::string& name = dataset.name;
  if (dataset.type == Type::float64) {
    copy_what_fits(earlier.reals(name), reals(name).list(point));
  } else if (dataset.type == Type::text) {
    texts(name)[point] = earlier.text(name);
  } else {
    copy_what_fits(earlier.wholes(name), wholes(name).list(point));
  }
}

void Columns::put(Output& output) const {
  for (const auto& [dataset, filled] : filled_) {
    const auto as_values = [](const auto& values) { return Values(std::span(values)); };
    output.put(dataset, points_.begin * filled.width, std::visit(as_values, filled.values));
  }
}

// A list is the bytes of each point's text and a NUL, eight to a number.
void Columns::move_texts_to(Totals& totals) {
  for (auto each = filled_.begin(); each != filled_.end();) {
    const auto* const all = std::get_if<std::vector<std::string>>(&each->second.values);
    if (all == nullptr) {
      ++each;
      continue;
    }
    std::string joined;
    for (const std::string& text : *all) joined.append(text) += '\0';
    const std::span<int64_t> list =
        totals.to_add_to(each->first, points_.begin, divide_up(std::ssize(joined), 8));
    std::memcpy(list.data(), joined.data(), joined.size());
    each = filled_.erase(each);
  }
}

void Columns::take_texts_from(const Totals& totals) {
  for (const auto& [dataset, tally] : totals.tallies()) {
    const Column<std::string> column = texts(dataset);
    int64_t end = points_.end;
    for (auto each = tally.lists.rbegin(); each != tally.lists.rend(); ++each) {
      const auto& [first, list] = *each;
      std::string_view rest(reinterpret_cast<const char*>(list.data()), 8 * list.size());
      for (int64_t point = first; point < end; ++point) {
        column[point] = rest.substr(0, rest.find('\0'));
        rest.remove_prefix(std::min(column[point].size() + 1, rest.size()));
      }
      end = first;
    }
  }
}

bool Columns::has_same_bits(std::string_view dataset, const Columns& other) const {
  const auto bits_in = [&](const Columns& columns) {
    auto values = columns.filled_.find(dataset)->second.values;
    return saved_text([&](State& state) { std::visit(state, values); });
  };
  return bits_in(*this) == bits_in(other);
}

void Columns::visit(State& state) {
  for (auto& [dataset, filled] : filled_) std::visit(state, filled.values);
}

}  // namespace parlour
