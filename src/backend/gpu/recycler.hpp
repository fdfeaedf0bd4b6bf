#pragma once

#include <mutex>
#include <vector>

namespace heddle::detail::gpu {

/// Idle streams, events or mailboxes, which cost far more to make than to keep.
template <class Handle>
class recycler {
public:
  /// One that was given back, or else the one that `make(&handle)` makes.
  template <class Make>
  Handle take(const Make& make) {
    Handle handle{};
    std::unique_lock lock{mutex_};
    if (idle_.empty()) {
      lock.unlock();
      make(&handle);
    } else {
      handle = idle_.back();
      idle_.pop_back();
    }
    return handle;
  }

  void give_back(Handle handle) {
    const std::lock_guard lock{mutex_};
    idle_.push_back(handle);
  }

private:
  std::mutex mutex_;
  std::vector<Handle> idle_;
};

}  // namespace heddle::detail::gpu
