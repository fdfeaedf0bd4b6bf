// The group form on a CPU: one call of the kernel for each group.
#pragma once

#include <heddle/backend/cpu/group_task.hpp>
#include <heddle/backend/cpu/loops/backend.hpp>

namespace heddle::detail::cpu {

template <std::uint32_t Width, class Shape, class Body>
struct loop_task final : group_task<Shape, Body> {
  static constexpr int n = Shape::dimensions;

  loop_task(const launch_info& info, const range<n>& groups, const Shape& shape, const Body& body)
      : group_task<Shape, Body>{{info.signature, entry_of<loop_task>(), groups.size()}, groups, shape, body} {}

  template <isa Isa>
  HEDDLE_DETAIL_FN static void execute(const parallel_task* task, std::size_t first, std::size_t last,
                                       std::byte* local) {
    local = hint::unaliased(local);
    const auto run = [&](const Body& body, const Shape& shape, const range<n>& groups, const id<n>& group, std::size_t,
                         global_ids ids) HEDDLE_DETAIL_FLATTEN {
      loop_state state{.count = shape.size()};
      body(team<loop_backend<Width>, Shape>{{&state, ids}, shape}, group, groups, {}, local);
    };
    static_cast<const loop_task&>(*task).template for_each_group<Isa>(first, last, run);
  }
};

}  // namespace heddle::detail::cpu
