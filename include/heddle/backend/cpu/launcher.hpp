// The CPU back end. Each form of kernel has a task of its own: flat/, loops/ for the group form, and for the item
// form widened/ or fibers/.
#pragma once

#include <heddle/backend/cpu/flat/task.hpp>
#include <heddle/backend/cpu/loops/task.hpp>
#include <heddle/backend/cpu/widened/task.hpp>

namespace heddle::detail::cpu {

struct launcher {
  static constexpr std::string_view name = "cpu";
  static constexpr bool runs_device_code = false;

  // A GPU compiler's device pass would only check and then drop this code, so it does not see it.

  template <int N, class Body>
  static void launch_flat([[maybe_unused]] const queue& q, [[maybe_unused]] const launch_info& info,
                          [[maybe_unused]] const range<N>& items, [[maybe_unused]] const Body& body) {
#ifndef HEDDLE_DETAIL_DEVICE_PASS
    cpu::submit(q, new flat_task<N, Body>{info, items, body});
#endif
  }

  template <kernel_form Form, std::uint32_t Width, class Shape, class Body>
  static void launch([[maybe_unused]] const queue& q, [[maybe_unused]] const launch_info& info,
                     [[maybe_unused]] const range<Shape::dimensions>& groups, [[maybe_unused]] const Shape& shape,
                     [[maybe_unused]] const Body& body) {
#ifndef HEDDLE_DETAIL_DEVICE_PASS
    constexpr std::uint32_t width = Width == 0 ? default_width : Width;
    if constexpr (Form == kernel_form::item) submit_items<width>(q, info, groups, shape, body);
    else cpu::submit(q, new loop_task<width, Shape, Body>{info, groups, shape, body});
#endif
  }
};

}  // namespace heddle::detail::cpu
