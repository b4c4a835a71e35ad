#include "cli/in_order.hpp"

#include <unistd.h>

#include <algorithm>
#include <vector>

#include "core/parallel.hpp"
#include "system/file.hpp"

namespace parlour::cli {

// One thread writes the last round's pieces while the others make the next.
void write_in_order(int64_t count, const std::function<void(int64_t, std::string&)>& make,
                    const std::function<bool(std::string_view)>& write) {
  const int64_t pieces_in_a_round = 8 * int64_t{team_size()};
  std::vector<std::string> made;
  std::vector<std::string> making;
  bool has_reader = true;
  for (int64_t first = 0; has_reader && (first < count || !made.empty());
       first += pieces_in_a_round) {
    making.resize(std::clamp<int64_t>(count - first, 0, pieces_in_a_round));
    for_each_in_parallel(1 + std::ssize(making), [&](int64_t i) {
      if (i == 0) {
        has_reader = std::ranges::all_of(made, write);
        return;
      }
      making[i - 1].clear();
      make(first + i - 1, making[i - 1]);
    });
    std::swap(made, making);
  }
}

bool write_output(std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = ::write(STDOUT_FILENO, text.data(), text.size());
    if (written < 0 && errno == EPIPE) return false;
    if (written < 0 && errno != EINTR) fail_with_errno("write to", "standard output");
    if (written > 0) text.remove_prefix(written);
  }
  return true;
}

}  // namespace parlour::cli
