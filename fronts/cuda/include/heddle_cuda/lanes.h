// Reductions and scans of any type and operator within a warp, for cooperative groups and CUB.
#pragma once

#include <cuda_runtime.h>

namespace heddle::detail::cuda_front {

/// Consecutive lanes, of which the caller is one. `size` is at most 32.
struct lane_run {
  unsigned first, size;

  HEDDLE_CUDA_DEVICE unsigned mask() const { return ~0U >> (32 - size) << first; }
  HEDDLE_CUDA_DEVICE unsigned count() const { return size; }
  HEDDLE_CUDA_DEVICE unsigned rank() const { return lane() - first; }
  HEDDLE_CUDA_DEVICE unsigned lane_of(unsigned rank) const { return first + rank; }
  HEDDLE_CUDA_DEVICE unsigned ranks_of(unsigned lanes) const { return lanes >> first; }
};

/// The caller's part of a warp that is cut into runs of `size`, a power of two.
HEDDLE_CUDA_DEVICE lane_run aligned_run(unsigned size) { return {lane() & ~(size - 1), size}; }

/// Any lanes, of which the caller is one.
struct lane_set {
  unsigned lanes;

  HEDDLE_CUDA_DEVICE unsigned mask() const { return lanes; }
  HEDDLE_CUDA_DEVICE unsigned count() const { return __popc(lanes); }
  HEDDLE_CUDA_DEVICE unsigned rank() const { return __popc(lanes & ((1U << lane()) - 1)); }
  HEDDLE_CUDA_DEVICE unsigned lane_of(unsigned rank) const { return __fns(lanes, 0, rank + 1); }
  HEDDLE_CUDA_DEVICE unsigned ranks_of(unsigned some) const {
    unsigned ranks = 0;
    for (unsigned rest = lanes, rank = 0; rest != 0; rest &= rest - 1, ++rank)
      ranks |= ((some & rest & -rest) != 0) << rank;
    return ranks;
  }
};

/// The value of the member with that rank, or the caller's own if there is none.
template <class Lanes, class T>
HEDDLE_CUDA_DEVICE T from_rank(const Lanes& lanes, const T& value, unsigned rank) {
  return shuffle(lanes.mask(), value, rank < lanes.count() ? lanes.lane_of(rank) : lane());
}

template <class Lanes, class T, class Op>
HEDDLE_CUDA_DEVICE T inclusive_scan(const Lanes& lanes, T value, Op&& op) {
#pragma unroll
  for (unsigned distance = 1; distance < warpSize; distance *= 2) {
    if (distance >= lanes.count()) break;
    const T earlier = from_rank(lanes, value, lanes.rank() - distance);
    if (lanes.rank() >= distance) value = op(earlier, value);
  }
  return value;
}

/// The first `valid` members' values combined. Only the first member gets the result.
template <class Lanes, class T, class Op>
HEDDLE_CUDA_DEVICE T reduce_to_first(const Lanes& lanes, T value, Op&& op, unsigned valid) {
#pragma unroll
  for (unsigned distance = 1; distance < warpSize; distance *= 2) {
    if (distance >= lanes.count()) break;
    const T later = from_rank(lanes, value, lanes.rank() + distance);
    if (lanes.rank() + distance < valid) value = op(value, later);
  }
  return value;
}

}  // namespace heddle::detail::cuda_front
