// The HIP back end: AMD GPUs, or NVIDIA's through HIP's NVIDIA platform.
#pragma once

#ifdef __HIP__
#include <heddle/backend/hip/amd.hpp>
#else
#include <heddle/backend/hip/nvidia.hpp>
#endif

namespace heddle::detail::hip {

/// A file is compiled once for the host and once for each architecture, and a kernel has one name in all those passes.
/// So the name holds the width that was asked for (0 for any), and only the body holds the width that the pass has.
template <std::uint32_t Width>
struct vendor {
  static constexpr std::string_view name = "hip";
  using backend = std::conditional_t<platform::pass_has_kernels && (Width == 0 || Width == platform::backend::width),
                                     platform::backend, gpu::no_code>;
  /// Not on AMD's GPUs, where clang 19 makes every one seem to have fences.
  static constexpr bool has_coarse_kernels = platform::widest == 32;
  static constexpr bool may_have_width(std::uint32_t width) { return width == 32 || width == platform::widest; }
  /// The second launch bound. On AMD's GPUs it counts the wavefronts on each of a compute unit's four vector units.
  static constexpr std::uint32_t occupancy_bound(std::uint32_t items, std::uint32_t groups) {
    return platform::widest == 32 ? groups : ceil_div(ceil_div(items, platform::backend::width) * groups, 4U);
  }
};

struct launcher : gpu::launcher<vendor<0>> {
  template <kernel_form Form, std::uint32_t Width, class... Args>
  static void launch(const Args&... args) {
    gpu::launcher<vendor<Width>>::template launch<Form, Width>(args...);
  }
  template <kernel_form Form, std::uint32_t Width, class... Args>
  static kernel_limits limits(const Args&... args) {
    return gpu::launcher<vendor<Width>>::template limits<Form, Width>(args...);
  }
};

}  // namespace heddle::detail::hip
