// The primitives of a barrier across a cooperative launch, over any GPU's atomics.
#pragma once

#include <heddle/backend/intrinsics.hpp>
#include <heddle/collective/team.hpp>

namespace heddle::detail::gpu {

/// Templates, so that only kernels which call them compile them.
struct root_primitives {
  /// One item of each group calls it. The groups' addends sum to 2^31, so the last to arrive flips the top bit and
  /// leaves the others ready for the next call.
  template <class Target = target>
  HEDDLE_DETAIL_FN static void wait_for_groups(std::uint32_t* counter, const group_place& place) {
    constexpr std::uint32_t top = 1U << 31;
    constexpr auto scope = memory_scope::device;
    const std::uint32_t addend = place.index == 0 ? top - static_cast<std::uint32_t>(place.count - 1) : 1;
    const auto before = Target::template fetch<atomic_op::add>(counter, addend, memory_order::release, scope);
    // Polls delay the sums that have yet to arrive, so none starts before this group's own has come back.
    for (std::uint32_t now = before + addend; ((now ^ before) & top) == 0;) {
      now = Target::load(counter, memory_order::relaxed, scope);
    }
    Target::load(counter, memory_order::acquire, scope);  // quicker than a fence
  }

  template <class Target = target>
  HEDDLE_DETAIL_FN static void fail_not_cooperative() {
    Target::fail("%s:%d: %s\n", __FILE__, __LINE__,
                 "a kernel waits for its root group, so launch it on heddle::cooperative(grid)");
  }
};

}  // namespace heddle::detail::gpu
