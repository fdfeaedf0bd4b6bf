// What the shared GPU runtime needs to know of HIP, from 5.2 on.
#include "backend/gpu/description.hpp"
#include "backend/hip/api.hpp"
#include "host/backend.hpp"

#define HEDDLE_GPU(name) hip##name
#define HEDDLE_GPU_NAMESPACE hip_runtime

namespace heddle::detail::hip_runtime {

constexpr const char* backend_name = "hip";
constexpr hipError_t out_of_memory = hipErrorOutOfMemory;
using launch_shortcut = gpu::no_shortcut;
using small_reader = gpu::no_small_reader;

#if !defined(__HIP_PLATFORM_NVIDIA__) && HIP_VERSION_MAJOR == 6 && (HIP_VERSION_MINOR == 2 || HIP_VERSION_MINOR == 3)
constexpr bool capture_hides_events = true;
#else
constexpr bool capture_hides_events = false;
#endif

#ifdef __HIP_PLATFORM_NVIDIA__
constexpr bool keeps_running_graphs = true;
constexpr bool captures_cooperative_launches = true;
#else
constexpr bool keeps_running_graphs = HIP_VERSION_MAJOR * 100 + HIP_VERSION_MINOR >= 602;
constexpr bool captures_cooperative_launches = false;  // older ROCm would run one at once
#endif

/// To HIP a context is no more than the current device.
using context = int;

inline context current_context() {
  int index = 0;
  static_cast<void>(hipGetDevice(&index));
  return index;
}
inline void set_context(context index) { static_cast<void>(hipSetDevice(index)); }
inline std::optional<context> context_of(int index) { return index; }

inline std::optional<gpu::description> describe(int index) {
  hipDeviceProp_t p{};
  if (hipGetDeviceProperties(&p, index) != hipSuccess) return std::nullopt;
  int local_memory = static_cast<int>(p.sharedMemPerBlock);
  int has_pools = 0, shares_managed_memory = 0;
  static_cast<void>(hipDeviceGetAttribute(&shares_managed_memory, hipDeviceAttributeConcurrentManagedAccess, index));
#ifdef __HIP_PLATFORM_NVIDIA__
  static_cast<void>(cudaDeviceGetAttribute(&local_memory, cudaDevAttrMaxSharedMemoryPerBlockOptin, index));
#endif
#if defined(__HIP_PLATFORM_NVIDIA__) || HIP_VERSION_MAJOR >= 6  // AMD's pools were new in 5.2
  static_cast<void>(hipDeviceGetAttribute(&has_pools, hipDeviceAttributeMemoryPoolsSupported, index));
#endif
  const auto width = static_cast<std::uint32_t>(p.warpSize);
  const auto most_groups = [&](int axis) { return static_cast<std::size_t>(p.maxGridSize[axis]); };
  return gpu::description{{.id = "hip:" + std::to_string(index),
                           .name = p.name,
                           .backend = backend_name,
                           .memory = p.totalGlobalMem,
                           .compute_units = static_cast<std::uint32_t>(p.multiProcessorCount),
                           .max_group_size = lesser(max_group_items, static_cast<std::uint32_t>(p.maxThreadsPerBlock)),
                           .max_local_memory = static_cast<std::size_t>(local_memory),
                           .sub_group_sizes = {width},
                           .default_sub_group_size = width},
                          // HIP counts the items along an axis in 32 bits.
                          {{most_groups(0), most_groups(1), most_groups(2)}, UINT32_MAX},
                          has_pools != 0,
                          shares_managed_memory != 0,
                          p.cooperativeLaunch != 0,
                          captures_cooperative_launches};
}

inline bool is_kernel_fault(hipError_t s) {
  return s == hipErrorIllegalAddress || s == hipErrorLaunchTimeOut || s == hipErrorAssert || s == hipErrorLaunchFailure;
}

inline gpu::location locate(const void* address) {
  hipPointerAttribute_t attributes{};
  if (hipPointerGetAttributes(&attributes, address) != hipSuccess) {  // how HIP 5 says that it is pageable
    static_cast<void>(hipGetLastError());
    return {true};
  }
#if HIP_VERSION_MAJOR >= 6
  return {attributes.type == hipMemoryTypeUnregistered,
          attributes.type == hipMemoryTypeDevice ? attributes.device : -1};
#else
  return {false, attributes.memoryType == hipMemoryTypeDevice && attributes.isManaged == 0 ? attributes.device : -1};
#endif
}

inline hipError_t allocate_pinned(void** data, std::size_t bytes) {
  return hipHostMalloc(data, bytes, hipHostMallocDefault);
}
inline hipError_t free_pinned(void* data) { return hipHostFree(data); }

/// A callback holds later work back as hipLaunchHostFunc does, and every version has it.
template <void (*Function)(void*)>
hipError_t call_on_host(hipStream_t stream, void* argument) {
  const hipStreamCallback_t callback = [](hipStream_t, hipError_t, void* data) { Function(data); };
  return hipStreamAddCallback(stream, callback, argument, 0);
}

}  // namespace heddle::detail::hip_runtime

#include "backend/gpu/queue.hpp"

std::vector<heddle::detail::device_impl*> heddle::detail::gpu_devices() { return hip_runtime::discover(); }
