#pragma once

#include <algorithm>
#include <span>
#include <tuple>
#include <vector>

#include "study/output.hpp"

namespace parlour::cribbage {

// Integers of -1 and above, kept in the narrowest type that holds them all, since storing them
// costs time by the byte.
class NarrowColumn {
 public:
  // Makes it `size` zeros, at no cost until something is written.
  void reset(int64_t size) {
    size_ = size;
    room_ = 0;
  }
  void assign(std::span<const int64_t> values);

  // Calls `write_to` with a pointer to the numbers, whose type holds `largest`.
  template <class Write>
  void write(int64_t largest, const Write& write_to) {
    if (largest >= room_) make_room_for(largest);
    visit(*this, [&](auto& numbers) { write_to(numbers.data()); });
  }
  // For a position that still holds 0.
  void set(int64_t position, int64_t value) {
    if (value == 0) return;
    write(std::max<int64_t>(value, 1),
          [&]<class Number>(Number* numbers) { numbers[position] = static_cast<Number>(value); });
  }

  int64_t at(int64_t position) const {
    int64_t value = 0;
    if (room_ > 0) visit(*this, [&](const auto& numbers) { value = numbers[position]; });
    return value;
  }
  // Puts nothing if nothing was written: a value that is never put is 0.
  void put(Output& output, std::string_view dataset, int64_t first) const;

 private:
  template <class Column, class Visitor>
  static void visit(Column& column, const Visitor& visitor) {
    if (column.room_ == INT8_MAX) return visitor(std::get<0>(column.numbers_));
    if (column.room_ == INT16_MAX) return visitor(std::get<1>(column.numbers_));
    if (column.room_ == INT32_MAX) return visitor(std::get<2>(column.numbers_));
    visitor(std::get<3>(column.numbers_));
  }
  void make_room_for(int64_t largest);
  template <class Number>
  void widen_to();

  int64_t size_ = 0;
  int64_t room_ = 0;  // the greatest value of the type in use; 0 if there is none yet
  std::tuple<std::vector<int8_t>, std::vector<int16_t>, std::vector<int32_t>, std::vector<int64_t>>
      numbers_;
};

}  // namespace parlour::cribbage
