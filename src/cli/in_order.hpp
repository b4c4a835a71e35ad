#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace parlour::cli {

// Makes pieces 0..count-1 on all threads, and gives them to `write` in order, until that returns
// false. `make` fills a text that is empty, but has room from earlier pieces.
void write_in_order(int64_t count, const std::function<void(int64_t, std::string&)>& make,
                    const std::function<bool(std::string_view)>& write);

// To standard output, with no buffer. False once the reader has left, as `head` does when it has
// enough.
bool write_output(std::string_view text);

}  // namespace parlour::cli
