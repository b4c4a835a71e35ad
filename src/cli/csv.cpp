#include "cli/csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "cli/in_order.hpp"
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

// Some values of a dataset or a scale, as cells.
class Cells {
 public:
  Cells(const StoredGroup& group, const std::string& name, std::span<const std::string> flags,
        Range positions)
      : first_(positions.begin) {
    ends_.reserve(positions.size() + 1);
    const Type type = group.type(name);
    if (type == Type::text) {
      for (const std::string& text : group.texts(name, positions)) {
        append_text(cells_, text);
        end_cell();
      }
    } else if (type == Type::float64) {
      for (const double number : group.reals(name, positions)) {
        append_real(cells_, number);
        end_cell();
      }
    } else {
      for (const int64_t number : group.wholes(name, positions)) {
        append_whole(number, flags);
        end_cell();
      }
    }
  }

  // With the comma that follows it.
  std::string_view at(int64_t position) const {
    const int64_t i = position - first_;
    return {&cells_[ends_[i]], ends_[i + 1] - ends_[i]};
  }

 private:
  void append_whole(int64_t number, std::span<const std::string> flags) {
    if (number >= 1 && number <= std::ssize(flags)) return append_text(cells_, flags[number - 1]);
    const fmt::format_int digits(number);
    cells_.append(digits.data(), digits.size());
  }

  void end_cell() {
    cells_ += ',';
    ends_.push_back(cells_.size());
  }

  int64_t first_;
  std::string cells_;
  std::vector<size_t> ends_{0};
};

// Its rows come in pieces, which any thread can make.
class CsvTable {
 public:
  CsvTable(const StoredGroup& group, const Sweep& sweep,
           const std::vector<const Dataset*>& datasets)
      : group_(group), datasets_(datasets) {
    const std::map<std::string, Dataset> present = datasets_in(group, sweep);
    for (const std::string& dimension : sweep.dimensions_of(*datasets[0])) {
      shape_.push_back(group.size(dimension));
      for (const Dataset& label : label_datasets(sweep, dimension)) {
        if (present.contains(label.name) && (label.name == dimension || label.is_coordinate))
          add_label(label.name);
      }
    }
    for (const Dataset* dataset : datasets) {
      if (group.shape(dataset->name) != shape_)
        throw Failure(
            fmt::format("the file is damaged: {} does not fit its scales", dataset->name));
      add_heading(dataset->name);
    }
    header.back() = '\n';
    constexpr int64_t cells_in_a_piece = 1 << 16;
    pieces_.emplace(shape_, cells_in_a_piece / std::ssize(datasets));
  }

  int64_t pieces() const { return pieces_->count(); }

  void write_piece(int64_t piece, std::string& text) const {
    const Range rows = pieces_->range(piece);
    Shape index = pieces_->corner(piece);
    const Shape lengths = pieces_->tile_shape();
    std::vector<std::shared_ptr<const Cells>> labels;
    for (const auto& [name, dimension, all] : labels_) {
      const int64_t end = std::min(index[dimension] + lengths[dimension], shape_[dimension]);
      labels.push_back(all ? all : cells_of_label(name, {index[dimension], end}));
    }
    std::vector<Cells> columns;
    for (const Dataset* dataset : datasets_)
      columns.emplace_back(group_, dataset->name, dataset->flags, rows);

    for (int64_t row = rows.begin; row < rows.end; ++row) {
      for (size_t i = 0; i < labels.size(); ++i) text += labels[i]->at(index[labels_[i].dimension]);
      for (const Cells& column : columns) text += column.at(row);
      text.back() = '\n';
      for (size_t i = shape_.size(); i-- > 0 && ++index[i] == shape_[i];) index[i] = 0;
    }
  }

  std::string header;

 private:
  struct Label {
    std::string name;
    size_t dimension;
    std::shared_ptr<const Cells> all;  // of a short scale, which is formatted only once
  };

  void add_heading(const std::string& name) {
    if (group_.type(name) == Type::text)
      group_.require_digest(name);  // only numbers have checksums
    header.append(name).append(",");
  }

  void add_label(const std::string& name) {
    constexpr int64_t longest_short_scale = 1 << 17;
    add_heading(name);
    const int64_t size = shape_.back();
    labels_.push_back({name, shape_.size() - 1,
                       size <= longest_short_scale ? cells_of_label(name, {0, size}) : nullptr});
  }

  std::shared_ptr<const Cells> cells_of_label(const std::string& name, Range positions) const {
    return std::make_shared<const Cells>(group_, name, std::span<const std::string>(), positions);
  }

  const StoredGroup& group_;
  const std::vector<const Dataset*>& datasets_;
  Shape shape_;
  std::vector<Label> labels_;
  std::optional<Tiling> pieces_;
};

}  // namespace

void write_csv(const StoredGroup& group, const Sweep& sweep,
               const std::vector<const Dataset*>& datasets,
               const std::function<bool(std::string_view)>& write) {
  const CsvTable table(group, sweep, datasets);
  if (!write(table.header)) return;
  write_in_order(
      table.pieces(), [&](int64_t piece, std::string& text) { table.write_piece(piece, text); },
      write);
}

}  // namespace parlour::cli
