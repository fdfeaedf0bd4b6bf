// From heddle's exceptions to CUDA's error codes.
#pragma once

#include <cuda_runtime_api.h>

namespace heddle::detail::cuda_front {

/// Thrown within the runtime, and returned by the call of the API.
struct failure {
  cudaError_t code;
};

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
  if (!condition) throw failure{otherwise};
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

/// Gives the code for the exception in flight, and keeps it for `cudaGetLastError`.
cudaError_t record_exception();

/// The body of a call that works even after a fault.
template <class F>
cudaError_t query(const F& f) {
  try {
    f();
    return cudaSuccess;
  } catch (...) {
    return record_exception();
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
