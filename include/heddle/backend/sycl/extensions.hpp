// All that the SYCL back end needs beyond SYCL 2020, from DPC++. Another implementation replaces this file.
#pragma once

#include <cassert>
#include <cstdint>
#include <string_view>
// These take half as long to compile as <sycl/sycl.hpp>.
#include <sycl/accessor.hpp>
#include <sycl/atomic_fence.hpp>
#include <sycl/atomic_ref.hpp>
#include <sycl/ext/oneapi/experimental/builtins.hpp>
#include <sycl/ext/oneapi/experimental/use_root_sync_prop.hpp>
#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/ext/oneapi/sub_group_mask.hpp>
#include <sycl/ext/oneapi/work_group_static.hpp>
#include <sycl/group_algorithm.hpp>
#include <sycl/group_barrier.hpp>
#include <sycl/handler.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/platform.hpp>
#include <sycl/queue.hpp>

// Each target has a device pass of its own, so one kernel has the right width on them all. Only Intel's devices have a
// choice, and all have 16. The host pass never runs a kernel.
#if defined(__NVPTX__) || (defined(__AMDGCN__) && !defined(__GFX8__) && !defined(__GFX9__))
#define HEDDLE_DETAIL_SYCL_WIDTH(demanded) 32
#elif defined(__AMDGCN__)
#define HEDDLE_DETAIL_SYCL_WIDTH(demanded) 64
#else
#define HEDDLE_DETAIL_SYCL_WIDTH(demanded) ((demanded) == 0 ? 16 : (demanded))
#endif

namespace heddle::detail::sycl_backend::ext {

namespace oneapi = sycl::ext::oneapi;

// In kernels.

/// The width of a kernel that demands `Demanded`, or 0 for none, on this pass's target.
template <std::uint32_t Demanded>
inline constexpr std::uint32_t width = HEDDLE_DETAIL_SYCL_WIDTH(Demanded);
#undef HEDDLE_DETAIL_SYCL_WIDTH

inline sycl::nd_item<3> this_item() { return oneapi::this_work_item::get_nd_item<3>(); }
inline sycl::group<3> this_group() { return oneapi::this_work_item::get_work_group<3>(); }
inline sycl::sub_group this_sub_group() { return oneapi::this_work_item::get_sub_group(); }

/// One object in local memory for each kernel that calls this.
template <class T>
T& static_local() {
  oneapi::experimental::work_group_static<T> object;  // implicitly static
  return object;
}

// These four also work in divergent code, among the lanes in `members`. NVIDIA's lanes must be told whom to wait for;
// elsewhere a sub-group runs in lock step.
#ifdef __NVPTX__
inline std::uint64_t active_lanes() { return __nvvm_activemask(); }
inline std::uint64_t ballot(std::uint64_t members, bool vote) { return __nvvm_vote_ballot_sync(members, vote); }
inline std::uint32_t shuffle(std::uint64_t members, std::uint32_t word, std::uint32_t source) {
  return __nvvm_shfl_sync_idx_i32(members, word, source, 31);
}
inline void lane_barrier(std::uint64_t members) { __nvvm_bar_warp_sync(members); }
#else
inline std::uint64_t ballot(std::uint64_t members, bool vote) {
  std::uint64_t bits = 0;
  oneapi::group_ballot(this_sub_group(), vote).extract_bits(bits);
  return bits & members;
}
inline std::uint64_t active_lanes() { return ballot(UINT64_MAX, true); }
inline std::uint32_t shuffle(std::uint64_t, std::uint32_t word, std::uint32_t source) {
  return sycl::select_from_group(this_sub_group(), word, source);
}
inline void lane_barrier(std::uint64_t) {
  sycl::atomic_fence(sycl::memory_order::acq_rel, sycl::memory_scope::sub_group);
}
#endif

/// Inlined even at -O0: the compiler must see that `format` is a literal.
template <class... Args>
[[gnu::always_inline]] inline void print(const char* format, Args... args) {
  oneapi::experimental::printf(format, args...);
}

/// The device's own failed assertion, which NDEBUG does not remove. It ends the process.
inline void fail_assertion([[maybe_unused]] const char* condition, [[maybe_unused]] const char* file,
                           [[maybe_unused]] int line) {
#ifdef __SYCL_DEVICE_ONLY__
  __assert_fail(condition, file, line, "kernel");
#endif
}

// On the host.

/// The base of a kernel. A cooperative one asks that all its groups be on the device together.
template <bool IsCooperative>
struct kernel_properties {};
template <>
struct kernel_properties<true> {
  auto get(oneapi::experimental::properties_tag) const {
    return oneapi::experimental::properties{oneapi::experimental::use_root_sync};
  }
};

/// What `width<0>` is in the kernels for this device. NVIDIA's and AMD's have no other.
inline std::uint32_t default_width(const sycl::device& d) {
  const auto widths = d.get_info<sycl::info::device::sub_group_sizes>();
  const bool has_one =
      d.get_backend() == sycl::backend::ext_oneapi_cuda || d.get_backend() == sycl::backend::ext_oneapi_hip;
  return has_one ? static_cast<std::uint32_t>(widths.front()) : 16;
}

/// The context of every queue that is made without one.
inline sycl::context default_context(const sycl::device& d) { return d.get_platform().khr_get_default_context(); }

/// All the device's memory, if its driver does not say how much is free.
inline std::size_t free_memory(const sycl::device& d) {
  if (d.has(sycl::aspect::ext_intel_free_memory)) return d.get_info<sycl::ext::intel::info::device::free_memory>();
  return d.get_info<sycl::info::device::global_mem_size>();
}

/// Whether a launch failed because its kernel cannot have such a group, or that much local memory.
inline bool is_refusal(const sycl::exception& e) {
  return e.code() == sycl::errc::nd_range || e.code() == sycl::errc::kernel_not_supported ||
         std::string_view{e.what()}.find("OUT_OF_RESOURCES") != std::string_view::npos;  // it has no code of its own
}

/// The groups of this kernel that the device runs at once. OpenCL cannot tell, so there it is one on each unit;
/// and as it promises nothing, one in all for a cooperative launch.
inline std::size_t resident_groups(const sycl::kernel& kernel, const sycl::queue& q, std::size_t items,
                                   std::size_t local_bytes, bool is_cooperative) {
  if (q.get_backend() == sycl::backend::opencl) {
    return is_cooperative ? 1 : q.get_device().get_info<sycl::info::device::max_compute_units>();
  }
  using query = oneapi::experimental::info::kernel_queue_specific::max_num_work_groups;
  return kernel.ext_oneapi_get_info<query>(q, sycl::range<3>{1, 1, items}, local_bytes);
}

/// Completes after the work in `q` so far.
inline sycl::event record(sycl::queue& q) { return q.ext_oneapi_submit_barrier(); }

inline void copy_rows(sycl::queue& q, void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                      std::size_t row_bytes, std::size_t rows) {
  q.ext_oneapi_memcpy2d(to, to_pitch, from, from_pitch, row_bytes, rows);
}

}  // namespace heddle::detail::sycl_backend::ext
