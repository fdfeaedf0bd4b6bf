// A back end's device, and what it tells the rest of the runtime about itself.
#pragma once

#include <span>
#include <string_view>

#include "host/open_queues.hpp"
#include "host/pool.hpp"

namespace heddle::detail {

/// What generic code may ask of a back end. The defaults are those of one that runs kernels on the host's threads.
struct backend_traits {
  std::string_view name;            ///< its launcher's
  bool has_own_memory = false;      ///< the host cannot touch its `memory_kind::device`
  bool reaches_host_memory = true;  ///< its kernels may use any back end's pinned and managed memory
  bool has_costly_events = false;   ///< so the allocator shares the user's events, and records few of its own
  bool waits_in_callbacks = false;  ///< it waits for another back end's event on a thread of the vendor's
  bool may_cache_blocks = true;     ///< the allocator may keep released memory, and ask a queue whether it is idle
  /// The groups that a cooperative launch may have for each compute unit; 0 if that depends on the kernel.
  std::uint32_t cooperative_groups = 64;
};

/// Those of a back end over a GPU vendor's runtime.
constexpr backend_traits gpu_traits(std::string_view name) {
  return {.name = name,
          .has_own_memory = true,
          .reaches_host_memory = false,
          .has_costly_events = true,
          .waits_in_callbacks = true,
          .cooperative_groups = 0};
}

/// Every allocation is aligned to this.
inline constexpr std::size_t allocation_alignment = 256;

class device_impl {
public:
  device_impl(const backend_traits& traits, device_info info) : traits{traits}, info{std::move(info)} {}
  virtual ~device_impl() = default;

  virtual std::unique_ptr<queue_impl> make_queue() = 0;
  /// A queue on a user's stream, or null if that is not this device's.
  virtual std::unique_ptr<queue_impl> adopt(void* native);
  /// Whether a GPU back end reaches the host's own cores through it, which the CPU back end does better.
  virtual bool is_host_processor() const { return false; }

  /// Frees memory from `queue_impl::allocate` that no queued work uses any more.
  virtual void free(void* data, memory_kind kind) noexcept = 0;
  /// The bytes of that kind that could still be allocated, as far as is known.
  virtual std::size_t free_memory(memory_kind kind);
  /// Whether `address` is in this device's own memory, which the host cannot touch.
  virtual bool holds(const void* /*address*/) { return false; }
  /// Whether its kernels may use the memory at `address`, which heddle need not have allocated.
  virtual bool reaches(const void* /*address*/) { return false; }

  // The vendor's pool for `memory_kind::device`, if `queue_impl::release_in_order` uses one.
  virtual std::size_t vendor_cache() { return 0; }
  virtual void limit_vendor_cache(std::size_t /*bytes*/) {}
  virtual void trim_vendor_cache() {}

  pool& pool_of(memory_kind memory) { return pools_[static_cast<int>(memory)]; }
  std::span<pool> pools() { return pools_; }

  const backend_traits traits;
  const device_info info;
  open_queues queues;  ///< empty unless it has its own memory

private:
  pool pools_[3]{{*this, memory_kind::device}, {*this, memory_kind::pinned}, {*this, memory_kind::managed}};
};

/// The GPU whose own memory holds `address`, or null for host memory. It asks only those that have had a queue,
/// and not `except`.
device_impl* holder_of(const void* address, const device_impl* except = nullptr);
std::size_t physical_host_memory();

}  // namespace heddle::detail
