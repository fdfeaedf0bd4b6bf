// sycl_ext_intel_device_info: questions about Intel's GPUs. The device lacks their aspects, so each throws.
#pragma once

#include <array>
#include <cstdint>
#include <sycl/host/exception.hpp>

namespace sycl::ext::intel::info::device {

#define HEDDLE_DETAIL_UNANSWERED(name, ...)                                                    \
  struct name {                                                                                \
    using return_type = __VA_ARGS__;                                                           \
    static return_type answer() {                                                              \
      sycl::detail::throw_error(errc::feature_not_supported, "heddle's device has no " #name); \
    }                                                                                          \
  };
HEDDLE_DETAIL_UNANSWERED(device_id, std::uint32_t)
HEDDLE_DETAIL_UNANSWERED(pci_address, std::string)
HEDDLE_DETAIL_UNANSWERED(uuid, std::array<unsigned char, 16>)
HEDDLE_DETAIL_UNANSWERED(gpu_eu_count, std::uint32_t)
HEDDLE_DETAIL_UNANSWERED(gpu_eu_simd_width, std::uint32_t)
HEDDLE_DETAIL_UNANSWERED(gpu_slices, std::uint32_t)
HEDDLE_DETAIL_UNANSWERED(gpu_subslices_per_slice, std::uint32_t)
HEDDLE_DETAIL_UNANSWERED(gpu_eu_count_per_subslice, std::uint32_t)
HEDDLE_DETAIL_UNANSWERED(gpu_hw_threads_per_eu, std::uint32_t)
HEDDLE_DETAIL_UNANSWERED(max_mem_bandwidth, std::uint64_t)
HEDDLE_DETAIL_UNANSWERED(free_memory, std::uint64_t)
HEDDLE_DETAIL_UNANSWERED(memory_clock_rate, std::uint32_t)
HEDDLE_DETAIL_UNANSWERED(memory_bus_width, std::uint32_t)
#undef HEDDLE_DETAIL_UNANSWERED

}  // namespace sycl::ext::intel::info::device
