#include "result/stored_dataset.hpp"

#include <algorithm>

#include "chunk/digest.hpp"
#include "chunk/unpack.hpp"
#include "core/errors.hpp"
#include "core/parallel.hpp"
#include "result/driver.hpp"
#include "study/plan.hpp"

namespace parlour {
namespace {

using hdf5::check;
using hdf5::Handle;

Type type_in_file(hid_t dataset) {
  const Handle stored(H5Dget_type(dataset));
  if (H5Tget_class(stored) == H5T_STRING) return Type::text;
  if (H5Tget_class(stored) == H5T_FLOAT) return Type::float64;
  if (H5Tget_size(stored) == 1) return Type::int8;
  return H5Tget_size(stored) == 4 ? Type::int32 : Type::int64;
}

bool has_our_filters(hid_t properties, Type type) {
  std::vector<H5Z_filter_t> filters(check(H5Pget_nfilters(properties)));
  for (unsigned i = 0; i < filters.size(); ++i)
    filters[i] = H5Pget_filter2(properties, i, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
  std::vector<H5Z_filter_t> ours{H5Z_FILTER_DEFLATE, H5Z_FILTER_FLETCHER32};
  if (type != Type::int8) ours.insert(ours.begin(), H5Z_FILTER_SHUFFLE);
  H5D_fill_value_t fill = H5D_FILL_VALUE_ERROR;
  check(H5Pfill_value_defined(properties, &fill));
  return filters == ours && fill == H5D_FILL_VALUE_DEFAULT;
}

// Empty unless it is stored as Parlour stores numbers.
std::optional<Tiling> our_chunks_of(hid_t dataset, const Shape& shape, Type type) {
  if (type == Type::text || shape.empty() || size_of(shape) == 0) return std::nullopt;
  const Handle properties(H5Dget_create_plist(dataset));
  if (H5Pget_layout(properties) != H5D_CHUNKED || !has_our_filters(properties, type) ||
      check(H5Tequal(Handle(H5Dget_type(dataset)), hdf5::type_of(type))) == 0)
    return std::nullopt;
  std::vector<hsize_t> sizes(shape.size());
  check(H5Pget_chunk(properties, static_cast<int>(sizes.size()), sizes.data()));
  const Shape chunk(sizes.begin(), sizes.end());
  const Tiling chunks(shape, size_of(chunk).value_or(1));
  return chunks.tile_shape() == chunk ? std::optional(chunks) : std::nullopt;
}

Tiling stretches_of(const Shape& shape, Type type) {
  return {{size_of(shape).value_or(0)}, type == Type::text ? 1 << 14 : Plan::usual_chunk_size};
}

Range overlap(Range first, Range second) {
  return {std::max(first.begin, second.begin), std::min(first.end, second.end)};
}

Values part_within(const Values& of_piece, Range piece, Range positions) {
  const Range both = overlap(piece, positions);
  return part_of(of_piece, {both.begin - piece.begin, both.end - piece.begin});
}

}  // namespace

struct StoredDataset::Kept {
  std::mutex filling;
  bool is_filled = false;
  std::shared_ptr<const void> owner;  // null for a chunk of zeros
  Values values;
};

StoredDataset::StoredDataset(hid_t group, const std::string& name,
                             std::shared_ptr<hdf5::TextHeap> heap)
    : dataset_(H5Dopen2(group, name.c_str(), H5P_DEFAULT)),
      heap_(std::move(heap)),
      shape_(hdf5::shape_of(dataset_)),
      type_(type_in_file(dataset_)),
      pieces_(stretches_of(shape_, type_)) {
  const std::optional<Tiling> chunks = our_chunks_of(dataset_, shape_, type_);
  has_our_chunks_ = chunks.has_value();
  if (chunks) pieces_ = *chunks;
}

// Empty where the library had better read it.
std::optional<std::string> StoredDataset::bytes_of(int64_t chunk) const {
  if (!has_our_chunks_) return std::nullopt;
  return hdf5::read_chunk(dataset_, pieces_.corner(chunk), heap_->file());
}

void StoredDataset::read_piece(int64_t piece, const TakeValues& take) const {
  const Range positions = pieces_.range(piece);
  std::optional<std::string> bytes = bytes_of(piece);
  if (bytes && bytes->empty()) return;
  const std::optional<Values> values =
      bytes ? unpack_chunk(*bytes, type_, pieces_.tile_size()) : std::nullopt;
  // The library also names any damage.
  values ? take(part_of(*values, {0, positions.size()})) : read_by_library(positions, take);
}

void StoredDataset::read_by_library(Range positions, const TakeValues& take) const {
  const auto read_as = [&]<class Number>(Type in_memory, std::vector<Number> values) {
    {
      const hdf5::Lock lock;
      hdf5::read(dataset_, positions, hdf5::type_of(in_memory), values.data());
    }
    take(values);
  };
  if (type_ == Type::float64) return read_as(type_, std::vector<double>(positions.size()));
  read_as(Type::int64, std::vector<int64_t>(positions.size()));
}

std::shared_ptr<const StoredDataset::Kept> StoredDataset::kept(int64_t piece) const {
  constexpr int64_t most_values_kept = 4 << 20;
  const int64_t most_kept = 2 + most_values_kept / (pieces_.tile_size() + 32);
  std::unique_lock lock(keeping_);
  const auto [entry, is_new] = kept_.try_emplace(piece);
  if (is_new) entry->second = std::make_shared<Kept>();
  std::shared_ptr<Kept> found = entry->second;
  if (is_new) oldest_kept_.push_back(piece);
  if (std::ssize(oldest_kept_) > most_kept) {
    kept_.erase(oldest_kept_.front());
    oldest_kept_.pop_front();
  }
  lock.unlock();

  const std::lock_guard filling(found->filling);
  if (found->is_filled) return found;
  const auto keep = [&]<class Element>(std::span<const Element> values) {
    const auto copy = std::make_shared<const std::vector<Element>>(values.begin(), values.end());
    found->owner = copy;
    found->values = std::span(*copy);
  };
  read_piece(piece, [&](const Values& values) { std::visit(keep, values); });
  found->is_filled = true;
  return found;
}

void StoredDataset::require_within(Range positions) const {
  if (positions.begin < 0 || positions.end > size_of(shape_).value_or(0))
    throw Failure("a dataset is smaller than its config says");
}

template <class Number>
std::vector<Number> StoredDataset::numbers(Range positions) const {
  require_within(positions);
  std::vector<Number> found(positions.size());
  if (found.empty()) return found;
  const int64_t first = pieces_.tile_at(positions.begin);
  for_each_in_parallel(pieces_.tile_at(positions.end - 1) + 1 - first, [&](int64_t i) {
    const Range piece = pieces_.range(first + i);
    const std::shared_ptr<const Kept> whole = kept(first + i);
    if (!whole->owner) return;
    Number* const target = &found[overlap(piece, positions).begin - positions.begin];
    const auto copy = [&]<class Element>(std::span<const Element> values) {
      if constexpr (std::is_arithmetic_v<Element>)
        std::ranges::transform(values, target,
                               [](Element each) { return static_cast<Number>(each); });
    };
    std::visit(copy, part_within(whole->values, piece, positions));
  });
  return found;
}

template std::vector<int64_t> StoredDataset::numbers(Range positions) const;
template std::vector<int8_t> StoredDataset::numbers(Range positions) const;
template std::vector<double> StoredDataset::numbers(Range positions) const;

std::vector<std::string> StoredDataset::texts(Range positions) const {
  return heap_->texts(dataset_, positions);
}

uint64_t StoredDataset::sum_of(Range positions) const {
  require_within(positions);
  if (type_ == Type::text) return value_sum(texts(positions), positions.begin);
  uint64_t sum = 0;
  for (int64_t at = positions.begin; at < positions.end;) {
    const Range piece = pieces_.range(pieces_.tile_at(at));
    read_piece(pieces_.tile_at(at), [&](const Values& values) {
      sum += value_sum(part_within(values, piece, positions), at);
    });
    at = piece.end;
  }
  return sum;
}

std::optional<std::string> StoredDataset::packed(const Array& array, int64_t chunk) const {
  const bool is_alike = has_our_chunks_ && type_ == array.declared->type && shape_ == array.shape &&
                        pieces_.tile_size() == array.chunks.tile_size();
  if (!is_alike) return std::nullopt;
  std::optional<std::string> bytes = bytes_of(chunk);
  return bytes && (bytes->empty() || has_sound_checksum(*bytes)) ? bytes : std::nullopt;
}

}  // namespace parlour
