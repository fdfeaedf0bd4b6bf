// The group primitives of SYCL devices.
#pragma once

#include <heddle/backend/gpu/root_barrier.hpp>
#include <heddle/backend/sycl/extensions.hpp>
#include <heddle/collective/simt/collectives.hpp>

// Intel's CPU device runs unoptimised code one lane at a time, and sub-groups in divergent code then give wrong
// results.
#if defined(__SPIR__) && !defined(__OPTIMIZE__)
#error "heddle: SYCL kernels must be optimised, even in a debug build: put -Xarch_device -O2 after -O0"
#endif

namespace heddle::detail::sycl_backend {

/// A group was launched as its rows if `KeepsRows`, and otherwise as one long row.
template <std::uint32_t Width, bool KeepsRows>
struct backend : gpu::root_primitives {
  static constexpr execution runs_on = execution::lanes;
  using collectives = simt_collectives;
  static constexpr std::uint32_t width = Width;
  using mask = lane_mask<Width>;

  simt_state* state;
  const std::byte* local;
  std::uint32_t local_bytes;

  template <class Shape>
  HEDDLE_DETAIL_FN static std::uint32_t item(const Shape& shape) {
    return static_cast<std::uint32_t>(row_start(shape) + column(shape));
  }

  /// The last index comes straight from the device, with no arithmetic to hide that it counts up along the lanes.
  template <class Shape>
  HEDDLE_DETAIL_FN static id<Shape::dimensions> local_id(const Shape& shape) {
    auto position = local_id_of(shape, KeepsRows ? row_start(shape) : item(shape));
    if constexpr (Shape::dimensions == 1) {
      // This way the item's global id folds to the device's own. Only then does a CPU device turn `if (id < n)` into
      // a loop bound, instead of masking every access.
      const auto native = ext::this_item();
      position[0] = native.get_global_id(2) - native.get_group(2) * shape.extents()[0];
    } else if constexpr (KeepsRows) {
      position[Shape::dimensions - 1] = column(shape);
    }
    return position;
  }

  HEDDLE_DETAIL_FN static void barrier() { sycl::group_barrier(ext::this_group()); }
  HEDDLE_DETAIL_FN static void barrier(mask members) { ext::lane_barrier(members.bits()); }
  HEDDLE_DETAIL_FN static mask ballot(mask members, bool vote) { return to_mask(ext::ballot(members.bits(), vote)); }
  HEDDLE_DETAIL_FN static mask active_lanes() { return to_mask(ext::active_lanes()); }
  HEDDLE_DETAIL_FN static std::uint32_t shuffle(mask members, std::uint32_t word, std::uint32_t source) {
    return ext::shuffle(members.bits(), word, source % Width);
  }
  HEDDLE_DETAIL_FN static void wait_for_copy(pending_copy) { barrier(); }

  /// By address, because a CPU device has only one address space to cast to.
  HEDDLE_DETAIL_FN bool is_local(const void* address) const {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(local) < local_bytes;
  }

  template <class T, std::size_t Count>
  HEDDLE_DETAIL_FN static T* scratch() {
    struct alignas(T) storage {
      std::byte bytes[Count * sizeof(T)];
    };
    return reinterpret_cast<T*>(&ext::static_local<storage>());
  }

private:
  template <class Shape>
  HEDDLE_DETAIL_FN static std::size_t column(const Shape& shape) {
    const std::size_t x = ext::this_group().get_local_id(2);
    const std::size_t columns = KeepsRows ? shape.extents()[Shape::dimensions - 1] : shape.size();
    __builtin_assume(x < columns);
    return x;
  }

  template <class Shape>
  HEDDLE_DETAIL_FN static std::uint32_t row_start(const Shape& shape) {
    if (!KeepsRows || Shape::dimensions == 1) return 0;
    const std::size_t y = ext::this_group().get_local_id(1);
    const std::size_t columns = shape.extents()[Shape::dimensions - 1];
    if constexpr (Shape::is_fixed) __builtin_assume(y < Shape::capacity / columns);
    return static_cast<std::uint32_t>(y * columns);
  }

  HEDDLE_DETAIL_FN static mask to_mask(std::uint64_t bits) { return mask{static_cast<decltype(mask{}.bits())>(bits)}; }
};

}  // namespace heddle::detail::sycl_backend
