// Which GPU the calling thread's calls of the vendor go to.
#pragma once

#include <mutex>
#include <optional>

#include "backend/gpu/status.hpp"

namespace heddle::detail::HEDDLE_GPU_NAMESPACE {

/// Set before any device is made.
inline bool has_one_device = false;

/// A device's number, and the context that is made when it is first needed.
class device_index {
public:
  explicit device_index(int number) : number_{number} {}

  operator int() const { return number_; }

  /// Empty if the device cannot be used.
  const std::optional<context>& own_context() const {
    std::call_once(context_made_, [&] { context_ = context_of(number_); });
    return context_;
  }

private:
  int number_;
  mutable std::once_flag context_made_;
  mutable std::optional<context> context_;
};

/// Makes a device current, and afterwards leaves the thread as it was. Nearly every call of the vendor needs one, even
/// about a stream or an event: on a thread with no context it would make one on GPU 0.
class device_scope {
public:
  explicit device_scope(const device_index& device) {
    if (has_one_device) return;
    int current = 0;
    ignore(HEDDLE_GPU(GetDevice)(&current));
    if (current == device || !device.own_context()) return;
    earlier_ = current_context();
    set_context(*device.own_context());
  }
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope() {
    if (earlier_) set_context(*earlier_);
  }

private:
  std::optional<context> earlier_;
};

}  // namespace heddle::detail::HEDDLE_GPU_NAMESPACE
