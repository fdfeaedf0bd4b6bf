// DPC++'s printf for kernels.
#pragma once

#include <cstdio>
#include <sycl/numeric/elementwise.hpp>

namespace sycl::ext::oneapi::experimental {

template <class... Args>
int printf(const char* format, Args... args) {
  // The spare argument tells -Wformat-security that `format` is meant as one.
  return std::printf(format, static_cast<sycl::detail::working_type<Args>>(args)..., 0);
}

}  // namespace sycl::ext::oneapi::experimental
