#pragma once

#include <heddle/backend/gpu/runtime.hpp>

#include "host/backend.hpp"

namespace heddle::detail::gpu {

/// A queue that launches __global__ functions.
class kernel_queue : public queue_impl {
public:
  using queue_impl::queue_impl;

  /// It sets the first of the `arguments` to each part of the grid in turn.
  virtual void launch(const launch_info& info, entry_point& entry, std::span<void*> arguments) = 0;
  virtual kernel_needs needs(entry_point& entry) = 0;
  virtual kernel_limits limits(const launch_info& info, entry_point& entry) = 0;
  virtual void with_stream(const char* name, stream_call call, const void* context) = 0;
};

}  // namespace heddle::detail::gpu
