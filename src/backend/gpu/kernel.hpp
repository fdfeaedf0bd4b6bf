// A kernel on one GPU: what it may ask for, and its launch.
#pragma once

#include "backend/gpu/device.hpp"

namespace heddle::detail::HEDDLE_GPU_NAMESPACE {

/// Its device is current during every call.
class gpu_kernel {
public:
  /// Asks the vendor about a kernel once. Takes no lock, as loading one may wait for the whole device.
  static gpu_kernel& on(const gpu_device& device, gpu::entry_point& entry) {
    const std::atomic_ref newest{entry.loaded};
    for (void* next = newest.load(std::memory_order_acquire); next != nullptr;) {
      auto& kernel = *static_cast<gpu_kernel*>(next);
      if (&kernel.device_ == &device) return kernel;
      next = kernel.older_;
    }
    auto* const kernel = new gpu_kernel{device, entry.function, attributes_of(entry.function)};
    while (!newest.compare_exchange_weak(kernel->older_, kernel)) {
    }
    return *kernel;
  }

  /// Throws if it cannot have the launch's group.
  void admit(const launch_info& launch) {
    const auto refuse = [&](const auto&... why) {
      throw error{errc::invalid_launch, concat("kernel ", kernel_name(launch.signature), ": ", why...)};
    };
    if (launch.group_size.extents.size() > max_group_size_) {
      refuse("with its ", registers_, " registers an item it can have groups of ", max_group_size_, ", not of ",
             launch.group_size, "; a fixed<> size makes the compiler fit it");
    }
    if (!allow_local_memory(launch.local_bytes)) {
      refuse(launch.local_bytes, " bytes of local memory and ", own_local_bytes_, " for its collectives exceed the ",
             device_.info.max_local_memory, " that ", device_.info.id, " has");
    }
    if (launch.is_cooperative) require_resident(launch, device_.info, limits(launch).resident_groups);
  }

  kernel_limits limits(const launch_info& launch) {
    const std::size_t items = launch.group_size.extents.size();
    int groups_per_unit = 0;
    const bool may_launch = !launch.is_cooperative || device_.launches_cooperatively;
    if (may_launch && items <= max_group_size_ && allow_local_memory(launch.local_bytes)) {
      check(HEDDLE_GPU(OccupancyMaxActiveBlocksPerMultiprocessor)(&groups_per_unit, function_, static_cast<int>(items),
                                                                  launch.local_bytes),
            "cannot work out a kernel's occupancy");
    }
    return {max_group_size_, static_cast<std::size_t>(groups_per_unit) * device_.info.compute_units};
  }

  gpu::kernel_needs needs() const { return {registers_, stack_bytes_, own_local_bytes_}; }

  status launch(dim3 groups, dim3 items, void** arguments, std::size_t local_bytes, HEDDLE_GPU(Stream_t) stream) const {
    if (shortcut_.launch(groups, items, arguments, local_bytes, stream)) return HEDDLE_GPU(Success);
    return HEDDLE_GPU(LaunchKernel)(function_, groups, items, arguments, local_bytes, stream);
  }

  /// The vendor starts it only when all its groups fit the device together.
  status launch_cooperative(dim3 groups, dim3 items, void** arguments, std::size_t local_bytes,
                            HEDDLE_GPU(Stream_t) stream) const {
    return HEDDLE_GPU(LaunchCooperativeKernel)(function_, groups, items, arguments, static_cast<unsigned>(local_bytes),
                                               stream);
  }

private:
  gpu_kernel(const gpu_device& device, const void* function, const HEDDLE_GPU(FuncAttributes) & a)
      : device_{device},
        function_{function},
        shortcut_{function},
        max_group_size_{static_cast<std::uint32_t>(a.maxThreadsPerBlock)},
        registers_{static_cast<std::uint32_t>(a.numRegs)},
        stack_bytes_{a.localSizeBytes},
        own_local_bytes_{a.sharedSizeBytes},
        allowed_local_bytes_{static_cast<std::size_t>(a.maxDynamicSharedSizeBytes)} {}

  static HEDDLE_GPU(FuncAttributes) attributes_of(const void* function) {
    HEDDLE_GPU(FuncAttributes) attributes{};
    check(HEDDLE_GPU(FuncGetAttributes)(&attributes, function), "cannot load a kernel for this GPU's architecture");
    return attributes;
  }

  /// Opts in to large local memory when a launch first needs it.
  bool allow_local_memory(std::size_t bytes) {
    if (bytes <= allowed_local_bytes_) return true;
    const std::size_t available = device_.info.max_local_memory - own_local_bytes_;
    if (bytes > available) return false;
    check(HEDDLE_GPU(FuncSetAttribute)(function_, HEDDLE_GPU(FuncAttributeMaxDynamicSharedMemorySize),
                                       static_cast<int>(available)),
          "cannot opt in to large local memory");
    allowed_local_bytes_ = available;
    return true;
  }

  const gpu_device& device_;
  void* older_ = nullptr;  ///< the same kernel on another device
  const void* function_;
  launch_shortcut shortcut_;
  std::uint32_t max_group_size_, registers_;
  std::size_t stack_bytes_, own_local_bytes_;
  std::atomic<std::size_t> allowed_local_bytes_;
};

}  // namespace heddle::detail::HEDDLE_GPU_NAMESPACE
