// SYCL's half is heddle's, with what DPC++ adds for the standard library.
#pragma once

#include <functional>
#include <heddle/numeric/half.hpp>
#include <istream>

namespace sycl {
using heddle::half;
}

namespace heddle::detail {  // where argument-dependent lookup finds it

template <half_or_bfloat16 T>
std::istream& operator>>(std::istream& in, T& x) {
  if (float read = 0; in >> read) x = read;
  return in;
}

}  // namespace heddle::detail

template <heddle::detail::half_or_bfloat16 T>  // NOLINTNEXTLINE(bugprone-std-namespace-modification)
struct std::hash<T> : std::hash<float> {};
