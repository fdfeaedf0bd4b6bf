// What launches call in the compiled SYCL runtime.
#pragma once

#include <functional>
#include <heddle/backend/gpu/runtime.hpp>
#include <heddle/backend/sycl/extensions.hpp>
#include <sycl/properties/queue_properties.hpp>

namespace heddle::detail::sycl_backend {

/// Adds the kernel for one part of a grid to a command group. A graph may keep it.
using kernel_command = std::function<void(sycl::handler&, const gpu::grid_part&, const sycl::nd_range<3>&)>;

/// Submits the whole grid, in as many parts as it takes, with each group in rows of `columns` items. Throws if this
/// kernel cannot have that group.
void submit(const queue& q, const launch_info& info, std::size_t columns, const kernel_command& command);

kernel_limits limits(const queue& q, const launch_info& info, const sycl::kernel_id& id);

}  // namespace heddle::detail::sycl_backend
