// The values of a user's parameters, point by point.
#pragma once

#include <mutex>
#include <vector>

#include "user/declaration.hpp"

namespace parlour::user {

// What the threads of a sweep share. Working out a fraction or a set takes as long as a quick point
// does, so those of a short axis are worked out once.
class ArgumentTables {
 public:
  ArgumentTables(const Sweep& sweep, const detail::Declaration& declared)
      : sweep_(sweep), declared_(declared) {}

 private:
  friend class Arguments;
  // By handle. One is empty where its parameter's values are not kept.
  const std::vector<std::vector<Value>>& tables() const;

  const Sweep& sweep_;
  const detail::Declaration& declared_;
  mutable std::once_flag once_;
  mutable std::vector<std::vector<Value>> tables_;
};

// For one thread.
class Arguments {
 public:
  explicit Arguments(const ArgumentTables& shared);

  const detail::Argument* by_handle() const { return arguments_.data(); }

  // The next point needs no division.
  void move_to(int64_t point) {
    if (point != next_point_) return jump_to(point);
    ++next_point_;
    for (Varying& each : varying_) {
      const bool wraps = ++each.index == each.size;
      if (wraps) each.index = 0;
      load(each);
      if (!wraps && each.ends_a_dimension) return;
    }
  }

 private:
  struct Varying {
    const Axis* axis;
    detail::Argument* argument;
    std::span<const Value> table;
    const Progression* wholes;  // null unless its values are those
    int64_t size;
    int64_t stride;
    bool ends_a_dimension = true;  // linked axes are one dimension
    int64_t index = 0;
    Value held{};
  };

  static void load(Varying& each) {
    if (each.wholes == nullptr) return load_value(each);
    each.argument->number.numerator = each.wholes->first + each.index * each.wholes->step;
  }
  static void load_value(Varying& each);
  void jump_to(int64_t point);

  std::vector<detail::Argument> arguments_;
  std::vector<Varying> varying_;  // the fastest first
  int64_t next_point_ = -1;
};

}  // namespace parlour::user
