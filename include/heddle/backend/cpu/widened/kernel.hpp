// Which instruction sets the plug-in's code is made for, and what it is told of a kernel.
#pragma once

#include <heddle/backend/cpu/isa.hpp>
#include <heddle/backend/cpu/widened/markers.hpp>
#include <heddle/core/grid.hpp>

namespace heddle::detail::cpu {

/// Where the instruction set is picked at run time, a CPU without AVX2 is too rare to pay for a widened copy.
#if defined(HEDDLE_DETAIL_DISPATCH) && !defined(__AVX2__)
inline constexpr isa least_widened_isa = isa::avx2;
#else
inline constexpr isa least_widened_isa = isa::baseline;
#endif

#if defined(__GLIBC__) && defined(__x86_64__) && !defined(HEDDLE_NO_VECTOR_MATH)
inline constexpr std::uint32_t vector_math_version = __GLIBC_MINOR__;
#else
inline constexpr std::uint32_t vector_math_version = 0;
#endif

// The plug-in counts dimensions from the fastest, and always has three.

template <int N>
constexpr std::uint32_t along(int axis, const range<N>& extents) {
  return axis < N ? static_cast<std::uint32_t>(extents[N - 1 - axis]) : 1;
}

template <class Coordinates>
Coordinates from_axes(std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  if constexpr (Coordinates::dimensions == 1) return {x};
  else if constexpr (Coordinates::dimensions == 2) return {y, x};
  else return {z, y, x};
}

}  // namespace heddle::detail::cpu
