// The group primitives of NVIDIA GPUs.
#pragma once

#include <heddle/backend/gpu/launcher.hpp>
#include <heddle/core/operators.hpp>

namespace heddle::detail::cuda {

struct backend : gpu::common_backend {
  static constexpr std::uint32_t width = 32;
  using mask = lane_mask<width>;

  using common_backend::barrier;
  __device__ static void barrier(mask members) { __syncwarp(members.bits()); }
  __device__ static mask ballot(mask members, bool predicate) { return mask{__ballot_sync(members.bits(), predicate)}; }
  __device__ static mask active_lanes() { return mask{__activemask()}; }
  __device__ static std::uint32_t shuffle(mask members, std::uint32_t word, std::uint32_t source) {
    return __shfl_sync(members.bits(), word, static_cast<int>(source));
  }
  __device__ static bool is_local(const void* address) { return __isShared(address) != 0; }

  // The rest is optional, and faster than the generic code.

  // These routes need no arithmetic on the lane. The instruction reads five bits of its operand, hence the guards.
  __device__ static std::uint32_t shuffle(mask members, std::uint32_t word, from_index r) {
    return __shfl_sync(members.bits(), word, static_cast<int>(r.index), static_cast<int>(r.segment));
  }
  __device__ static std::uint32_t shuffle(mask members, std::uint32_t word, from_above r) {
    return __shfl_down_sync(members.bits(), word, r.delta < r.segment ? r.delta : 0, static_cast<int>(r.segment));
  }
  __device__ static std::uint32_t shuffle(mask members, std::uint32_t word, from_below r) {
    return __shfl_up_sync(members.bits(), word, r.delta < r.segment ? r.delta : 0, static_cast<int>(r.segment));
  }
  __device__ static std::uint32_t shuffle(mask members, std::uint32_t word, from_xor r) {
    return __shfl_xor_sync(members.bits(), word, static_cast<int>(r.bits < r.segment ? r.bits : 0));
  }

  __device__ static mask match(mask members, std::uint32_t word) {
    return mask{__match_any_sync(members.bits(), word)};
  }

  /// One step of a sum scan in two instructions: the shuffle itself says whether its source lane exists.
  template <class T, operator_of<plus, T> Op>
    requires(builtin_number<T> && sizeof(T) == 4)
  __device__ static T scan_step(T x, std::uint32_t delta, const Op&) {
    T sum;
#define HEDDLE_DETAIL_SCAN_STEP(type, reg)                                        \
  asm volatile("{ .reg ." type                                                    \
               " t; .reg .pred exists; shfl.sync.up.b32 t|exists, %1, %2, 0, -1;" \
               "@exists add." type " t, t, %1; mov." type " %0, t; }"             \
               : "=" reg(sum)                                                     \
               : reg(x), "r"(delta))
    if constexpr (integer<T>) HEDDLE_DETAIL_SCAN_STEP("u32", "r");
    else HEDDLE_DETAIL_SCAN_STEP("f32", "f");
#undef HEDDLE_DETAIL_SCAN_STEP
    return sum;
  }

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  template <integer T, known_operator<T> Op>
    requires(sizeof(T) == 4 &&
             !(operator_of<Op, multiplies, T> || operator_of<Op, logical_and, T> || operator_of<Op, logical_or, T>))
  __device__ static T reduce(mask members, T x, const Op&) {
    if constexpr (operator_of<Op, plus, T>) return __reduce_add_sync(members.bits(), x);
    else if constexpr (operator_of<Op, minimum, T>) return __reduce_min_sync(members.bits(), x);
    else if constexpr (operator_of<Op, maximum, T>) return __reduce_max_sync(members.bits(), x);
    else if constexpr (operator_of<Op, bit_and, T>) return static_cast<T>(__reduce_and_sync(members.bits(), x));
    else if constexpr (operator_of<Op, bit_or, T>) return static_cast<T>(__reduce_or_sync(members.bits(), x));
    else return static_cast<T>(__reduce_xor_sync(members.bits(), x));
  }

  template <std::size_t Bytes>
  __device__ static void start_copy(void* local, const void* global) {
    const auto to = static_cast<std::uint32_t>(__cvta_generic_to_shared(local));
    if constexpr (Bytes == 16)
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(global) : "memory");
    else asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to), "l"(global), "n"(Bytes) : "memory");
  }
  __device__ static void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }
#endif
};

}  // namespace heddle::detail::cuda
