// A study of your own. Define declare(), and build it with parlour_add_program in CMake. The page
// "Your own study" of the manual (docs/own-study.md) goes through an example.
//
// A study's function is called on many threads at once and in any order, so it must depend only on
// what it is given, and must change nothing outside itself.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#pragma GCC visibility push(default)
namespace parlour::user {

// ---- Declarations

// An exact number. A parameter's is in lowest terms.
struct Ratio {
  std::int64_t numerator = 0;
  std::int64_t denominator = 1;

  double value() const { return static_cast<double>(numerator) / static_cast<double>(denominator); }
};

// The four kinds of parameter. One that has no default_value is required.
struct Whole {
  using Value = std::int64_t;
  std::int64_t least = 0;
  std::int64_t most = std::numeric_limits<std::int64_t>::max();
  std::optional<std::int64_t> default_value{};
};
struct Number {
  using Value = Ratio;
  Ratio least{0};
  Ratio most{std::numeric_limits<std::int64_t>::max()};
  bool above_least = false;  // `least` itself is refused
  bool below_most = false;
  std::optional<Ratio> default_value{};
};
struct Choice {
  using Value = std::string_view;
  std::vector<std::string> words{};
  std::string default_value{};
};
struct Set {  // of whole numbers from 1, which come in rising order
  using Value = std::span<const std::int64_t>;
  std::int64_t most = std::numeric_limits<std::int64_t>::max();
  std::vector<std::int64_t> default_value{};
};

// The values that a dataset of whole numbers may have.
struct Limits {
  std::int64_t least = std::numeric_limits<std::int64_t>::min();
  std::int64_t most = std::numeric_limits<std::int64_t>::max();
};

// The same for an observation whose mean is wanted. To stop at a precision, Parlour must know how
// far off a value may lie that has not turned up yet. So give `most`, or else `has_thin_tail`.
struct Observed {
  std::int64_t least = 0;
  std::optional<std::int64_t> most{};  // 1e11 if it is not given
  bool has_thin_tail = false;          // each further multiple of the mean is several times rarer
};

// Declaring something gives a handle to it, which is as cheap to copy as a number.
template <class Value>
struct ParameterOf {
  std::uint32_t id;
};
template <class Value>
struct DatasetOf {
  std::uint32_t id;
};
template <class Value>
struct ArrayOf {
  std::uint32_t id;
};
struct Dimension {
  std::uint32_t id;
};

// ---- What a study's function is given

// This namespace and all private members are the library's own, and may change.
namespace detail {
struct Declaration;
struct Access;
class Caller;

struct Argument {
  Ratio number;
  std::string_view word;
  std::span<const std::int64_t> set;
};

// The handles of one study.
struct Ids {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

[[noreturn]] void refuse_handle();
[[noreturn]] void refuse_count(std::int64_t count);

inline std::uint32_t place_of(std::uint32_t id, Ids ids) {
  if (id - ids.first >= ids.count) refuse_handle();
  return id - ids.first;
}
}  // namespace detail

// The random numbers of one sample, which have the same bits on every machine. The distributions of
// <random> do not, so this is no generator for them.
class Random {
 public:
  // 64 random bits, by Wang Yi's wyrand.
  std::uint64_t bits() {
    counter_ += 0xA0761D6478BD642F;
    const __uint128_t product = __uint128_t{counter_} * (counter_ ^ 0xE7037ED1A0B428DB);
    return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
  }

  // One of 0 to count - 1, each with exactly the same chance, by Lemire's method.
  std::int64_t below(std::int64_t count) {
    if (count < 1) detail::refuse_count(count);
    auto size = static_cast<std::uint64_t>(count);
    asm("" : "+r"(size));  // or g++ makes a slower, signed product
    __uint128_t scaled = __uint128_t{bits()} * size;
    if (static_cast<std::uint64_t>(scaled) < size) [[unlikely]] {
      while (static_cast<std::uint64_t>(scaled) < (0 - size) % size)
        scaled = __uint128_t{bits()} * size;
    }
    return static_cast<std::int64_t>(scaled >> 64);
  }

  // True with exactly that chance, as in happens({1, 3}).
  bool happens(Ratio chance) { return below(chance.denominator) < chance.numerator; }

  // From 0 to just below 1.
  double uniform() {
    return static_cast<double>(static_cast<std::int64_t>(bits() >> 11)) * 0x1p-53;
  }

  // With a mean of 0 and a standard deviation of 1.
  double normal() {
    has_spare_ = !has_spare_;
    if (!has_spare_) return spare_;
    const Normals drawn = two_normals(counter_);
    counter_ = drawn.counter;
    spare_ = drawn.spare;
    return drawn.one;
  }

 private:
  friend class Sample;

  // It goes by value, so that the state can stay in registers.
  struct Normals {
    double one;
    double spare;
    std::uint64_t counter;
  };
  static Normals two_normals(std::uint64_t counter);

  std::uint64_t counter_ = 0;
  double spare_ = 0;
  bool has_spare_ = false;
};

// What a Point and a Sample share.
class Call {
 public:
  // The value of an axis or a setting.
  template <class Value>
  Value operator[](ParameterOf<Value> parameter) const {
    const detail::Argument& given = arguments_[detail::place_of(parameter.id, parameter_ids_)];
    if constexpr (std::same_as<Value, Whole::Value>) return given.number.numerator;
    if constexpr (std::same_as<Value, Number::Value>) return given.number;
    if constexpr (std::same_as<Value, Choice::Value>) return given.word;
    if constexpr (std::same_as<Value, Set::Value>) return given.set;
  }

  // A function that can take over a second should call this often, so that Ctrl-C and time limits
  // can end it. It takes a few nanoseconds, and ends the function by throwing.
  void poll() const { poll_for(*caller_); }

 protected:
  friend struct detail::Access;
  static void poll_for(detail::Caller& caller);

  const detail::Argument* arguments_ = nullptr;
  detail::Ids parameter_ids_;
  detail::Ids dataset_ids_;
  detail::Caller* caller_ = nullptr;
};

// One point of an exact study. The function sets every dataset.
class Point : public Call {
 public:
  void set(DatasetOf<std::int64_t> dataset, std::integral auto value) {
    cell_of(dataset.id) = {static_cast<std::int64_t>(value), true};
  }
  void set(DatasetOf<double> dataset, double value) {
    cell_of(dataset.id) = {std::bit_cast<std::int64_t>(value), true};
  }
  void set(DatasetOf<std::string> dataset, std::string_view text);

  // From a container that has a value for each place along the dimension.
  template <std::ranges::sized_range Values>
  requires std::integral<std::ranges::range_value_t<Values>>
  void set(ArrayOf<std::int64_t> dataset, const Values& values) {
    std::copy(std::begin(values), std::end(values), wholes_of(dataset.id, std::size(values)));
  }
  template <std::ranges::sized_range Values>
  void set(ArrayOf<double> dataset, const Values& values) {
    std::copy(std::begin(values), std::end(values), reals_of(dataset.id, std::size(values)));
  }

 private:
  friend struct detail::Access;
  struct Cell {
    std::int64_t bits = 0;
    bool is_set = false;
  };

  Cell& cell_of(std::uint32_t id) { return cells_[detail::place_of(id, dataset_ids_)]; }
  std::int64_t* wholes_of(std::uint32_t id, std::size_t count);
  double* reals_of(std::uint32_t id, std::size_t count);

  Cell* cells_ = nullptr;
};

// One sample of one point of a sampled study. The function sets every mean and chance.
class Sample : public Call {
 public:
  Random random;

  void set(DatasetOf<std::int64_t> mean, std::integral auto value) {
    observation_of(mean.id) = static_cast<std::int64_t>(value);
  }
  void set(DatasetOf<bool> chance, std::same_as<bool> auto happened) {
    observation_of(chance.id) = happened ? 1 : 0;
  }

 private:
  friend struct detail::Access;
  friend class SampledStudy;
  static constexpr std::uint32_t most_in_a_batch = 256;

  // The loop is here so that the compiler sees it together with the function. A sample's generator
  // is seeded while the one before it is played, which hides the time for that.
  template <class Play>
  void play_batch(const Play& shared, std::uint32_t& playing, const std::uint32_t& count) const {
    // With a copy of its handles, the compiler knows that they do not change.
    using Kept = std::conditional_t<std::is_trivially_copyable_v<Play> && sizeof(Play) <= 256, Play,
                                    Play const&>;
    const Kept play = shared;
    Sample sample = *this;
    Random next = sample.next_random();
    for (std::uint32_t i = 0; i < count; ++i, ++sample.observations_) {
      playing = i;
      sample.random = std::exchange(next, sample.next_random());
      play(sample);
    }
  }

  // Its seed is from Steele, Lea and Flood's SplitMix64.
  Random next_random() {
    std::uint64_t mixed = seed_counter_ += seed_step;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
    Random seeded;
    seeded.counter_ = mixed ^ mixed >> 31 ^ salt_;
    return seeded;
  }

  std::int64_t& observation_of(std::uint32_t id) {
    return observations_[std::size_t{most_in_a_batch} * detail::place_of(id, dataset_ids_)];
  }

  static constexpr std::uint64_t seed_step = 0x9E3779B97F4A7C15;
  std::uint64_t seed_counter_ = 0;
  std::uint64_t salt_ = 0;
  std::int64_t* observations_ = nullptr;
};

// ---- Studies

// What both kinds declare. A name has lower-case letters, digits and _. `help` is a phrase that
// says what the thing is, and labels it in the result file.
class AnyStudy {
 public:
  // A parameter that a config can sweep. The axes are the datasets' dimensions, in this order.
  template <class Kind>
  ParameterOf<typename Kind::Value> axis(const std::string& name, const std::string& help,
                                         const Kind& kind) {
    return {add(name, help, true, kind)};
  }
  // A parameter that has one value in a sweep.
  template <class Kind>
  ParameterOf<typename Kind::Value> setting(const std::string& name, const std::string& help,
                                            const Kind& kind) {
    return {add(name, help, false, kind)};
  }

  // For arrays and histograms. Its places are labelled `first`, `first` + 1 and so on.
  Dimension dimension(const std::string& name, std::int64_t length, std::int64_t first = 0);
  Dimension dimension(const std::string& name, ParameterOf<std::int64_t> setting_of_length,
                      std::int64_t first = 0);

 protected:
  explicit AnyStudy(detail::Declaration& declared) : declared_(&declared) {}

  detail::Declaration* declared_;

 private:
  std::uint32_t add(const std::string& name, const std::string& help, bool is_axis, const Whole&);
  std::uint32_t add(const std::string& name, const std::string& help, bool is_axis, const Number&);
  std::uint32_t add(const std::string& name, const std::string& help, bool is_axis, const Choice&);
  std::uint32_t add(const std::string& name, const std::string& help, bool is_axis, const Set&);
};

// A study whose values follow from a point's parameters alone.
class ExactStudy : public AnyStudy {
 public:
  DatasetOf<std::int64_t> whole(const std::string& name, const std::string& help, Limits = {});
  DatasetOf<double> real(const std::string& name, const std::string& help);
  DatasetOf<std::string> text(const std::string& name, const std::string& help);
  ArrayOf<std::int64_t> wholes(const std::string& name, const std::string& help, Dimension along,
                               Limits = {});
  ArrayOf<double> reals(const std::string& name, const std::string& help, Dimension along);

  void solve(std::function<void(Point&)> function);

 private:
  friend class Catalog;
  using AnyStudy::AnyStudy;
};

// A study that draws samples. It also gets the keys `seed`, `precision`, `absolute_precision`,
// `precision_of` and `common_random_numbers`.
class SampledStudy : public AnyStudy {
 public:
  // The share of the samples in which something happens, with NAME_low95 and NAME_high95.
  DatasetOf<bool> chance(const std::string& name, const std::string& help);
  // The mean of a whole number, with NAME_stderr.
  DatasetOf<std::int64_t> mean(const std::string& name, const std::string& help, Observed = {});
  // How many samples gave each value to that mean. The first and last cells also hold all values
  // beyond them.
  void histogram(const std::string& name, const std::string& help, DatasetOf<std::int64_t> mean,
                 Dimension along);

  template <std::invocable<Sample&> Play>
  void play(Play function) {
    play_batches(
        [function](const Sample& first, std::uint32_t& playing, const std::uint32_t& count) {
          first.play_batch(function, playing, count);
        });
  }

 private:
  friend class Catalog;
  friend struct detail::Declaration;
  using AnyStudy::AnyStudy;
  using PlayBatch = std::function<void(const Sample&, std::uint32_t&, const std::uint32_t&)>;

  void play_batches(PlayBatch function);
};

// Adds studies to the program. A study's name may have dots, as in "dice.pig".
class Catalog {
 public:
  ExactStudy exact(const std::string& name, const std::string& help);
  // `samples` names the setting that counts them, such as "plays".
  SampledStudy sampled(const std::string& name, const std::string& help,
                       const std::string& samples);

 private:
  friend struct detail::Access;
  std::vector<detail::Declaration*> declared_;
};

// You define this. A study's function outlives it, so a lambda must capture handles with [=].
void declare(Catalog& catalog);

}  // namespace parlour::user
#pragma GCC visibility pop
