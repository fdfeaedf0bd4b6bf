// Intrinsics on the two halves or four bytes of a word: the SIMD ones, dot products, and those for dynamic programming.
#pragma once

#include <heddle_cuda/integer.h>
#include <vector_types.h>

namespace heddle::detail::cuda_front {

/// Part `i` of a word of `Part`s.
template <class Part>
HEDDLE_CUDA_BOTH int part(unsigned word, int i) {
  return static_cast<Part>(word >> 8 * sizeof(Part) * i);
}

template <class Part>
HEDDLE_CUDA_BOTH int saturated(int x) {
  constexpr int values = 1 << 8 * sizeof(Part), lowest = Part(-1) < 0 ? -values / 2 : 0;
  return ::min(::max(x, lowest), lowest + values - 1);
}

/// `f` of the words' parts, packed again.
template <class Part, class F, class... Words>
HEDDLE_CUDA_BOTH unsigned each_part(F f, Words... words) {
  constexpr int bits = 8 * sizeof(Part);
  unsigned result = 0;
#pragma unroll
  for (int i = 0; i < 32 / bits; ++i) result |= (f(part<Part>(words, i)...) & ((1U << bits) - 1)) << bits * i;
  return result;
}

/// The products of the parts of `a` with the bytes of `b` from `first` on, added to `sum`.
template <class Part, class Byte>
HEDDLE_CUDA_BOTH unsigned dot_product(unsigned a, unsigned b, int first, unsigned sum) {
#pragma unroll
  for (int i = 0; i < int(4 / sizeof(Part)); ++i) sum += part<Part>(a, i) * part<Byte>(b, first + i);
  return sum;
}

}  // namespace heddle::detail::cuda_front

// Templates, so that a file pays only for those that it calls. `result` is an expression in the parts x and y.
#define HEDDLE_CUDA_PACKED_AS(name, Type, result)                                       \
  template <class Part = Type>                                                          \
  HEDDLE_CUDA_DEVICE unsigned name(unsigned a, unsigned b) {                            \
    return __heddle::each_part<Part>([](int x, int y) -> int { return result; }, a, b); \
  }
#define HEDDLE_CUDA_SIGNED(name, result) \
  HEDDLE_CUDA_PACKED_AS(name##2, short, result) HEDDLE_CUDA_PACKED_AS(name##4, signed char, result)
#define HEDDLE_CUDA_UNSIGNED(name, result) \
  HEDDLE_CUDA_PACKED_AS(name##2, unsigned short, result) HEDDLE_CUDA_PACKED_AS(name##4, unsigned char, result)
#define HEDDLE_CUDA_PACKED(name, result) HEDDLE_CUDA_SIGNED(name##s, result) HEDDLE_CUDA_UNSIGNED(name##u, result)
#define HEDDLE_CUDA_COMPARE(define, name, op) define(__vcmp##name, -(x op y)) define(__vset##name, x op y)

HEDDLE_CUDA_UNSIGNED(__vadd, x + y)
HEDDLE_CUDA_UNSIGNED(__vsub, x - y)
HEDDLE_CUDA_SIGNED(__vaddss, __heddle::saturated<Part>(x + y))
HEDDLE_CUDA_SIGNED(__vsubss, __heddle::saturated<Part>(x - y))
HEDDLE_CUDA_UNSIGNED(__vaddus, __heddle::saturated<Part>(x + y))
HEDDLE_CUDA_UNSIGNED(__vsubus, __heddle::saturated<Part>(x - y))
HEDDLE_CUDA_UNSIGNED(__vhaddu, (x + y) >> 1)
HEDDLE_CUDA_PACKED(__vavg, (x + y + (x + y >= 0)) >> 1)
HEDDLE_CUDA_PACKED(__vabsdiff, x < y ? y - x : x - y)
HEDDLE_CUDA_PACKED(__vmin, x < y ? x : y)
HEDDLE_CUDA_PACKED(__vmax, x < y ? y : x)
HEDDLE_CUDA_COMPARE(HEDDLE_CUDA_UNSIGNED, eq, ==)
HEDDLE_CUDA_COMPARE(HEDDLE_CUDA_UNSIGNED, ne, !=)
HEDDLE_CUDA_COMPARE(HEDDLE_CUDA_PACKED, lt, <)
HEDDLE_CUDA_COMPARE(HEDDLE_CUDA_PACKED, le, <=)
HEDDLE_CUDA_COMPARE(HEDDLE_CUDA_PACKED, gt, >)
HEDDLE_CUDA_COMPARE(HEDDLE_CUDA_PACKED, ge, >=)

#define HEDDLE_CUDA_DERIVED(n, Signed, Unsigned, ones)                                    \
  template <class Part = Signed>                                                          \
  HEDDLE_CUDA_DEVICE unsigned __vneg##n(unsigned a) {                                     \
    return __vsub##n<Part>(0, a);                                                         \
  }                                                                                       \
  template <class Part = Signed>                                                          \
  HEDDLE_CUDA_DEVICE unsigned __vnegss##n(unsigned a) {                                   \
    return __vsubss##n<Part>(0, a);                                                       \
  }                                                                                       \
  template <class Part = Signed>                                                          \
  HEDDLE_CUDA_DEVICE unsigned __vabs##n(unsigned a) {                                     \
    return __vabsdiffs##n<Part>(a, 0);                                                    \
  }                                                                                       \
  template <class Part = Signed>                                                          \
  HEDDLE_CUDA_DEVICE unsigned __vabsss##n(unsigned a) {                                   \
    return __vmaxs##n<Part>(a, __vnegss##n<Part>(a));                                     \
  }                                                                                       \
  template <class Part = Signed>                                                          \
  HEDDLE_CUDA_DEVICE unsigned __vsads##n(unsigned a, unsigned b) {                        \
    return __heddle::dot_product<Unsigned, char>(__vabsdiffs##n<Part>(a, b), ones, 0, 0); \
  }                                                                                       \
  template <class Part = Unsigned>                                                        \
  HEDDLE_CUDA_DEVICE unsigned __vsadu##n(unsigned a, unsigned b) {                        \
    return __heddle::dot_product<Part, char>(__vabsdiffu##n<Part>(a, b), ones, 0, 0);     \
  }
HEDDLE_CUDA_DERIVED(2, short, unsigned short, 0x0101)
HEDDLE_CUDA_DERIVED(4, signed char, unsigned char, 0x01010101)

#define HEDDLE_CUDA_DOT(name, T, A, B, Part, Byte, first)                                                    \
  HEDDLE_CUDA_DEVICE T name(T a, T b, T sum) { return __heddle::dot_product<Part, Byte>(a, b, first, sum); } \
  HEDDLE_CUDA_DEVICE T name(A a, B b, T sum) { return name(__heddle::bit_cast<T>(a), __heddle::bit_cast<T>(b), sum); }
HEDDLE_CUDA_DOT(__dp4a, int, char4, char4, signed char, signed char, 0)
HEDDLE_CUDA_DOT(__dp4a, unsigned, uchar4, uchar4, unsigned char, unsigned char, 0)
HEDDLE_CUDA_DOT(__dp2a_lo, int, short2, char4, short, signed char, 0)
HEDDLE_CUDA_DOT(__dp2a_lo, unsigned, ushort2, uchar4, unsigned short, unsigned char, 0)
HEDDLE_CUDA_DOT(__dp2a_hi, int, short2, char4, short, signed char, 2)
HEDDLE_CUDA_DOT(__dp2a_hi, unsigned, ushort2, uchar4, unsigned short, unsigned char, 2)

// `pick` is min or max, and `wins` the comparison by which it takes its first operand.
#define HEDDLE_CUDA_DYNAMIC(pick, wins, sign, T, Half)                                                              \
  HEDDLE_CUDA_BOTH T __vi##pick##3_##sign##32(T a, T b, T c) { return pick(pick(a, b), c); }                        \
  HEDDLE_CUDA_BOTH T __viadd##pick##_##sign##32(T a, T b, T c) { return pick(T(0U + a + b), c); }                   \
  HEDDLE_CUDA_BOTH T __vib##pick##_##sign##32(T a, T b, bool* first) { return (*first = a wins b) ? a : b; }        \
  template <class Part = Half>                                                                                      \
  HEDDLE_CUDA_BOTH unsigned __vi##pick##3_##sign##16x2(unsigned a, unsigned b, unsigned c) {                        \
    return __heddle::each_part<Part>([](int x, int y, int z) { return pick(pick(x, y), z); }, a, b, c);             \
  }                                                                                                                 \
  template <class Part = Half>                                                                                      \
  HEDDLE_CUDA_BOTH unsigned __viadd##pick##_##sign##16x2(unsigned a, unsigned b, unsigned c) {                      \
    return __heddle::each_part<Part>([](int x, int y, int z) { return pick(int{Part(x + y)}, z); }, a, b, c);       \
  }                                                                                                                 \
  template <class Part = Half>                                                                                      \
  HEDDLE_CUDA_BOTH unsigned __vib##pick##_##sign##16x2(unsigned a, unsigned b, bool* first_high, bool* first_low) { \
    *first_high = Part(a >> 16) wins Part(b >> 16);                                                                 \
    *first_low = Part(a) wins Part(b);                                                                              \
    return __vi##pick##3_##sign##16x2 < Part > (a, b, b);                                                           \
  }
#define HEDDLE_CUDA_RELU(name)                                                                      \
  HEDDLE_CUDA_BOTH int name##_s32_relu(int a, int b, int c) { return max(name##_s32(a, b, c), 0); } \
  template <class Part = short>                                                                     \
  HEDDLE_CUDA_BOTH unsigned name##_s16x2_relu(unsigned a, unsigned b, unsigned c) {                 \
    return __vimax3_s16x2<Part>(name##_s16x2<Part>(a, b, c), 0, 0);                                 \
  }
#define HEDDLE_CUDA_DYNAMIC_FAMILY(pick, wins)                                            \
  HEDDLE_CUDA_DYNAMIC(pick, wins, s, int, short)                                          \
  HEDDLE_CUDA_DYNAMIC(pick, wins, u, unsigned, unsigned short)                            \
  HEDDLE_CUDA_RELU(__vi##pick##3)                                                         \
  HEDDLE_CUDA_RELU(__viadd##pick)                                                         \
  HEDDLE_CUDA_BOTH int __vi##pick##_s32_relu(int a, int b) { return max(pick(a, b), 0); } \
  template <class Part = short>                                                           \
  HEDDLE_CUDA_BOTH unsigned __vi##pick##_s16x2_relu(unsigned a, unsigned b) {             \
    return __vi##pick##3_s16x2_relu < Part > (a, b, b);                                   \
  }
HEDDLE_CUDA_DYNAMIC_FAMILY(max, >=)
HEDDLE_CUDA_DYNAMIC_FAMILY(min, <=)
