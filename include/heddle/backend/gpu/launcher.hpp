// The kernel entry and launch that CUDA and HIP share. `Vendor` gives its `name` and its `backend` of primitives.
#pragma once

#include <heddle/backend/gpu/coarse_flat.hpp>
#include <heddle/backend/gpu/root_barrier.hpp>
#include <heddle/backend/gpu/runtime.hpp>
#include <heddle/backend/intrinsics.hpp>
#include <heddle/collective/simt/collectives.hpp>
#include <heddle/core/local_memory.hpp>

namespace heddle::detail::gpu {

/// The primitives that are the same words in both dialects.
struct common_backend : root_primitives {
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
  [[maybe_unused]] simt_state state{.root_memory = part.root_memory};
  body(team<Backend, Shape>{{{{}, &state}}, shape, item}, group, groups, local_id_of(shape, item), local_memory);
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

/// The views' addresses are parameters, as nvcc 13.0 heeds `__restrict__` only there; g++ 12 mishandles their pack.
///
/// It would also let the compiler move accesses across the body's fences. So this kernel shows whether it has any: only
/// then can `unwritten` seem to change, and only then does the kernel keep local memory of its own.
template <class Vendor, class Shape, class Body>
__global__ void __launch_bounds__(flat_group_items)
    coarse_kernel(grid_part part, Shape shape, Body body, void* __restrict__ v0, void* __restrict__ v1,
                  void* __restrict__ v2, void* __restrict__ v3, void* __restrict__ v4, void* __restrict__ v5,
                  void* __restrict__ v6, void* __restrict__ v7) {
  extern __shared__ unsigned unwritten[];
  const unsigned before = unwritten[0];
  void* const views[most_coarse_views] = {v0, v1, v2, v3, v4, v5, v6, v7};
  run_item<typename Vendor::backend>(part, shape, body.with_views_at(views));
  if (unwritten[0] != before) {
    __shared__ volatile unsigned has_fences;
    has_fences = has_fences + 1;
  }
}

/// Launches the kernel with several items a thread if that is safe and pays, and says whether it did.
template <class Vendor, int N, class Body>
static bool launch_coarse(const queue& q, const launch_info& info, coarse_flat<N, Body> work) {
  using group_shape = shape<flat_group<N>>;
  const device own_device = q.get_device();
  if (!work.pays_on(own_device.info()) || !work.is_safe()) return false;
  const auto kernel = coarse_kernel<Vendor, group_shape, coarse_flat<N, Body>>;
  static entry_point coarse{reinterpret_cast<const void*>(kernel)};
  // With up to 32 registers a GPU runs as many threads as it can, so a heavy kernel loses nothing.
  const kernel_needs own = needs(q, coarse), plain = needs(q, entry<Vendor, 0, group_shape, flat_as_items<N, Body>>());
  if (own.local_bytes != 0 || own.stack_bytes > plain.stack_bytes || own.registers > 32) return false;

  group_shape size{work.group_size()};
  auto views = work.view_addresses();
  void* arguments[3 + most_coarse_views]{nullptr, &size, &work};
  for (std::size_t i = 0; i < most_coarse_views; ++i) arguments[3 + i] = static_cast<void*>(&views[i]);
  gpu::launch(q, {info.signature, work.group_count(), size.extents()}, coarse, arguments);
  return true;
}

template <class Vendor>
struct launcher {
  static constexpr std::string_view name = Vendor::name;
  static constexpr bool runs_device_code = true;

  template <int N, class Body>
  static void launch_flat(const queue& q, const launch_info& info, const range<N>& items, const Body& body) {
    if constexpr (Vendor::has_coarse_kernels && coarse_flat<N, Body>::applies) {
      if (launch_coarse<Vendor>(q, info, coarse_flat<N, Body>{items, body})) return;
    }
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
