// What the shared GPU runtime needs to know of CUDA.
#include <cuda_runtime.h>

#include "backend/cuda/driver.hpp"
#include "backend/cuda/small_reader.hpp"
#include "backend/gpu/description.hpp"
#include "host/backend.hpp"

#define HEDDLE_GPU(name) cuda##name
#define HEDDLE_GPU_NAMESPACE cuda_runtime

namespace heddle::detail::cuda_runtime {

constexpr const char* backend_name = "cuda";
constexpr cudaError_t out_of_memory = cudaErrorMemoryAllocation;
constexpr bool capture_hides_events = false;
constexpr bool keeps_running_graphs = true;

inline std::optional<gpu::description> describe(int index) {
  cudaDeviceProp p{};
  if (cudaGetDeviceProperties(&p, index) != cudaSuccess) return std::nullopt;
  const auto most_groups = [&](int axis) { return static_cast<std::size_t>(p.maxGridSize[axis]); };
  return gpu::description{{.id = "cuda:" + std::to_string(index),
                           .name = p.name,
                           .backend = backend_name,
                           .memory = p.totalGlobalMem,
                           .compute_units = static_cast<std::uint32_t>(p.multiProcessorCount),
                           .max_group_size = lesser(max_group_items, static_cast<std::uint32_t>(p.maxThreadsPerBlock)),
                           .max_local_memory = p.sharedMemPerBlockOptin,
                           .sub_group_sizes = {32},
                           .default_sub_group_size = 32},
                          {{most_groups(0), most_groups(1), most_groups(2)}, SIZE_MAX},
                          p.memoryPoolsSupported != 0,
                          p.managedMemory != 0 && p.concurrentManagedAccess != 0,
                          p.cooperativeLaunch != 0};
}

/// The statuses that every later call repeats.
inline bool is_kernel_fault(cudaError_t s) {
  return s == cudaErrorIllegalAddress || s == cudaErrorLaunchTimeout || s == cudaErrorAssert ||
         (s >= cudaErrorHardwareStackError && s <= cudaErrorLaunchFailure);
}

inline gpu::location locate(const void* address) {
  cudaPointerAttributes attributes{};
  if (cudaPointerGetAttributes(&attributes, address) != cudaSuccess) return {true};
  return {attributes.type == cudaMemoryTypeUnregistered,
          attributes.type == cudaMemoryTypeDevice ? attributes.device : -1};
}

inline cudaError_t allocate_pinned(void** data, std::size_t bytes) { return cudaMallocHost(data, bytes); }
inline cudaError_t free_pinned(void* data) { return cudaFreeHost(data); }

template <void (*Function)(void*)>
cudaError_t call_on_host(cudaStream_t stream, void* argument) {
  return cudaLaunchHostFunc(stream, Function, argument);
}

}  // namespace heddle::detail::cuda_runtime

#include "backend/gpu/queue.hpp"

std::vector<heddle::detail::device_impl*> heddle::detail::gpu_devices() { return cuda_runtime::discover(); }
