#include "result/sweep_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hdf5_hl.h>

#include <algorithm>

#include "chunk/digest.hpp"
#include "core/parallel.hpp"
#include "result/dataset_writer.hpp"
#include "result/scale.hpp"

namespace parlour {

using hdf5::check;
using hdf5::set_attribute;

SweepWriter::SweepWriter(std::shared_ptr<hdf5::Handle> own_group, const Sweep& written,
                         Layout layout)
    : group(std::move(own_group)), sweep(written), layout_(std::move(layout)) {
  const hdf5::Lock lock;
  for (const Axis& dimension : layout_.dimensions) {
    for (Label& label : labels_of(sweep, dimension)) {
      const Axis& axis = *label.values;
      const Dataset& scale = scales_.emplace_back(Scale{std::move(label.dataset), &axis}).declared;
      create({scale.name, &scale, scale.dimensions, {axis.size()}, scale_chunks(scale, axis)});
    }
  }
  for (const Array& array : layout_.arrays) {
    arrays_.push_back(&create(array));
    name_coordinates(*arrays_.back());
  }
}

SweepWriter::~SweepWriter() = default;

DatasetWriter& SweepWriter::create(const Array& array) {
  auto dataset = std::make_unique<DatasetWriter>(*group, array);
  if (array.dimensions == std::vector{array.name}) {
    check(H5DSset_scale(dataset->id(), array.name.c_str()));
  } else {
    for (unsigned i = 0; i < array.dimensions.size(); ++i)
      check(H5DSattach_scale(dataset->id(), datasets_.at(array.dimensions[i])->id(), i));
  }
  return *(datasets_[array.name] = std::move(dataset));
}

// By this attribute of the CF conventions, xarray shows them beside the dataset's values.
void SweepWriter::name_coordinates(const DatasetWriter& dataset) const {
  std::vector<std::string> names;
  for (const auto& [scale, values] : scales_) {
    if (scale.is_coordinate &&
        std::ranges::count(dataset.array().dimensions, scale.dimensions[0]) > 0)
      names.push_back(scale.name);
  }
  if (!names.empty())
    set_attribute(dataset.id(), "coordinates", fmt::format("{}", fmt::join(names, " ")));
}

void SweepWriter::put_scales() {
  for (const Scale& scale : scales_) {
    DatasetWriter& dataset = *datasets_.at(scale.declared.name);
    const Tiling& chunks = dataset.array().chunks;
    for_each_in_parallel(chunks.count(), [&](int64_t chunk) {
      check_stop();
      const Range positions = chunks.range(chunk);
      with_scale_values(scale.declared, *scale.values, positions,
                        [&](const Values& values) { dataset.put(positions.begin, values); });
    });
  }
}

void SweepWriter::put(std::string_view dataset, int64_t first, Values values) {
  if (!sweep.stores(dataset)) return;
  DatasetWriter& written = *datasets_.find(dataset)->second;
  const Range chunks = written.array().chunks_filled(first, values);
  for_each_in_parallel(chunks.size(), [&](int64_t i) {
    check_stop();
    const Range positions = written.array().chunks.range(chunks.begin + i);
    written.put(positions.begin, part_of(values, {positions.begin - first, positions.end - first}));
  });
}

void SweepWriter::add_chunks(std::span<const ArrayChunk> chunks) {
  check_stop();
  std::vector<DatasetWriter::Packed> packed;
  for (const auto& [array, chunk] : chunks) packed.push_back({arrays_.at(array), chunk});
  DatasetWriter::add(packed);
}

void SweepWriter::seal() {
  const hdf5::Lock lock;
  std::map<std::string, std::string> digests;
  for (const auto& [name, dataset] : datasets_) {
    const std::string digest = dataset->close();
    if (dataset->array().declared->is_in_digests) digests[name] = digest;
  }
  set_attribute(*group, "digest", sweep_digest(sweep.study->name, digests));
  arrays_.clear();
  datasets_.clear();
}

}  // namespace parlour
