// The checks that every launch passes before a back end sees it.
#include <algorithm>

#include "host/backend.hpp"
#include "host/text.hpp"

namespace heddle::detail {
namespace {

template <class... Parts>
[[noreturn]] void refuse(const launch_info& launch, const Parts&... why) {
  throw error{errc::invalid_launch, concat("kernel ", kernel_name(launch.signature), ": ", why...)};
}

}  // namespace

std::string_view backend_of(const queue& q) { return access::impl(q)->device.traits.name; }

bool check_launch(const queue& q, const launch_info& launch) {
  const device_info& device = access::impl(q)->device.info;
  const std::size_t group_items = checked_size(launch.group_size).value_or(SIZE_MAX);
  if (group_items == 0 || group_items > device.max_group_size) {
    refuse(launch, "a group of ", launch.group_size, " items was asked for, but ", device.id, " takes 1 to ",
           device.max_group_size);
  }
  const auto& widths = device.sub_group_sizes;
  if (launch.width != 0 && std::find(widths.begin(), widths.end(), launch.width) == widths.end()) {
    std::string offered;
    for (const std::uint32_t width : widths) offered += concat(offered.empty() ? "" : ", ", width);
    refuse(launch, "sub-groups of ", launch.width, " lanes were asked for, but ", device.id, " has ", offered);
  }
  if (launch.local_bytes > device.max_local_memory) {
    refuse(launch, launch.local_bytes, " bytes of local memory were asked for, but ", device.id, " has ",
           device.max_local_memory);
  }
  const auto items = checked_size(launch.groups, group_items);
  if (!items) refuse(launch, "a range of ", launch.groups, " has more than 2^63 items; is an extent negative?");
  if (launch.is_cooperative) {
    if (const std::size_t most = limits_of_device(q.get_device(), true).resident_groups)
      require_resident(launch, device, most);
  }
  return *items != 0;
}

void require_resident(const launch_info& launch, const device_info& device, std::size_t resident) {
  const std::size_t groups = launch.groups.extents.size();
  if (groups <= resident) return;
  if (resident == 0) refuse(launch, device.id, " cannot run it in a cooperative launch");
  refuse(launch, "a cooperative launch of ", groups, " groups was asked for, but ", device.id, " holds ", resident,
         " at once; take the count from limits_for");
}

kernel_limits limits_of_device(const device& d, bool is_cooperative) {
  const device_impl& device = *access::impl(d);
  const std::size_t on_each_unit = is_cooperative ? device.traits.cooperative_groups : 1;
  return {device.info.max_group_size, on_each_unit * device.info.compute_units};
}

void throw_not_compiled(const queue& q, const launch_info& launch) {
  const std::string remedy =
      backend_of(q) == "check" ? "the checker; give it --check, or have its target link heddle::check"
                               : concat(access::impl(q)->device.info.id, "; name that file in heddle_kernel_sources()",
                                        backend_of(q) == "cpu" ? ", and not as GPU_ONLY" : "");
  throw error{errc::wrong_device, concat("kernel ", kernel_name(launch.signature),
                                         ": the file that launches it was not compiled for ", remedy)};
}

}  // namespace heddle::detail
