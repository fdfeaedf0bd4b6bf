// The two kinds of `local_memory` as kernel arguments: each gets an offset on the host, and an address in the kernel.
#pragma once

#include <heddle/backend/intrinsics.hpp>
#include <heddle/core/local_memory.hpp>
#include <heddle/launch/arguments.hpp>

namespace heddle::detail {

/// Wide enough for a GPU's widest access, and for large objects a CPU's cache line.
template <class T>
constexpr std::size_t local_alignment(std::size_t bytes = sizeof(T)) {
  const std::size_t least = bytes >= 256 ? 64 : 16;
  return alignof(T) > least ? alignof(T) : least;
}
template <class T>
inline constexpr std::size_t array_alignment = local_alignment<T>(SIZE_MAX);

/// `local + offset`, unless the target places each argument itself.
template <class Target = target, class Offset>
HEDDLE_DETAIL_FN std::byte* local_at([[maybe_unused]] std::byte* local, Offset offset,
                                     [[maybe_unused]] std::size_t bytes) {
  if constexpr (requires { Target::local_argument(offset, bytes); }) return Target::local_argument(offset, bytes);
  else return local + offset;
}

template <class T, std::size_t Offset>
struct placed_object : deferred_argument {
  HEDDLE_DETAIL_FN static auto* receive(std::byte* local) {
    return reinterpret_cast<std::remove_extent_t<T>*>(local_at(local, Offset, sizeof(T)));
  }
};

template <class T>
struct argument_traits<local_object<T>> : argument_defaults {
  static constexpr bool needs_group = true;
  static constexpr footprint local_footprint{sizeof(T), local_alignment<T>()};

  template <class Site>
  static placed_object<T, Site::local_offset> store(const Site&, const local_object<T>&) {
    return {};
  }
};

template <class T, int N>
struct placed_array : deferred_argument {
  range<N> extents;
  std::uint32_t offset_units;  ///< in units of the alignment, which lets the compiler see that

  HEDDLE_DETAIL_FN view<T, N> receive(std::byte* local) const {
    const std::uint32_t offset = offset_units * std::uint32_t{array_alignment<T>};
    return {reinterpret_cast<T*>(local_at(local, offset, extents.size() * sizeof(T))), extents};
  }
};

template <class T, int N>
struct argument_traits<local_array<T, N>> : argument_defaults {
  static constexpr bool needs_group = true;

  /// An absurd size stays absurd, for the launch to refuse, instead of wrapping round.
  static placed_array<T, N> store(const auto& site, const local_array<T, N>& request) {
    constexpr std::size_t absurd = SIZE_MAX / 2;
    std::size_t bytes = sizeof(T);
    for (int d = 0; d < N; ++d) {
      if (__builtin_mul_overflow(bytes, request.extents[d], &bytes) || bytes > absurd) bytes = absurd;
    }
    const std::size_t offset = round_up(site.local_end, array_alignment<T>);
    site.local_end = bytes < absurd - lesser(offset, absurd) ? offset + bytes : absurd;
    return {{}, request.extents, static_cast<std::uint32_t>(offset / array_alignment<T>)};
  }
};

}  // namespace heddle::detail
