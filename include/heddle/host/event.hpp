#pragma once

#include <heddle/host/device.hpp>
#include <memory>

namespace heddle {
namespace detail {
class event_impl;
struct timed_tag {};
}  // namespace detail

/// `q.record(timed)` gives an event that `seconds_between` takes. It costs more than a plain one.
inline constexpr detail::timed_tag timed{};

/// A point in a queue, from `queue::record()`. Copies share it; a default-made one is already complete.
class event {
public:
  event() = default;

  /// Blocks until the work before this point has run. Faults in that work stay with the queue, for its `wait()`.
  void wait() const;
  bool is_complete() const;

private:
  friend detail::access;
  explicit event(std::shared_ptr<detail::event_impl> impl);

  std::shared_ptr<detail::event_impl> impl_;
};

/// The time from one `timed` event to another of the same device. It waits for both.
double seconds_between(const event& start, const event& end);

}  // namespace heddle
