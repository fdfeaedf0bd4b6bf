// <cmath>'s functions for half and bfloat16. Each computes in float and rounds, so it is within 0.51 of a unit in the
// last place. Argument-dependent lookup finds them, as it does those of `complex`.
#pragma once

#include <cmath>
#include <heddle/numeric/half.hpp>

namespace heddle {

#define HEDDLE_DETAIL_UNARY(Result, name)    \
  template <detail::half_or_bfloat16 T>      \
  HEDDLE_DETAIL_FN Result name(T x) {        \
    return std::name(static_cast<float>(x)); \
  }
#define HEDDLE_DETAIL_BINARY(name)                                  \
  template <detail::half_or_bfloat16 T>                             \
  HEDDLE_DETAIL_FN T name(T x, T y) {                               \
    return std::name(static_cast<float>(x), static_cast<float>(y)); \
  }
// clang-format off
HEDDLE_DETAIL_UNARY(bool, isnan) HEDDLE_DETAIL_UNARY(bool, isinf) HEDDLE_DETAIL_UNARY(bool, isfinite)
HEDDLE_DETAIL_UNARY(T, floor)    HEDDLE_DETAIL_UNARY(T, ceil)     HEDDLE_DETAIL_UNARY(T, trunc)
HEDDLE_DETAIL_UNARY(T, round)    HEDDLE_DETAIL_UNARY(T, rint)     HEDDLE_DETAIL_UNARY(T, sqrt)
HEDDLE_DETAIL_UNARY(T, cbrt)     HEDDLE_DETAIL_UNARY(T, exp)      HEDDLE_DETAIL_UNARY(T, exp2)
HEDDLE_DETAIL_UNARY(T, expm1)    HEDDLE_DETAIL_UNARY(T, log)      HEDDLE_DETAIL_UNARY(T, log2)
HEDDLE_DETAIL_UNARY(T, log10)    HEDDLE_DETAIL_UNARY(T, log1p)    HEDDLE_DETAIL_UNARY(T, sin)
HEDDLE_DETAIL_UNARY(T, cos)      HEDDLE_DETAIL_UNARY(T, tan)      HEDDLE_DETAIL_UNARY(T, asin)
HEDDLE_DETAIL_UNARY(T, acos)     HEDDLE_DETAIL_UNARY(T, atan)     HEDDLE_DETAIL_UNARY(T, sinh)
HEDDLE_DETAIL_UNARY(T, cosh)     HEDDLE_DETAIL_UNARY(T, tanh)     HEDDLE_DETAIL_UNARY(T, erf)
HEDDLE_DETAIL_UNARY(T, erfc)     HEDDLE_DETAIL_UNARY(T, tgamma)
HEDDLE_DETAIL_BINARY(pow)        HEDDLE_DETAIL_BINARY(atan2)      HEDDLE_DETAIL_BINARY(hypot)
HEDDLE_DETAIL_BINARY(fmod)       HEDDLE_DETAIL_BINARY(fmin)       HEDDLE_DETAIL_BINARY(fmax)
// clang-format on
#undef HEDDLE_DETAIL_UNARY
#undef HEDDLE_DETAIL_BINARY

                                            template <detail::half_or_bfloat16 T>
                                            HEDDLE_DETAIL_FN constexpr bool signbit(T x) {
  return __builtin_bit_cast(std::uint16_t, x) >= 0x8000;
}

template <detail::half_or_bfloat16 T>
HEDDLE_DETAIL_FN constexpr T copysign(T magnitude, T sign) {
  return heddle::signbit(magnitude) == heddle::signbit(sign) ? magnitude : -magnitude;
}

template <detail::half_or_bfloat16 T>
HEDDLE_DETAIL_FN constexpr T fabs(T x) {
  return heddle::copysign(x, T{});
}

template <detail::half_or_bfloat16 T>
HEDDLE_DETAIL_FN constexpr T abs(T x) {
  return heddle::fabs(x);
}

template <detail::half_or_bfloat16 T>
HEDDLE_DETAIL_FN T rsqrt(T x) {
  return 1 / std::sqrt(static_cast<float>(x));
}

template <detail::half_or_bfloat16 T>
HEDDLE_DETAIL_FN T sincos(T x, T* cosine) {
  *cosine = heddle::cos(x);
  return heddle::sin(x);
}

/// `a * b + c`, rounded once.
template <detail::half_or_bfloat16 T>
HEDDLE_DETAIL_FN T fma(T a, T b, T c) {
#if HEDDLE_DETAIL_PTX >= 800
  auto bits = __builtin_bit_cast(std::uint16_t, c);
  const auto x = __builtin_bit_cast(std::uint16_t, a), y = __builtin_bit_cast(std::uint16_t, b);
  if constexpr (std::same_as<T, half>) asm("fma.rn.f16 %0, %1, %2, %0;" : "+h"(bits) : "h"(x), "h"(y));
  else asm("fma.rn.bf16 %0, %1, %2, %0;" : "+h"(bits) : "h"(x), "h"(y));
  return __builtin_bit_cast(T, bits);
#else
  // The product is exact. Where the sum is not, its error decides a tie, as the last bit of a sum rounded to odd.
  using wide = std::conditional_t<std::same_as<T, half>, float, double>;
  using bits = detail::bits_like<wide>;
  const wide product = static_cast<wide>(a) * static_cast<wide>(b), addend = c;
  const wide sum = product + addend, part = sum - product;
  const wide error = (product - (sum - part)) + (addend - part);  // NaN if the sum is not finite
  const bits odd = (__builtin_bit_cast(bits, sum) - ((error < 0) != (sum < 0) ? 1 : 0)) | 1;
  return error < 0 || error > 0 ? __builtin_bit_cast(wide, odd) : sum;
#endif
}

}  // namespace heddle
