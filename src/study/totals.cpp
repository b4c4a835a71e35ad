#include "study/totals.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace parlour {

Totals::Lists& Totals::lists_of(std::string_view name, Rule rule) {
  auto tally = tallies_.find(name);
  if (tally == tallies_.end()) tally = tallies_.emplace(name, Tally{rule, {}}).first;
  if (tally->second.rule != rule) {
    throw std::logic_error("the total " + std::string(name) + " is combined in two ways");
  }
  return tally->second.lists;
}

void Totals::add(std::string_view name, int64_t key, std::span<const int64_t> values) {
  std::vector<int64_t>& sums = lists_of(name, Rule::add)[key];
  if (sums.size() < values.size()) sums.resize(values.size());
  // A sum has overflowed if its sign differs from those of both terms. This form vectorises.
  int64_t overflow = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const auto sum =
        static_cast<int64_t>(static_cast<uint64_t>(sums[i]) + static_cast<uint64_t>(values[i]));
    overflow |= (sum ^ sums[i]) & (sum ^ values[i]);
    sums[i] = sum;
  }
  if (overflow < 0) {
    throw Failure("the total " + std::string(name) + " outgrew 64 bits; split the sweep");
  }
}

void Totals::keep_least(std::string_view name, int64_t key, std::span<const int64_t> values) {
  const auto [entry, is_first] = lists_of(name, Rule::keep_least).try_emplace(key);
  if (is_first || std::ranges::lexicographical_compare(values, entry->second)) {
    entry->second.assign(values.begin(), values.end());
  }
}

void Totals::combine(Rule rule, std::string_view name, int64_t key,
                     std::span<const int64_t> values) {
  if (rule == Rule::add) {
    add(name, key, values);
  } else {
    keep_least(name, key, values);
  }
}

void Totals::merge(Totals&& other) {
  for (auto& [name, tally] : other.tallies_) {
    lists_of(name, tally.rule).merge(tally.lists);  // moves the new keys and leaves the shared ones
    for (const auto& [key, values] : tally.lists) {
      combine(tally.rule, name, key, values);
    }
  }
  other.tallies_.clear();
}

std::span<const int64_t> Totals::at(std::string_view name, int64_t key) const {
  const Lists& lists = all(name);
  const auto list = lists.find(key);
  if (list == lists.end()) return {};
  return list->second;
}

const Totals::Lists& Totals::all(std::string_view name) const {
  static const Lists none;
  const auto tally = tallies_.find(name);
  return tally == tallies_.end() ? none : tally->second.lists;
}

}  // namespace parlour
