#include "cluster/trial.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <thread>

#include "system/file.hpp"
#include "system/stop.hpp"

namespace parlour {
namespace {

std::string text_of(int descriptor) {
  std::string text(lseek(descriptor, 0, SEEK_END), '\0');
  if (pread(descriptor, text.data(), text.size(), 0) < 0) fail_with_errno("read", "MPI's messages");
  return text;
}

// As a shell gives it.
int exit_status_of(pid_t child) {
  const Stop by_signal;
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    if (by_signal.is_requested()) kill(child, SIGUSR1);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

std::optional<std::string> try_in_child(const std::function<void()>& start) {
  void* shared = mmap(nullptr, sizeof(std::atomic<bool>), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const int messages = memfd_create("messages", MFD_CLOEXEC);
  if (shared == MAP_FAILED || messages < 0) fail_with_errno("start", "MPI");
  std::atomic<bool>& has_started = *new (shared) std::atomic<bool>(false);
  const pid_t child = fork();
  if (child < 0) fail_with_errno("start", "MPI");

  if (child > 0) {
    const int status = exit_status_of(child);
    if (has_started) _exit(status);
    return text_of(messages);
  }
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const int standard_error = dup(STDERR_FILENO);
  dup2(messages, STDERR_FILENO);
  start();
  has_started = true;
  dup2(standard_error, STDERR_FILENO);
  std::fputs(text_of(messages).c_str(), stderr);
  return std::nullopt;
}

}  // namespace parlour
