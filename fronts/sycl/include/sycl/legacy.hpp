// Names that SYCL 1.2.1 or an earlier DPC++ had for what is now elsewhere.
#pragma once

#include <mutex>
#include <sycl/kernel/atomic_ref.hpp>
#include <sycl/kernel/reducer.hpp>
#include <sycl/kernel/sub_group.hpp>
#include <sycl/numeric/aliases.hpp>

namespace sycl {

template <class T>
using vector_class = std::vector<T>;
template <class Signature>
using function_class = std::function<Signature>;
template <class T>
using shared_ptr_class = std::shared_ptr<T>;
using string_class = std::string;
using mutex_class = std::mutex;
using exception_ptr_class = std::exception_ptr;

using opencl::cl_bool;
#define HEDDLE_DETAIL_ALIASES(name) \
  using opencl::name;               \
  using name##2 = vec<name, 2>;     \
  using name##3 = vec<name, 3>;     \
  using name##4 = vec<name, 4>;     \
  using name##8 = vec<name, 8>;     \
  using name##16 = vec<name, 16>;
// clang-format off
HEDDLE_DETAIL_ALIASES(cl_char) HEDDLE_DETAIL_ALIASES(cl_uchar) HEDDLE_DETAIL_ALIASES(cl_short)
HEDDLE_DETAIL_ALIASES(cl_ushort) HEDDLE_DETAIL_ALIASES(cl_int) HEDDLE_DETAIL_ALIASES(cl_uint)
HEDDLE_DETAIL_ALIASES(cl_long) HEDDLE_DETAIL_ALIASES(cl_ulong) HEDDLE_DETAIL_ALIASES(cl_half)
HEDDLE_DETAIL_ALIASES(cl_float) HEDDLE_DETAIL_ALIASES(cl_double)
// clang-format on
#undef HEDDLE_DETAIL_ALIASES

                namespace ext::oneapi {
  using sycl::atomic_fence, sycl::atomic_ref, sycl::memory_order, sycl::memory_scope, sycl::reduction, sycl::sub_group;
  using sycl::bit_and, sycl::bit_or, sycl::bit_xor, sycl::maximum, sycl::minimum, sycl::multiplies, sycl::plus;
}  // namespace ext::oneapi

}  // namespace sycl
