// Arithmetic and conversions in a stated rounding mode, and casts of bits.
#pragma once

#include <heddle_cuda/math.h>
#include <heddle_cuda/to_integer.h>

namespace heddle::detail::cuda_front {

/// Never fused with its neighbours.
template <rounding Mode, arithmetic Op, class T>
HEDDLE_CUDA_DEVICE T compute(T a, T b = 0, T c = 0) {
#pragma clang fp contract(off)
  if (Mode != rounding::rn) return rounded(Mode, Op, a, b, c);
  switch (Op) {
    case arithmetic::add: return a + b;
    case arithmetic::multiply: return a * b;
    case arithmetic::divide: return a / b;
    case arithmetic::sqrt: return ::sqrt(a);
    default: return ::fma(a, b, c);
  }
}

template <rounding Mode, class To, class From>
HEDDLE_CUDA_DEVICE To to_real(From x) {
  return Mode == rounding::rn ? static_cast<To>(x) : rounded<To>(Mode, x);
}

}  // namespace heddle::detail::cuda_front

// Templates, so that a file pays only for those that it calls.
#define HEDDLE_CUDA_IN_MODE(mode)                               \
  template <__heddle::rounding Mode = __heddle::rounding::mode> \
  HEDDLE_CUDA_DEVICE
#define HEDDLE_CUDA_COMPUTE(op, ...) __heddle::compute<Mode, __heddle::arithmetic::op>(__VA_ARGS__)

#define HEDDLE_CUDA_ARITHMETIC(mode, T, prefix, fma_name)                                                  \
  HEDDLE_CUDA_IN_MODE(mode) T prefix##add_##mode(T a, T b) { return HEDDLE_CUDA_COMPUTE(add, a, b); }      \
  HEDDLE_CUDA_IN_MODE(mode) T prefix##sub_##mode(T a, T b) { return HEDDLE_CUDA_COMPUTE(add, a, -b); }     \
  HEDDLE_CUDA_IN_MODE(mode) T prefix##mul_##mode(T a, T b) { return HEDDLE_CUDA_COMPUTE(multiply, a, b); } \
  HEDDLE_CUDA_IN_MODE(mode) T prefix##div_##mode(T a, T b) { return HEDDLE_CUDA_COMPUTE(divide, a, b); }   \
  HEDDLE_CUDA_IN_MODE(mode) T prefix##rcp_##mode(T a) { return HEDDLE_CUDA_COMPUTE(divide, T{1}, a); }     \
  HEDDLE_CUDA_IN_MODE(mode) T prefix##sqrt_##mode(T a) { return HEDDLE_CUDA_COMPUTE(sqrt, a); }            \
  HEDDLE_CUDA_IN_MODE(mode) T fma_name##_##mode(T a, T b, T c) { return HEDDLE_CUDA_COMPUTE(fma, a, b, c); }
HEDDLE_CUDA_MODES(HEDDLE_CUDA_ARITHMETIC, float, __f, __fmaf)
HEDDLE_CUDA_MODES(HEDDLE_CUDA_ARITHMETIC, double, __d, __fma)
#define __fmaf_ieee_rn __fmaf_rn
#define __fmaf_ieee_rz __fmaf_rz
#define __fmaf_ieee_ru __fmaf_ru
#define __fmaf_ieee_rd __fmaf_rd
HEDDLE_CUDA_DEVICE float __frsqrt_rn(float x) { return static_cast<float>(1 / sqrt(double{x})); }

#define HEDDLE_CUDA_CONVERT(mode, name, To, From, how) \
  HEDDLE_CUDA_IN_MODE(mode) To name##_##mode(From x) { return __heddle::how<Mode, To>(x); }
#define HEDDLE_CUDA_BOTH_WAYS(Real, name, Integer)                                     \
  HEDDLE_CUDA_MODES(HEDDLE_CUDA_CONVERT, __##Real##2##name, Integer, Real, to_integer) \
  HEDDLE_CUDA_MODES(HEDDLE_CUDA_CONVERT, __##name##2##Real, Real, Integer, to_real)
#define HEDDLE_CUDA_CONVERSIONS(Real)         \
  HEDDLE_CUDA_BOTH_WAYS(Real, int, int)       \
  HEDDLE_CUDA_BOTH_WAYS(Real, uint, unsigned) \
  HEDDLE_CUDA_BOTH_WAYS(Real, ll, long long)  \
  HEDDLE_CUDA_BOTH_WAYS(Real, ull, unsigned long long)
HEDDLE_CUDA_CONVERSIONS(float)
HEDDLE_CUDA_CONVERSIONS(double)
HEDDLE_CUDA_MODES(HEDDLE_CUDA_CONVERT, __double2float, float, double, to_real)

HEDDLE_CUDA_DEVICE int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
HEDDLE_CUDA_DEVICE unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
HEDDLE_CUDA_DEVICE float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
HEDDLE_CUDA_DEVICE float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
HEDDLE_CUDA_DEVICE long long __double_as_longlong(double x) { return __builtin_bit_cast(long long, x); }
HEDDLE_CUDA_DEVICE double __longlong_as_double(long long x) { return __builtin_bit_cast(double, x); }
HEDDLE_CUDA_DEVICE int __double2hiint(double x) { return static_cast<int>(__double_as_longlong(x) >> 32); }
HEDDLE_CUDA_DEVICE int __double2loint(double x) { return static_cast<int>(__double_as_longlong(x)); }
HEDDLE_CUDA_DEVICE double __hiloint2double(int high, int low) {
  return __longlong_as_double(1ULL * unsigned(high) << 32 | unsigned(low));
}
