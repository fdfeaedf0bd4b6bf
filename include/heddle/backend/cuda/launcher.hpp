// The CUDA back end.
#pragma once

#include <heddle/backend/cuda/backend.hpp>

namespace heddle::detail::cuda {

struct vendor {
  static constexpr std::string_view name = "cuda";
  using backend = cuda::backend;
  static constexpr bool has_coarse_kernels = true;
  static constexpr bool may_have_width(std::uint32_t width) { return width == backend::width; }
  static constexpr std::uint32_t occupancy_bound(std::uint32_t /*items*/, std::uint32_t groups) { return groups; }
};

struct launcher : gpu::launcher<vendor> {};

}  // namespace heddle::detail::cuda
