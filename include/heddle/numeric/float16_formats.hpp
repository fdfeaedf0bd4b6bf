// The two 16-bit floating-point formats as bits: their conversions with float, and the instructions that a processor
// has for them. Every path rounds to nearest even, keeps subnormals, and gives the same NaN.
#pragma once

#include <cstdint>
#include <heddle/core/macros.hpp>
#include <type_traits>

// clang turns conversions of _Float16 into the processor's own, F16C's on x86, and vectorises them. g++ 12 to 15 leave
// such a loop scalar, which is slower than the branch-free arithmetic below in vectors. nvcc 13.0 crashes on them.
#if defined(__clang__) && defined(__FLT16_MAX__) && !defined(HEDDLE_DETAIL_NVCC)
#define HEDDLE_DETAIL_FLOAT16 1
#endif

namespace heddle::detail {

/// What NVIDIA's instructions give for every NaN, in both formats.
inline constexpr std::uint16_t float16_nan = 0x7fff;

/// IEEE 754's binary16.
struct binary16 {
  static constexpr int digits = 11;

  HEDDLE_DETAIL_FN static constexpr float widen(std::uint16_t bits) {
    if (!std::is_constant_evaluated()) {
#if HEDDLE_DETAIL_PTX
      return widen_natively(bits);
#elif defined(HEDDLE_DETAIL_FLOAT16)
      return static_cast<float>(__builtin_bit_cast(_Float16, bits));
#endif
    }
    const std::int32_t magnitude = bits & 0x7fff;
    const std::int32_t normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 2 * bias_difference : bias_difference);
    const auto subnormal = __builtin_bit_cast(std::int32_t, static_cast<float>(magnitude) * 0x1p-24f);
    return __builtin_bit_cast(float, select(magnitude < 0x400, subnormal, normal) | (bits & 0x8000) << 16);
  }

  HEDDLE_DETAIL_FN static constexpr std::uint16_t round(float x) {
    const auto bits = __builtin_bit_cast(std::uint32_t, x);
    const auto magnitude = static_cast<std::int32_t>(bits & 0x7fffffff);
    if (!std::is_constant_evaluated()) {
#if HEDDLE_DETAIL_PTX
      return round_natively(x);
#elif defined(HEDDLE_DETAIL_FLOAT16)
      return magnitude > 0x7f800000 ? float16_nan : __builtin_bit_cast(std::uint16_t, static_cast<_Float16>(x));
#endif
    }
    constexpr std::int32_t least_normal = 0x38800000, overflow = 0x47800000;  // 2^-14 and 2^16
    const std::int32_t finite = select(magnitude < overflow, magnitude, overflow);
    const std::int32_t normal = (finite - bias_difference + 0xfff + (finite >> 13 & 1)) >> 13;
    // The last place of a float near 0.5 is that of a subnormal half, so the sum does the rounding.
    const auto subnormal = __builtin_bit_cast(std::int32_t, __builtin_bit_cast(float, finite) + 0.5f) - 0x3f000000;
    const std::int32_t number =
        select(finite < least_normal, subnormal, normal) | static_cast<std::int32_t>(bits >> 16 & 0x8000);
    return static_cast<std::uint16_t>(select(magnitude > 0x7f800000, float16_nan, number));
  }

private:
  static constexpr std::int32_t bias_difference = (127 - 15) << 23;

  /// From `? :` g++ 12 would make a branch around the arithmetic on floats, and leave the loop scalar.
  HEDDLE_DETAIL_FN static constexpr std::int32_t select(bool condition, std::int32_t a, std::int32_t b) {
    return (a & -std::int32_t{condition}) | (b & ~-std::int32_t{condition});
  }

#if HEDDLE_DETAIL_PTX
  HEDDLE_DETAIL_FN static float widen_natively(std::uint16_t bits) {
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
  }
  HEDDLE_DETAIL_FN static std::uint16_t round_natively(float x) {
    std::uint16_t bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
  }
#endif
};

/// The upper half of a float.
struct brain16 {
  static constexpr int digits = 8;

  HEDDLE_DETAIL_FN static constexpr float widen(std::uint16_t bits) {
    return __builtin_bit_cast(float, std::uint32_t{bits} << 16);
  }

  HEDDLE_DETAIL_FN static constexpr std::uint16_t round(float x) {
#if HEDDLE_DETAIL_PTX >= 800
    if (!std::is_constant_evaluated()) return round_natively(x);
#endif
    const auto bits = __builtin_bit_cast(std::uint32_t, x);
    const std::uint32_t number = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
    return static_cast<std::uint16_t>((bits & 0x7fffffff) > 0x7f800000 ? float16_nan : number);
  }

private:
#if HEDDLE_DETAIL_PTX >= 800
  HEDDLE_DETAIL_FN static std::uint16_t round_natively(float x) {
    std::uint16_t bits;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
  }
#endif
};

/// A float that rounds to 16 bits as `x` itself would: where it is inexact, its last bit is set ("round to odd").
template <class T>
HEDDLE_DETAIL_FN constexpr float round_to_odd(T x) {
  if constexpr (std::is_same_v<T, float> || sizeof(T) <= 2) {
    return static_cast<float>(x);
  } else if constexpr (std::is_integral_v<T>) {
    using bits = std::make_unsigned_t<T>;
    const bool is_negative = x < T{1} && x != 0;
    const bits magnitude = is_negative ? 0 - static_cast<bits>(x) : static_cast<bits>(x);
    bits last = 1;  // a place that leaves 17 to 24 bits
    for (std::uint32_t above = 24; above < 8 * sizeof(T); above += 8) last = magnitude >> above != 0 ? last << 8 : last;
    const auto odd = static_cast<float>((magnitude & (last - 1)) == 0 ? magnitude : (magnitude & ~(last - 1)) | last);
    return is_negative ? -odd : odd;
  } else {
    const auto nearest = static_cast<float>(x);
    const bool is_beyond = x < 0 ? nearest < x : nearest > x;
    const std::uint32_t truncated = __builtin_bit_cast(std::uint32_t, nearest) - (is_beyond ? 1 : 0);
    return __builtin_bit_cast(float, truncated | (nearest != x ? 1 : 0));
  }
}

/// Whether `native_float16` serves for the operator `Op`, on `Count` numbers at once.
template <class Format, char Op, int Count = 1>
inline constexpr bool has_float16_instruction = (Op == '+' || Op == '-' || Op == '*') &&
#if defined(HEDDLE_DETAIL_FLOAT16) && defined(HEDDLE_DETAIL_DEVICE_PASS)
                                                std::is_same_v<Format, binary16> && Count == 1;
#else
                                                HEDDLE_DETAIL_PTX >= (std::is_same_v<Format, binary16> ? 530 : 900);
#endif

/// One instruction, on one number in a `std::uint16_t` or on two in a `std::uint32_t`. Naming the rounding keeps the
/// assembler from fusing a product with a sum.
template <class Format, char Op, class Bits>
HEDDLE_DETAIL_FN Bits native_float16(Bits a, [[maybe_unused]] Bits b) {
#if HEDDLE_DETAIL_PTX
#define HEDDLE_DETAIL_BY_FORMAT(name, pair, in)                                                                \
  if constexpr (std::is_same_v<Format, binary16>) asm(name ".rn.f16" pair " %0, %0, %1;" : "+" in(a) : in(b)); \
  else asm(name ".rn.bf16" pair " %0, %0, %1;" : "+" in(a) : in(b))
#define HEDDLE_DETAIL_BY_WIDTH(name)          \
  if constexpr (sizeof(Bits) == 2) {          \
    HEDDLE_DETAIL_BY_FORMAT(name, "", "h");   \
  } else {                                    \
    HEDDLE_DETAIL_BY_FORMAT(name, "x2", "r"); \
  }
  if constexpr (Op == '+') {
    HEDDLE_DETAIL_BY_WIDTH("add")
  } else if constexpr (Op == '-') {
    HEDDLE_DETAIL_BY_WIDTH("sub")
  } else {
    HEDDLE_DETAIL_BY_WIDTH("mul")
  }
#undef HEDDLE_DETAIL_BY_WIDTH
#undef HEDDLE_DETAIL_BY_FORMAT
#elif defined(HEDDLE_DETAIL_FLOAT16)
  // By way of floats, clang 19 would lose the sign of a zero product on AMD. The test for NaN prevents fusing.
  const auto x = __builtin_bit_cast(_Float16, a), y = __builtin_bit_cast(_Float16, b);
  const _Float16 result = Op == '+' ? x + y : Op == '-' ? x - y : x * y;
  a = result != result ? float16_nan : __builtin_bit_cast(Bits, result);
#endif
  return a;
}

}  // namespace heddle::detail

#undef HEDDLE_DETAIL_FLOAT16
