#pragma once

#include "host/device_impl.hpp"

namespace heddle::detail::check {

/// The only device of a checked program.
device_impl& checked_device();

/// Whether a lock is one of that device's allocator, which every thread takes and which so orders nothing of the
/// user's.
bool is_allocators(const volatile void* lock);

}  // namespace heddle::detail::check
