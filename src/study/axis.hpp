#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/fraction.hpp"

namespace parlour {

enum class Kind {
  whole,
  fraction,
  word,
  set,  // a set of positive whole numbers, or a word that names one
};

using NumberSet = std::vector<int64_t>;  // rising
using Value = std::variant<Fraction, std::string, NumberSet>;

// "3", "3/2", "down" or "2,5,7". Random keys and files hold this form, so it is frozen.
std::string text_of(const Value& value);
void append_text(const Value& value, std::string& text);
// For people to read: 0.6 and not 3/5, and a long set cut short.
std::string label_of(const Value& value);

// Value number i is (first + i * step) / denominator.
struct Progression {
  int64_t first = 0;
  int64_t step = 0;
  int64_t denominator = 1;

  bool operator==(const Progression&) const = default;
};

// Every set of `members` numbers from 1..up_to, in lexicographic order.
struct Combinations {
  int64_t members = 0;
  int64_t up_to = 0;

  // Empty where it needs more than 63 bits.
  std::optional<int64_t> count() const;
  NumberSet at(int64_t index) const;
  std::optional<int64_t> index_of(const NumberSet& set) const;
  bool operator==(const Combinations&) const = default;
};

// The values of a parameter, or the scale of a dimension. Ranges are never expanded. An axis has
// one form however it was spelled (a list that is a progression becomes one), so == compares
// values.
class Axis {
 public:
  // Every (first + i * step) must fit 64 bits.
  Axis(std::string name, Kind kind, Progression progression, int64_t size);
  Axis(std::string name, Kind kind, std::vector<Value> values);
  Axis(std::string name, Combinations combinations);
  // 0, 1, ..., size - 1
  static Axis counting(std::string name, int64_t size);

  const std::string& name() const { return name_; }
  Kind kind() const { return kind_; }
  int64_t size() const { return size_; }

  Value value(int64_t index) const;
  Fraction fraction(int64_t index) const;
  int64_t whole(int64_t index) const { return fraction(index).numerator; }
  std::string text(int64_t index) const { return text_of(value(index)); }
  std::optional<int64_t> index_of(const Value& wanted) const;
  // Of a numeric axis.
  Fraction least() const;
  Fraction greatest() const;
  // Whether two different fractions are the same double.
  bool has_twin_doubles() const;

  // Null unless the axis has that form. One number is a progression of step 0.
  const Progression* progression() const { return std::get_if<Progression>(&values_); }
  const Combinations* combinations() const { return std::get_if<Combinations>(&values_); }

  bool is_listed() const { return progression() == nullptr && combinations() == nullptr; }

  bool operator==(const Axis&) const = default;

 private:
  std::string name_;
  Kind kind_;
  int64_t size_;
  std::variant<Progression, Combinations, std::vector<Value>> values_;
};

}  // namespace parlour
