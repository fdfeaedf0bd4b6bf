// The headers of this folder are the runtime that CUDA and HIP share. A vendor's one source file includes them after it
// has defined, in the namespace HEDDLE_GPU_NAMESPACE, the few things that differ (docs/porting.md lists them), and the
// macro HEDDLE_GPU(Name), which spells the rest of its API: cudaName or hipName.
//
// This one turns the vendor's statuses into errors.
#pragma once

#include "host/backend.hpp"
#include "host/text.hpp"

namespace heddle::detail::HEDDLE_GPU_NAMESPACE {

using status = HEDDLE_GPU(Error_t);

/// Also clears the status, so that the user's own calls do not find it.
inline error to_error(status s, errc code, const std::string& action) {
  static_cast<void>(HEDDLE_GPU(GetLastError)());
  return {code, concat(backend_name, ": ", action, ": ", HEDDLE_GPU(GetErrorString)(s))};
}

inline error lost_device(status s) {
  return to_error(s, errc::kernel_fault, "a kernel faulted, and the device is lost");
}

inline void check(status s, const char* action) {
  if (s == HEDDLE_GPU(Success)) return;
  throw is_kernel_fault(s) ? lost_device(s) : to_error(s, errc::backend_failure, action);
}

/// For clean-up, which may come after the device is lost or the runtime has shut down. Says whether `s` is success.
inline bool ignore(status s) {
  if (s != HEDDLE_GPU(Success)) static_cast<void>(HEDDLE_GPU(GetLastError)());
  return s == HEDDLE_GPU(Success);
}

/// Whether the vendor declined to wait or to answer because of a capture. The work itself goes on.
inline bool is_refused_by_capture(status s) {
  return s == HEDDLE_GPU(ErrorCapturedEvent) || s == HEDDLE_GPU(ErrorStreamCaptureUnsupported) ||
         s == HEDDLE_GPU(ErrorStreamCaptureInvalidated);
}

/// While a thread captures a graph, the vendor by default refuses waits, queries and allocations on every thread, even
/// for streams that have nothing to do with it. This lifts that for the calls that heddle knows to be apart from it.
class relaxed_capture {
public:
  relaxed_capture() { ignore(HEDDLE_GPU(ThreadExchangeStreamCaptureMode)(&mode_)); }
  relaxed_capture(const relaxed_capture&) = delete;
  relaxed_capture& operator=(const relaxed_capture&) = delete;
  ~relaxed_capture() { ignore(HEDDLE_GPU(ThreadExchangeStreamCaptureMode)(&mode_)); }

private:
  HEDDLE_GPU(StreamCaptureMode) mode_ = HEDDLE_GPU(StreamCaptureModeRelaxed);
};

}  // namespace heddle::detail::HEDDLE_GPU_NAMESPACE
