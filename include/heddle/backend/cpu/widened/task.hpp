// The item form on a CPU, where the plug-in turns the code of one item into that of a whole group.
#pragma once

#include <heddle/backend/cpu/fibers/task.hpp>
#include <heddle/backend/cpu/widened/kernel.hpp>

namespace heddle::detail::cpu {

template <std::uint32_t Width, class Shape, class Body>
struct widened_task final : group_task<widened_task<Width, Shape, Body>, Shape, Body> {
  static constexpr int n = Shape::dimensions;
  static constexpr bool may_suspend = false;

  using group_task<widened_task, Shape, Body>::group_task;

  static constexpr std::uint32_t fixed_along(int axis) {
    if constexpr (Shape::is_fixed) return lesser(along(axis, Shape::extents()), Shape::capacity);
    else return axis < n ? 0 : 1;
  }
  static constexpr kernel_description description{Width,          Shape::capacity, fixed_along(0),
                                                  fixed_along(1), fixed_along(2),  vector_math_version};

  static void item(const widened_task& self, const id<n>& group, std::byte* local, item_group_state* fibers,
                   std::uint32_t nx, std::uint32_t ny, std::uint32_t nz, std::uint32_t x, std::uint32_t y,
                   std::uint32_t z, std::uint32_t linear) {
    const team<fiber_backend<Width>, Shape> items{{fibers}, Shape{from_axes<range<n>>(nx, ny, nz)}, linear};
    self.body(items, group, self.groups, from_axes<id<n>>(n == 1 ? linear : x, y, z), local);
  }

  template <row_lengths Rows>
  struct version {
    template <isa Isa>
    HEDDLE_DETAIL_FN static void execute([[maybe_unused]] const parallel_task* task, [[maybe_unused]] std::size_t first,
                                         [[maybe_unused]] std::size_t last, [[maybe_unused]] std::byte* local) {
      if constexpr (Isa >= least_widened_isa) {
        const auto& self = static_cast<const widened_task&>(*task);
        const range<n> extents = self.shape.extents();
        item_states states;
        states.size = self.shape.size(), states.width = Width;
        for (id<n> group = delinearize(first, self.groups); first < last; ++first, advance(group, self.groups)) {
          if constexpr (widened_task::looks_ahead) self.ahead.prefetch(group);
          states.group = first;
          heddle_run_group(reinterpret_cast<const void*>(&item), &description, Rows, &self, &group, local, &states,
                           along(0, extents), along(1, extents), along(2, extents));
        }
      }
    }
  };

  static parallel_task::entry entry_for([[maybe_unused]] const Shape& shape,
                                        [[maybe_unused]] std::uint32_t row_multiple) {
    if constexpr (!Shape::is_fixed) {
      if (along(0, shape.extents()) % row_multiple != 0) return entry_of<version<row_lengths::any>>();
    }
    return entry_of<version<row_lengths::whole_vectors>>();
  }
};

/// Submits the fastest task for an item-form kernel. The plug-in answers with a constant, so the others cost no code.
template <std::uint32_t Width, class Shape, class Body>
void submit_items(const queue& q, const launch_info& info, const range<Shape::dimensions>& groups, const Shape& shape,
                  const Body& body) {
  using on_fibers = fiber_task<Width, Shape, Body>;
#ifdef HEDDLE_DETAIL_WIDENS
  using widened = widened_task<Width, Shape, Body>;
  if (const auto multiple = heddle_row_multiple(reinterpret_cast<const void*>(&widened::item), &widened::description)) {
    if constexpr (least_widened_isa != isa::baseline) {
      if (best_isa() == isa::baseline) {
        return cpu::submit(q, new on_fibers{info, groups, shape, body, entry_of<on_fibers, isa::baseline>()});
      }
    }
    return cpu::submit(q, new widened{info, groups, shape, body, widened::entry_for(shape, multiple)});
  }
#endif
  cpu::submit(q, new on_fibers{info, groups, shape, body, entry_of<on_fibers>()});
}

}  // namespace heddle::detail::cpu
