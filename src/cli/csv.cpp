#include "cli/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "result/contents.hpp"

namespace parlour::cli {
namespace {

// A spreadsheet runs a cell that begins with one of these signs, even in quotes.
void append_text(std::string& cells, std::string_view text) {
  cells += text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
  for (const char letter : text) cells.append(letter == '"' ? 2 : 1, letter);
  cells += '"';
}

// The fewest digits that read back as the same number. pandas and R both know NaN and Inf, and take
// a column with a point in it as real.
void append_real(std::string& cells, double number) {
  if (std::isnan(number)) {
    cells += "NaN";
  } else if (std::isinf(number)) {
    cells += number > 0 ? "Inf" : "-Inf";
  } else {
    const size_t begin = cells.size();
    fmt::format_to(std::back_inserter(cells), "{}", number);
    if (cells.find_first_of(".e", begin) == std::string::npos) cells += ".0";
  }
}

// A dataset or a scale as cells, one window at a time. So a short scale is formatted only once.
class Column {
 public:
  Column(const StoredGroup& group, std::string name, std::vector<std::string> flags = {})
      : group_(group),
        name_(std::move(name)),
        flags_(std::move(flags)),
        type_(group.type(name_)),
        size_(group.size(name_)) {
    if (type_ == Type::text) group.require_digest(name_);  // only numbers have checksums
  }

  int64_t size() const { return size_; }

  // With the comma that follows it.
  std::string_view cell(int64_t position) {
    if (position < window_.begin || position >= window_.end) load(position);
    const int64_t at = position - window_.begin;
    return std::string_view(cells_).substr(ends_[at], ends_[at + 1] - ends_[at]);
  }

 private:
  void load(int64_t first) {
    constexpr int64_t window_size = int64_t{1} << 17;
    window_ = {first, first + std::min(window_size, size_ - first)};
    cells_.clear();
    ends_.assign(1, 0);
    if (type_ == Type::text) {
      for (const std::string& text : group_.texts(name_, window_)) {
        append_text(cells_, text);
        end_cell();
      }
    } else if (type_ == Type::float64) {
      for (const double number : group_.reals(name_, window_)) {
        append_real(cells_, number);
        end_cell();
      }
    } else {
      for (const int64_t number : group_.wholes(name_, window_)) {
        append_whole(number);
        end_cell();
      }
    }
  }

  void append_whole(int64_t number) {
    if (number >= 1 && number <= std::ssize(flags_)) return append_text(cells_, flags_[number - 1]);
    const fmt::format_int digits(number);
    cells_.append(digits.data(), digits.size());
  }

  void end_cell() {
    cells_ += ',';
    ends_.push_back(cells_.size());
  }

  const StoredGroup& group_;
  std::string name_;
  std::vector<std::string> flags_;
  Type type_;
  int64_t size_;
  Range window_;
  std::string cells_;
  std::vector<size_t> ends_;
};

}  // namespace

void write_csv(const StoredGroup& group, const Sweep& sweep,
               const std::vector<const Dataset*>& datasets,
               const std::function<bool(std::string_view)>& write) {
  constexpr size_t piece_size = 1 << 16;
  const std::map<std::string, Dataset> present = datasets_in(group, sweep);
  std::string piece;
  std::vector<std::vector<Column>> labels;  // by dimension
  Shape shape;
  for (const std::string& dimension : sweep.dimensions_of(*datasets[0])) {
    shape.push_back(group.size(dimension));
    labels.emplace_back();
    for (const Dataset& label : label_datasets(sweep, dimension)) {
      if (!present.contains(label.name) || (label.name != dimension && !label.is_coordinate))
        continue;
      labels.back().emplace_back(group, label.name);
      piece.append(label.name).append(",");
    }
  }
  std::vector<Column> columns;
  for (const Dataset* dataset : datasets) {
    if (group.shape(dataset->name) != shape) {
      throw Failure(fmt::format("the file is damaged: {} does not fit its scales", dataset->name));
    }
    columns.emplace_back(group, dataset->name, dataset->flags);
    piece.append(dataset->name).append(",");
  }
  piece.back() = '\n';

  Shape index(shape.size());
  for (int64_t row = 0; row < columns[0].size(); ++row) {
    for (size_t i = 0; i < labels.size(); ++i) {
      for (Column& label : labels[i]) piece += label.cell(index[i]);
    }
    for (Column& column : columns) piece += column.cell(row);
    piece.back() = '\n';
    for (size_t i = shape.size(); i-- > 0 && ++index[i] == shape[i];) index[i] = 0;
    if (piece.size() < piece_size) continue;
    if (!write(piece)) return;
    piece.clear();
  }
  write(piece);
}

}  // namespace parlour::cli
