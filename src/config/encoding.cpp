#include "config/encoding.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>

#include "core/errors.hpp"
#include "core/text.hpp"

namespace parlour::config {
namespace {

constexpr std::string_view utf8 = "UTF-8";

// Without a mark, UTF-16 shows by the zero half of its first character, which is ASCII.
std::string_view encoding_of(std::string_view bytes) {
  if (bytes.size() < 2 || (bytes[0] == 0 && bytes[1] == 0)) return utf8;
  if (bytes.starts_with("\xff\xfe") || bytes[1] == 0) return "UTF-16LE";
  if (bytes.starts_with("\xfe\xff") || bytes[0] == 0) return "UTF-16BE";
  return utf8;
}

class Decoder {
 public:
  explicit Decoder(std::string_view encoding)
      : iconv_(iconv_open("UTF-8", std::string(encoding).c_str()), iconv_close) {}

  // Appends `bytes` to `text` as far as they are valid, and gives the rest.
  std::string_view append(std::string_view bytes, std::string& text) {
    char* next = const_cast<char*>(bytes.data());  // iconv only reads it
    size_t left = bytes.size();
    do {
      std::array<char, 4096> piece;
      char* end = piece.data();
      size_t room = piece.size();
      errno = 0;
      iconv(iconv_.get(), &next, &left, &end, &room);
      text.append(piece.data(), end);
    } while (errno == E2BIG);
    return {next, left};
  }

 private:
  std::unique_ptr<void, int (*)(iconv_t)> iconv_;
};

}  // namespace

std::string as_utf8(std::string_view bytes) {
  const std::string_view encoding = encoding_of(bytes);
  Decoder decoder(encoding);
  Decoder windows("WINDOWS-1252");
  std::string text;
  for (bytes = decoder.append(bytes, text); !bytes.empty(); bytes = decoder.append(bytes, text)) {
    const std::string_view stray = bytes.substr(0, encoding == utf8 ? 1 : 2);
    if (encoding != utf8) {
      text += "\ufffd";
    } else if (!windows.append(stray, text).empty()) {
      text += '?';
    }
    bytes.remove_prefix(stray.size());
  }
  return text;
}

void check_is_text(std::string_view bytes, std::string_view source) {
  if (bytes.starts_with("\x89HDF")) {
    throw BadInput(fmt::format(
        "{}:1: this is an HDF5 file, not a TOML config; `parlour info FILE --config` prints the "
        "config that made a result file",
        source));
  }
  const size_t width = encoding_of(bytes) == utf8 ? 1 : 2;
  const std::string_view zero("\0\0", width);
  for (size_t at = 0; at < std::min<size_t>(bytes.size(), 4096); at += width) {
    if (bytes.substr(at, width) != zero) continue;
    throw BadInput(fmt::format(
        "{}:1: this is not a text file; a config is TOML, saved as plain text in UTF-8", source));
  }
}

std::string decode_text(std::string_view bytes, std::string_view source) {
  check_is_text(bytes, source);
  std::string text = as_utf8(bytes);
  if (text.ends_with('\x1a')) text.pop_back();  // DOS ends a file with Ctrl-Z
  text = replaced(text, "\r\n", "\n");
  text = replaced(text, "\r", "\n");
  // Joining two files leaves a byte-order mark in the middle.
  return replaced(text, "\ufeff", "");
}

}  // namespace parlour::config
