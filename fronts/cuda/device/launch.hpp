// What the runtime library and the code that is linked into each CUDA file tell each other.
#pragma once

#include <driver_types.h>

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
}
void register_variable(void* address, std::size_t bytes);

/// How the runtime, which is the same in every build, tells the checker of host memory that kernels may use.
struct checker_hooks {
  void (*add_memory)(const void* address, std::size_t bytes);
  void (*remove_memory)(const void* address);
};
void register_checker(const checker_hooks& hooks);
/// Null in a build without it.
const checker_hooks* checker();

/// Ends the running kernel. From then on every call of the API gives `error`.
[[noreturn]] void fail_kernel(cudaError_t error, const char* message);

}  // namespace heddle::detail::cuda_front
