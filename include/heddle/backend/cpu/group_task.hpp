// What the two cooperative forms share on a CPU: the walk over the groups of a launch.
#pragma once

#include <heddle/backend/cpu/lookahead.hpp>
#include <heddle/backend/cpu/task.hpp>
#include <heddle/backend/cpu/vector_loops.hpp>

namespace heddle::detail::cpu {

template <class Shape, class Body>
struct group_task : parallel_task {
  static constexpr int dimensions = Shape::dimensions;
  static constexpr bool looks_ahead = dimensions == 3;

  group_task(const plan& work, const range<dimensions>& count, const Shape& size, const Body& kernel)
      : parallel_task{work}, groups{count}, shape{size}, body{kernel} {
    if constexpr (looks_ahead) {
      body.for_each_argument([&](const auto& argument) { ahead.consider(argument, count, size.extents()); });
    }
  }

  /// Calls `run(body, shape, groups, group, its linear id, its global ids)` for the groups in [first, last). The first
  /// three are local copies.
  template <isa Isa, class Run>
  HEDDLE_DETAIL_FN void for_each_group(std::size_t first, std::size_t last, const Run& run) const {
    constexpr std::size_t group_limit = SIZE_MAX / 4 / max_group_items + 1;  // under it, global ids cannot wrap
    Body kernel = body;
    Shape size = hint::small_extents(shape);
    range<dimensions> count = groups;
    for (id<dimensions> group = delinearize(first, count); first < last; ++first, advance(group, count)) {
      if constexpr (dimensions == 1) group[0] = hint::below<group_limit>(first);
      if constexpr (looks_ahead) ahead.prefetch(group);
      const std::size_t origin = group[dimensions - 1] * size.extents()[dimensions - 1];
      if constexpr (dimensions == 1 && guards_are_slow<Isa>) {
        // A second copy of the kernel, without its guards, for the groups that pass them all.
        if (const std::size_t bound = kernel.least_bound(); origin + size.size() <= bound) {
          run(kernel, size, count, group, first, global_ids{origin, bound});
          continue;
        }
      }
      run(kernel, size, count, group, first, global_ids{origin, SIZE_MAX});
    }
  }

  range<dimensions> groups;
  Shape shape;
  Body body;
  [[no_unique_address]] std::conditional_t<looks_ahead, lookahead, std::false_type> ahead;
};

}  // namespace heddle::detail::cpu
