// Linked into the driver's programs, whose kernels exist for the CPU alone: hides the GPUs that heddle was built for.
#include "host/backend.hpp"

namespace heddle::detail {

// With this, the linker leaves a static heddle's GPU back end out, and needs no toolkit.
[[gnu::weak]] std::vector<device_impl*> gpu_devices() { return {}; }

namespace {

[[gnu::constructor(101)]] void offer_only_the_cpu() {
  if (sole_device == nullptr) sole_device = cpu_device;  // unless the checker came first
}

}  // namespace
}  // namespace heddle::detail
