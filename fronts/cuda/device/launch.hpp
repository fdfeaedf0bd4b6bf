// What the runtime library and the code that is linked into each CUDA file tell each other.
#pragma once

#include <driver_types.h>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace heddle {
class queue;
}

namespace heddle::detail::cuda_front {

/// Unpacks a launch's arguments and calls the kernel. The lowering writes one for each.
using kernel_body = void (*)(const void* arguments);

struct launch {
  /// Longer arguments lie in device memory, and `arguments` holds their address.
  static constexpr std::size_t inline_bytes = 4096;

  kernel_body body;
  dim3 grid, block;
  std::uint32_t static_shared_bytes, dynamic_shared_bytes;
  bool is_cooperative;
  alignas(64) std::byte arguments[inline_bytes];
};

using launcher = void (*)(const queue& q, const char* name, const launch& work);

inline std::size_t volume(dim3 extents) { return std::size_t{extents.x} * extents.y * extents.z; }

/// Where a kernel's parameter lies in `launch::arguments`.
struct parameter {
  std::uint32_t offset, bytes;
};

// The rest is in the runtime library.

extern "C" {
/// Called before `main`. `stub` is the kernel's address in host code. `own_launcher` may be null, and serves blocks of
/// at most `dimensions`. A kernel that `spins` may wait for another block by other means than grid.sync().
void heddle_cuda_register_kernel(const void* stub, const char* name, kernel_body body, launcher own_launcher,
                                 std::uint32_t dimensions, std::uint32_t static_shared_bytes, std::uint32_t max_threads,
                                 bool spins, const parameter* parameters, std::uint32_t parameter_count);
/// In the checked build, comes before a call of the API whose result the program drops.
void heddle_cuda_drops_result(const char* call);
}
void register_variable(void* address, std::size_t bytes);

/// How the runtime, which is the same in every build, tells the checker of host memory that kernels may use, and of
/// errors that the program ignored.
struct checker_hooks {
  void (*add_memory)(const void* address, std::size_t bytes);
  void (*remove_memory)(const void* address);
  bool (*is_device_memory)(const void* address);  ///< also of what was freed
  void (*report_failed_call)(const char* text, const void* caller);
};
void register_checker(const checker_hooks& hooks);
/// Null in a build without it.
const checker_hooks* checker();

/// Ends the running kernel. From then on every call of the API gives `error`.
[[noreturn]] void fail_kernel(cudaError_t error, const char* message);

/// For each turn of a thread that only spins, in a launch of so many `blocks`. Ends the kernel if some of those cannot
/// have a core, and `a_wait_has_ended` has stayed false for seconds.
void watch_for_deadlock(std::size_t blocks);
extern std::atomic<bool> a_wait_has_ended;

}  // namespace heddle::detail::cuda_front
