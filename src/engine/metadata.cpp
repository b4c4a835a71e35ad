#include "engine/metadata.hpp"

#include <algorithm>

#include "journal/bytes.hpp"

namespace parlour {
namespace {

using Texts = std::vector<std::string>;

Texts as_list(const Metadata::mapped_type& value) {
  const auto* one = std::get_if<std::string>(&value);
  return one != nullptr ? Texts{*one} : std::get<Texts>(value);
}

Texts keys_of(const Metadata& metadata) {
  Texts keys;
  for (const auto& [key, value] : metadata) keys.push_back(key);
  return keys;
}

}  // namespace

Attributes metadata_attributes(const Metadata& metadata) {
  Attributes attributes;
  for (const auto& entry : metadata) {
    std::visit([&](const auto& value) { attributes[entry.first] = value; }, entry.second);
  }
  if (!metadata.empty()) attributes["metadata_keys"] = keys_of(metadata);
  return attributes;
}

Record metadata_record(const Metadata& metadata, uint64_t journal) {
  ByteWriter writer;
  for (const auto& [key, value] : metadata) {
    writer.text(key);
    writer.whole(std::holds_alternative<Texts>(value) ? std::ssize(as_list(value)) : 0);
    for (const std::string& text : as_list(value)) writer.text(text);
  }
  return {RecordKind::metadata, journal, std::move(writer.bytes)};
}

Metadata metadata_of_part(const Path& part) {
  RecordReader records(part);
  std::optional<FoundRecord> record = records.next();
  while (record && (record->kind == RecordKind::header || record->kind == RecordKind::progress))
    record = records.next();
  Metadata metadata;
  if (!record || record->kind != RecordKind::metadata) return metadata;
  for (ByteReader reader(record->payload); !reader.is_at_end();) {
    Metadata::mapped_type& value = metadata[std::string(reader.text())];
    Texts list(reader.count());
    for (std::string& text : list) text = reader.text();
    if (list.empty()) {
      value = std::string(reader.text());
    } else {
      value = std::move(list);
    }
  }
  return metadata;
}

Metadata metadata_of_result(const ResultFile& result) {
  const StoredGroup& root = result.root();
  Metadata metadata;
  for (const std::string& key : metadata_keys(root)) {
    if (!root.has_attribute(key)) continue;
    if (root.is_list_attribute(key)) {
      metadata[key] = root.texts_attribute(key);
    } else {
      metadata[key] = root.text_attribute(key);
    }
  }
  return metadata;
}

bool has_metadata(const Path& file, const Metadata& metadata) {
  if (!is_hdf5(file)) return metadata_of_part(file) == metadata;
  const ResultFile result(file);
  const StoredGroup& root = result.root();
  return metadata_keys(root) == keys_of(metadata) &&
         std::ranges::all_of(metadata, [&](const auto& entry) {
           return root.has_attribute(entry.first) &&
                  root.texts_attribute(entry.first) == as_list(entry.second);
         });
}

}  // namespace parlour
