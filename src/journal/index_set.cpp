#include "journal/index_set.hpp"

#include <algorithm>

namespace parlour {

bool IndexSet::insert(int64_t index) {
  auto bit = pages_[index / page_size][index % page_size];
  const bool is_new = !bit;
  bit = true;
  return is_new;
}

void IndexSet::insert(Range indices) {
  for (int64_t index = indices.begin; index < indices.end;) {
    const int64_t first_bit = index % page_size;
    const int64_t bits = std::min(indices.end - index, page_size - first_bit);
    pages_[index / page_size] |= ~std::bitset<page_size>() >> (page_size - bits) << first_bit;
    index += bits;
  }
}

std::optional<int64_t> IndexSet::last_in(Range indices) const {
  auto page = pages_.upper_bound((indices.end - 1) / page_size);
  while (page != pages_.begin() && (--page)->first >= indices.begin / page_size) {
    const int64_t first = page->first * page_size;
    for (int64_t index = std::min(indices.end, first + page_size);
         index-- > std::max(indices.begin, first);) {
      if (page->second[index - first]) return index;
    }
  }
  return std::nullopt;
}

int64_t IndexSet::first_missing_in(Range indices) const {
  int64_t index = indices.begin;
  while (index < indices.end && contains(index)) {
    const bool opens_a_full_page = index % page_size == 0 && pages_.at(index / page_size).all();
    index += opens_a_full_page ? page_size : 1;
  }
  return std::min(index, indices.end);
}

void IndexSet::merge(IndexSet&& other) {
  pages_.merge(other.pages_);
  for (const auto& [number, bits] : other.pages_) pages_[number] |= bits;
}

bool IndexSet::contains(int64_t index) const {
  const auto page = pages_.find(index / page_size);
  return page != pages_.end() && page->second[index % page_size];
}

bool IndexSet::overlaps(const IndexSet& other) const {
  return std::ranges::any_of(other.pages_, [&](const auto& theirs) {
    const auto ours = pages_.find(theirs.first);
    return ours != pages_.end() && (ours->second & theirs.second).any();
  });
}

int64_t IndexSet::size() const {
  size_t members = 0;
  for (const auto& [number, bits] : pages_) members += bits.count();
  return static_cast<int64_t>(members);
}

// Runs of members, each as its length and its distance from the last; then a length of 0.
void IndexSet::write(ByteWriter& writer) const {
  int64_t last_end = 0;
  Range run;
  const auto end_run = [&] {
    if (run.size() == 0) return;
    writer.whole(run.size());
    writer.whole(run.begin - last_end);
    last_end = run.end;
  };
  for (const auto& [number, bits] : pages_) {
    const int64_t step = bits.all() ? page_size : 1;
    for (int64_t bit = 0; bit < page_size; bit += step) {
      if (!bits[bit]) continue;
      const int64_t index = number * page_size + bit;
      if (index != run.end) {
        end_run();
        run.begin = index;
      }
      run.end = index + step;
    }
  }
  end_run();
  writer.whole(0);
}

IndexSet IndexSet::read(ByteReader& reader, int64_t end) {
  IndexSet set;
  int64_t index = 0;
  while (const int64_t length = reader.whole(0, end - index)) {
    index += reader.whole(0, end - index - length);
    set.insert(Range{index, index + length});
    index += length;
  }
  return set;
}

}  // namespace parlour
