// What bytes that hold no value are set to as they are read, so that they can be recognised where they are stored.
#pragma once

#include <cstring>

#include "backend/check/arena.hpp"

namespace heddle::detail::check {

/// One word, repeated. Where a read is of nothing else, it is a signalling NaN, which any arithmetic changes. As a
/// field of a struct it is a quiet NaN of either size, which arithmetic passes on.
enum class poison : std::uint32_t { in_float = 0x7FA9D3D3, in_double = 0x7FF5D3D3, in_struct = 0x7FF9D3D3 };

inline constexpr poison all_poisons[] = {poison::in_float, poison::in_double, poison::in_struct};

inline std::byte poison_at(poison p, std::uintptr_t address) {
  return reinterpret_cast<const std::byte*>(&p)[address % word_bytes];
}

inline bool may_be_poison(std::byte b) {
  return std::ranges::any_of(all_poisons, [b](poison p) { return std::memchr(&p, static_cast<int>(b), sizeof p); });
}

/// Whether `range` holds what `p` would put at `origin`.
inline bool holds_poison(address_range range, poison p, std::uintptr_t origin) {
  for (std::size_t i = 0; i < range.bytes; ++i) {
    if (*pointer_to(range.begin + i) != poison_at(p, origin + i)) return false;
  }
  return true;
}

inline bool holds_any_poison(address_range range) {
  return std::ranges::any_of(all_poisons, [&](poison p) { return holds_poison(range, p, 0); });
}

/// Whether an integer of 4 or 8 bytes is a struct's poison, give or take a little.
inline bool is_near_poison(address_range scalar) {
  constexpr std::uint64_t word = static_cast<std::uint32_t>(poison::in_struct), little = 256;
  std::uint32_t narrow = 0;
  std::uint64_t wide = 0;
  std::memcpy(scalar.bytes == sizeof wide ? static_cast<void*>(&wide) : &narrow, pointer_to(scalar.begin),
              scalar.bytes);
  return narrow - word + little <= 2 * little || wide - (word << 32 | word) + little <= 2 * little;
}

}  // namespace heddle::detail::check
