// What the main() that parlour_add_program writes calls: see cmake/package/write_main.cmake.
#include "cli/program.hpp"
#include "config/encoding.hpp"
#include "games/catalog.hpp"
#include "user/studies.hpp"

namespace parlour::user {

[[gnu::visibility("default")]] int run_program(int count, char** words,
                                               void (*declare_all)(Catalog&), const char* name,
                                               const char* sources) {
  return cli::run_program(count, words, [&] {
    for (Study& study : studies_of(declare_all, {name, config::as_utf8(sources)}, all_studies()))
      add_study(std::move(study));
    return name;
  });
}

}  // namespace parlour::user
