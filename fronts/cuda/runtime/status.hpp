// From heddle's exceptions to CUDA's error codes.
#pragma once

#include <cuda_runtime_api.h>

namespace heddle::detail::cuda_front {

/// Thrown within the runtime, and returned by the call of the API.
struct failure {
  cudaError_t code;
  const char* cause = nullptr;  ///< for the checker's report, where the code says too little
};

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue, const char* cause = nullptr) {
  if (!condition) throw failure{otherwise, cause};
}

/// Where a call is to store its result.
template <class T>
T& result(T* place) {
  require(place != nullptr);
  return *place;
}

/// The first fault of a kernel, which lasts until the device is reset.
cudaError_t sticky_error();
void set_sticky_error(cudaError_t error);
void clear_sticky_error();

/// A call whose result the program drops. Only the checked build knows of them.
struct dropped_result {
  const char* call = nullptr;
  const void* caller = nullptr;
};
/// The one that this thread is about to make, if any.
dropped_result take_dropped_result();

/// Gives the code for the exception in flight, and keeps it for `cudaGetLastError`.
cudaError_t record_exception(const dropped_result& dropped);

/// The body of a call that works even after a fault.
template <class F>
cudaError_t query(const F& f) {
  const dropped_result dropped = take_dropped_result();
  try {
    f();
    return cudaSuccess;
  } catch (...) {
    return record_exception(dropped);
  }
}

/// The body of any other.
template <class F>
cudaError_t call(const F& f) {
  return query([&] {
    require(sticky_error() == cudaSuccess, sticky_error());
    f();
  });
}

bool is_checked_build();

}  // namespace heddle::detail::cuda_front
