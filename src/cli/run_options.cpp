#include "cli/run_options.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/text.hpp"
#include "system/machine.hpp"

namespace parlour::cli {

int threads_wanted(const Arguments& arguments, double processor_share) {
  constexpr int64_t most_threads = 4096;
  if (arguments.has("--threads")) {
    return static_cast<int>(parse_whole(arguments.text("--threads"), "--threads", 1, most_threads));
  }
  if (const char* list = std::getenv("OMP_NUM_THREADS"); list != nullptr && *list != '\0') {
    const std::string_view outermost(list, std::strcspn(list, ","));
    return static_cast<int>(parse_whole(outermost, "OMP_NUM_THREADS", 1, most_threads));
  }
  return std::max(1, static_cast<int>(usable_processors() * processor_share + 1e-6));
}

Path output_named(const Arguments& arguments) {
  Path output = expanded_path(arguments.text("--output"), "-o");
  if (output.empty()) throw BadInput("-o: the name is empty; give the name of the file to write");
  return output;
}

RunOptions run_options(const Arguments& arguments, Path output) {
  return {std::move(output), arguments.has("--overwrite"), arguments.command_line};
}

}  // namespace parlour::cli
