// The runtime that CUDA and HIP share, as a third dialect over the model. Its first device has a pool of the vendor's,
// and managed memory that the host may touch at any time.
#pragma once

#include <optional>

#include "backend/gpu/description.hpp"
#include "gpu_model/model.hpp"
#include "host/backend.hpp"

#define HEDDLE_GPU(name) ::model::name
#define HEDDLE_GPU_NAMESPACE model_runtime

namespace heddle::detail::model_runtime {

constexpr const char* backend_name = "model";
constexpr model::Error_t out_of_memory = model::ErrorMemoryAllocation;
using launch_shortcut = gpu::no_shortcut;
using small_reader = gpu::no_small_reader;
inline const bool& capture_hides_events = model::state.capture_hides_events;
constexpr bool keeps_running_graphs = true;

using context = int;
inline context current_context() { return model::current_context; }
inline void set_context(context wanted) { model::current_context = wanted; }
inline std::optional<context> context_of(int index) { return index; }

inline std::optional<gpu::description> describe(int index) {
  return gpu::description{
      {"model:" + std::to_string(index), "", backend_name, 2 * model::device_memory, 10, 1024, 100 << 10, {32}, 32},
      {{1000, 1000, 1000}, SIZE_MAX},
      index == 0,
      index == 0};
}
inline bool is_kernel_fault(model::Error_t s) { return s == model::ErrorIllegalAddress; }
inline gpu::location locate(const void* address) {
  const int device = model::device_of(address);
  return {device == -2, std::max(device, -1)};
}
inline model::Error_t allocate_pinned(void** data, std::size_t bytes) { return model::MallocHost(data, bytes); }
inline model::Error_t free_pinned(void* data) { return model::Free(data); }
template <void (*Function)(void*)>
model::Error_t call_on_host(model::Stream_t stream, void* argument) {
  return model::LaunchHostFunc(stream, Function, argument);
}

// Only so that the kernel of `fill` compiles. These tests fill with equal bytes, which needs none.
#define __global__
const dim3 blockIdx{}, blockDim{}, gridDim{}, threadIdx{};  // NOLINT(readability-identifier-naming)

}  // namespace heddle::detail::model_runtime

#include "backend/gpu/queue.hpp"
