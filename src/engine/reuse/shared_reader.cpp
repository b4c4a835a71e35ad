// Finding and unpacking a chunk takes as long for one value as for thousands. So each thread serves
// short reads from windows of its own, which need no lock.
#include "engine/reuse/shared_reader.hpp"

#include <atomic>
#include <map>
#include <mutex>
#include <tuple>

namespace parlour {
namespace {

constexpr int64_t window_size = 4096;
constexpr size_t most_windows = 16;  // of a dataset
constexpr size_t most_sweeps_at_hand = 8;

template <class Element>
using Windows = std::map<int64_t, std::vector<Element>>;  // by first position

struct WindowsOfDataset {
  int64_t size = 0;
  std::tuple<Windows<int64_t>, Windows<double>, Windows<std::string>> by_type;
};

WindowsOfDataset& windows_of(const SharedReader& reader, std::string_view dataset) {
  thread_local std::map<int64_t, std::map<std::string, WindowsOfDataset, std::less<>>> by_reader;
  if (by_reader.size() == most_sweeps_at_hand && !by_reader.contains(reader.number))
    by_reader.clear();
  auto& datasets = by_reader[reader.number];
  if (const auto found = datasets.find(dataset); found != datasets.end()) return found->second;
  return datasets.emplace(dataset, WindowsOfDataset{reader.group()->size(dataset)}).first->second;
}

template <class Element>
std::vector<Element> read_through_windows(
    const SharedReader& reader, std::string_view dataset, Range positions,
    std::vector<Element> (StoredGroup::*from_file)(std::string_view, Range) const) {
  WindowsOfDataset& all = windows_of(reader, dataset);
  const int64_t first = positions.begin / window_size * window_size;
  const Range window{first, std::min(first + window_size, all.size)};
  if (positions.end > window.end) return (*reader.group().*from_file)(dataset, positions);

  auto& windows = std::get<Windows<Element>>(all.by_type);
  if (!windows.contains(first)) {
    std::vector<Element> values = (*reader.group().*from_file)(dataset, window);
    if (windows.size() == most_windows) windows.clear();
    windows.emplace(first, std::move(values));
  }
  const auto begin = windows.at(first).begin() + (positions.begin - first);
  return {begin, begin + positions.size()};
}

std::atomic<int64_t> readers_made = 0;

// HDF5 needs much memory for each open dataset, so only a few groups stay open.
std::mutex opening_groups;
std::map<int64_t, std::shared_ptr<const StoredGroup>> open_groups;  // by reader

}  // namespace

SharedReader::SharedReader(std::shared_ptr<const Result> result, const Sweep& sweep)
    : number(readers_made++), result_(std::move(result)), sweep_(sweep) {}

SharedReader::~SharedReader() {
  const std::lock_guard lock(opening_groups);
  open_groups.erase(number);
}

std::shared_ptr<const StoredGroup> SharedReader::group() const {
  const std::lock_guard lock(opening_groups);
  if (const auto found = open_groups.find(number); found != open_groups.end()) return found->second;
  if (open_groups.size() == most_sweeps_at_hand) open_groups.clear();
  auto opened = std::make_shared<const StoredGroup>(result_->file.sweep(sweep_.name));
  return open_groups[number] = std::move(opened);
}

int64_t SharedReader::size(std::string_view dataset) const {
  return windows_of(*this, dataset).size;
}

std::vector<int64_t> SharedReader::wholes(std::string_view dataset, Range positions) const {
  return read_through_windows(*this, dataset, positions, &StoredGroup::wholes);
}

std::vector<int8_t> SharedReader::bytes(std::string_view dataset, Range positions) const {
  return group()->bytes(dataset, positions);
}

std::vector<double> SharedReader::reals(std::string_view dataset, Range positions) const {
  return read_through_windows(*this, dataset, positions, &StoredGroup::reals);
}

std::vector<std::string> SharedReader::texts(std::string_view dataset, Range positions) const {
  return read_through_windows(*this, dataset, positions, &StoredGroup::texts);
}

}  // namespace parlour
