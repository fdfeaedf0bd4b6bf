// The group form on a CPU: one call of the kernel for each group.
#pragma once

#include <heddle/backend/cpu/group_task.hpp>
#include <heddle/backend/cpu/loops/backend.hpp>

namespace heddle::detail::cpu {

template <std::uint32_t Width, class Shape, class Body>
struct loop_task final : group_task<loop_task<Width, Shape, Body>, Shape, Body> {
  static constexpr int n = Shape::dimensions;
  static constexpr bool may_suspend = false;

  using group_task<loop_task, Shape, Body>::group_task;

  template <isa>
  HEDDLE_DETAIL_FN static void run_group(const Body& body, const Shape& shape, const range<n>& groups,
                                         const id<n>& group, std::size_t, global_ids ids, std::byte* local) {
    loop_state state{.count = shape.size()};
    body(team<loop_backend<Width>, Shape>{{&state, ids}, shape}, group, groups, {}, local);
  }
};

}  // namespace heddle::detail::cpu
