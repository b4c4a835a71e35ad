#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/integers.hpp"

namespace parlour {

// What blocks contribute to jointly: lists of integers, each under a name and a key of the study's
// choosing. Both ways to combine them are exact and ignore order, so the outcome is the same
// however the blocks were shared out. A name is used with one of the two ways only.
class Totals {
 public:
  enum class Rule : uint8_t { add, keep_least };
  using Lists = std::map<int64_t, std::vector<int64_t>>;
  struct Tally {
    Rule rule = Rule::add;
    Lists lists;
    bool operator==(const Tally&) const = default;
  };

  // Adds element by element; the list grows to fit. Throws on overflow. A list costs about 100
  // bytes beyond its values, so keep a few values, up to a few million, under each key.
  void add(std::string_view name, int64_t key, std::span<const int64_t> values);
  // The same list, at least that long, for counts that are too small to overflow.
  std::span<int64_t> to_add_to(std::string_view name, int64_t key, int64_t length);
  // Keeps the lexicographically least list. Negate a value to keep the greatest.
  void keep_least(std::string_view name, int64_t key, std::span<const int64_t> values);
  // Either of those.
  void combine(Rule rule, std::string_view name, int64_t key, std::span<const int64_t> values);
  // If this throws, no value has changed.
  void merge(Totals&& other);
  // Throws whatever merge() would, and leaves it nothing to throw.
  void prepare_to_merge(const Totals& other);

  // Both are empty where nothing was contributed.
  std::span<const int64_t> at(std::string_view name, int64_t key) const;
  const Lists& all(std::string_view name) const;

  const std::map<std::string, Tally, std::less<>>& tallies() const { return tallies_; }
  bool operator==(const Totals&) const = default;

 private:
  Lists& lists_of(std::string_view name, Rule rule);

  std::map<std::string, Tally, std::less<>> tallies_;
};

}  // namespace parlour
