// What launches call in the compiled runtime that CUDA and HIP share.
#pragma once

#include <heddle/host/launch_info.hpp>

namespace heddle::detail::gpu {

/// The part of a grid that one native launch runs, in x, y, z order. A grid past the vendor's limits takes several.
struct grid_part {
  std::size_t first[3];
  std::size_t groups[3];             ///< of the whole grid
  std::byte* root_memory = nullptr;  ///< of a cooperative launch, which has one part
};

/// A __global__ function of (grid_part, shape, body). What the runtime learns of it hangs on this object, so a launch
/// needs no search, and a library that is unloaded leaves nothing stale.
struct entry_point {
  const void* function;
  void* loaded = nullptr;
};

/// Throws if this kernel cannot have that group.
void launch(const queue& q, const launch_info& info, entry_point& entry, const void* shape, const void* body);
/// The same for a function with more parameters. `arguments` points to each but the first, whose place it overwrites.
void launch(const queue& q, const launch_info& info, entry_point& entry, std::span<void*> arguments);

/// What the compiler gave a kernel.
struct kernel_needs {
  std::uint32_t registers;  ///< of one item, like the stack
  std::size_t stack_bytes, local_bytes;
};
kernel_needs needs(const queue& q, entry_point& entry);

kernel_limits limits(const queue& q, const launch_info& info, entry_point& entry);

using stream_call = int (*)(const void* context, void* stream);
void with_stream(const queue& q, const char* name, stream_call call, const void* context);

/// Calls `f(the queue's stream)` with its device current, and throws unless that gives the vendor's status of success.
/// `name` is for profiles.
template <class F>
void with_stream(const queue& q, const char* name, const F& f) {
  const stream_call call = [](const void* self, void* stream) -> int { return (*static_cast<const F*>(self))(stream); };
  with_stream(q, name, call, &f);
}

}  // namespace heddle::detail::gpu
