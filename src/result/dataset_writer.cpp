#include "result/dataset_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>

#include "chunk/digest.hpp"
#include "result/driver.hpp"
#include "result/text_heap.hpp"

namespace parlour {
namespace {

using hdf5::check;
using hdf5::Handle;
using hdf5::set_attribute;

// A few texts take less room where the library puts them, among the file's others.
bool has_many_texts(Type type, const Shape& shape) {
  return type == Type::text && size_of(shape) > 4096;
}

// The writer's faults give only their cause.
template <class Write>
void with_bare_cause(const Write& write) {
  try {
    write();
  } catch (const FileFault& fault) {
    throw Failure(fault.cause);
  }
}

// Chunks that were given places one after another.
struct Adjoining {
  Range places;
  std::vector<std::string_view> pieces;
};

void write_adjoining(const Adjoining& chunks, File& file) {
  with_bare_cause([&] { file.write_all_at(chunks.places.begin, chunks.pieces); });
  // The disk begins on each stretch of the file once the writing has passed well beyond it.
  constexpr int64_t stretch = 4 << 20;
  for (int64_t i = chunks.places.begin / stretch; i < chunks.places.end / stretch; ++i) {
    if (i > 0) file.begin_writing_to_disk((i - 1) * stretch, stretch);
  }
}

}  // namespace

Handle create_dataset(hid_t group, const Dataset& declared, const Shape& shape,
                      const Shape& chunk_shape) {
  const Handle properties = hdf5::creation_properties(H5P_DATASET_CREATE);
  // netCDF cannot read filtered text, and HDF5 cannot chunk an empty dataset.
  if (declared.type != Type::text && size_of(shape) != 0) {
    check(H5Pset_chunk(properties, static_cast<int>(shape.size()),
                       hdf5::sizes_of(chunk_shape).data()));
    if (declared.type != Type::int8) check(H5Pset_shuffle(properties));
    check(H5Pset_deflate(properties, 1));
    check(H5Pset_fletcher32(properties));
  }
  if (has_many_texts(declared.type, shape))
    check(H5Pset_alloc_time(properties, H5D_ALLOC_TIME_EARLY));
  Handle dataset(H5Dcreate2(group, declared.name.c_str(), hdf5::type_of(declared.type),
                            hdf5::space_of(shape), H5P_DEFAULT, properties, H5P_DEFAULT));
  set_attribute(dataset, "long_name", declared.help);
  if (!declared.units.empty()) set_attribute(dataset, "units", declared.units);
  if (!declared.flags.empty()) {
    std::vector<int64_t> codes(declared.flags.size());
    std::iota(codes.begin(), codes.end(), 1);
    set_attribute(dataset, "flag_values", declared.type, codes);
    set_attribute(dataset, "flag_meanings", fmt::format("{}", fmt::join(declared.flags, " ")));
  }
  return dataset;
}

DatasetWriter::DatasetWriter(hid_t group, Array array)
    : array_(std::move(array)),
      dataset_(create_dataset(group, *array_.declared, array_.shape,
                              array_.size() == 0 ? Shape{} : array_.chunks.tile_shape())),
      file_(hdf5::file_of(dataset_)) {}

void DatasetWriter::put(int64_t first, const Values& values) {
  if (const auto* texts = std::get_if<std::span<const std::string>>(&values))
    return put_texts(first, *texts);
  make_chunks(array_, first, values, [&](const Chunk& chunk) {
    add(std::array{Packed{this, chunk}});
  });
}

void DatasetWriter::put_texts(int64_t first, std::span<const std::string> texts) {
  value_sum_ += value_sum(texts, first);
  if (has_many_texts(Type::text, array_.shape))
    return with_bare_cause([&] { hdf5::write_texts_directly(dataset_, first, texts); });
  const hdf5::Lock lock;
  hdf5::write_texts(dataset_, first, texts);
}

void DatasetWriter::add(std::span<const Packed> chunks) {
  std::vector<std::vector<hsize_t>> corners;
  for (const auto& [dataset, chunk] : chunks) {
    corners.push_back(hdf5::sizes_of(dataset->array_.chunks.corner(chunk.index)));
    dataset->value_sum_ += chunk.value_sum;
  }
  std::vector<Adjoining> runs;
  std::optional<hdf5::Lock> lock(std::in_place);
  for (size_t i = 0; i < chunks.size(); ++i) {
    const std::string_view bytes = chunks[i].chunk.bytes;
    const std::optional<int64_t> place = hdf5::place_for(bytes.data(), [&] {
      check(H5Dwrite_chunk(chunks[i].dataset->dataset_, H5P_DEFAULT, 0, corners[i].data(),
                           bytes.size(), bytes.data()));
    });
    if (!place) continue;
    if (runs.empty() || runs.back().places.end != *place) runs.push_back({{*place, *place}});
    runs.back().places.end += std::ssize(bytes);
    runs.back().pieces.push_back(bytes);
  }
  lock.reset();
  for (const Adjoining& run : runs) write_adjoining(run, *chunks[0].dataset->file_);
}

std::string DatasetWriter::close() {
  std::string digest = dataset_digest(array_.shape, value_sum_);
  set_attribute(dataset_, "digest", digest);
  dataset_.close();
  return digest;
}

}  // namespace parlour
