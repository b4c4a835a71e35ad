#include "system/watchdog.hpp"

#include <chrono>
#include <utility>

#include "system/threads.hpp"

namespace parlour {

Watchdog::Watchdog(int seconds, std::function<void()> on_silence)
    : thread_(repeat_every(std::chrono::seconds(1), [this, seconds, act = std::move(on_silence)] {
        if (++silent_seconds_ == seconds) act();
      })) {}

}  // namespace parlour
