#include "result/writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hdf5_hl.h>

#include <algorithm>
#include <numeric>

#include "chunk/digest.hpp"
#include "result/hdf5.hpp"
#include "result/scale.hpp"
#include "result/text_heap.hpp"
#include "system/threads.hpp"

namespace parlour {
namespace {

using hdf5::check;
using hdf5::Handle;
using hdf5::set_attribute;

void set_all(hid_t object, const Attributes& attributes) {
  for (const auto& attribute : attributes) {
    std::visit([&](const auto& value) { set_attribute(object, attribute.first, value); },
               attribute.second);
  }
}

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

void close_for_good(Handle& file) {
  File written = hdf5::file_of(file);
  file.close();
  written.sync();
  written.close();
}

StoredGroup as_stored(const std::shared_ptr<Handle>& group, const std::string& place) {
  check(H5Fflush(*group, H5F_SCOPE_LOCAL));  // text is read from the file itself
  return {group, place, std::make_shared<hdf5::TextHeap>(*group)};
}

Attributes attributes_of(const Sweep& sweep) {
  Attributes attributes{{"study", sweep.study->name},
                        {"model_version", int64_t{sweep.study->model_version}}};
  for (const Axis& setting : sweep.settings) {
    auto& value = attributes[setting.name()];
    value = setting.text(0);
    if (setting.kind() == Kind::whole) value = setting.whole(0);
    if (setting.kind() == Kind::fraction) value = setting.fraction(0).nearest_double();
  }
  return attributes;
}

}  // namespace

// More threads than this would only wait for the one that writes.
WriteQueue::WriteQueue(int threads) : threads_(std::min(threads, 16)) {}

void WriteQueue::add(int64_t values, Prepare prepare) {
  values_ += values;
  tasks_.push_back(std::move(prepare));
  if (std::ssize(tasks_) >= 8 * threads_) flush();
}

void WriteQueue::flush() {
  std::vector<Write> writes(tasks_.size());
  constexpr int64_t values_worth_a_thread = 10'000;
  const int threads = std::exchange(values_, 0) < values_worth_a_thread ? 1 : threads_;
  for_each_on_threads(threads, tasks_.size(), [&](size_t i) { writes[i] = tasks_[i](); });
  tasks_.clear();
  for (const Write& write : writes) write();
}

struct ResultWriter::Column {
  Array array;
  hdf5::Handle dataset;
  uint64_t value_sum = 0;

  // Does the part of a put that any thread may do.
  WriteQueue::Write prepare(int64_t first, const Values& values);
  void add_chunk(const Chunk& chunk);
};

WriteQueue::Write ResultWriter::Column::prepare(int64_t first, const Values& values) {
  if (const auto* texts = std::get_if<std::span<const std::string>>(&values)) {
    return [this, first, sum = parlour::value_sum(values, first),
            copy = std::vector(texts->begin(), texts->end())] {
      hdf5::write_texts(dataset, first, copy);
      value_sum += sum;
    };
  }
  std::vector<Chunk> chunks;
  make_chunks(array, first, values, [&](Chunk&& chunk) { chunks.push_back(std::move(chunk)); });
  return [this, made = std::move(chunks)] {
    for (const Chunk& chunk : made) add_chunk(chunk);
  };
}

void ResultWriter::Column::add_chunk(const Chunk& chunk) {
  check(H5Dwrite_chunk(dataset, H5P_DEFAULT, 0,
                       hdf5::sizes_of(array.chunks.corner(chunk.index)).data(), chunk.bytes.size(),
                       chunk.bytes.data()));
  value_sum += chunk.value_sum;
}

ResultWriter::ResultWriter(const Path& path, const std::string& config,
                           const Attributes& attributes, int threads, StopCheck check_stop)
    : check_stop_(std::move(check_stop)),
      file_(std::make_shared<Handle>(hdf5::create_file(path))),
      queue_(threads) {
  set_attribute(*file_, "format_version", format_version);
  set_all(*file_, attributes);

  Handle dataset =
      create_dataset(*file_, {"config", Type::text, {}, "the resolved config, as TOML"}, {}, {});
  const std::span text(&config, 1);
  hdf5::write_texts(dataset, 0, text);
  set_attribute(dataset, "digest", dataset_digest({}, value_sum(text, 0)));
  dataset.close();
}

ResultWriter::~ResultWriter() = default;

void ResultWriter::begin_sweep(const Sweep& sweep, const Layout& layout) {
  sweep_ = &sweep;
  group_ = std::make_shared<Handle>(H5Gcreate2(*file_, sweep.name.c_str(), H5P_DEFAULT,
                                               hdf5::creation_properties(H5P_GROUP_CREATE),
                                               H5P_DEFAULT));
  set_all(*group_, attributes_of(sweep));
  for (const Axis& dimension : layout.dimensions) write_scale(dimension);
  queue_.flush();
  for (const Array& array : layout.arrays) {
    arrays_.push_back(&create(array));
    name_coordinates(*arrays_.back());
  }
}

ResultWriter::Column& ResultWriter::create(const Array& array) {
  const Shape chunk_shape = array.size() == 0 ? Shape{} : array.chunks.tile_shape();
  Handle dataset = create_dataset(*group_, *array.declared, array.shape, chunk_shape);
  if (array.dimensions == std::vector{array.name}) {
    check(H5DSset_scale(dataset, array.name.c_str()));
  } else {
    for (unsigned i = 0; i < array.dimensions.size(); ++i) {
      check(H5DSattach_scale(dataset, columns_.at(array.dimensions[i])->dataset, i));
    }
  }
  std::unique_ptr<Column>& column = columns_[array.name];
  column = std::make_unique<Column>(Column{array, std::move(dataset)});
  return *column;
}

// By this attribute of the CF conventions, xarray shows them beside the dataset's values.
void ResultWriter::name_coordinates(const Column& column) const {
  std::vector<std::string> names;
  for (const Dataset& scale : scales_) {
    if (scale.is_coordinate && std::ranges::count(column.array.dimensions, scale.dimensions[0]) > 0)
      names.push_back(scale.name);
  }
  if (!names.empty())
    set_attribute(column.dataset, "coordinates", fmt::format("{}", fmt::join(names, " ")));
}

void ResultWriter::write_scale(const Axis& dimension) {
  for (Label& label : labels_of(*sweep_, dimension)) {
    const Axis& axis = *label.values;
    const Dataset& scale = scales_.emplace_back(std::move(label.dataset));
    const Tiling chunks = scale_chunks(scale, axis);
    Column& column = create({scale.name, &scale, scale.dimensions, {axis.size()}, chunks});
    for (int64_t chunk = 0; chunk < chunks.count(); ++chunk) {
      check_stop_();
      queue_.add(chunks.tile_size(), [&, positions = chunks.range(chunk)] {
        WriteQueue::Write write;
        with_scale_values(scale, axis, positions, [&](const Values& values) {
          write = column.prepare(positions.begin, values);
        });
        return write;
      });
    }
  }
}

void ResultWriter::put(std::string_view dataset, int64_t first, Values values) {
  if (!sweep_->stores(dataset)) return;
  Column& column = *columns_.find(dataset)->second;
  const Range chunks = column.array.chunks_filled(first, values);
  for (int64_t chunk = chunks.begin; chunk < chunks.end; ++chunk) {
    check_stop_();
    const Range positions = column.array.chunks.range(chunk);
    const auto enqueue = [&](auto part) {
      queue_.add(positions.size(),
                 [&column, positions, copy = std::vector(part.begin(), part.end())] {
                   return column.prepare(positions.begin, copy);
                 });
    };
    std::visit(enqueue, part_of(values, {positions.begin - first, positions.end - first}));
  }
}

void ResultWriter::add_chunk(int64_t array, const Chunk& chunk) {
  check_stop_();
  arrays_.at(array)->add_chunk(chunk);
  constexpr size_t most_waiting_bytes = 4 << 20;
  waiting_bytes_ += chunk.bytes.size();
  if (waiting_bytes_ < most_waiting_bytes) return;
  hdf5::begin_writing_to_disk(*file_);
  waiting_bytes_ = 0;
}

StoredGroup ResultWriter::seal_sweep() {
  queue_.flush();
  std::map<std::string, std::string> digests;
  for (auto& [name, column] : columns_) {
    const std::string digest = dataset_digest(column->array.shape, column->value_sum);
    if (column->array.declared->is_in_digests) digests[name] = digest;
    set_attribute(column->dataset, "digest", digest);
    column->dataset.close();
  }
  set_attribute(*group_, "digest", sweep_digest(sweep_->study->name, digests));
  arrays_.clear();
  columns_.clear();
  scales_.clear();
  return as_stored(group_, sweep_->name);
}

void ResultWriter::end_sweep(const Attributes& attributes) {
  set_all(*group_, attributes);
  labels_.add_sweep(as_stored(group_, sweep_->name), *sweep_);
  group_->close();
}

void ResultWriter::close() {
  set_attribute(*file_, "labels_digest", labels_.with_root(as_stored(file_, "")));
  close_for_good(*file_);
}

void mark_as_snapshot(const Path& path) {
  Handle file = hdf5::open_file(path, H5F_ACC_RDWR);
  if (check(H5Aexists(file, "snapshot")) == 0) set_attribute(file, "snapshot", int64_t{1});
  close_for_good(file);
}

}  // namespace parlour
