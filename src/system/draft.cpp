#include "system/draft.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

#include "system/stop.hpp"

namespace parlour {
namespace {

std::atomic<const char*> current_draft = nullptr;

void remove_draft_and_die(int signal) {
  if (const char* path = current_draft) unlink(path);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

Draft::Draft(const Path& target) : path_(target.string() + "." + unique_name() + ".draft") {
  current_draft = path_.c_str();
  handle_stop_signals(remove_draft_and_die);
}

Draft::~Draft() {
  unlink(path_.c_str());
  current_draft = nullptr;
}

}  // namespace parlour
