// The group primitives of AMD GPUs. They are the compiler's built-ins, which have stayed the same while HIP's own
// functions came and went (`__syncwarp` and the `_sync` shuffles are recent, and `warpSize` is no longer a constant).
#pragma once

#include <hip/hip_runtime.h>

#include <heddle/backend/gpu/launcher.hpp>

#if defined(__HIP_DEVICE_COMPILE__) && defined(__SPIRV__)
#error "heddle: a sub-group's width is a constant, which amdgcnspirv does not give: name gfx architectures"
#endif

namespace heddle::detail::hip::amd {

/// A wavefront runs in lockstep, so the lanes that reach a call are already together, and `members` only filters.
template <std::uint32_t Width>
struct wavefront : gpu::common_backend {
  static constexpr std::uint32_t width = Width;
  using mask = lane_mask<width>;

  using common_backend::barrier;
  /// No instruction: it only keeps the compiler from moving accesses across.
  __device__ static void barrier(mask) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
  }
  /// In a group of one wavefront, ROCm's `__syncthreads_count` skips its barrier, and with it the fences.
  __device__ static std::uint32_t counting_barrier(bool predicate) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
    const std::uint32_t count = common_backend::counting_barrier(predicate);
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
    return count;
  }
  __device__ static mask ballot(mask members, bool predicate) {
    if constexpr (width == 64) return members & mask{__builtin_amdgcn_ballot_w64(predicate)};
    else return members & mask{__builtin_amdgcn_ballot_w32(predicate)};
  }
  __device__ static mask active_lanes() { return ballot(mask::full(), true); }
  __device__ static std::uint32_t shuffle(mask, std::uint32_t word, std::uint32_t source) {
    const auto byte_address = static_cast<int>(source * sizeof word);
    return static_cast<std::uint32_t>(__builtin_amdgcn_ds_bpermute(byte_address, static_cast<int>(word)));
  }
  __device__ static bool is_local([[maybe_unused]] const void* address) {
#ifdef __HIP_DEVICE_COMPILE__  // the host's pass gives the built-in's parameter another address space
    return __builtin_amdgcn_is_shared(address);
#else
    return false;
#endif
  }
};

// HIP runs GCN and CDNA with 64 lanes, and RDNA with 32.
#if defined(__GFX7__) || defined(__GFX8__) || defined(__GFX9__)
using backend = wavefront<64>;
#else
using backend = wavefront<32>;
#endif
inline constexpr std::uint32_t widest = 64;

/// The host's pass cannot know the width, so it does not look into kernels at all.
#ifdef __HIP_DEVICE_COMPILE__
constexpr bool pass_has_kernels = true;
#else
constexpr bool pass_has_kernels = false;
#endif

}  // namespace heddle::detail::hip::amd

namespace heddle::detail::hip {
namespace platform = amd;
}
