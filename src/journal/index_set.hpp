#pragma once

#include <bitset>
#include <map>
#include <optional>

#include "journal/bytes.hpp"

namespace parlour {

// A set of block or chunk numbers, at about a bit each where they lie close together.
class IndexSet {
 public:
  // False if it was there already.
  bool insert(int64_t index);
  void insert(Range indices);
  // Allocates nothing, so it cannot fail.
  void merge(IndexSet&& other);
  bool contains(int64_t index) const;
  std::optional<int64_t> last_in(Range indices) const;
  // indices.end if none is missing.
  int64_t first_missing_in(Range indices) const;
  bool overlaps(const IndexSet& other) const;
  int64_t size() const;
  bool empty() const { return pages_.empty(); }

  void write(ByteWriter& writer) const;
  // Every member must be below `end`.
  static IndexSet read(ByteReader& reader, int64_t end);

 private:
  static constexpr int64_t page_size = 4096;

  std::map<int64_t, std::bitset<page_size>> pages_;
};

}  // namespace parlour
