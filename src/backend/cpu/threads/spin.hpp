#pragma once

#include <chrono>
#include <thread>

namespace heddle::detail::cpu {

/// Polls `ready` for about as long as sleeping and waking would take, giving way to any other thread on this core.
template <class Ready>
bool spin_until(const Ready& ready) {
  using clock = std::chrono::steady_clock;
  if (ready()) return true;
  for (const auto end = clock::now() + std::chrono::microseconds{50}; clock::now() < end;) {
    std::this_thread::yield();
    if (ready()) return true;
  }
  return false;
}

}  // namespace heddle::detail::cpu
