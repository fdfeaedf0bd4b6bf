// Stands in for Thrust's own, and has thrust::device_malloc and its kin allocate through the runtime.
#pragma once

#include <cuda_runtime_api.h>
#include <thrust/detail/raw_pointer_cast.h>
#include <thrust/system/cpp/detail/malloc_and_free.h>
#include <thrust/system/omp/detail/execution_policy.h>

THRUST_NAMESPACE_BEGIN
namespace system::omp::detail {

template <class Policy>
void* malloc(execution_policy<Policy>&, std::size_t bytes) {
  void* memory = nullptr;
  return cudaMallocManaged(&memory, bytes) == cudaSuccess ? memory : nullptr;
}

template <class Policy, class Pointer>
void free(execution_policy<Policy>&, Pointer memory) {
  cudaFree(const_cast<void*>(static_cast<const void*>(thrust::raw_pointer_cast(memory))));
}

}  // namespace system::omp::detail
THRUST_NAMESPACE_END
