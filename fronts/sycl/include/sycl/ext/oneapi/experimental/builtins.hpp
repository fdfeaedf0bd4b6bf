// DPC++'s printf for kernels, and its additions to the native math functions.
#pragma once

#include <cstdio>
#include <sycl/numeric/math.hpp>

namespace sycl::ext::oneapi::experimental {

template <class... Args>
int printf(const char* format, Args... args) {
  // The spare argument tells -Wformat-security that `format` is meant as one.
  return std::printf(format, static_cast<sycl::detail::working_type<Args>>(args)..., 0);
}

namespace native {
using sycl::exp2, sycl::tanh;
}

}  // namespace sycl::ext::oneapi::experimental
