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

}  // namespace heddle::detail::cpu
