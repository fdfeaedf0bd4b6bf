#pragma once

#include <heddle/host/device.hpp>

namespace heddle::detail::gpu {

/// What one native launch may have along x, y and z.
struct grid_limits {
  std::size_t groups[3];
  std::size_t items_along_x;
};

/// Where an address lies.
struct location {
  bool is_pageable;  ///< in host memory that the vendor does not know
  int device = -1;   ///< the GPU whose own memory it is, if any
};

/// What a vendor tells the shared runtime about a device.
struct description {
  device_info info;
  grid_limits limits;
  bool has_pools;              ///< whether it allocates and frees in stream order
  bool shares_managed_memory;  ///< whether the host may touch managed memory while any kernel runs
  bool launches_cooperatively = true;
  bool captures_cooperative_launches = true;
};

/// The `launch_shortcut` of a vendor whose ordinary launch is its fastest.
struct no_shortcut {
  explicit no_shortcut(const void* /*function*/) {}
  static bool launch(const auto&...) { return false; }
};

/// The `small_reader` of a vendor whose ordinary copy is its fastest.
struct no_small_reader {
  static void load() {}
  static bool read(const auto&...) { return false; }
};

}  // namespace heddle::detail::gpu
