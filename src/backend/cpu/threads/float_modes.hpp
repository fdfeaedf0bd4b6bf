// Rounding and flush-to-zero belong to a thread, and queued work may run on any.
#pragma once

#include <cfenv>
#include <cstring>

namespace heddle::detail::cpu {

class float_modes {
public:
  /// The calling thread's.
  float_modes() { fegetmode(&modes_); }

  /// Makes them the calling thread's, which has `present` now.
  void replace(const float_modes& present) const {
    if (std::memcmp(&present.modes_, &modes_, sizeof modes_) != 0) fesetmode(&modes_);
  }

private:
  femode_t modes_{};
};

/// Gives the thread other modes for a while.
class float_modes_scope {
public:
  explicit float_modes_scope(const float_modes& wanted) { wanted.replace(earlier_); }
  float_modes_scope(const float_modes_scope&) = delete;
  float_modes_scope& operator=(const float_modes_scope&) = delete;
  ~float_modes_scope() { earlier_.replace(float_modes{}); }

private:
  float_modes earlier_;
};

}  // namespace heddle::detail::cpu
