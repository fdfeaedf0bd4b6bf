// Cooperative groups: the grid, the block, its tiles, and lanes that run together.
#pragma once

#include <heddle_cuda/lanes.h>

#include <type_traits>

#define _CG_VERSION 1000

namespace cooperative_groups {

class thread_block {
public:
  HEDDLE_CUDA_DEVICE static void sync() { __syncthreads(); }
  HEDDLE_CUDA_DEVICE static unsigned thread_rank() { return __heddle::thread_rank(); }
  HEDDLE_CUDA_DEVICE static unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  HEDDLE_CUDA_DEVICE static unsigned size() { return num_threads(); }
  HEDDLE_CUDA_DEVICE static dim3 group_index() { return blockIdx; }
  HEDDLE_CUDA_DEVICE static dim3 thread_index() { return {threadIdx.x, threadIdx.y, threadIdx.z}; }
  HEDDLE_CUDA_DEVICE static dim3 dim_threads() { return blockDim; }
  HEDDLE_CUDA_DEVICE static dim3 group_dim() { return blockDim; }
};

class grid_group {
public:
  using number = unsigned long long;

  HEDDLE_CUDA_DEVICE static bool is_valid() { return __heddle::is_cooperative(); }
  HEDDLE_CUDA_DEVICE static void sync() { __heddle::grid_barrier(); }
  HEDDLE_CUDA_DEVICE static number block_rank() {
    return (number{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  HEDDLE_CUDA_DEVICE static number num_blocks() { return number{gridDim.z} * gridDim.y * gridDim.x; }
  HEDDLE_CUDA_DEVICE static number thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  HEDDLE_CUDA_DEVICE static number num_threads() { return num_blocks() * thread_block::size(); }
  HEDDLE_CUDA_DEVICE static number size() { return num_threads(); }
  HEDDLE_CUDA_DEVICE static dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }
  HEDDLE_CUDA_DEVICE static dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  HEDDLE_CUDA_DEVICE static dim3 block_index() { return blockIdx; }
  HEDDLE_CUDA_DEVICE static dim3 dim_blocks() { return gridDim; }
  HEDDLE_CUDA_DEVICE static dim3 group_dim() { return gridDim; }
};

namespace details {

/// A group that was cut from another.
class part {
public:
  HEDDLE_CUDA_DEVICE unsigned meta_group_rank() const { return meta_rank_; }
  HEDDLE_CUDA_DEVICE unsigned meta_group_size() const { return meta_size_; }

protected:
  HEDDLE_CUDA_DEVICE void set_place(unsigned meta_rank, unsigned meta_size) {
    meta_rank_ = meta_rank, meta_size_ = meta_size;
  }

private:
  unsigned meta_rank_, meta_size_;
};

/// What all groups within a warp do. `Self::lanes()` gives a lane_run or a lane_set.
template <class Self>
class lane_group : public part {
public:
  HEDDLE_CUDA_DEVICE void sync() const { __syncwarp(own().mask()); }
  HEDDLE_CUDA_DEVICE unsigned thread_rank() const { return own().rank(); }

  template <class T>
  HEDDLE_CUDA_DEVICE T shfl(T value, unsigned rank) const {
    return __heddle::from_rank(own(), value, rank % own().count());
  }
  template <class T>
  HEDDLE_CUDA_DEVICE T shfl_up(T value, unsigned delta) const {
    return __heddle::from_rank(own(), value, thread_rank() - delta);
  }
  template <class T>
  HEDDLE_CUDA_DEVICE T shfl_down(T value, unsigned delta) const {
    return __heddle::from_rank(own(), value, thread_rank() + delta);
  }
  template <class T>
  HEDDLE_CUDA_DEVICE T shfl_xor(T value, unsigned bits) const {
    return __heddle::from_rank(own(), value, thread_rank() ^ bits);
  }

  HEDDLE_CUDA_DEVICE int any(int predicate) const { return __any_sync(own().mask(), predicate); }
  HEDDLE_CUDA_DEVICE int all(int predicate) const { return __all_sync(own().mask(), predicate); }
  HEDDLE_CUDA_DEVICE unsigned ballot(int predicate) const {
    return own().ranks_of(__ballot_sync(own().mask(), predicate));
  }
  template <class T>
  HEDDLE_CUDA_DEVICE unsigned match_any(T value) const {
    return own().ranks_of(__match_any_sync(own().mask(), value));
  }
  template <class T>
  HEDDLE_CUDA_DEVICE unsigned match_all(T value, int& all_same) const {
    return own().ranks_of(__match_all_sync(own().mask(), value, &all_same));
  }

private:
  HEDDLE_CUDA_DEVICE auto own() const { return static_cast<const Self&>(*this).lanes(); }
};

/// A tile of several warps. Its threads wait for each other by spinning, so its kernel runs on fibers.
template <unsigned Size>
class warp_group : public part {
public:
  HEDDLE_CUDA_DEVICE static unsigned thread_rank() { return __heddle::thread_rank() % Size; }

  /// Comes before a barrier of the parent, and that before any other use.
  HEDDLE_CUDA_DEVICE static void prepare() {
    if (thread_rank() == 0) arrivals() = 0;
  }

  __device__ static void sync() {
    __threadfence_block();
    const unsigned all = atomicAdd_block(&arrivals(), 1) / Size * Size + Size;
    while (static_cast<int>(atomicAdd_block(&arrivals(), 0) - all) < 0) {
    }
    __threadfence_block();
  }

  template <class T>
  HEDDLE_CUDA_DEVICE static T shfl(T value, unsigned rank) {
    return fold_warps(__heddle::shuffle(~0U, value, rank % 32), rank % Size / 32, 1, [](T a, T) { return a; });
  }
  HEDDLE_CUDA_DEVICE static int any(int predicate) {
    return fold_warps(__any_sync(~0U, predicate), 0, Size / 32, [](int a, int b) { return a | b; });
  }
  HEDDLE_CUDA_DEVICE static int all(int predicate) { return !any(!predicate); }

  /// Combines the values that the first lanes of `count` of its warps hold, from warp `first` on.
  template <class T, class Op>
  HEDDLE_CUDA_DEVICE static T fold_warps(T value, unsigned first, unsigned count, Op&& op) {
    __shared__ __heddle::slots<T, 32> of_warp;
    if (__heddle::lane() == 0) of_warp[__heddle::thread_rank() / 32] = value;
    sync();
    first += (__heddle::thread_rank() - thread_rank()) / 32;
    value = of_warp[first];
    for (unsigned i = 1; i < count; ++i) value = op(value, of_warp[first + i]);
    sync();
    return value;
  }

private:
  HEDDLE_CUDA_DEVICE static unsigned& arrivals() {
    __shared__ unsigned of_tile[1024 / Size];
    return of_tile[__heddle::thread_rank() / Size];
  }
};

}  // namespace details

template <unsigned Size, class Parent = void>
class thread_block_tile : public std::conditional_t<Size <= 32, details::lane_group<thread_block_tile<Size, Parent>>,
                                                    details::warp_group<Size>> {
  static_assert(Size != 0 && (Size & (Size - 1)) == 0, "a tile's size must be a power of two");

public:
  HEDDLE_CUDA_DEVICE thread_block_tile(unsigned meta_rank, unsigned meta_size) {
    this->set_place(meta_rank, meta_size);
  }
  template <class Other>
  HEDDLE_CUDA_DEVICE thread_block_tile(const thread_block_tile<Size, Other>& tile)
      : thread_block_tile{tile.meta_group_rank(), tile.meta_group_size()} {}

  HEDDLE_CUDA_DEVICE static constexpr unsigned num_threads() { return Size; }
  HEDDLE_CUDA_DEVICE static constexpr unsigned size() { return Size; }
  HEDDLE_CUDA_DEVICE static __heddle::lane_run lanes() {
    static_assert(Size <= 32, "heddle's CUDA front leaves this out for tiles of more than one warp");
    return __heddle::aligned_run(Size);
  }
};

namespace details {
template <class Group>
inline constexpr bool has_several_warps = false;
template <unsigned Size, class Parent>
inline constexpr bool has_several_warps<thread_block_tile<Size, Parent>> = Size > 32;
}  // namespace details

class coalesced_group : public details::lane_group<coalesced_group> {
public:
  HEDDLE_CUDA_DEVICE explicit coalesced_group(unsigned mask, unsigned meta_rank = 0, unsigned meta_size = 1)
      : mask_{mask} {
    set_place(meta_rank, meta_size);
  }

  HEDDLE_CUDA_DEVICE unsigned num_threads() const { return __popc(mask_); }
  HEDDLE_CUDA_DEVICE unsigned size() const { return num_threads(); }
  HEDDLE_CUDA_DEVICE __heddle::lane_set lanes() const { return {mask_}; }

private:
  unsigned mask_;
};

/// The block, or some lanes of a warp.
class thread_group {
public:
  HEDDLE_CUDA_DEVICE thread_group(const thread_block&) {}
  template <class Self>
  HEDDLE_CUDA_DEVICE thread_group(const details::lane_group<Self>& group)
      : lanes_{static_cast<const Self&>(group).lanes().mask()} {}

  HEDDLE_CUDA_DEVICE void sync() const { is_block() ? thread_block::sync() : __syncwarp(lanes_.mask()); }
  HEDDLE_CUDA_DEVICE unsigned thread_rank() const { return is_block() ? thread_block::thread_rank() : lanes_.rank(); }
  HEDDLE_CUDA_DEVICE unsigned num_threads() const { return is_block() ? thread_block::size() : lanes_.count(); }
  HEDDLE_CUDA_DEVICE unsigned size() const { return num_threads(); }

private:
  friend __device__ coalesced_group tiled_partition(const thread_group& parent, unsigned size);

  HEDDLE_CUDA_DEVICE bool is_block() const { return lanes_.mask() == 0; }

  __heddle::lane_set lanes_{0};
};

HEDDLE_CUDA_DEVICE thread_block this_thread_block() { return {}; }
/// The room that tiles of several warps need on older GPUs.
template <unsigned... Limits>
struct block_tile_memory {};
template <unsigned... Limits>
HEDDLE_CUDA_DEVICE thread_block this_thread_block(block_tile_memory<Limits...>&) {
  return {};
}
HEDDLE_CUDA_DEVICE grid_group this_grid() { return {}; }
HEDDLE_CUDA_DEVICE thread_block_tile<1> this_thread() { return {0, 1}; }
HEDDLE_CUDA_DEVICE coalesced_group coalesced_threads() { return coalesced_group{__activemask()}; }

template <unsigned Size, class Parent>
HEDDLE_CUDA_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  if constexpr (Size > 32) {
    parent.sync();  // an earlier tile of this size may still be in use
    details::warp_group<Size>::prepare();
    parent.sync();
  }
  return {parent.thread_rank() / Size, (parent.size() + Size - 1) / Size};
}

HEDDLE_CUDA_DEVICE coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  if (size == 0 || size > 32 || (size & (size - 1)) != 0) __trap();
  const unsigned tile = parent.thread_rank() / size;
  const unsigned lanes =
      parent.is_block() ? __heddle::aligned_run(size).mask() : __match_any_sync(parent.lanes_.mask(), tile);
  return coalesced_group{lanes, tile, (parent.size() + size - 1) / size};
}

template <class Group, class Label>
HEDDLE_CUDA_DEVICE coalesced_group labeled_partition(const Group& parent, Label label) {
  const unsigned all = parent.lanes().mask(), own = __match_any_sync(all, (unsigned long long)label);
  const unsigned leaders = __ballot_sync(all, __heddle::lane_set{own}.rank() == 0);
  return coalesced_group(own, __popc(leaders & ((own & -own) - 1)), __popc(leaders));
}

template <class Group>
HEDDLE_CUDA_DEVICE coalesced_group binary_partition(const Group& parent, bool predicate) {
  const unsigned all = parent.lanes().mask(), yes = __ballot_sync(all, predicate);
  const bool is_split = yes != 0 && yes != all;
  return coalesced_group(predicate ? yes : all & ~yes, is_split && predicate, 1 + is_split);
}

template <class Group>
HEDDLE_CUDA_DEVICE void sync(const Group& group) {
  group.sync();
}

template <class Group>
HEDDLE_CUDA_DEVICE auto thread_rank(const Group& group) {
  return group.thread_rank();
}

template <class Group>
HEDDLE_CUDA_DEVICE auto group_size(const Group& group) {
  return group.size();
}

template <class Group, class F, class... Arguments>
HEDDLE_CUDA_DEVICE auto invoke_one_broadcast(const Group& group, F&& f, Arguments&&... arguments) {
  std::decay_t<decltype(f(static_cast<Arguments&&>(arguments)...))> result{};
  if (group.thread_rank() == 0) result = f(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

template <class Group, class F, class... Arguments>
HEDDLE_CUDA_DEVICE void invoke_one(const Group& group, F&& f, Arguments&&... arguments) {
  if (group.thread_rank() == 0) f(static_cast<Arguments&&>(arguments)...);
}

#define HEDDLE_CUDA_FUNCTOR(name, result)                              \
  template <class T>                                                   \
  struct name {                                                        \
    HEDDLE_CUDA_DEVICE T operator()(T a, T b) const { return result; } \
  };
HEDDLE_CUDA_FUNCTOR(plus, a + b)
HEDDLE_CUDA_FUNCTOR(less, b < a ? b : a)
HEDDLE_CUDA_FUNCTOR(greater, a < b ? b : a)
HEDDLE_CUDA_FUNCTOR(bit_and, a& b)
HEDDLE_CUDA_FUNCTOR(bit_or, a | b)
HEDDLE_CUDA_FUNCTOR(bit_xor, a ^ b)

template <class Group, class T, class Op>
HEDDLE_CUDA_DEVICE T reduce(const Group& group, T value, Op&& op) {
  if constexpr (details::has_several_warps<Group>) {
    return group.fold_warps(__heddle::reduce_to_first(__heddle::lane_run{0, 32}, value, op, 32), 0, group.size() / 32,
                            op);
  } else {
    return group.shfl(__heddle::reduce_to_first(group.lanes(), value, op, group.size()), 0);
  }
}

template <class Group, class T, class Op = plus<T>>
HEDDLE_CUDA_DEVICE T inclusive_scan(const Group& group, T value, Op&& op = {}) {
  return __heddle::inclusive_scan(group.lanes(), value, op);
}

template <class Group, class T, class Op = plus<T>>
HEDDLE_CUDA_DEVICE T exclusive_scan(const Group& group, T value, Op&& op = {}) {
  const T earlier = group.shfl_up(inclusive_scan(group, value, op), 1);
  return group.thread_rank() == 0 ? T{} : earlier;
}

/// The group's threads copy at once, so `wait` is only a barrier. The sizes count elements.
template <class Group, class T>
HEDDLE_CUDA_DEVICE void memcpy_async(const Group& group, T* to, size_t to_size, const T* from, size_t from_size) {
  for (size_t i = group.thread_rank(); i < min(to_size, from_size); i += group.size()) to[i] = from[i];
}
template <class Group, class T>
HEDDLE_CUDA_DEVICE void memcpy_async(const Group& group, T* to, const T* from, size_t bytes) {
  if (bytes % sizeof(T) == 0) memcpy_async(group, to, bytes / sizeof(T), from, bytes / sizeof(T));
  else memcpy_async(group, reinterpret_cast<char*>(to), bytes, reinterpret_cast<const char*>(from), bytes);
}
template <class Group>
HEDDLE_CUDA_DEVICE void wait(const Group& group) {
  group.sync();
}
template <unsigned Stages, class Group>
HEDDLE_CUDA_DEVICE void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
