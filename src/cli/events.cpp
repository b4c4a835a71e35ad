#include "cli/events.hpp"

#include <cstdio>

#include "study/json.hpp"
#include "system/log.hpp"

namespace parlour::cli {
namespace {

// A reader that has gone away must not end the run, so a failed write is passed over.
void print_event(const Json& event) {
  std::puts(json_text(event).c_str());
  std::fflush(stdout);
}

}  // namespace

void print_events(bool of_a_real_run) {
  const auto message = [=](log::Level level, std::string_view text) {
    if (level == log::Level::error) print_event({{"event", "error"}, {"message", text}});
    if (level == log::Level::warning && of_a_real_run)
      print_event({{"event", "warning"}, {"message", text}});
  };
  const auto progress = [](std::string_view name, double share, std::string_view details) {
    print_event({{"event", "progress"}, {"name", name}, {"share", share}, {"details", details}});
  };
  log::tell({message, progress});
}

void print_done_event(const Path& output) {
  print_event({{"event", "done"}, {"output", output.string()}});
}

}  // namespace parlour::cli
