// A CUDA kernel as one of heddle's, in the item form.
#pragma once

#include <heddle/backend/cpu/fibers/item_context.hpp>
#include <heddle/heddle.hpp>

#include "device/launch.hpp"

#ifdef HEDDLE_DETAIL_CHECKED
#include <heddle/backend/check/front.hpp>
#endif

#ifdef HEDDLE_DETAIL_PASS
#include <heddle/backend/cpu/widened/markers.hpp>
#define HEDDLE_CUDA_IF_WIDENED(...) \
  if (cpu::heddle_is_widened()) __VA_ARGS__
#else
#define HEDDLE_CUDA_IF_WIDENED(...)
#endif

namespace heddle::detail::cuda_front {

inline constexpr std::uint32_t warp_size = 32;

#ifdef HEDDLE_DETAIL_CHECKED
using block_backend = check::backend<warp_size>;
#else
using block_backend = cpu::fiber_backend<warp_size>;
#endif

/// Collectives need only linear ids, so one type serves blocks of any shape.
using block_team = team<block_backend, shape<range<1>>>;

/// All that device code can ask about the running thread. In a widened kernel it never reaches memory.
struct thread {
  block_team block;
  uint3 built_ins[4];  ///< threadIdx, blockIdx, blockDim and gridDim
  std::byte* shared;
  std::uint32_t static_shared_bytes, dynamic_shared_bytes;
  bool is_cooperative;
};

HEDDLE_DETAIL_FN const thread& this_thread() { return *static_cast<const thread*>(cpu::item_context()); }

/// Runs `Body::run(work)` as a thread of a block that has at most N dimensions. heddle's last dimension is CUDA's x.
/// A grid's further dimensions are folded into the first.
template <int N, class Body>
struct cuda_kernel {
  launch work;

  template <class Item>
  HEDDLE_DETAIL_FN void operator()(const Item& item, [[maybe_unused]] view<std::byte> shared = {}) const {
    cpu::use_cuda_rules();
    HEDDLE_DETAIL_CHECK(use_cuda_rules());
    const auto group = item.get_group();
    const auto& own = team_of(group);
    thread self{{own.backend, shape<range<1>>{range<1>{own.size()}}, own.item},
                {thread_index(item.get_local_id()), block_index(group.get_group_id()),
                 block_size(item.get_local_range()), work.grid},
                shared.data(),
                work.static_shared_bytes,
                work.dynamic_shared_bytes,
                work.is_cooperative};
    cpu::set_item_context(&self);
    Body::run(work);
  }

  template <class Position>
  HEDDLE_DETAIL_FN static uint3 reversed(const Position& position, unsigned beyond) {
    uint3 result{static_cast<unsigned>(position[N - 1]), beyond, beyond};
    if constexpr (N > 1) result.y = static_cast<unsigned>(position[N - 2]);
    if constexpr (N > 2) result.z = static_cast<unsigned>(position[N - 3]);
    return result;
  }
  HEDDLE_DETAIL_FN static uint3 thread_index(const id<N>& position) { return reversed(position, 0); }
  HEDDLE_DETAIL_FN static uint3 block_size(const range<N>& extents) { return reversed(extents, 1); }

  HEDDLE_DETAIL_FN uint3 block_index(const id<N>& position) const {
    uint3 index = reversed(position, 0);
    if constexpr (N == 1) {
      if (position[0] < work.grid.x) return index;
      index = {static_cast<unsigned>(position[0] % work.grid.x), static_cast<unsigned>(position[0] / work.grid.x), 0};
    }
    if (N < 3 && index.y >= work.grid.y) return {index.x, index.y % work.grid.y, index.y / work.grid.y};
    return index;
  }
};

template <int N>
range<N> folded(dim3 extents) {
  if constexpr (N == 1) return range<1>{volume(extents)};
  else if constexpr (N == 2) return {std::size_t{extents.z} * extents.y, std::size_t{extents.x}};
  else return {std::size_t{extents.z}, std::size_t{extents.y}, std::size_t{extents.x}};
}

template <int N, class Body>
void launch_as(const queue& q, const char* name, const launch& work) {
  const grid blocks{folded<N>(work.grid), folded<N>(work.block), sub_group_size<warp_size>,
                    cooperative_option{work.is_cooperative}};
  const auto kernel = named(name, cuda_kernel<N, Body>{work});
#ifdef HEDDLE_DETAIL_CHECKED
  q.parallel_for(blocks, kernel);  // the checker sets each shared variable apart
#else
  q.parallel_for(blocks, kernel, local_memory<std::byte>(work.static_shared_bytes + work.dynamic_shared_bytes));
#endif
}

/// Serves any kernel, on fibers.
struct body_by_pointer {
  HEDDLE_DETAIL_FN static void run(const launch& work) { work.body(work.arguments); }
};

}  // namespace heddle::detail::cuda_front
