#include "study/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <type_traits>

#include "study/named.hpp"

namespace parlour {
namespace {

bool fits(Type type, const Values& values) {
  return std::visit(
      [&]<class Element>(std::span<const Element>) {
        if (type == Type::text) return std::is_same_v<Element, std::string>;
        if (type == Type::float64) return std::is_same_v<Element, double>;
        return std::is_integral_v<Element> && int{sizeof(Element)} <= width_of(type);
      },
      values);
}

}  // namespace

Range Array::chunks_filled(int64_t first, const Values& values) const {
  if (!fits(declared->type, values)) throw std::logic_error(name + " was given the wrong type");
  const int64_t end = first + size_of(values);
  if (end == first) return {};
  if (first >= 0 && end <= size()) {
    const Range filled{chunks.tile_at(first), chunks.tile_at(end - 1) + 1};
    if (chunks.range(filled.begin).begin == first && chunks.range(filled.end - 1).end == end) {
      return filled;
    }
  }
  throw std::logic_error(fmt::format("values {}..{} of {} are not whole chunks of {}", first,
                                     end - 1, name, chunks.tile_size()));
}

Layout::Layout(const Sweep& sweep, const Plan& plan, const Totals& totals) {
  for (const std::string& name : sweep.dimensions()) {
    const bool is_linked = name == linked_dimension;
    dimensions.push_back(is_linked ? Axis::counting(name, sweep.values_of(sweep.together[0]).size())
                                   : sweep.values_of(name));
  }
  for (Axis& extra : plan.dimensions(totals)) dimensions.push_back(std::move(extra));

  for (const Dataset& dataset : sweep.study->datasets) {
    if (!sweep.stores(dataset.name)) continue;
    const std::vector<std::string> names = sweep.dimensions_of(dataset);
    Shape shape;
    for (const std::string& name : names) shape.push_back(named(dimensions, name).size());
    if (!size_of(shape)) {
      sweep.refuse("store", fmt::format("{} would have 2^63 values or more, too many to count in "
                                        "64 bits; use fewer values, or do not store it",
                                        dataset.name));
    }
    const Dataset* declared = &dataset;
    if (const std::optional<Type> type = plan.wider_type(dataset.name)) {
      auto widened = std::make_shared<Dataset>(dataset);
      widened->type = *type;
      declared = widened_.emplace_back(std::move(widened)).get();
    }
    arrays.push_back(
        {dataset.name, declared, names, shape, Tiling(shape, plan.chunk_size(dataset.name))});
  }

  std::erase_if(dimensions, [&](const Axis& dimension) {
    return std::ranges::none_of(arrays, [&](const Array& array) {
      return std::ranges::count(array.dimensions, dimension.name()) > 0;
    });
  });
}

int width_of(Type type) {
  if (type == Type::int8) return 1;
  return type == Type::int32 ? 4 : 8;
}

int64_t size_of(const Values& values) {
  return std::visit([](auto span) { return std::ssize(span); }, values);
}

Values part_of(const Values& values, Range part) {
  return std::visit([&](auto span) -> Values { return span.subspan(part.begin, part.size()); },
                    values);
}

}  // namespace parlour
