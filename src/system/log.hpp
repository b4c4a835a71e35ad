// Messages and the progress bar, on standard error. Any thread may log.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace parlour::log {

enum class Level { debug, info, warning, error, off };

// The least that standard error shows; info unless set.
void show_from(Level level);
// Also appends every message, with its time, to this file.
void copy_to(const std::string& path);

// For a program that drives this one. It hears all, whatever standard error shows.
struct Listener {
  std::function<void(Level level, std::string_view message)> message;
  std::function<void(std::string_view name, double share, std::string_view details)> progress;
};
void tell(Listener listener);

void debug(std::string_view message);
void info(std::string_view message);
void warning(std::string_view message);
void error(std::string_view message);

// Goes to the listener alone.
void progress(std::string_view name, double share, std::string_view details);

// The columns that a status line may fill: 0 unless standard error is a terminal that can redraw
// a line and shows info.
int status_width();
// Replaces the status line, which the next message wipes. An empty one just wipes it.
void status(std::string_view line);

}  // namespace parlour::log
