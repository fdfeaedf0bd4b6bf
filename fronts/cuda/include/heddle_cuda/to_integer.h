// Conversions to integers as a GPU does them.
#pragma once

#include <heddle_cuda/primitives.h>
#include <math.h>

#define HEDDLE_CUDA_MODES(define, ...) \
  define(rn, __VA_ARGS__) define(rz, __VA_ARGS__) define(ru, __VA_ARGS__) define(rd, __VA_ARGS__)

namespace heddle::detail::cuda_front {

/// Saturates. NaN gives zero from a float to 32 bits or fewer, and otherwise the highest bit alone.
template <rounding Mode, class To, class From>
HEDDLE_CUDA_BOTH To to_integer(From x) {
  constexpr bool is_signed = To(-1) < 0;
  constexpr To top_bit = To(1ULL << (8 * sizeof(To) - 1)), lowest = is_signed ? top_bit : 0;
  constexpr From beyond = From(1ULL << (8 * sizeof(To) - 1)) * (is_signed ? 1 : 2);
  if (x != x) return sizeof(From) == 8 || sizeof(To) == 8 ? top_bit : 0;
  x = Mode == rounding::rn ? ::rint(x) : Mode == rounding::ru ? ::ceil(x) : Mode == rounding::rd ? ::floor(x) : x;
  return x >= beyond ? To(~lowest) : x <= From(lowest) ? lowest : static_cast<To>(x);
}

}  // namespace heddle::detail::cuda_front
