#include "study/totals.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace parlour {
namespace {

// Does all that can fail, and changes no value.
void prepare_to_add(std::string_view name, std::vector<int64_t>& sums,
                    std::span<const int64_t> values) {
  // A sum has overflowed if its sign differs from those of both terms. This form vectorises.
  int64_t overflow = 0;
  const size_t shared = std::min(sums.size(), values.size());
  for (size_t i = 0; i < shared; ++i) {
    const auto sum =
        static_cast<int64_t>(static_cast<uint64_t>(sums[i]) + static_cast<uint64_t>(values[i]));
    overflow |= (sum ^ sums[i]) & (sum ^ values[i]);
  }
  if (overflow < 0) {
    throw Failure("the total " + std::string(name) + " outgrew 64 bits; split the sweep");
  }
  sums.reserve(values.size());
}

void add_to(std::vector<int64_t>& sums, std::span<const int64_t> values) {
  if (sums.size() < values.size()) sums.resize(values.size());
  for (size_t i = 0; i < values.size(); ++i) sums[i] += values[i];
}

}  // namespace

Totals::Lists& Totals::lists_of(std::string_view name, Rule rule) {
  auto tally = tallies_.find(name);
  if (tally == tallies_.end()) tally = tallies_.emplace(name, Tally{rule, {}}).first;
  if (tally->second.rule != rule) {
    throw std::logic_error("the total " + std::string(name) + " is combined in two ways");
  }
  return tally->second.lists;
}

void Totals::add(std::string_view name, int64_t key, std::span<const int64_t> values) {
  Lists& lists = lists_of(name, Rule::add);
  // Keys mostly come in rising order.
  std::vector<int64_t>& sums = lists.try_emplace(lists.end(), key)->second;
  if (sums.empty()) return sums.assign(values.begin(), values.end());
  prepare_to_add(name, sums, values);
  add_to(sums, values);
}

std::span<int64_t> Totals::to_add_to(std::string_view name, int64_t key, int64_t length) {
  Lists& lists = lists_of(name, Rule::add);
  std::vector<int64_t>& sums = lists.try_emplace(lists.end(), key)->second;
  if (std::ssize(sums) < length) sums.resize(length);
  return sums;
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

void Totals::prepare_to_merge(const Totals& other) {
  for (const auto& [name, theirs] : other.tallies_) {
    if (!tallies_.contains(name)) continue;
    Lists& ours = lists_of(name, theirs.rule);
    if (theirs.rule != Rule::add) continue;
    for (const auto& [key, values] : theirs.lists) {
      const auto sums = ours.find(key);
      if (sums != ours.end()) prepare_to_add(name, sums->second, values);
    }
  }
}

// A map's merge moves the new keys, with no allocation, and leaves the shared ones.
void Totals::merge(Totals&& other) {
  prepare_to_merge(other);
  tallies_.merge(other.tallies_);
  for (auto& [name, theirs] : other.tallies_) {
    Lists& ours = tallies_.find(name)->second.lists;
    ours.merge(theirs.lists);
    for (auto& [key, values] : theirs.lists) {
      std::vector<int64_t>& list = ours.find(key)->second;
      if (theirs.rule == Rule::add) {
        add_to(list, values);
      } else if (values < list) {
        list.swap(values);
      }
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
