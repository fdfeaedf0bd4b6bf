// The descriptors of `get_info`. There is one platform with one device, so each of theirs holds its own answer.
#pragma once

#include <cstdint>
#include <string>
#include <sycl/core/enums.hpp>
#include <sycl/core/index.hpp>
#include <vector>

namespace sycl {

class context;
class device;
class platform;

enum class aspect {
  cpu,
  gpu,
  accelerator,
  custom,
  emulated,
  host_debuggable,
  fp16,
  fp64,
  atomic64,
  image,
  online_compiler,
  online_linker,
  queue_profiling,
  usm_device_allocations,
  usm_host_allocations,
  usm_atomic_host_allocations,
  usm_shared_allocations,
  usm_atomic_shared_allocations,
  usm_system_allocations,
  ext_oneapi_ballot_group,
  ext_oneapi_fixed_size_group,
  ext_oneapi_opportunistic_group,
  ext_oneapi_tangle_group,
  ext_oneapi_graph,
  ext_oneapi_limited_graph,
  ext_oneapi_native_assert,
  ext_intel_matrix,
  ext_intel_pci_address,
  ext_intel_device_info_uuid,
  ext_intel_device_id,
  ext_intel_gpu_eu_count,
  ext_intel_gpu_eu_simd_width,
  ext_intel_gpu_slices,
  ext_intel_gpu_subslices_per_slice,
  ext_intel_gpu_eu_count_per_subslice,
  ext_intel_gpu_hw_threads_per_eu,
  ext_intel_max_mem_bandwidth,
  ext_intel_free_memory,
  ext_intel_memory_clock_rate,
  ext_intel_memory_bus_width
};

namespace info {

enum class device_type { cpu, gpu, accelerator, custom, automatic, host, all };
enum class partition_property { no_partition, partition_equally, partition_by_counts, partition_by_affinity_domain };
// NOLINTNEXTLINE(readability-identifier-naming)
enum class partition_affinity_domain {
  not_applicable,
  numa,
  L4_cache,
  L3_cache,
  L2_cache,
  L1_cache,
  next_partitionable
};
enum class local_mem_type { none, local, global };
enum class fp_config {
  denorm,
  inf_nan,
  round_to_nearest,
  round_to_zero,
  round_to_inf,
  fma,
  correctly_rounded_divide_sqrt,
  soft_float
};
enum class global_mem_cache_type { none, read_only, read_write };
enum class execution_capability { exec_kernel, exec_native_kernel };
enum class event_command_status { submitted, running, complete };

#define HEDDLE_DETAIL_CONSTANT(name, Type, ...)         \
  struct name {                                         \
    using return_type = Type;                           \
    static return_type answer() { return __VA_ARGS__; } \
  };
#define HEDDLE_DETAIL_ASKED(name, ...) \
  struct name {                        \
    using return_type = __VA_ARGS__;   \
    static return_type answer();       \
  };
#define HEDDLE_DETAIL_VECTOR_WIDTH(type, lanes)                           \
  HEDDLE_DETAIL_CONSTANT(preferred_vector_width_##type, std::uint32_t, 1) \
  HEDDLE_DETAIL_CONSTANT(native_vector_width_##type, std::uint32_t, lanes)

// clang-format off
namespace device {
HEDDLE_DETAIL_ASKED(device_type, info::device_type)
HEDDLE_DETAIL_ASKED(name, std::string)
HEDDLE_DETAIL_ASKED(vendor, std::string)
HEDDLE_DETAIL_ASKED(version, std::string)
using driver_version = version;
using backend_version = version;
HEDDLE_DETAIL_ASKED(opencl_c_version, std::string)
HEDDLE_DETAIL_ASKED(profile, std::string)
HEDDLE_DETAIL_ASKED(platform, sycl::platform)
HEDDLE_DETAIL_ASKED(parent_device, sycl::device)
HEDDLE_DETAIL_ASKED(aspects, std::vector<aspect>)
HEDDLE_DETAIL_ASKED(extensions, std::vector<std::string>)
using built_in_kernels = extensions;
HEDDLE_DETAIL_CONSTANT(vendor_id, std::uint32_t, 0)
HEDDLE_DETAIL_CONSTANT(is_available, bool, true)
HEDDLE_DETAIL_CONSTANT(is_compiler_available, bool, false)
HEDDLE_DETAIL_CONSTANT(is_linker_available, bool, false)
HEDDLE_DETAIL_CONSTANT(is_endian_little, bool, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
HEDDLE_DETAIL_CONSTANT(queue_profiling, bool, true)
HEDDLE_DETAIL_CONSTANT(profiling_timer_resolution, std::size_t, 1)
HEDDLE_DETAIL_CONSTANT(printf_buffer_size, std::size_t, SIZE_MAX)
HEDDLE_DETAIL_CONSTANT(preferred_interop_user_sync, bool, false)
HEDDLE_DETAIL_ASKED(execution_capabilities, std::vector<execution_capability>)

HEDDLE_DETAIL_ASKED(max_compute_units, std::uint32_t)
HEDDLE_DETAIL_ASKED(max_clock_frequency, std::uint32_t)
HEDDLE_DETAIL_CONSTANT(max_work_item_dimensions, std::uint32_t, 3)
HEDDLE_DETAIL_ASKED(max_work_group_size, std::size_t)
template <int N = 3>
HEDDLE_DETAIL_CONSTANT(max_work_item_sizes, range<N>, range<N>{} + max_work_group_size::answer())
HEDDLE_DETAIL_ASKED(sub_group_sizes, std::vector<std::size_t>)
HEDDLE_DETAIL_ASKED(max_num_sub_groups, std::uint32_t)
HEDDLE_DETAIL_CONSTANT(sub_group_independent_forward_progress, bool, false)
HEDDLE_DETAIL_CONSTANT(max_parameter_size, std::size_t, 32768)

HEDDLE_DETAIL_VECTOR_WIDTH(char, 16) HEDDLE_DETAIL_VECTOR_WIDTH(short, 8) HEDDLE_DETAIL_VECTOR_WIDTH(int, 4)
HEDDLE_DETAIL_VECTOR_WIDTH(long, 2) HEDDLE_DETAIL_VECTOR_WIDTH(long_long, 2) HEDDLE_DETAIL_VECTOR_WIDTH(half, 4)
HEDDLE_DETAIL_VECTOR_WIDTH(float, 4) HEDDLE_DETAIL_VECTOR_WIDTH(double, 2)
HEDDLE_DETAIL_ASKED(single_fp_config, std::vector<fp_config>)
using half_fp_config = single_fp_config;
using double_fp_config = single_fp_config;

HEDDLE_DETAIL_CONSTANT(address_bits, std::uint32_t, 8 * sizeof(void*))
HEDDLE_DETAIL_CONSTANT(mem_base_addr_align, std::uint32_t, 8 * 64)
HEDDLE_DETAIL_ASKED(global_mem_size, std::uint64_t)
using max_mem_alloc_size = global_mem_size;
using max_constant_buffer_size = global_mem_size;
HEDDLE_DETAIL_CONSTANT(max_constant_args, std::uint32_t, 1024)
HEDDLE_DETAIL_CONSTANT(global_mem_cache_type, info::global_mem_cache_type, info::global_mem_cache_type::read_write)
HEDDLE_DETAIL_CONSTANT(global_mem_cache_line_size, std::uint32_t, 64)
HEDDLE_DETAIL_ASKED(global_mem_cache_size, std::uint64_t)
HEDDLE_DETAIL_CONSTANT(local_mem_type, info::local_mem_type, info::local_mem_type::global)
HEDDLE_DETAIL_ASKED(local_mem_size, std::uint64_t)
HEDDLE_DETAIL_CONSTANT(error_correction_support, bool, false)
HEDDLE_DETAIL_CONSTANT(host_unified_memory, bool, true)
HEDDLE_DETAIL_CONSTANT(usm_device_allocations, bool, true)
using usm_host_allocations = usm_device_allocations;
using usm_shared_allocations = usm_device_allocations;
HEDDLE_DETAIL_ASKED(atomic_memory_order_capabilities, std::vector<memory_order>)
HEDDLE_DETAIL_ASKED(atomic_memory_scope_capabilities, std::vector<memory_scope>)
using atomic_fence_order_capabilities = atomic_memory_order_capabilities;
using atomic_fence_scope_capabilities = atomic_memory_scope_capabilities;

HEDDLE_DETAIL_CONSTANT(image_support, bool, false)
HEDDLE_DETAIL_CONSTANT(max_samplers, std::uint32_t, 0)
using max_read_image_args = max_samplers;
using max_write_image_args = max_samplers;
HEDDLE_DETAIL_CONSTANT(image_max_buffer_size, std::size_t, 0)
using image2d_max_height = image_max_buffer_size;
using image2d_max_width = image_max_buffer_size;
using image3d_max_height = image_max_buffer_size;
using image3d_max_width = image_max_buffer_size;
using image3d_max_depth = image_max_buffer_size;

HEDDLE_DETAIL_CONSTANT(partition_max_sub_devices, std::uint32_t, 0)
HEDDLE_DETAIL_ASKED(partition_properties, std::vector<partition_property>)
HEDDLE_DETAIL_ASKED(partition_affinity_domains, std::vector<partition_affinity_domain>)
HEDDLE_DETAIL_CONSTANT(partition_type_property, partition_property, partition_property::no_partition)
HEDDLE_DETAIL_CONSTANT(partition_type_affinity_domain, partition_affinity_domain,
                       partition_affinity_domain::not_applicable)
}  // namespace device

namespace platform {
using name = device::vendor;
using device::vendor, device::version, device::profile, device::extensions;
}  // namespace platform

namespace context {
using device::platform, device::atomic_memory_order_capabilities, device::atomic_memory_scope_capabilities,
      device::atomic_fence_order_capabilities, device::atomic_fence_scope_capabilities;
HEDDLE_DETAIL_ASKED(devices, std::vector<sycl::device>)
}  // namespace context

namespace queue {
struct context { using return_type = sycl::context; };
struct device { using return_type = sycl::device; };
}  // namespace queue

namespace event {
struct command_execution_status { using return_type = event_command_status; };
}  // namespace event

namespace event_profiling {
struct command_submit { using return_type = std::uint64_t; static constexpr int index = 0; };
struct command_start { using return_type = std::uint64_t; static constexpr int index = 1; };
struct command_end { using return_type = std::uint64_t; static constexpr int index = 2; };
}  // namespace event_profiling
// clang-format on

#undef HEDDLE_DETAIL_VECTOR_WIDTH
#undef HEDDLE_DETAIL_ASKED
#undef HEDDLE_DETAIL_CONSTANT

}  // namespace info

namespace ext::oneapi::experimental::info::device {
template <int N>
struct max_work_groups {
  using return_type = id<N>;
  static return_type answer() { return id<N>{} + INT32_MAX; }
};
}  // namespace ext::oneapi::experimental::info::device

}  // namespace sycl
