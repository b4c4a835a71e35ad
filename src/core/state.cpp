#include "core/state.hpp"

#include <stdexcept>

namespace parlour {
namespace {

class SavingToText : public State {
 public:
  std::string text;

 private:
  void transfer(std::span<std::byte> bytes) override {
    text.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }
};

class LoadingFromText : public State {
 public:
  explicit LoadingFromText(std::string_view text) : rest_(text) {}

 private:
  void transfer(std::span<std::byte> bytes) override {
    if (bytes.size() > rest_.size())
      throw std::logic_error("a state was loaded in another form than it was saved");
    rest_.remove_prefix(rest_.copy(reinterpret_cast<char*>(bytes.data()), bytes.size()));
  }

  std::string_view rest_;
};

}  // namespace

std::string saved_text(const VisitState& state) {
  SavingToText saving;
  state(saving);
  return std::move(saving.text);
}

void load_text(std::string_view text, const VisitState& state) {
  LoadingFromText loading(text);
  state(loading);
}

}  // namespace parlour
