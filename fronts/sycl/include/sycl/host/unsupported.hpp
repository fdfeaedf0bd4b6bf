// What this front leaves out. Each of these names says so when it is used.
#pragma once

#include <sycl/host/queue.hpp>

namespace sycl {

#define HEDDLE_DETAIL_REFUSED(name)                                                                        \
  template <int Dimensions = 1, class... Rest>                                                             \
  class name {                                                                                             \
    static_assert(heddle::detail::never<name>, "heddle: " #name " is not supported: there are no images"); \
  };
HEDDLE_DETAIL_REFUSED(image)
HEDDLE_DETAIL_REFUSED(sampled_image)
HEDDLE_DETAIL_REFUSED(unsampled_image)
#undef HEDDLE_DETAIL_REFUSED

class interop_handle {};

template <backend, class Object>
auto get_native(const Object&) {
  static_assert(heddle::detail::never<Object>, "heddle: get_native is not supported: there is no other back end");
}

}  // namespace sycl
