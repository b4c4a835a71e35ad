#include "config/ranges.hpp"

#include <fmt/format.h>

#include "config/limits.hpp"
#include "config/spacing.hpp"
#include "core/decimals.hpp"
#include "core/number_text.hpp"
#include "core/spelling.hpp"

namespace parlour::config {
namespace {

constexpr std::string_view too_many_values =
    "the range has 2^63 values or more, too many to count in 64 bits; use fewer values";
constexpr std::string_view too_fine =
    "the range's values need more than 63 bits as fractions; use fewer digits or a lower count";

const Node& required(const Node& range, std::string_view key, const std::string& path,
                     std::string_view example) {
  const Node* entry = range.find(key);
  if (entry == nullptr) {
    range.refuse(path, fmt::format("`{}` is missing; write it like {}", key, example));
  }
  return *entry;
}

int64_t whole_entry(const Node& entry, const std::string& path, int64_t least, int64_t most) {
  const std::string own_path = path + "." + plain_spelling(entry.key);
  return parse_whole(entry.single_text(own_path), entry.place_of(own_path), least, most);
}

class RangeReader {
 public:
  RangeReader(const Node& range, const Parameter& parameter, const std::string& path)
      : range_(range),
        parameter_(parameter),
        path_(path),
        from_(number("from")),
        to_(number("to")) {}

  Axis stepped() const {
    const mpq_class step = range_.find("step") != nullptr ? to_big(number("step")) : 1;
    if (step == 0) refuse("the step is zero, so the range never ends; give another step");
    const mpq_class steps = (to_big(to_) - to_big(from_)) / step;
    if (steps < 0) {
      refuse(
          fmt::format("the range is empty: steps of {} from {} lead away from {}; swap the ends "
                      "or change the step's sign",
                      step.get_str(), from_.text(), to_.text()));
    }
    const mpz_class size = steps.get_num() / steps.get_den() + 1;
    check_limits(from_, parameter_, range_.place_of(path_));
    if (size > largest_int64) refuse(too_many_values);
    Axis axis = progression(step, size.get_si());
    check_limits(axis.fraction(axis.size() - 1), parameter_, range_.place_of(path_));
    return axis;
  }

  Axis evenly_spaced(int64_t count) const {
    check_ends(from_, to_);
    if (count == 1 || from_ == to_) return progression(0, 1);
    const mpq_class step = (to_big(to_) - to_big(from_)) / (count - 1);
    if (parameter_.kind == Kind::fraction || step.get_den() == 1) return progression(step, count);
    return {parameter_.name, parameter_.kind,
            evenly_spaced_wholes(from_.numerator, to_.numerator, count)};
  }

  Axis log_scale(int64_t count) const {
    if (from_.numerator <= 0 || to_.numerator <= 0) {
      refuse("a log scale needs `from` and `to` above 0");
    }
    check_ends(from_, to_);
    std::vector<Value> values = log_spaced(from_, to_, count, parameter_.kind);
    if (values.empty()) refuse(too_fine);
    return {parameter_.name, parameter_.kind, std::move(values)};
  }

 private:
  [[noreturn]] void refuse(std::string_view cause) const { range_.refuse(path_, cause); }

  Fraction number(std::string_view key) const {
    const Node& entry = required(range_, key, path_, "{ from = 1, to = 10 }");
    if (parameter_.kind == Kind::whole) {
      return {whole_entry(entry, path_, -largest_int64, largest_int64)};
    }
    const std::string path = fmt::format("{}.{}", path_, key);
    return parse_fraction_of(parameter_, entry.single_text(path), entry.place_of(path));
  }

  void check_ends(Fraction first, Fraction last) const {
    check_limits(first, parameter_, range_.place_of(path_));
    check_limits(last, parameter_, range_.place_of(path_));
  }

  Axis progression(const mpq_class& step, int64_t size) const {
    if (size == 1) return {parameter_.name, parameter_.kind, std::vector<Value>{from_}};
    const mpz_class denominator = lcm(mpz_class(from_.denominator), step.get_den());
    const mpz_class first = from_.numerator * (denominator / from_.denominator);
    const mpz_class stride = step.get_num() * (denominator / step.get_den());
    const mpz_class last = first + (size - 1) * stride;
    for (const mpz_class* part : {&denominator, &first, &stride, &last}) {
      if (abs(*part) > largest_int64) return listed(step, size);
    }
    return {parameter_.name, parameter_.kind,
            Progression{first.get_si(), stride.get_si(), denominator.get_si()}, size};
  }

  // For a progression with too many digits to be held as one.
  Axis listed(const mpq_class& step, int64_t size) const {
    if (parameter_.kind == Kind::whole || size > most_values_in_list) refuse(too_fine);
    std::vector<Value> values;
    for (int64_t i = 0; i < size; ++i) {
      const std::optional<Fraction> value = close_fraction(to_big(from_) + i * step);
      if (!value || (i > 0 && values.back() == Value(*value))) refuse(too_fine);
      values.emplace_back(*value);
    }
    return {parameter_.name, parameter_.kind, std::move(values)};
  }

  const Node& range_;
  const Parameter& parameter_;
  const std::string& path_;
  Fraction from_;
  Fraction to_;
};

bool has_log_scale(const Node& range, const std::string& path) {
  const Node* scale = range.find("scale");
  const std::string own_path = path + ".scale";
  return scale != nullptr && find_choice(scale->single_text(own_path), {"linear", "log"}, "scale",
                                         scale->place_of(own_path)) == 1;
}

}  // namespace

int64_t count_of(const Node& range, const std::string& path) {
  const Node* count = range.form == Node::Form::table ? range.find("count") : nullptr;
  return count == nullptr ? 0 : whole_entry(*count, path, 1, most_values_in_list);
}

Axis read_range(const Node& range, const Parameter& parameter, const std::string& path) {
  range.allow_only({"from", "to", "step", "count", "scale"}, path);
  const RangeReader reader(range, parameter, path);
  const int64_t count = count_of(range, path);
  const bool is_log = has_log_scale(range, path);
  if (count == 0) {
    if (is_log)
      range.refuse(path, "a log scale needs `count`, the number of values, and no `step`");
    return reader.stepped();
  }
  if (range.find("step") != nullptr) range.refuse(path, "give `step` or `count`, not both");
  return is_log ? reader.log_scale(count) : reader.evenly_spaced(count);
}

Axis read_combinations(const Node& range, const Parameter& parameter, const std::string& path) {
  constexpr std::string_view example = "{ move_count = 3, up_to = 50 }";
  range.allow_only({"move_count", "up_to"}, path);
  const Combinations all{
      whole_entry(required(range, "move_count", path, example), path, 1, parameter.most_members),
      whole_entry(required(range, "up_to", path, example), path, 1, parameter.most.numerator)};
  if (all.members > all.up_to) {
    range.refuse(path,
                 fmt::format("the axis is empty: no set has {} numbers up to {}; raise `up_to`",
                             all.members, all.up_to));
  }
  if (!all.count()) range.refuse(path, too_many_values);
  return {parameter.name, all};
}

}  // namespace parlour::config
