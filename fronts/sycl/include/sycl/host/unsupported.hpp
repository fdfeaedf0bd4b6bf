// What this front leaves out. Each of these names says so when it is used.
#pragma once

#include <sycl/host/queue.hpp>

namespace sycl {

#define HEDDLE_DETAIL_REFUSED(name, what, ...)                                                            \
  template <__VA_ARGS__ Parameter, class... Rest>                                                         \
  class name {                                                                                            \
    static_assert(heddle::detail::never<name>, "heddle: " #name " is not supported: there are no " what); \
  };
HEDDLE_DETAIL_REFUSED(image, "images", int)
HEDDLE_DETAIL_REFUSED(sampled_image, "images", int)
HEDDLE_DETAIL_REFUSED(unsampled_image, "images", int)
HEDDLE_DETAIL_REFUSED(specialization_id, "specialization constants", class)
#undef HEDDLE_DETAIL_REFUSED

class interop_handle {};

template <backend, class Object>
auto get_native(const Object&) {
  static_assert(heddle::detail::never<Object>, "heddle: get_native is not supported: there is no other back end");
}

// Portable code often mentions kernel bundles in paths that it does not take, so these only throw.

enum class bundle_state { input, object, executable };

namespace detail {
[[noreturn]] inline void refuse_kernel_bundles() {
  throw_error(errc::feature_not_supported, "heddle has no kernel bundles");
}
}  // namespace detail

class kernel_id {};

class kernel {
public:
  kernel() = delete;
};

template <bundle_state>
class kernel_bundle {
public:
  kernel_bundle() = delete;
  kernel get_kernel(const kernel_id&) const { detail::refuse_kernel_bundles(); }
};

template <class Name>
kernel_id get_kernel_id() {
  detail::refuse_kernel_bundles();
}
template <bundle_state State, class... Args>
kernel_bundle<State> get_kernel_bundle(const context&, const Args&...) {
  detail::refuse_kernel_bundles();
}
template <class Name, bundle_state State, class... Args>
kernel_bundle<State> get_kernel_bundle(const context&, const Args&...) {
  detail::refuse_kernel_bundles();
}

}  // namespace sycl
