// What the compiled runtime is told about a launch.
#pragma once

#include <heddle/host/queue.hpp>

namespace heddle::detail {

/// The `name` of the launcher that makes kernels for this queue.
std::string_view backend_of(const queue& q);

/// A string that holds the name of `Kernel`. The runtime cuts it out when it needs it.
template <class Kernel>
constexpr const char* kernel_signature() {
  return __PRETTY_FUNCTION__;
}

struct launch_info {
  const char* signature;
  any_range groups;  ///< in the flat form, the items
  any_range group_size;
  std::uint32_t width = 0;  ///< 0 for the device's default
  std::size_t local_bytes = 0;
  bool is_cooperative = false;
};

/// A kernel's body whose grid has the option `min_occupancy<Groups>`.
template <std::uint32_t Groups, class Body>
struct occupying : Body {};

template <class Body>
inline constexpr std::uint32_t occupancy_of = 0;
template <std::uint32_t Groups, class Body>
inline constexpr std::uint32_t occupancy_of<occupying<Groups, Body>> = Groups;

/// Throws if the device cannot run this launch, and otherwise says whether it has any work.
bool check_launch(const queue& q, const launch_info& launch);

/// Throws errc::invalid_launch if a cooperative launch has more than `resident` groups.
void require_resident(const launch_info& launch, const device_info& device, std::size_t resident);

/// The limits of a kernel on a device whose own limits hold for every kernel, and whose units each run one group.
kernel_limits limits_of_device(const device& d, bool is_cooperative);

/// Throws errc::wrong_device: the launching file was not compiled for this queue's device.
[[noreturn]] void throw_not_compiled(const queue& q, const launch_info& launch);

}  // namespace heddle::detail
