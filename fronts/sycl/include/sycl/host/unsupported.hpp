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

// Of kernel bundles there is only the way to ask about a kernel by its name. All kernels have the device's limits.

enum class bundle_state { input, object, executable };

namespace info::kernel_device_specific {
using work_group_size = device::max_work_group_size;
struct preferred_work_group_size_multiple {
  using return_type = std::size_t;
  static return_type answer() { return detail::native_width; }
};
}  // namespace info::kernel_device_specific

class kernel_id {};

template <class Name>
kernel_id get_kernel_id() {
  return {};
}

class kernel {
public:
  template <class Descriptor>
  typename Descriptor::return_type get_info(const device&) const {
    return Descriptor::answer();
  }
  template <class Descriptor, class... GroupSizeAndLocalBytes>
  typename Descriptor::return_type ext_oneapi_get_info(const queue&, const GroupSizeAndLocalBytes&...) const {
    return Descriptor::answer();
  }
};

template <bundle_state>
class kernel_bundle {
public:
  kernel get_kernel(const kernel_id&) const { return {}; }
  template <class Name>
  kernel get_kernel() const {
    return {};
  }
};

/// Portable code often mentions bundles in paths that it does not take, so this only throws.
template <bundle_state State, class... Args>
kernel_bundle<State> get_kernel_bundle(const context&, const Args&...) {
  detail::throw_error(errc::feature_not_supported, "heddle has no kernel bundles, except to ask about a named kernel");
}

template <class Name, bundle_state State, class... Devices>
kernel_bundle<State> get_kernel_bundle(const context& shared, const Devices&...) {
  if constexpr (State == bundle_state::executable) return {};
  else return get_kernel_bundle<State>(shared);
}

}  // namespace sycl
