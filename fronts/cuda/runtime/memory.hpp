// The memory that the runtime knows: allocations, registered host memory, and device variables.
#pragma once

#include <cstddef>
#include <optional>

#include "runtime/status.hpp"

namespace heddle::detail::cuda_front {

enum class origin { device, managed, pinned, registered, variable };

struct known_memory {
  std::byte* begin;
  std::size_t bytes;
  origin from;

  /// How many of its bytes lie at `address` or after.
  std::size_t bytes_from(const void* address) const { return begin + bytes - static_cast<const std::byte*>(address); }
};

/// What holds `address`. Nothing does for the host's ordinary, pageable memory.
std::optional<known_memory> memory_at(const void* address);
/// Throws unless a device variable starts there.
known_memory variable_at(const void* symbol);

void free_all_memory();

}  // namespace heddle::detail::cuda_front
