// Asynchronous copies into shared memory. Here a copy is done when its call returns, so there is nothing to wait for.
#pragma once

#include <cuda_runtime.h>

/// The last `zeros` of the `bytes` are cleared, and not read.
HEDDLE_CUDA_DEVICE void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
  memcpy(to, from, bytes - zeros);
  memset(static_cast<char*>(to) + bytes - zeros, 0, zeros);
}
HEDDLE_CUDA_DEVICE void __pipeline_commit() {}
HEDDLE_CUDA_DEVICE void __pipeline_wait_prior(size_t) {}
