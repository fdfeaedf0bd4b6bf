// Finds the devices of the back ends that were built.
#include <algorithm>
#include <cstdlib>
#include <heddle/host/native.hpp>

#include "host/backend.hpp"
#include "host/profile.hpp"
#include "host/text.hpp"

namespace heddle {
namespace {

std::vector<device> discover() {
  if (detail::sole_device != nullptr) return {detail::access::make<device>(&detail::sole_device())};
  std::vector<detail::device_impl*> found;
#ifdef HEDDLE_WITH_GPU
  found = detail::gpu_devices();
#endif
  found.insert(std::ranges::find_if(found, &detail::device_impl::is_host_processor), &detail::cpu_device());

  std::vector<device> all;
  all.reserve(found.size());
  for (detail::device_impl* impl : found) all.push_back(detail::access::make<device>(impl));
  return all;
}

device find_device(std::string_view id, std::string_view asker) {
  if (id == "cpu" || id == "cpu:0") {  // wakes no driver
    return detail::access::make<device>(detail::sole_device != nullptr ? &detail::sole_device()
                                                                       : &detail::cpu_device());
  }
  std::string present;
  for (const device& d : devices()) {
    if (d.info().id == id || d.info().backend == id) return d;
    present += detail::concat(present.empty() ? "" : ", ", d.info().id, " (", d.info().name, ")");
  }
  throw error{errc::device_not_found, detail::concat(asker, "there is no device \"", id, "\"; present: ", present)};
}

device default_device() {
  const char* const chosen = std::getenv("HEDDLE_DEVICE");
  return chosen != nullptr && *chosen != '\0' ? find_device(chosen, "HEDDLE_DEVICE: ") : devices().front();
}

}  // namespace

const std::vector<device>& devices() {
  static const auto* const all = new std::vector<device>{discover()};  // never destroyed, for users at exit
  return *all;
}

device::device() : device{default_device()} {}

device device::find(std::string_view id) { return find_device(id, ""); }

const device_info& device::info() const { return impl_->info; }

queue detail::adopt_native(std::string_view backend, void* native) {
  find_device(backend, "");
  for (const device& d : devices()) {
    if (d.info().backend != backend) continue;
    if (auto q = access::impl(d)->adopt(native)) return access::make<queue>(open_queue(std::move(q)));
  }
  throw error{errc::device_not_found, concat("this queue's device is none of heddle's ", backend, " devices")};
}

void* detail::native_of(const queue& q, std::string_view backend) {
  queue_impl& impl = *access::impl(q);
  if (impl.device.info.backend == backend) return impl.native();
  throw error{errc::wrong_device, concat("a queue of ", impl.device.info.id, " has no handle of ", backend, "'s")};
}

const detail::profile::tool* detail::profile::attached_tool() {
#ifdef HEDDLE_WITH_NVTX
  return nvtx_tool();
#else
  return nullptr;
#endif
}

}  // namespace heddle
