// The kernel entry and launch that CUDA and HIP share. `Vendor` gives its `name` and its `backend` of primitives.
#pragma once

#include <heddle/backend/gpu/flat_as_items.hpp>
#include <heddle/backend/gpu/runtime.hpp>
#include <heddle/backend/intrinsics.hpp>
#include <heddle/collective/simt/collectives.hpp>
#include <heddle/core/local_memory.hpp>

namespace heddle::detail::gpu {

/// The primitives that are the same words in both dialects.
struct common_backend {
  static constexpr execution runs_on = execution::lanes;
  using collectives = simt_collectives;

  simt_state* state;

  __device__ static void barrier() { __syncthreads(); }
  __device__ static std::uint32_t counting_barrier(bool predicate) {
    return static_cast<std::uint32_t>(__syncthreads_count(predicate));
  }
  HEDDLE_DETAIL_FN static void wait_for_copy(pending_copy copy) { target::wait_for_copy(copy); }

  /// Local memory that only kernels which call this have.
  template <class T, std::size_t Count>
  __device__ static T* scratch() {
    alignas(T) alignas(16) __shared__ unsigned char bytes[Count * sizeof(T)];
    return reinterpret_cast<T*>(bytes);
  }
};

/// A vendor's `backend` in a compiler pass whose code could never run the kernel, and so need not compile it.
struct no_code;

/// Groups are launched in one dimension, so that sub-groups follow the local linear id.
template <class Backend, class Shape, class Body>
__device__ __forceinline__ void run_item(const grid_part& part, const Shape& shape, const Body& body) {
  extern __shared__ __attribute__((aligned(max_local_alignment))) std::byte local_memory[];
  constexpr int n = Shape::dimensions;
  const unsigned block[3] = {blockIdx.x, blockIdx.y, blockIdx.z};
  id<n> group;
  range<n> groups;
  HEDDLE_UNROLL
  for (int d = 0; d < n; ++d) {
    group[d] = part.first[n - 1 - d] | block[n - 1 - d];  // no carry: parts are cut at powers of two
    groups[d] = part.groups[n - 1 - d];
  }
  const std::uint32_t item = threadIdx.x;
  __builtin_assume(item < Shape::capacity);
  simt_state state;
  body(team<Backend, Shape>{{{&state}}, shape, item}, group, groups, local_id_of(shape, item), local_memory);
}

template <std::same_as<no_code>, class Shape, class Body>
__device__ void run_item(const grid_part&, const Shape&, const Body&) {}

template <class Vendor, class Shape, class Body>
__global__ void __launch_bounds__(Shape::capacity) fixed_size_kernel(grid_part part, Shape shape, Body body) {
  run_item<typename Vendor::backend>(part, shape, body);
}

/// A type, as the value may differ between a file's passes, and a kernel's name may not.
template <class Vendor, class Shape, class Body>
struct occupancy_bound {
  static constexpr std::uint32_t value = Vendor::occupancy_bound(Shape::capacity, occupancy_of<Body>);
};

template <class Vendor, class Shape, class Body, class Bound = occupancy_bound<Vendor, Shape, Body>>
__global__ void __launch_bounds__(Shape::capacity, Bound::value)
    occupying_kernel(grid_part part, Shape shape, Body body) {
  run_item<typename Vendor::backend>(part, shape, body);
}

template <class Vendor, class Shape, class Body>
__global__ void any_size_kernel(grid_part part, Shape shape, Body body) {
  run_item<typename Vendor::backend>(part, shape, body);
}

/// Static, or all shared libraries that have such a kernel would share the first one's `point`.
template <class Vendor, std::uint32_t Width, class Shape, class Body>
static entry_point& entry() {
  void (*kernel)(grid_part, Shape, Body) = nullptr;
  if constexpr (Width == 0 || Vendor::may_have_width(Width)) {  // check_launch has refused the others
    if constexpr (occupancy_of<Body> != 0) kernel = occupying_kernel<Vendor, Shape, Body>;
    else if constexpr (Shape::is_fixed) kernel = fixed_size_kernel<Vendor, Shape, Body>;
    else kernel = any_size_kernel<Vendor, Shape, Body>;
  }
  static entry_point point{reinterpret_cast<const void*>(kernel)};
  return point;
}

template <class Vendor>
struct launcher {
  static constexpr std::string_view name = Vendor::name;
  static constexpr bool runs_device_code = true;

  template <int N, class Body>
  static void launch_flat(const queue& q, const launch_info& info, const range<N>& items, const Body& body) {
    launch_flat_as_items<launcher>(q, info, items, body);
  }

  template <kernel_form, std::uint32_t Width, class Shape, class Body>
  static void launch(const queue& q, const launch_info& info, const range<Shape::dimensions>&, const Shape& shape,
                     const Body& body) {
    gpu::launch(q, info, entry<Vendor, Width, Shape, Body>(), &shape, &body);
  }

  template <kernel_form, std::uint32_t Width, class Shape, class Body>
  static kernel_limits limits(const queue& q, const launch_info& info, const Shape&, const Body&) {
    return gpu::limits(q, info, entry<Vendor, Width, Shape, Body>());
  }
};

}  // namespace heddle::detail::gpu
