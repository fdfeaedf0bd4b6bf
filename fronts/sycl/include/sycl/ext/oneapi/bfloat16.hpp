// sycl_ext_oneapi_bfloat16.
#pragma once

#include <heddle/numeric/half.hpp>

#define SYCL_EXT_ONEAPI_BFLOAT16 1

namespace sycl::ext::oneapi {

using heddle::bfloat16;

}  // namespace sycl::ext::oneapi
