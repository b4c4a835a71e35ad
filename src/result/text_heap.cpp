// The layout is that of "Global Heap" in the HDF5 File Format Specification, with 8-byte addresses.
#include "result/text_heap.hpp"

#include <array>
#include <cstring>

#include "core/errors.hpp"
#include "result/driver.hpp"

namespace parlour::hdf5 {

// What a dataset or an attribute holds in place of a text.
struct [[gnu::packed]] TextReference {
  uint32_t length;
  int64_t address;
  uint32_t index;
};

namespace {

constexpr size_t reference_bytes = 16;
static_assert(sizeof(TextReference) == reference_bytes);
constexpr int64_t header_bytes = 16;  // of a collection, and of each object in it

// A type to which HDF5 "converts" a text by leaving its reference as it is.
hid_t reference_type() {
  static const hid_t type = [] {
    const hid_t opaque = check(H5Tcreate(H5T_OPAQUE, reference_bytes));
    const auto leave = [](hid_t from, hid_t, H5T_cdata_t* step, size_t, size_t, size_t, void*,
                          void*, hid_t) -> herr_t {
      return step->command == H5T_CONV_INIT && H5Tget_size(from) != reference_bytes ? -1 : 0;
    };
    check(H5Tregister(H5T_PERS_SOFT, "reference", type_of(Type::text), opaque, leave));
    return opaque;
  }();
  return type;
}

void require(bool holds) {
  if (!holds) throw Failure("its text cannot be read");
}

template <class Number>
Number number_at(std::string_view bytes, size_t offset) {
  require(offset + sizeof(Number) <= bytes.size());
  Number number = 0;
  std::memcpy(&number, &bytes[offset], sizeof number);
  return number;
}

bool is_in_heap(hid_t attribute) {
  return check(H5Tis_variable_str(Handle(H5Aget_type(attribute)))) > 0;
}

// Such texts lie in the attribute itself, under the checksum of its object.
std::vector<std::string> texts_of_fixed_length(hid_t attribute, int64_t count) {
  const Handle type(H5Aget_type(attribute));
  require(H5Tget_class(type) == H5T_STRING);
  if (count == 0) return {""};  // as netCDF stores an empty text
  const size_t length = H5Tget_size(type);
  std::string letters(count * length, '\0');
  check(H5Aread(attribute, type, letters.data()));
  std::vector<std::string> texts;
  for (size_t at = 0; at < letters.size(); at += length) {
    const std::string padded = letters.substr(at, length);
    texts.push_back(padded.substr(0, padded.find('\0')));
  }
  return texts;
}

// An object of index 0 is the free space, and its size counts its header.
void append_header(std::string& bytes, uint64_t index, uint64_t size) {
  const std::array words{index, size};
  bytes.append(reinterpret_cast<const char*>(words.data()), sizeof words);
}

// Of as many of the first texts as make a fair size. It adds their references, without an address.
std::string collection_of(std::span<const std::string> texts,
                          std::vector<TextReference>& references) {
  constexpr size_t least_bytes = 4096;  // that the library reads of any collection
  constexpr size_t enough_bytes = 1 << 20;
  constexpr size_t most_objects = 65'535;
  std::string bytes("GCOL\1");
  bytes.resize(header_bytes);
  for (uint32_t i = 0; i < std::min(texts.size(), most_objects) && bytes.size() < enough_bytes;
       ++i) {
    references.push_back({static_cast<uint32_t>(texts[i].size()), 0, i + 1});
    append_header(bytes, i + 1, texts[i].size());
    bytes.append(texts[i]).append(-texts[i].size() % 8, '\0');
  }
  const uint64_t size = std::max(bytes.size() + header_bytes, least_bytes);
  append_header(bytes, 0, size - bytes.size());
  bytes.resize(size);
  std::memcpy(&bytes[8], &size, sizeof size);
  return bytes;
}

}  // namespace

void write_texts_directly(hid_t dataset, int64_t first, std::span<const std::string> texts) {
  std::vector<TextReference> references;
  while (!texts.empty()) {
    references.clear();
    const std::string collection = collection_of(texts, references);
    std::optional<Lock> lock(std::in_place);
    const std::shared_ptr<File> file = file_of(dataset);
    const int64_t address = reserve(dataset, std::ssize(collection));
    const int64_t of_references = check(static_cast<int64_t>(H5Dget_offset(dataset)));
    lock.reset();

    for (TextReference& reference : references) reference.address = address;
    file->write_at(address, collection);
    file->write_at(
        of_references + first * int64_t{reference_bytes},
        {reinterpret_cast<const char*>(references.data()), references.size() * reference_bytes});
    first += std::ssize(references);
    texts = texts.subspan(references.size());
  }
}

TextHeap::TextHeap(hid_t object) : file_(file_of(object)) {}

std::string TextHeap::attribute(hid_t object, const std::string& name) {
  std::vector<std::string> found = list_attribute(object, name);
  if (found.size() != 1) throw Failure("its attribute " + name + " is not a single value");
  return std::move(found[0]);
}

std::vector<std::string> TextHeap::texts(hid_t dataset, Range positions) {
  std::vector<TextReference> references(positions.size());
  {
    const Lock lock;
    read(dataset, positions, reference_type(), references.data());
  }
  return texts_at(references);
}

std::vector<std::string> TextHeap::list_attribute(hid_t object, const std::string& name) {
  if (check(H5Aexists(object, name.c_str())) == 0) throw Failure("it has no attribute " + name);
  return texts_in(Handle(H5Aopen(object, name.c_str(), H5P_DEFAULT)));
}

void TextHeap::require_readable(hid_t object, const std::string& name) {
  const Handle opened(H5Aopen(object, name.c_str(), H5P_DEFAULT));
  if (is_in_heap(opened)) texts_in(opened);
}

std::vector<std::string> TextHeap::texts_in(hid_t opened) {
  const int64_t count = check(H5Sget_simple_extent_npoints(Handle(H5Aget_space(opened))));
  if (!is_in_heap(opened)) return texts_of_fixed_length(opened, count);
  std::vector<TextReference> references(count);
  if (count > 0) check(H5Aread(opened, reference_type(), references.data()));
  return texts_at(references);
}

std::vector<std::string> TextHeap::texts_at(const std::vector<TextReference>& references) {
  std::vector<std::string> found;
  found.reserve(references.size());
  std::shared_ptr<const Collection> collection;
  int64_t address = 0;
  for (const TextReference& reference : references) {
    if (reference.length == 0 && reference.address == 0) {
      found.emplace_back();
      continue;
    }
    if (!collection || reference.address != address) collection = collection_at(reference.address);
    address = reference.address;
    require(reference.index < collection->objects.size());
    const std::optional<std::string_view> text = collection->objects[reference.index];
    require(text && text->size() == reference.length);
    found.emplace_back(*text);
  }
  return found;
}

std::shared_ptr<const TextHeap::Collection> TextHeap::collection_at(int64_t address) {
  std::unique_lock lock(keeping_);
  if (const auto kept = collections_.find(address); kept != collections_.end()) return kept->second;
  lock.unlock();
  std::shared_ptr<const Collection> found = read_collection(address);
  lock.lock();
  constexpr size_t most_kept = 16;
  if (collections_.size() == most_kept) collections_.clear();
  return collections_[address] = found;
}

std::shared_ptr<const TextHeap::Collection> TextHeap::read_collection(int64_t address) const {
  require(address >= 0 && address < file_->size());
  const std::string header = file_->read(address, header_bytes);
  const auto size = number_at<int64_t>(header, 8);
  // No text is longer than a config, and a damaged size must not fill the memory.
  constexpr int64_t most_bytes = int64_t{1} << 27;
  require(header.starts_with("GCOL\1") && size >= header_bytes && size <= most_bytes);
  const auto found = std::make_shared<Collection>(Collection{file_->read(address, size)});
  const std::string_view bytes = found->bytes;
  require(std::ssize(bytes) == size);

  for (int64_t at = header_bytes; at + header_bytes <= size;) {
    const auto index = number_at<uint16_t>(bytes, at);
    const auto length = number_at<int64_t>(bytes, at + 8);
    if (index == 0) {
      // The free space comes last. HDF5 walks on past it, for ever if it meets zeros.
      require(length == size - at);
      break;
    }
    at += header_bytes;
    require(length >= 0 && length <= size - at);
    if (index >= found->objects.size()) found->objects.resize(index + 1);
    found->objects[index] = bytes.substr(at, length);
    at += divide_up(length, 8) * 8;
  }
  return found;
}

}  // namespace parlour::hdf5
