// sycl_ext_oneapi_free_function_queries: the running item of an nd_range kernel, from anywhere in it.
#pragma once

#include <sycl/kernel/nd_item.hpp>

#define SYCL_EXT_ONEAPI_FREE_FUNCTION_QUERIES 1

namespace sycl::ext::oneapi {
namespace this_work_item {

template <int N>
HEDDLE_FN inline nd_item<N> get_nd_item() {
  const sycl::detail::item_context& context = sycl::detail::running_item_for<nd_item<N>>();
  if (context.dimensions != N) {
    heddle::detail::cpu::fail(heddle::errc::invalid_operation,
                              "get_nd_item<%d> was called in a kernel that has no nd_range of as many dimensions", N);
  }
  return *static_cast<const nd_item<N>*>(context.item);
}

template <int N>
HEDDLE_FN inline group<N> get_work_group() {
  return get_nd_item<N>().get_group();
}

/// A template, so that only a program that calls it pays for it.
template <int One = 1>
HEDDLE_FN inline sub_group get_sub_group() {
  switch (sycl::detail::running_item().dimensions) {
    case 3: return get_nd_item<One + 2>().get_sub_group();
    case 2: return get_nd_item<One + 1>().get_sub_group();
    default: return get_nd_item<One>().get_sub_group();
  }
}

}  // namespace this_work_item

/// Their earlier names.
namespace experimental {
template <int N>
HEDDLE_FN inline nd_item<N> this_nd_item() {
  return this_work_item::get_nd_item<N>();
}
template <int N>
HEDDLE_FN inline group<N> this_group() {
  return this_work_item::get_work_group<N>();
}
template <int One = 1>
HEDDLE_FN inline sub_group this_sub_group() {
  return this_work_item::get_sub_group<One>();
}
}  // namespace experimental

}  // namespace sycl::ext::oneapi
