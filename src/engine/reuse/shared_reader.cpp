// HDF5 serves one thread at a time, and takes as long over one value as over thousands. So short
// reads are served from windows of the dataset.
#include "engine/reuse/shared_reader.hpp"

#include <map>
#include <mutex>
#include <tuple>

namespace parlour {
namespace {

class SharedReader : public Stored {
 public:
  SharedReader(std::shared_ptr<const Result> result, const Sweep& sweep)
      : result_(std::move(result)), sweep_(sweep) {}
  ~SharedReader() override {
    const std::lock_guard lock(mutex_);
    open_groups_.erase(this);
  }

  int64_t size(std::string_view dataset) const override {
    const std::lock_guard lock(mutex_);
    return column(dataset).size;
  }
  std::vector<int64_t> wholes(std::string_view dataset, Range positions) const override {
    return read(dataset, positions, &StoredGroup::wholes);
  }
  std::vector<double> reals(std::string_view dataset, Range positions) const override {
    return read(dataset, positions, &StoredGroup::reals);
  }
  std::vector<std::string> texts(std::string_view dataset, Range positions) const override {
    return read(dataset, positions, &StoredGroup::texts);
  }

 private:
  static constexpr int64_t window_size = 4096;
  static constexpr size_t most_windows = 64;  // of a dataset
  static constexpr size_t most_open_groups = 8;

  template <class Element>
  using Windows = std::map<int64_t, std::vector<Element>>;  // by first position
  struct Column {
    int64_t size = 0;
    std::tuple<Windows<int64_t>, Windows<double>, Windows<std::string>> windows;
  };
  struct OpenGroup {
    StoredGroup group;
    std::map<std::string, Column, std::less<>> columns;
  };

  OpenGroup& open() const {
    if (const auto found = open_groups_.find(this); found != open_groups_.end())
      return found->second;
    if (open_groups_.size() == most_open_groups) open_groups_.clear();
    return open_groups_.emplace(this, OpenGroup{result_->file.sweep(sweep_.name)}).first->second;
  }

  Column& column(std::string_view dataset) const {
    auto& [group, columns] = open();
    if (const auto found = columns.find(dataset); found != columns.end()) return found->second;
    return columns.emplace(dataset, Column{group.size(dataset)}).first->second;
  }

  template <class Element>
  std::vector<Element> read(std::string_view dataset, Range positions,
                            std::vector<Element> (StoredGroup::*from_file)(std::string_view, Range)
                                const) const {
    const std::lock_guard lock(mutex_);
    const int64_t first = positions.begin / window_size * window_size;
    Column& cached = column(dataset);
    const Range window{first, std::min(first + window_size, cached.size)};
    if (positions.end > window.end) return (open().group.*from_file)(dataset, positions);
    auto& windows = std::get<Windows<Element>>(cached.windows);
    if (!windows.contains(first)) {
      if (windows.size() == most_windows) windows.clear();
      windows.emplace(first, (open().group.*from_file)(dataset, window));
    }
    const auto begin = windows.at(first).begin() + (positions.begin - first);
    return {begin, begin + positions.size()};
  }

  static inline std::mutex mutex_;
  static inline std::map<const SharedReader*, OpenGroup> open_groups_;

  std::shared_ptr<const Result> result_;
  const Sweep& sweep_;
};

}  // namespace

std::shared_ptr<const Stored> shared_reader(std::shared_ptr<const Result> result,
                                            const Sweep& sweep) {
  return std::make_shared<SharedReader>(std::move(result), sweep);
}

}  // namespace parlour
