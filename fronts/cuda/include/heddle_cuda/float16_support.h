// What both formats of float16.h share.
#pragma once

#include <cuda_runtime.h>
#include <heddle_cuda/to_integer.h>

namespace heddle::detail::cuda_front {

template <class T>
HEDDLE_CUDA_BOTH T saturate(T x) {
  return x > 0 ? (x < 1 ? x : 1) : 0;
}

/// The nearest value, or its neighbour if that lies on the wrong side of `x`.
template <rounding Mode, class Float16>
HEDDLE_CUDA_BOTH Float16 directed(double x) {
  Float16 nearest = x;
  const double magnitude = ::fabs(static_cast<float>(nearest));
  const bool away_from_zero = Mode == (x < 0 ? rounding::rd : rounding::ru);
  if (Mode != rounding::rn && away_from_zero && magnitude < ::fabs(x)) ++nearest.__x;
  if (Mode != rounding::rn && !away_from_zero && magnitude > ::fabs(x)) --nearest.__x;
  return nearest;
}

#ifdef __CUDA__
template <class Bits, class T>
HEDDLE_CUDA_DEVICE T atomic_add(T* address, T value) {
  for (Bits expected = 0;;) {
    const T old = bit_cast<T>(expected);
    const Bits found =
        atomic_swap_if(reinterpret_cast<Bits*>(address), expected, bit_cast<Bits>(old + value), scope::any);
    if (found == expected) return old;
    expected = found;
  }
}
#endif

}  // namespace heddle::detail::cuda_front
