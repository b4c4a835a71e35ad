#include "games/cribbage/solver/narrow_column.hpp"

namespace parlour::cribbage {

template <class Number>
void NarrowColumn::widen_to() {
  if (room_ >= std::numeric_limits<Number>::max()) return;
  auto& wide = std::get<std::vector<Number>>(numbers_);
  if (room_ == 0) {
    wide.assign(size_, 0);
  } else {
    visit(*this, [&](const auto& narrow) { wide.assign(narrow.begin(), narrow.end()); });
  }
  room_ = std::numeric_limits<Number>::max();
}

void NarrowColumn::make_room_for(int64_t largest) {
  if (largest <= INT8_MAX) return widen_to<int8_t>();
  if (largest <= INT16_MAX) return widen_to<int16_t>();
  if (largest <= INT32_MAX) return widen_to<int32_t>();
  widen_to<int64_t>();
}

void NarrowColumn::assign(std::span<const int64_t> values) {
  reset(std::ssize(values));
  int64_t bits = 0;
  for (const int64_t value : values) bits |= value < 0 ? 1 : value;
  if (bits != 0)
    write(bits, [&](auto* numbers) { std::copy(values.begin(), values.end(), numbers); });
}

void NarrowColumn::put(Output& output, std::string_view dataset, int64_t first) const {
  if (room_ == 0) return;
  visit(*this, [&](const auto& numbers) { output.put(dataset, first, std::span(numbers)); });
}

}  // namespace parlour::cribbage
