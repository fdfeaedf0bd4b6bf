// sycl_ext_oneapi_bfloat16_math_functions: SYCL's own functions take a bfloat16, so these are the same ones.
#pragma once

#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/numeric/math.hpp>
#include <sycl/numeric/relational.hpp>

#define SYCL_EXT_ONEAPI_BFLOAT16_MATH_FUNCTIONS 1

namespace sycl::ext::oneapi::experimental {

using sycl::ceil, sycl::cos, sycl::exp, sycl::exp10, sycl::exp2, sycl::fabs, sycl::floor, sycl::fma, sycl::fmax,
    sycl::fmin, sycl::isnan, sycl::log, sycl::log10, sycl::log2, sycl::rint, sycl::rsqrt, sycl::sin, sycl::sqrt,
    sycl::trunc;

}  // namespace sycl::ext::oneapi::experimental
