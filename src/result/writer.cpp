#include "result/writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "chunk/digest.hpp"
#include "result/dataset_writer.hpp"
#include "result/driver.hpp"
#include "result/hdf5.hpp"
#include "result/text_heap.hpp"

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

void close_for_good(Handle& file) {
  const std::shared_ptr<File> written = hdf5::file_of(file);
  file.close();
  written->sync();
  written->close();
}

StoredGroup as_stored(const std::shared_ptr<Handle>& group, const std::string& place) {
  check(H5Fflush(*group, H5F_SCOPE_LOCAL));  // text is read from the file itself
  return {group, place, std::make_shared<hdf5::TextHeap>(*group)};
}

Attributes attributes_of(const Sweep& sweep) {
  Attributes attributes{{"study", sweep.study->name},
                        {"model_version", sweep.study->model_version}};
  for (const Axis& setting : sweep.settings) {
    auto& value = attributes[setting.name()];
    value = setting.text(0);
    if (setting.kind() == Kind::whole) value = setting.whole(0);
    if (setting.kind() == Kind::fraction) value = setting.fraction(0).nearest_double();
  }
  return attributes;
}

}  // namespace

ResultWriter::ResultWriter(const Path& path, const std::string& config) {
  const hdf5::Lock lock;
  file_ = std::make_shared<Handle>(hdf5::create_file(path));
  set_attribute(*file_, "format_version", format_version);

  Handle dataset =
      create_dataset(*file_, {"config", Type::text, {}, "the resolved config, as TOML"}, {}, {});
  const std::span text(&config, 1);
  hdf5::write_texts(dataset, 0, text);
  set_attribute(dataset, "digest", dataset_digest({}, value_sum(text, 0)));
  dataset.close();
}

ResultWriter::~ResultWriter() = default;

void ResultWriter::name_sweep(const Sweep& sweep) {
  if (!named_.insert(sweep.name).second) return;
  const hdf5::Lock lock;
  Handle group(H5Gcreate2(*file_, sweep.name.c_str(), H5P_DEFAULT,
                          hdf5::creation_properties(H5P_GROUP_CREATE), H5P_DEFAULT));
  set_all(group, attributes_of(sweep));
  group.close();
}

std::unique_ptr<SweepWriter> ResultWriter::begin_sweep(const Sweep& sweep, Layout layout) {
  name_sweep(sweep);
  const hdf5::Lock lock;
  auto group = std::make_shared<Handle>(H5Gopen2(*file_, sweep.name.c_str(), H5P_DEFAULT));
  return std::make_unique<SweepWriter>(std::move(group), sweep, std::move(layout));
}

StoredGroup seal_sweep(SweepWriter& written) {
  written.seal();
  const hdf5::Lock lock;
  return as_stored(written.group, written.sweep.name);
}

void ResultWriter::end_sweep(SweepWriter& written, const Attributes& attributes) {
  const hdf5::Lock lock;
  set_all(*written.group, attributes);
  labels_.add_sweep(as_stored(written.group, written.sweep.name), written.sweep);
  written.group->close();
}

void ResultWriter::close(const Attributes& attributes) {
  const hdf5::Lock lock;
  set_all(*file_, attributes);
  set_attribute(*file_, "labels_digest", labels_.with_root(as_stored(file_, "")));
  close_for_good(*file_);
}

void mark_as_snapshot(const Path& path) {
  const hdf5::Lock lock;
  Handle file = hdf5::open_file(path, H5F_ACC_RDWR);
  if (check(H5Aexists(file, "snapshot")) == 0) set_attribute(file, "snapshot", int64_t{1});
  close_for_good(file);
}

}  // namespace parlour
