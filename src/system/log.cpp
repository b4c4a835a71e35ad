#include "system/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/basic_file_sink.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <system_error>

#include "core/errors.hpp"
#include "system/file.hpp"

namespace parlour::log {
namespace {

struct Log {
  Log() {
    console->set_pattern("%v");
    console->set_level(spdlog::level::info);
    logger.set_level(spdlog::level::debug);
    logger.flush_on(spdlog::level::debug);
  }

  std::mutex mutex;
  spdlog::sink_ptr console = std::make_shared<spdlog::sinks::stderr_sink_st>();
  spdlog::logger logger{"parlour", console};
  Listener listener;
  bool shows_status = false;
  bool has_failed = false;
};

Log& the_log() {
  static Log log;
  return log;
}

spdlog::level::level_enum as_spdlog(Level level) {
  constexpr std::array levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                              spdlog::level::err, spdlog::level::off};
  return levels.at(static_cast<size_t>(level));
}

void write(Level level, std::string_view opening, std::string_view message) {
  status("");
  const std::lock_guard lock(the_log().mutex);
  the_log().logger.log(as_spdlog(level), std::string(opening).append(message));
  if (the_log().listener.message) the_log().listener.message(level, message);
}

}  // namespace

void show_from(Level level) { the_log().console->set_level(as_spdlog(level)); }

void tell(Listener listener) { the_log().listener = std::move(listener); }

void copy_to(const std::string& path) {
  try {
    const auto file = std::make_shared<spdlog::sinks::basic_file_sink_st>(path);
    file->set_pattern("%Y-%m-%d %H:%M:%S.%e %v");
    the_log().logger.sinks().push_back(file);
    // The run matters more than its log, so it goes on.
    the_log().logger.set_error_handler([path](const std::string& /*fault*/) {
      const std::string cause = std::generic_category().message(errno);
      if (the_log().has_failed) return;
      the_log().has_failed = true;
      const std::string warning = "warning: cannot write the log " + path + ": " + cause +
                                  "; the run goes on, and --log can name another file\n";
      std::fputs(warning.c_str(), stderr);
    });
  } catch (const spdlog::spdlog_ex&) {
    const std::error_code fault(errno, std::generic_category());
    if (is_fault_of_disk(fault)) fail_with_errno("write", path);
    throw BadInput("--log: cannot write " + path + ": " + fault.message() +
                   "; choose another file");
  }
}

void debug(std::string_view message) { write(Level::debug, "", message); }
void info(std::string_view message) { write(Level::info, "", message); }
void warning(std::string_view message) { write(Level::warning, "warning: ", message); }
void error(std::string_view message) { write(Level::error, "error: ", message); }

void progress(std::string_view name, double share, std::string_view details) {
  const std::lock_guard lock(the_log().mutex);
  if (the_log().listener.progress) the_log().listener.progress(name, share, details);
}

int status_width() {
  const char* terminal = std::getenv("TERM");
  if (terminal != nullptr && std::string_view(terminal) == "dumb") return 0;
  if (isatty(STDERR_FILENO) == 0 || !the_log().console->should_log(spdlog::level::info)) return 0;
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  return (window.ws_col > 0 ? window.ws_col : 80) - 1;
}

void status(std::string_view line) {
  const std::lock_guard lock(the_log().mutex);
  if (line.empty() && !the_log().shows_status) return;
  std::fputs(std::string("\r").append(line).append("\033[K").c_str(), stderr);
  the_log().shows_status = !line.empty();
}

}  // namespace parlour::log
