// The kernel entry and launch on SYCL devices.
#pragma once

#include <heddle/backend/gpu/flat_as_items.hpp>
#include <heddle/backend/sycl/backend.hpp>
#include <heddle/backend/sycl/runtime.hpp>
#include <heddle/core/local_memory.hpp>

namespace heddle::detail::sycl_backend {

struct alignas(max_local_alignment) local_block {
  std::byte bytes[max_local_alignment];
};

template <class Body>
inline constexpr bool is_flat = false;
template <int N, class Body>
inline constexpr bool is_flat<flat_as_items<N, Body>> = true;

/// Whether a group is launched as its rows, which shows the vectoriser of a CPU device that neighbours touch
/// neighbours. Devices cut sub-groups at the end of a row, so otherwise it is launched as one long row.
template <class Shape, class Body>
constexpr bool keeps_rows(std::uint32_t width) {
  if constexpr (Shape::is_fixed) return Shape::extents()[Shape::dimensions - 1] % width == 0;
  else return Shape::dimensions == 1 || is_flat<Body>;
}

template <unsigned long long File, bool IsCooperative, std::uint32_t DemandedWidth, class Shape, class Body>
struct kernel : ext::kernel_properties<IsCooperative> {
  static constexpr std::uint32_t width = ext::width<DemandedWidth>;

  gpu::grid_part part;
  Shape shape;
  Body body;
  sycl::local_accessor<local_block> local_memory;

  // DPC++ 2025 warns of any attribute beside any property, though these two do not conflict.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wignored-attributes"
  [[sycl::reqd_sub_group_size(width)]] void operator()([[maybe_unused]] sycl::nd_item<3> native) const {
#ifdef HEDDLE_DETAIL_DEVICE_PASS
    constexpr int n = Shape::dimensions;
    id<n> group;
    range<n> groups;
    for (int d = 0; d < n; ++d) {
      group[d] = (d == n - 1 ? 0 : part.first[n - 1 - d]) + native.get_group(3 - n + d);
      groups[d] = part.groups[n - 1 - d];
    }
    auto* const local = reinterpret_cast<std::byte*>(&local_memory[0]);
    simt_state state{.root_memory = part.root_memory};
    using primitives = backend<width, keeps_rows<Shape, Body>(width)>;
    const team<primitives, Shape> all{
        {{}, &state, local, static_cast<std::uint32_t>(local_memory.byte_size())}, shape, primitives::item(shape)};
    body(all, group, groups, primitives::local_id(shape), local);
#endif
  }
#pragma clang diagnostic pop
};

/// `File` keeps the names of this file's kernels apart from those of others.
template <unsigned long long File, bool IsCooperative>
struct basic_launcher {
  static constexpr std::string_view name = "sycl";
  static constexpr bool runs_device_code = true;

  template <int N, class Body>
  static void launch_flat(const queue& q, const launch_info& info, const range<N>& items, const Body& body) {
    launch_flat_as_items<basic_launcher>(q, info, items, body);
  }

  template <kernel_form Form, std::uint32_t Width, class Shape, class Body>
  static void launch(const queue& q, const launch_info& info, const range<Shape::dimensions>&, const Shape& shape,
                     const Body& body) {
    if constexpr (IsCooperative) {
      require_resident(info, q.get_device().info(), limits<Form, Width>(q, info, shape, body).resident_groups);
    }
    const std::uint32_t width = Width != 0 ? Width : q.get_device().info().default_sub_group_size;
    const std::size_t columns = keeps_rows<Shape, Body>(width) ? shape.extents()[Shape::dimensions - 1] : shape.size();
    const std::size_t blocks = ceil_div(info.local_bytes, sizeof(local_block));
    sycl_backend::submit(
        q, info, columns, [=](sycl::handler& commands, const gpu::grid_part& part, const sycl::nd_range<3>& items) {
          const sycl::local_accessor<local_block> local{blocks, commands};
          commands.parallel_for(items, kernel<File, IsCooperative, Width, Shape, Body>{{}, part, shape, body, local});
        });
  }

  template <kernel_form Form, std::uint32_t Width, class Shape, class Body>
  static kernel_limits limits(const queue& q, const launch_info& info, const Shape&, const Body&) {
    static_cast<void>(&launch<Form, Width, Shape, Body>);  // only a launch makes the compiler emit the kernel
    return sycl_backend::limits(q, info, sycl::get_kernel_id<kernel<File, IsCooperative, Width, Shape, Body>>());
  }
};

template <unsigned long long File>
struct launcher : basic_launcher<File, false> {
  using cooperative = basic_launcher<File, true>;
};

}  // namespace heddle::detail::sycl_backend
