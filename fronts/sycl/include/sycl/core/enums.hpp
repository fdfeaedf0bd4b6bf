// How memory is accessed, where it lies, and how accesses are ordered.
#pragma once

#include <cstdint>
#include <heddle/core/memory_model.hpp>

namespace sycl {

/// The others are there to compare with.
enum class backend { heddle, opencl, ext_oneapi_level_zero, ext_oneapi_cuda, ext_oneapi_hip };

enum class access_mode { read, write, read_write, discard_write, discard_read_write, atomic };

enum class target {
  device,
  host_task,
  constant_buffer,
  local,
  host_buffer,
  image,
  host_image,
  image_array,
  global_buffer = device
};

namespace access {
using mode = access_mode;
using sycl::target;
enum class placeholder { false_t, true_t };
enum class address_space {
  global_space,
  local_space,
  constant_space,
  private_space,
  generic_space,
  ext_intel_global_device_space = global_space,
  ext_intel_global_host_space = global_space
};
enum class decorated { no, yes, legacy };
enum class fence_space { local_space, global_space, global_and_local };
}  // namespace access

template <access_mode Mode, target Target>
struct mode_target_tag_t {};
template <access_mode Mode>
using mode_tag_t = mode_target_tag_t<Mode, target::device>;

inline constexpr mode_tag_t<access_mode::read> read_only{};
inline constexpr mode_tag_t<access_mode::write> write_only{};
inline constexpr mode_tag_t<access_mode::read_write> read_write{};
inline constexpr mode_target_tag_t<access_mode::read, target::host_task> read_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::write, target::host_task> write_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::read_write, target::host_task> read_write_host_task{};

// These two repeat heddle's, value for value. As aliases they would let argument-dependent lookup find heddle's
// collectives and fences beside SYCL's.
enum class memory_order { relaxed, acquire, release, acq_rel, seq_cst };
enum class memory_scope { work_item, sub_group, work_group, device, system };

inline constexpr auto memory_order_relaxed = memory_order::relaxed;
inline constexpr auto memory_order_acquire = memory_order::acquire;
inline constexpr auto memory_order_release = memory_order::release;
inline constexpr auto memory_order_acq_rel = memory_order::acq_rel;
inline constexpr auto memory_order_seq_cst = memory_order::seq_cst;
inline constexpr auto memory_scope_work_item = memory_scope::work_item;
inline constexpr auto memory_scope_sub_group = memory_scope::sub_group;
inline constexpr auto memory_scope_work_group = memory_scope::work_group;
inline constexpr auto memory_scope_device = memory_scope::device;
inline constexpr auto memory_scope_system = memory_scope::system;

namespace detail {

constexpr heddle::memory_order to_heddle(memory_order order) { return static_cast<heddle::memory_order>(order); }
constexpr heddle::memory_scope to_heddle(memory_scope scope) { return static_cast<heddle::memory_scope>(scope); }
static_assert(to_heddle(memory_order::seq_cst) == heddle::memory_order::seq_cst);
static_assert(to_heddle(memory_scope::system) == heddle::memory_scope::system);

}  // namespace detail
}  // namespace sycl
