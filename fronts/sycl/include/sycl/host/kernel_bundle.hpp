// Of kernel bundles there is only the way to ask about a kernel by its name. All kernels have the device's limits.
#pragma once

#include <sycl/host/queue.hpp>

namespace sycl {

namespace info::kernel_device_specific {
using work_group_size = device::max_work_group_size;
struct preferred_work_group_size_multiple {
  using return_type = std::size_t;
  static return_type answer() { return detail::native_width; }
};
using device::max_num_sub_groups;
struct max_sub_group_size {
  using return_type = std::uint32_t;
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

/// Portable code often mentions bundles in paths that it does not take, so what is left out only throws.
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context&, const std::vector<device>&,
                                       const std::vector<kernel_id>& named = {}) {
  if (State == bundle_state::executable && !named.empty()) return {};
  detail::throw_error(errc::feature_not_supported, "heddle has no kernel bundles, except to ask about a named kernel");
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& shared, const std::vector<kernel_id>& named = {}) {
  return get_kernel_bundle<State>(shared, shared.get_devices(), named);
}
template <class Name, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& shared, const std::vector<device>& devices = {}) {
  return get_kernel_bundle<State>(shared, devices, {get_kernel_id<Name>()});
}

}  // namespace sycl
