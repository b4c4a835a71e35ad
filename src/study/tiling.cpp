#include "study/tiling.hpp"

#include <algorithm>

namespace parlour {

std::optional<int64_t> size_of(const Shape& shape) {
  std::optional<int64_t> size = 1;
  for (const int64_t length : shape) {
    if (size) size = checked_product(*size, length);
  }
  return size;
}

std::vector<int64_t> spread_indices(int64_t count, int64_t most) {
  const int64_t size = std::min(count, most);
  std::vector<int64_t> indices(size);
  for (int64_t i = 1; i < size; ++i) {
    indices[i] = static_cast<int64_t>(int128_t{count - 1} * i / (size - 1));
  }
  return indices;
}

Tiling::Tiling(Shape shape, int64_t most_values) : shape_(std::move(shape)) {
  const int64_t size = size_of(shape_).value();
  if (size == 0) return;
  most_values = std::max<int64_t>(most_values, 1);
  for (cut_ = shape_.size() - 1; cut_ > 0 && inner_ * shape_[cut_] <= most_values; --cut_) {
    inner_ *= shape_[cut_];
  }
  thickness_ = std::min(most_values / inner_, shape_[cut_]);
  pieces_ = divide_up(shape_[cut_], thickness_);
  count_ = size / (inner_ * shape_[cut_]) * pieces_;
}

Tiling Tiling::even(const Shape& shape, int64_t most_values) {
  const Tiling widest(shape, most_values);
  return {shape, divide_up(shape[widest.cut_], widest.pieces_) * widest.inner_};
}

Shape Tiling::tile_shape() const {
  Shape lengths = shape_;
  std::fill_n(lengths.begin(), cut_, 1);
  lengths[cut_] = thickness_;
  return lengths;
}

Range Tiling::range(int64_t tile) const {
  const int64_t first_step = tile % pieces_ * thickness_;
  const int64_t begin = (tile / pieces_ * shape_[cut_] + first_step) * inner_;
  return {begin, begin + std::min(thickness_, shape_[cut_] - first_step) * inner_};
}

Slab Tiling::slab(int64_t tile) const {
  const Range positions = range(tile);
  const int64_t width = shape_.back();
  return {{positions.begin / width, divide_up(positions.end, width)},
          {positions.begin % width, (positions.end - 1) % width + 1}};
}

Shape Tiling::corner(int64_t tile) const {
  Shape coordinates(shape_.size());
  int64_t position = range(tile).begin;
  for (size_t dimension = shape_.size(); dimension-- > 0;) {
    coordinates[dimension] = position % shape_[dimension];
    position /= shape_[dimension];
  }
  return coordinates;
}

int64_t Tiling::tile_at(int64_t position) const {
  const int64_t step = position / inner_;
  return step / shape_[cut_] * pieces_ + step % shape_[cut_] / thickness_;
}

}  // namespace parlour
