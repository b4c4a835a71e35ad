#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace parlour {

// Saves the variables of some work, or loads them again. One list of them serves both ways, as in
// state(round, counts, table.all()), so the two cannot disagree.
//
// It takes plain data, a span of that, a vector, string, set or map, an atomic, and anything with a
// visit(State&).
class State {
 public:
  virtual ~State() = default;

  template <class... Items>
  void operator()(Items&&... items) {
    (visit_one(items), ...);
  }

 private:
  // Loading never asks for other lengths than were saved.
  virtual void transfer(std::span<std::byte> bytes) = 0;

  template <class Item>
  void visit_one(Item& item) {
    if constexpr (requires { item.visit(*this); }) {
      item.visit(*this);
    } else if constexpr (requires { item.resize(0); }) {
      size_t size = item.size();
      visit_one(size);
      item.resize(size);
      (*this)(std::span(item));
    } else {
      static_assert(std::is_trivially_copyable_v<Item>);
      transfer(std::as_writable_bytes(std::span(&item, 1)));
    }
  }

  template <class Item>
  void visit_one(std::atomic<Item>& shared) {
    Item item = shared;
    visit_one(item);
    shared = item;
  }

  template <class Item>
  void visit_one(std::set<Item>& items) {
    std::vector<Item> listed(items.begin(), items.end());
    visit_one(listed);
    items.insert(listed.begin(), listed.end());
  }

  template <class Key, class Item>
  void visit_one(std::map<Key, Item>& items) {
    std::vector<Key> keys;
    keys.reserve(items.size());
    for (const auto& entry : items) keys.push_back(entry.first);
    visit_one(keys);
    for (const Key& key : keys) visit_one(items[key]);
  }

  template <class Item>
  void visit_one(std::span<Item> items) {
    if constexpr (std::is_trivially_copyable_v<Item>) {
      transfer(std::as_writable_bytes(items));
    } else {
      for (Item& item : items) visit_one(item);
    }
  }
};

using VisitState = std::function<void(State&)>;

// A state in memory, and back again.
std::string saved_text(const VisitState& state);
void load_text(std::string_view text, const VisitState& state);

}  // namespace parlour
