// Mathematics in kernels: <cmath>'s own functions, which every back end has, and the two that it lacks.
#pragma once

#include <cmath>
#include <heddle/backend/intrinsics.hpp>
#include <heddle/core/concepts.hpp>

namespace heddle {
namespace detail {

// `Target` is a parameter so that it may lack these members.

template <class Target, class T>
HEDDLE_DETAIL_FN T rsqrt_on(T x) {
  if constexpr (requires { Target::rsqrt(x); }) return Target::rsqrt(x);
  else return 1 / std::sqrt(x);
}

template <class Target, class T>
HEDDLE_DETAIL_FN T sincos_on(T x, T* cosine) {
  if constexpr (requires { Target::sincos(x, cosine); }) {
    return Target::sincos(x, cosine);
  } else {
    *cosine = std::cos(x);
    return std::sin(x);
  }
}

}  // namespace detail

/// 1 / sqrt(x), by the GPU's own instruction where there is one.
template <detail::float_or_double T>
HEDDLE_DETAIL_FN T rsqrt(T x) {
  return detail::rsqrt_on<detail::target>(x);
}

/// As in SYCL: gives sin(x) and stores cos(x). The two share one argument reduction where the device's library can.
template <detail::float_or_double T>
HEDDLE_DETAIL_FN T sincos(T x, T* cosine) {
  return detail::sincos_on<detail::target>(x, cosine);
}

}  // namespace heddle
