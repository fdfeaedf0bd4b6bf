// Integer intrinsics, and the host's and device's min and max.
#pragma once

#include <heddle_cuda/primitives.h>

// A signed and an unsigned operand compare as unsigned.
#define HEDDLE_CUDA_MIN_MAX(Result, A, B)                                                         \
  HEDDLE_CUDA_BOTH Result min(A a, B b) { return (Result)b < (Result)a ? (Result)b : (Result)a; } \
  HEDDLE_CUDA_BOTH Result max(A a, B b) { return (Result)a < (Result)b ? (Result)b : (Result)a; }
#define HEDDLE_CUDA_MIN_MAX_OF(T)                         \
  HEDDLE_CUDA_MIN_MAX(T, T, T)                            \
  HEDDLE_CUDA_MIN_MAX(unsigned T, unsigned T, unsigned T) \
  HEDDLE_CUDA_MIN_MAX(unsigned T, T, unsigned T)          \
  HEDDLE_CUDA_MIN_MAX(unsigned T, unsigned T, T)
HEDDLE_CUDA_MIN_MAX_OF(int)
HEDDLE_CUDA_MIN_MAX_OF(long)
HEDDLE_CUDA_MIN_MAX_OF(long long)

HEDDLE_CUDA_BOTH unsigned umin(unsigned a, unsigned b) { return min(a, b); }
HEDDLE_CUDA_BOTH unsigned umax(unsigned a, unsigned b) { return max(a, b); }
HEDDLE_CUDA_BOTH long long llmin(long long a, long long b) { return min(a, b); }
HEDDLE_CUDA_BOTH long long llmax(long long a, long long b) { return max(a, b); }
HEDDLE_CUDA_BOTH unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
HEDDLE_CUDA_BOTH unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }

HEDDLE_CUDA_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
HEDDLE_CUDA_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
HEDDLE_CUDA_DEVICE int __clz(int x) { return __builtin_clzg(static_cast<unsigned>(x), 32); }
HEDDLE_CUDA_DEVICE int __clzll(long long x) { return __builtin_clzg(static_cast<unsigned long long>(x), 64); }
HEDDLE_CUDA_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
HEDDLE_CUDA_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
HEDDLE_CUDA_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
HEDDLE_CUDA_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }

/// The position of the `offset`-th set bit from `base` on, upwards or downwards; all ones if there is none.
HEDDLE_CUDA_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return (mask >> base & 1) != 0 ? base : ~0U;
  for (const int step = offset > 0 ? 1 : -1; base < 32; base += step) {
    if ((mask >> base & 1) != 0 && (offset -= step) == 0) return base;
  }
  return ~0U;
}

HEDDLE_CUDA_DEVICE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xFFFFFF) * (b & 0xFFFFFF); }
HEDDLE_CUDA_DEVICE int __mul24(int a, int b) {
  return unsigned(int(unsigned(a) << 8) >> 8) * unsigned(int(unsigned(b) << 8) >> 8);
}
HEDDLE_CUDA_DEVICE int __mulhi(int a, int b) { return 1LL * a * b >> 32; }
HEDDLE_CUDA_DEVICE unsigned __umulhi(unsigned a, unsigned b) { return 1ULL * a * b >> 32; }
HEDDLE_CUDA_DEVICE long long __mul64hi(long long a, long long b) { return __int128_t{a} * b >> 64; }
HEDDLE_CUDA_DEVICE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return __uint128_t{a} * b >> 64;
}

HEDDLE_CUDA_DEVICE int __hadd(int a, int b) { return (0LL + a + b) >> 1; }
HEDDLE_CUDA_DEVICE int __rhadd(int a, int b) { return (1LL + a + b) >> 1; }
HEDDLE_CUDA_DEVICE unsigned __uhadd(unsigned a, unsigned b) { return (0ULL + a + b) >> 1; }
HEDDLE_CUDA_DEVICE unsigned __urhadd(unsigned a, unsigned b) { return (1ULL + a + b) >> 1; }
HEDDLE_CUDA_DEVICE unsigned __sad(int a, int b, unsigned sum) { return unsigned(max(a, b)) - min(a, b) + sum; }
HEDDLE_CUDA_DEVICE unsigned __usad(unsigned a, unsigned b, unsigned sum) { return max(a, b) - min(a, b) + sum; }

HEDDLE_CUDA_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return ((1ULL * high << 32 | low) << min(shift, 32U)) >> 32;
}
HEDDLE_CUDA_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return (1ULL * high << 32 | low) >> min(shift, 32U);
}
HEDDLE_CUDA_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift & 31);
}
HEDDLE_CUDA_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift & 31);
}

HEDDLE_CUDA_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
#pragma unroll
  for (int i = 0; i < 4; ++i) result |= ((1ULL * high << 32 | low) >> 8 * (selector >> 4 * i & 7) & 0xFF) << 8 * i;
  return result;
}
