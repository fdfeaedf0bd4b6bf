// A GPU as a device, with its memory.
#pragma once

#include "backend/gpu/context.hpp"
#include "backend/gpu/description.hpp"
#include "backend/gpu/recycler.hpp"

namespace heddle::detail::HEDDLE_GPU_NAMESPACE {

class gpu_device final : public device_impl {
public:
  gpu_device(int index, const gpu::description& d)
      : device_impl{gpu_traits(backend_name), d.info},
        index{index},
        limits{d.limits},
        has_pools{d.has_pools},
        launches_cooperatively{d.launches_cooperatively},
        captures_cooperative_launches{d.captures_cooperative_launches},
        shares_managed_memory_{d.shares_managed_memory} {}

  std::unique_ptr<queue_impl> make_queue() override;
  std::unique_ptr<queue_impl> adopt(void* stream) override;

  /// Pinned memory stands in for managed memory that the host may not touch while kernels run, as under WSL.
  bool pins(memory_kind memory) const {
    return memory == memory_kind::pinned || (memory == memory_kind::managed && !shares_managed_memory_);
  }

  void free(void* data, memory_kind memory) noexcept override {
    const device_scope scope{index};
    const relaxed_capture relaxed;
    ignore(pins(memory) ? free_pinned(data) : HEDDLE_GPU(Free)(data));
  }
  std::size_t free_memory(memory_kind memory) override {
    if (pins(memory)) return device_impl::free_memory(memory);
    const device_scope scope{index};
    std::size_t available = 0, total = 0;
    ignore(HEDDLE_GPU(MemGetInfo)(&available, &total));
    return available;
  }
  bool holds(const void* address) override {
    const device_scope scope{index};
    return locate(address).device == index;
  }
  bool reaches(const void* address) override {
    const device_scope scope{index};
    return !locate(address).is_pageable;
  }

  std::size_t vendor_cache() override {
    std::uint64_t reserved = 0, used = 0;
    if (const auto made = pool_.load()) {
      const device_scope scope{index};
      ignore(HEDDLE_GPU(MemPoolGetAttribute)(made, HEDDLE_GPU(MemPoolAttrReservedMemCurrent), &reserved));
      ignore(HEDDLE_GPU(MemPoolGetAttribute)(made, HEDDLE_GPU(MemPoolAttrUsedMemCurrent), &used));
    }
    return reserved - lesser(used, reserved);
  }
  /// By default a pool gives all its memory back at every wait, which makes the next allocation slow.
  void limit_vendor_cache(std::size_t bytes) override {
    std::uint64_t threshold = bytes;
    if (const auto made = pool_.load()) {
      const device_scope scope{index};
      ignore(HEDDLE_GPU(MemPoolSetAttribute)(made, HEDDLE_GPU(MemPoolAttrReleaseThreshold), &threshold));
    }
  }
  void trim_vendor_cache() override {
    if (const auto made = pool_.load()) {
      const device_scope scope{index};
      ignore(HEDDLE_GPU(MemPoolTrimTo)(made, 0));
    }
  }

  /// The vendor's pool for this device's buffers. It is not the default one, whose settings are the user's.
  HEDDLE_GPU(MemPool_t) vendor_pool() {
    std::call_once(pool_made_, [&] {
      HEDDLE_GPU(MemPoolProps) properties{};
      properties.allocType = HEDDLE_GPU(MemAllocationTypePinned);
      properties.location.type = HEDDLE_GPU(MemLocationTypeDevice);
      properties.location.id = index;
      HEDDLE_GPU(MemPool_t) made{};
      check(HEDDLE_GPU(MemPoolCreate)(&made, &properties), "cannot make a memory pool");
      pool_ = made;
    });
    return pool_;
  }

  const device_index index;
  const gpu::grid_limits limits;
  const bool has_pools, launches_cooperatively, captures_cooperative_launches;
  gpu::recycler<HEDDLE_GPU(Stream_t)> streams;
  gpu::recycler<HEDDLE_GPU(Event_t)> events, timed_events;
  small_reader reader;
  /// Every call repeats a kernel's fault. Once one has thrown it, the queues need not print it as they go.
  std::atomic<bool> fault_is_known{false};

private:
  const bool shares_managed_memory_;
  std::once_flag pool_made_;
  std::atomic<HEDDLE_GPU(MemPool_t)> pool_{};
};

inline std::vector<device_impl*> discover() {
  int count = 0;
  const bool has_driver = ignore(HEDDLE_GPU(GetDeviceCount)(&count));
  has_one_device = has_driver && count == 1;
  std::vector<device_impl*> found;
  for (int index = 0; has_driver && index < count; ++index) {
    if (const auto d = describe(index)) found.push_back(new gpu_device{index, *d});
  }
  return found;
}

}  // namespace heddle::detail::HEDDLE_GPU_NAMESPACE
