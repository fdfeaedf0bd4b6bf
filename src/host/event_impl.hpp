// A back end's event.
#pragma once

#include <chrono>
#include <heddle/host/event.hpp>
#include <vector>

namespace heddle::detail {

class event_impl {
public:
  virtual ~event_impl() = default;

  virtual void wait() = 0;
  virtual bool is_complete() = 0;
  /// `wait` for a thread that belongs to a vendor's runtime, and so must not run queued work meanwhile.
  virtual void wait_idly() { wait(); }
  /// For two complete events from `record_time` on one device.
  virtual double seconds_since(event_impl& start) {
    return std::chrono::duration<double>{*host_time - *start.host_time}.count();
  }

  /// For a CPU's event, the GPUs' events that come before it.
  std::vector<std::shared_ptr<event_impl>> gpu_prerequisites;
  const device_impl* timed_on = nullptr;
  std::shared_ptr<std::chrono::steady_clock::time_point> host_time;  ///< unless the device has a clock of its own
};

}  // namespace heddle::detail
