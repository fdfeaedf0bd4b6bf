// What a back end's compiled runtime supplies: its devices, queues and events.
#pragma once

#include "host/queue_impl.hpp"
#include "host/sizes.hpp"

namespace heddle::detail {

// Each back end's devices, which are never destroyed: static objects may use them at exit. A missing driver gives none.
device_impl& cpu_device();
/// The one GPU back end that was built, if any, defines it.
std::vector<device_impl*> gpu_devices();

/// heddle::check sets this before the program starts, to offer its own device in place of all others.
inline device_impl& (*sole_device)() = nullptr;

}  // namespace heddle::detail
