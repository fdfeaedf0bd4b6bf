// What the two cooperative forms share on a CPU: the walk over the groups of a launch.
#pragma once

#include <heddle/backend/cpu/lookahead.hpp>
#include <heddle/backend/cpu/task.hpp>
#include <heddle/backend/cpu/vector_loops.hpp>

namespace heddle::detail::cpu {

/// `Form` derives from it. Its `run_group` is given local copies of the three members, and runs one group.
template <class Form, class Shape, class Body>
struct group_task : parallel_task {
  static constexpr int dimensions = Shape::dimensions;
  static constexpr bool looks_ahead = dimensions == 3;

  group_task(const launch_info& info, const range<dimensions>& count, const Shape& size, const Body& kernel,
             entry run_groups = entry_of<Form>())
      : parallel_task{{info.signature, run_groups, count.size(), Form::may_suspend ? size.size() : 0, cpu_stack_size(),
                       info.is_cooperative, info.local_bytes}},
        groups{count},
        shape{size},
        body{kernel} {
    if constexpr (looks_ahead) {
      body.for_each_argument([&](const auto& argument) { ahead.consider(argument, count, size.extents()); });
    }
  }

  template <isa Isa>
  HEDDLE_DETAIL_FN static void execute(const parallel_task* task, std::size_t first, std::size_t last,
                                       std::byte* local) {
    constexpr std::size_t group_limit = SIZE_MAX / 4 / max_group_items + 1;  // under it, global ids cannot wrap
    if constexpr (!Form::may_suspend) local = hint::unaliased(local);
    const auto& self = static_cast<const Form&>(*task);
    Body body = self.body;
    Shape shape = hint::small_extents(self.shape);
    range<dimensions> groups = self.groups;
    for (id<dimensions> group = delinearize(first, groups); first < last; ++first, advance(group, groups)) {
      if constexpr (dimensions == 1) group[0] = hint::below<group_limit>(first);
      if constexpr (looks_ahead) self.ahead.prefetch(group);
      const auto run = [&](global_ids ids) HEDDLE_DETAIL_FLATTEN {
        self.template run_group<Isa>(body, shape, groups, group, first, ids, local);
      };
      const std::size_t origin = group[dimensions - 1] * shape.extents()[dimensions - 1];
      if constexpr (dimensions == 1 && guards_are_slow<Isa>) {
        // A second copy of the kernel, without its guards, for the groups that pass them all.
        if (const std::size_t bound = body.least_bound(); origin + shape.size() <= bound) {
          run({origin, bound});
          continue;
        }
      }
      run({origin, SIZE_MAX});
    }
  }

  range<dimensions> groups;
  Shape shape;
  Body body;
  [[no_unique_address]] std::conditional_t<looks_ahead, lookahead, std::false_type> ahead;
};

}  // namespace heddle::detail::cpu
