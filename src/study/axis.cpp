#include "study/axis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "core/decimals.hpp"
#include "core/text.hpp"

namespace parlour {
namespace {

std::optional<int64_t> choose(int64_t from, int64_t members) {
  if (members > from) return 0;
  int128_t ways = 1;
  for (int64_t taken = 1; taken <= std::min(members, from - members); ++taken) {
    ways = ways * (from - taken + 1) / taken;
    if (ways > largest_int64) return std::nullopt;
  }
  return static_cast<int64_t>(ways);
}

Progression in_lowest_terms(Progression progression, int64_t size) {
  if (size <= 1) progression.step = 0;
  const int64_t common =
      std::gcd(std::gcd(progression.first, progression.step), progression.denominator);
  return {progression.first / common, progression.step / common, progression.denominator / common};
}

std::optional<Progression> as_progression(const std::vector<Value>& values) {
  const Fraction first = std::get<Fraction>(values[0]);
  const Fraction second = std::get<Fraction>(values[values.size() > 1 ? 1 : 0]);
  const auto denominator = checked_product(
      first.denominator / std::gcd(first.denominator, second.denominator), second.denominator);
  if (!denominator) return std::nullopt;
  const int128_t start = int128_t{first.numerator} * (*denominator / first.denominator);
  const int128_t step = int128_t{second.numerator} * (*denominator / second.denominator) - start;
  const auto fits = [](int128_t x) { return x >= -largest_int64 && x <= largest_int64; };
  if (!fits(step) || (step == 0 && values.size() > 1))
    return std::nullopt;  // a linked axis may repeat
  int128_t expected = start;
  for (const Value& value : values) {
    if (!fits(expected) || Fraction::reduced(static_cast<int64_t>(expected), *denominator) !=
                               std::get<Fraction>(value)) {
      return std::nullopt;
    }
    expected += step;
  }
  return Progression{static_cast<int64_t>(start), static_cast<int64_t>(step), *denominator};
}

std::optional<Combinations> as_combinations(const std::vector<Value>& values) {
  const auto* last = std::get_if<NumberSet>(&values.back());
  if (values.size() < 2 || last == nullptr || last->empty()) return std::nullopt;
  const Combinations all{std::ssize(*last), last->back()};
  if (all.count() != std::ssize(values)) return std::nullopt;
  for (int64_t i = 0; i < std::ssize(values); ++i) {
    if (values[i] != Value(all.at(i))) return std::nullopt;
  }
  return all;
}

}  // namespace

void append_text(const Value& value, std::string& text) {
  if (const auto* number = std::get_if<Fraction>(&value)) {
    number->append_to(text);
  } else if (const auto* word = std::get_if<std::string>(&value)) {
    text += *word;
  } else {
    text += fmt::format("{}", fmt::join(std::get<NumberSet>(value), ","));
  }
}

std::string text_of(const Value& value) {
  std::string text;
  append_text(value, text);
  return text;
}

std::string label_of(const Value& value) {
  const auto* number = std::get_if<Fraction>(&value);
  return number != nullptr ? typed_text(*number) : shortened_list(text_of(value));
}

std::optional<int64_t> Combinations::count() const { return choose(up_to, members); }

NumberSet Combinations::at(int64_t index) const {
  // choose(above, left) sets take all of their `left` members from the top `above` numbers, and
  // they come last. So each member is found by bisection on the count of sets from here to the end.
  NumberSet set;
  int64_t to_end = count().value() - index;
  int64_t most_above = up_to;
  for (int64_t left = members; left > 0; --left) {
    int64_t above = left - 1;
    for (int64_t too_many = most_above; too_many - above > 1;) {
      const int64_t middle = above + (too_many - above) / 2;
      if (choose(middle, left).value() < to_end) {
        above = middle;
      } else {
        too_many = middle;
      }
    }
    to_end -= choose(above, left).value();
    set.push_back(up_to - above);
    most_above = above;
  }
  return set;
}

std::optional<int64_t> Combinations::index_of(const NumberSet& set) const {
  if (std::ssize(set) != members || set.back() > up_to) return std::nullopt;
  int64_t later_sets = 0;
  for (int64_t i = 0; i < members; ++i) later_sets += choose(up_to - set[i], members - i).value();
  return count().value() - 1 - later_sets;
}

Axis::Axis(std::string name, Kind kind, Progression progression, int64_t size)
    : name_(std::move(name)),
      kind_(kind),
      size_(size),
      values_(in_lowest_terms(progression, size)) {}

Axis::Axis(std::string name, Kind kind, std::vector<Value> values)
    : name_(std::move(name)), kind_(kind), size_(std::ssize(values)) {
  if (size_ > 0 && (kind == Kind::whole || kind == Kind::fraction)) {
    if (const auto progression = as_progression(values)) {
      values_ = in_lowest_terms(*progression, size_);
      return;
    }
  } else if (size_ > 0 && kind == Kind::set) {
    if (const auto combinations = as_combinations(values)) {
      values_ = *combinations;
      return;
    }
  }
  values_ = std::move(values);
}

Axis::Axis(std::string name, Combinations combinations)
    : name_(std::move(name)),
      kind_(Kind::set),
      size_(combinations.count().value()),
      values_(combinations) {
  if (size_ == 1) values_ = std::vector<Value>{combinations.at(0)};
}

Axis Axis::counting(std::string name, int64_t size) {
  return {std::move(name), Kind::whole, Progression{0, 1, 1}, size};
}

Value Axis::value(int64_t index) const {
  if (progression() != nullptr) return fraction(index);
  if (combinations() != nullptr) return combinations()->at(index);
  return std::get<std::vector<Value>>(values_)[index];
}

Fraction Axis::fraction(int64_t index) const {
  const Progression* steps = progression();
  if (steps == nullptr) return std::get<Fraction>(std::get<std::vector<Value>>(values_)[index]);
  const auto numerator = static_cast<int64_t>(steps->first + int128_t{index} * steps->step);
  return steps->denominator == 1 ? Fraction{numerator}
                                 : Fraction::reduced(numerator, steps->denominator);
}

std::optional<int64_t> Axis::index_of(const Value& wanted) const {
  if (const Combinations* all = combinations()) {
    const auto* set = std::get_if<NumberSet>(&wanted);
    return set != nullptr ? all->index_of(*set) : std::nullopt;
  }
  const Progression* steps = progression();
  if (steps == nullptr || size_ <= 1) {
    for (int64_t i = 0; i < size_; ++i) {
      if (value(i) == wanted) return i;
    }
    return std::nullopt;
  }
  const auto* number = std::get_if<Fraction>(&wanted);
  if (number == nullptr || steps->denominator % number->denominator != 0) return std::nullopt;
  const int128_t offset =
      int128_t{number->numerator} * (steps->denominator / number->denominator) - steps->first;
  const int128_t index = offset / steps->step;
  if (offset % steps->step != 0 || index < 0 || index >= size_) return std::nullopt;
  return static_cast<int64_t>(index);
}

bool Axis::has_twin_doubles() const {
  if (kind_ != Kind::fraction || size_ < 2) return false;
  if (const Progression* steps = progression()) {
    const int64_t most =
        std::max(std::abs(steps->first),
                 std::abs(static_cast<int64_t>(steps->first + int128_t{size_ - 1} * steps->step)));
    if (std::abs(steps->step) > most >> 51)
      return false;  // a step is wider than any gap between doubles
    for (int64_t i = size_ - 1; i > 0; --i) {
      if (fraction(i).nearest_double() == fraction(i - 1).nearest_double()) return true;
    }
    return false;
  }
  std::vector<Value> rising = std::get<std::vector<Value>>(values_);
  std::ranges::sort(rising);
  return std::ranges::adjacent_find(rising, [](const Value& one, const Value& next) {
           return one != next && std::get<Fraction>(one).nearest_double() ==
                                     std::get<Fraction>(next).nearest_double();
         }) != rising.end();
}

Fraction Axis::least() const {
  if (progression() != nullptr) return std::min(fraction(0), fraction(size_ - 1));
  return std::get<Fraction>(std::ranges::min(std::get<std::vector<Value>>(values_)));
}

Fraction Axis::greatest() const {
  if (progression() != nullptr) return std::max(fraction(0), fraction(size_ - 1));
  return std::get<Fraction>(std::ranges::max(std::get<std::vector<Value>>(values_)));
}

}  // namespace parlour
