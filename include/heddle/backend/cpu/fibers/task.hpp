// The item form on a CPU. A group's items run in a plain loop until one first waits, and from then on as fibers.
#pragma once

#include <heddle/backend/cpu/fibers/backend.hpp>
#include <heddle/backend/cpu/group_task.hpp>

namespace heddle::detail::cpu {

template <std::uint32_t Width, class Shape, class Body>
struct fiber_task final : group_task<fiber_task<Width, Shape, Body>, Shape, Body> {
  static constexpr int n = Shape::dimensions;
  static constexpr bool may_suspend = true;
  using fiber_team = team<fiber_backend<Width>, Shape>;

  using group_task<fiber_task, Shape, Body>::group_task;

  /// What a fiber needs to start one more item of a group.
  struct running_group : item_group_state {
    const fiber_task* task;
    id<n> position;
    std::byte* local;

    template <isa>
    HEDDLE_DETAIL_FN static void execute(const assignment& next) {
      while (item_group_state* const state = next.group) {
        const auto& self = static_cast<const running_group&>(*state);
        const fiber_task& task = *self.task;
        task.body(fiber_team{{state}, task.shape, next.item}, self.position, task.groups,
                  local_id_of(task.shape, next.item), self.local);
        end_item(*state);
      }
    }
  };

  template <isa Isa>
  HEDDLE_DETAIL_FN void run_group(const Body& body, const Shape& shape, const range<n>& groups, const id<n>& group,
                                  std::size_t linear_id, global_ids ids, std::byte* local) const {
    // A kernel that never waits never shows `state` to the runtime, and the tests of it compile to nothing.
    constexpr auto run_items = compiled_for<Isa>::template call<running_group, const assignment&>;
    running_group state{{run_items, linear_id, shape.size(), Width}, this, group, local};
    for_each_item(shape.extents(), ids, [&](const id<n>& position, std::uint32_t item) {
      if (state.fibers == nullptr) body(fiber_team{{&state}, shape, item}, group, groups, position, local);
    });
    if (state.fibers != nullptr) finish_group(state);
  }
};

}  // namespace heddle::detail::cpu
