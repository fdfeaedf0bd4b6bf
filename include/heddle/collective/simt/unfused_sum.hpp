#pragma once

#include <heddle/core/macros.hpp>

namespace heddle::detail {

/// `a + b` for floats or doubles, which a GPU compiler will not fuse with the product that made an operand.
template <class T>
HEDDLE_DETAIL_FN T unfused_sum(T a, T b) {
#if defined(HEDDLE_DETAIL_NVCC) && defined(HEDDLE_DETAIL_DEVICE_PASS)
  if constexpr (sizeof(T) == 4) return __fadd_rn(a, b);
  else return __dadd_rn(a, b);
#else
#ifdef __clang__
#pragma clang fp contract(off)
#endif
  return a + b;
#endif
}

}  // namespace heddle::detail
