// Sizes that are checked for overflow.
#pragma once

#include <cstdint>
#include <heddle/host/buffer.hpp>
#include <optional>

namespace heddle::detail {

/// The product of `extents` and `unit`, unless it is beyond what a pointer difference holds.
inline std::optional<std::size_t> checked_size(const any_range& extents, std::size_t unit = 1) {
  bool overflow = false;
  for (int d = 0; d < 3; ++d) {
    if (extents.extents[d] == 0) return 0;
    overflow = __builtin_mul_overflow(unit, extents.extents[d], &unit) || overflow;
  }
  return overflow || unit > PTRDIFF_MAX ? std::nullopt : std::optional{unit};
}

/// Throws errc::out_of_memory if the size of that buffer or table overflows.
std::size_t bytes_to_allocate(const char* what, const any_range& extents, std::size_t element_size);

}  // namespace heddle::detail
