// What the CPU's elementary functions are made of.
//
// They have no branch and no call, so that a loop around them vectorises. Every product that meets a sum is an explicit
// fma, so that the result depends on neither the compiler nor the instruction set. Polynomials are minimax fits by
// Remez's algorithm; each names its interval and its error.
#pragma once

#include <concepts>
#include <cstdint>
#include <heddle/core/macros.hpp>
#include <heddle/core/number.hpp>
#include <limits>

namespace heddle::detail::elementary {

template <class T>
using word = bits_like<T>;
template <class T>
inline constexpr int fraction_bits = std::numeric_limits<T>::digits - 1;
template <class T>
inline constexpr int exponent_bias = std::numeric_limits<T>::max_exponent - 1;
template <class T>
inline constexpr T infinity = std::numeric_limits<T>::infinity();
template <class T>
inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

/// The least number whose last place is 1.
template <class T>
inline constexpr T integers_from = static_cast<T>(word<T>{1} << fraction_bits<T>);
/// Adding it rounds a small number to an integer, whose two's complement the low bits of the sum then hold.
template <class T>
inline constexpr T rounder = integers_from<T> * 3 / 2;

template <class T>
HEDDLE_DETAIL_FN constexpr T by_type(float single, double twice) {
  return sizeof(T) == 4 ? single : static_cast<T>(twice);
}

template <class T>
HEDDLE_DETAIL_FN word<T> to_word(T x) {
  return __builtin_bit_cast(word<T>, x);
}
template <class T>
HEDDLE_DETAIL_FN T from_word(word<T> bits) {
  return __builtin_bit_cast(T, bits);
}

HEDDLE_DETAIL_FN float fused(float a, float b, float c) { return __builtin_fmaf(a, b, c); }
HEDDLE_DETAIL_FN double fused(double a, double b, double c) { return __builtin_fma(a, b, c); }
HEDDLE_DETAIL_FN float magnitude(float x) { return __builtin_fabsf(x); }
HEDDLE_DETAIL_FN double magnitude(double x) { return __builtin_fabs(x); }

/// `condition ? a : b`. From the operator g++ 12 makes branches, copies the code after them for constant operands, and
/// then runs every copy in each vector.
template <class T>
HEDDLE_DETAIL_FN T select(bool condition, T a, T b) {
#ifdef __clang__
  return condition ? a : b;
#else
  const word<T> mask = -word<T>{condition};
  return from_word<T>((to_word(a) & mask) | (to_word(b) & ~mask));
#endif
}

/// `x`, negated if `sign` has its sign bit set.
template <class T>
HEDDLE_DETAIL_FN T times_sign(T x, T sign) {
  return from_word<T>(to_word(x) ^ (to_word(sign) & to_word(-T{0})));
}

/// NaN stays NaN.
template <class T>
HEDDLE_DETAIL_FN T at_most(T x, T limit) {
  return select(x > limit, limit, x);
}

/// `first + x * (second + x * ...)`.
template <class T, std::same_as<T>... Rest>
HEDDLE_DETAIL_FN T polynomial([[maybe_unused]] T x, T first, Rest... rest) {
  if constexpr (sizeof...(Rest) == 0) return first;
  else return fused(polynomial(x, rest...), x, first);
}

/// The unrounded sum of two numbers, for twice the precision.
template <class T>
struct double_word {
  T high, low;
};

template <class T>
HEDDLE_DETAIL_FN double_word<T> exact_product(T a, T b) {
  const T product = a * b;
  return {product, fused(a, b, -product)};
}

/// Knuth's.
template <class T>
HEDDLE_DETAIL_FN double_word<T> exact_sum(T a, T b) {
  const T sum = a + b, part = sum - a;
  return {sum, (a - (sum - part)) + (b - part)};
}

/// Dekker's, for an `a` that is zero or the larger.
template <class T>
HEDDLE_DETAIL_FN double_word<T> exact_ordered_sum(T a, T b) {
  const T sum = a + b;
  return {sum, (a - sum) + b};
}

}  // namespace heddle::detail::elementary
