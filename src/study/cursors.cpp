#include "study/cursors.hpp"

#include "study/named.hpp"
#include "study/sampling.hpp"

namespace parlour {

PointTexts PointTexts::of_axes(const Sweep& sweep) {
  PointTexts texts;
  if (has_own_seeds(sweep)) texts.pieces_.push_back({AxisCursor(sweep, sampling::seed.name)});
  texts.add_axes_but_the_seed(sweep);
  return texts;
}

PointTexts PointTexts::of_streams(const Sweep& sweep) {
  PointTexts texts;
  texts.text_ = sweep.study->name;
  texts.opening_length_ = texts.text_.size();
  texts.pieces_.reserve(sweep.axes.size() + 1);
  texts.pieces_.push_back({AxisCursor(sweep, sampling::seed.name)});
  if (sweep.setting(sampling::common_random_numbers) == Switch::on) {
    texts.ending_ = " common";
  } else {
    texts.add_axes_but_the_seed(sweep);
  }
  return texts;
}

void PointTexts::add_axes_but_the_seed(const Sweep& sweep) {
  for (const Axis& axis : sweep.axes) {
    if (axis.name() == sampling::seed.name) continue;
    pieces_.push_back(
        {AxisCursor(sweep, axis.name()), find_named(sweep.later_defaults, axis.name())});
  }
}

void PointTexts::Piece::rewrite() {
  text.clear();
  const Value value = cursor.value();
  if (later_default != nullptr && later_default->value(0) == value) return;
  text += ' ';
  text += cursor.axis().name();
  text += '=';
  append_text(value, text);
}

std::string_view PointTexts::at(int64_t point) {
  size_t length = opening_length_;
  bool has_changed = false;
  for (Piece& piece : pieces_) {
    if (piece.cursor.move_to(point)) {
      piece.rewrite();
      text_.resize(length);
      has_changed = true;
    }
    if (has_changed) text_ += piece.text;
    length += piece.text.size();
  }
  if (has_changed && !ending_.empty()) text_ += ending_;
  return text_;
}

}  // namespace parlour
