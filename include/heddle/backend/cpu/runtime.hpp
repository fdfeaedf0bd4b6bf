// What running kernels call in the CPU back end's compiled runtime.
#pragma once

#include <heddle/collective/team.hpp>
#include <heddle/host/error.hpp>

namespace heddle::detail::cpu {

/// The sub-group width of a launch that demands none.
inline constexpr std::uint32_t default_width = 32;

/// Abandons the running kernel. The queue's next `wait()` throws this message.
[[noreturn]] [[gnu::cold]] void fail(errc code, const char* format, ...);

/// Whether `address` lies in the running group's local memory.
[[gnu::pure]] bool is_local(const void* address) noexcept;

// For a cooperative launch. Both fail in any other.

/// Suspends the running group until all groups of the launch have come to a call of this `name`.
void wait_for_groups(const char* name);
/// Room for a value of each group, which they may write before the next `wait_for_groups` and read until the one after.
void* root_values();

/// Those two as a back end's primitives.
struct root_primitives {
  static void wait_for_groups(const char* name) { cpu::wait_for_groups(name); }
  static void* root_values() { return cpu::root_values(); }
};

}  // namespace heddle::detail::cpu
