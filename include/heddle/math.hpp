// Elementary functions that keep a CPU's loops in vector code, where <cmath>'s would make a call for each item. A GPU
// uses its own library, as fast math does. Infinities, NaN, zeros and subnormals give what C specifies.
#pragma once

#include <heddle/numeric/half.hpp>
#include <heddle/numeric/math.hpp>

// heddle's own functions round by adding a constant and taking it away, which a compiler that may reassociate cancels.
#if defined(HEDDLE_DETAIL_DEVICE_PASS) || defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__)
#define HEDDLE_DETAIL_LIBRARY std
#define HEDDLE_DETAIL_SINCOS heddle::sincos
#else
#ifdef HEDDLE_DETAIL_CLANG_HOST_PASS  // clang 19 to 22 have no macro for -fassociative-math
#pragma float_control(push)
#pragma clang fp reassociate(off)
#endif
#include <heddle/numeric/elementary/logarithm.hpp>
#include <heddle/numeric/elementary/trigonometric.hpp>
#ifdef HEDDLE_DETAIL_CLANG_HOST_PASS
#pragma float_control(pop)
#endif
#define HEDDLE_DETAIL_LIBRARY detail::elementary
#define HEDDLE_DETAIL_SINCOS detail::elementary::sincos
#endif

namespace heddle {
namespace detail {

template <class T>
concept kernel_real = real<T> && sizeof(T) <= 8;

/// 16-bit numbers are computed as floats.
template <kernel_real T>
using computed_as = std::conditional_t<sizeof(T) == 8, double, float>;

template <class A, class B>
using sum_type = decltype(std::declval<A>() + std::declval<B>());

}  // namespace detail

namespace math {

#define HEDDLE_DETAIL_UNARY(name)                                               \
  template <detail::kernel_real T>                                              \
  HEDDLE_DETAIL_FN T name(T x) {                                                \
    return HEDDLE_DETAIL_LIBRARY::name(static_cast<detail::computed_as<T>>(x)); \
  }
HEDDLE_DETAIL_UNARY(exp)
HEDDLE_DETAIL_UNARY(exp2)
HEDDLE_DETAIL_UNARY(log)
HEDDLE_DETAIL_UNARY(log2)
HEDDLE_DETAIL_UNARY(sin)
HEDDLE_DETAIL_UNARY(cos)
HEDDLE_DETAIL_UNARY(tanh)
HEDDLE_DETAIL_UNARY(erf)
#undef HEDDLE_DETAIL_UNARY

// These work in the type of their arguments' sum, so `pow(x, 2)` of a float is a float.
#define HEDDLE_DETAIL_BINARY(name)                                            \
  template <class A, class B>                                                 \
    requires detail::kernel_real<detail::sum_type<A, B>>                      \
  HEDDLE_DETAIL_FN detail::sum_type<A, B> name(A a, B b) {                    \
    using T = detail::computed_as<detail::sum_type<A, B>>;                    \
    return HEDDLE_DETAIL_LIBRARY::name(static_cast<T>(a), static_cast<T>(b)); \
  }
HEDDLE_DETAIL_BINARY(pow)
HEDDLE_DETAIL_BINARY(atan2)
#undef HEDDLE_DETAIL_BINARY

/// Gives sin(x) and stores cos(x), for little more than the cost of one.
template <detail::kernel_real T>
HEDDLE_DETAIL_FN T sincos(T x, T* cosine) {
  detail::computed_as<T> wide_cosine;
  const T sine = HEDDLE_DETAIL_SINCOS<detail::computed_as<T>>(x, &wide_cosine);
  *cosine = wide_cosine;
  return sine;
}

}  // namespace math
}  // namespace heddle

#undef HEDDLE_DETAIL_LIBRARY
#undef HEDDLE_DETAIL_SINCOS
