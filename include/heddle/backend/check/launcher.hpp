// Hands a kernel to the checker, which runs it item by item. It is flattened, so that fewer of its variables lie in
// memory, where each access costs a call.
#pragma once

#include <heddle/backend/check/backend.hpp>

namespace heddle::detail::check {

/// A flat kernel's items are run in batches of the largest group's size, but share no barrier and no scope.
template <int N, class Body>
struct flat_kernel final : kernel {
  flat_kernel(const launch_info& info, const range<N>& items, const Body& body)
      : kernel{{info.signature, kernel_form::flat, items.size(), max_group_items, 1, sizeof(flat_kernel), info.groups,
                info.group_size}},
        extents{items},
        body{body} {}

  [[gnu::flatten]] void run_item(std::size_t batch, std::uint32_t item) const override {
    body(delinearize(batch * max_group_items + item, extents));
  }

  range<N> extents;
  Body body;
};

template <kernel_form Form, std::uint32_t Width, class Shape, class Body>
struct group_kernel final : kernel {
  group_kernel(const launch_info& info, const range<Shape::dimensions>& count, const Shape& size, const Body& body)
      : kernel{{info.signature, Form, count.size() * size.size(), size.size(), Width, sizeof(group_kernel), info.groups,
                info.group_size, info.is_cooperative}},
        groups{count},
        shape{size},
        body{body} {}

  [[gnu::flatten]] void run_item(std::size_t group, std::uint32_t item) const override {
    body(team<backend<Width>, Shape>{{}, shape, item}, delinearize(group, groups), groups, local_id_of(shape, item),
         nullptr);
  }

  range<Shape::dimensions> groups;
  Shape shape;
  Body body;
};

struct launcher {
  static constexpr std::string_view name = "check";
  static constexpr bool runs_device_code = false;

  template <int N, class Body>
  static void launch_flat(const queue& q, const launch_info& info, const range<N>& items, const Body& body) {
    check::submit(q, std::make_unique<flat_kernel<N, Body>>(info, items, body));
  }

  template <kernel_form Form, std::uint32_t Width, class Shape, class Body>
  static void launch(const queue& q, const launch_info& info, const range<Shape::dimensions>& groups,
                     const Shape& shape, const Body& body) {
    if constexpr (Width != 0) {
      check::submit(q, std::make_unique<group_kernel<Form, Width, Shape, Body>>(info, groups, shape, body));
    } else if (default_width() == 64) {
      launch<Form, 64>(q, info, groups, shape, body);
    } else {
      launch<Form, 32>(q, info, groups, shape, body);
    }
  }
};

}  // namespace heddle::detail::check
