// sycl_ext_oneapi_bfloat16. SYCL's own math functions take it too.
#pragma once

#include <sycl/numeric/math.hpp>
#include <sycl/numeric/relational.hpp>

#define SYCL_EXT_ONEAPI_BFLOAT16 1
#define SYCL_EXT_ONEAPI_BFLOAT16_MATH_FUNCTIONS 1

namespace sycl::ext::oneapi {

using heddle::bfloat16;

namespace experimental {
using sycl::ceil, sycl::cos, sycl::exp, sycl::exp10, sycl::exp2, sycl::fabs, sycl::floor, sycl::fma, sycl::fmax,
    sycl::fmin, sycl::isnan, sycl::log, sycl::log10, sycl::log2, sycl::rint, sycl::rsqrt, sycl::sin, sycl::sqrt,
    sycl::trunc;
}  // namespace experimental

}  // namespace sycl::ext::oneapi
