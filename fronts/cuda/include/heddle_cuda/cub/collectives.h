// CUB's reductions and scans over a warp or a block.
#pragma once

#include <heddle_cuda/cub/basics.h>
#include <heddle_cuda/lanes.h>

namespace cub {
namespace detail {

/// A logical warp whose size is no power of two is the start of a real one.
template <int Size>
HEDDLE_CUDA_DEVICE __heddle::lane_run logical_warp() {
  return (Size & (Size - 1)) == 0 ? __heddle::aligned_run(Size) : __heddle::lane_run{0, Size};
}

/// The caller's warp in a block of `Threads`, which may be a partial one.
template <int Threads>
HEDDLE_CUDA_DEVICE __heddle::lane_run warp_in_block() {
  return {0, Threads % 32 == 0 ? 32 : ::min(32U, Threads - __heddle::thread_rank() / 32 * 32)};
}

}  // namespace detail

// Shuffles of any type. `first` and `last` bound the lanes of the logical warp that may be read.

template <int Size, class T>
HEDDLE_CUDA_DEVICE T ShuffleIndex(T value, int source, unsigned mask) {
  return __heddle::shuffle(mask, value, __heddle::lane_at(source, Size));
}
template <int Size, class T>
HEDDLE_CUDA_DEVICE T ShuffleUp(T value, int delta, int first, unsigned mask) {
  const int own = LaneId() % Size;
  return ShuffleIndex<Size>(value, own - delta >= first ? own - delta : own, mask);
}
template <int Size, class T>
HEDDLE_CUDA_DEVICE T ShuffleDown(T value, int delta, int last, unsigned mask) {
  const int own = LaneId() % Size;
  return ShuffleIndex<Size>(value, own + delta <= last ? own + delta : own, mask);
}

template <class T, int Size = 32, int = 0>
class WarpReduce {
public:
  struct TempStorage {};

  HEDDLE_CUDA_DEVICE WarpReduce(TempStorage&) {}

  template <class Op>
  HEDDLE_CUDA_DEVICE T Reduce(T value, Op op, int valid = Size) {
    return __heddle::reduce_to_first(detail::logical_warp<Size>(), value, op, valid);
  }
  HEDDLE_CUDA_DEVICE T Sum(T value, int valid = Size) { return Reduce(value, cub::Sum{}, valid); }
  HEDDLE_CUDA_DEVICE T Min(T value, int valid = Size) { return Reduce(value, cub::Min{}, valid); }
  HEDDLE_CUDA_DEVICE T Max(T value, int valid = Size) { return Reduce(value, cub::Max{}, valid); }
};

template <class T, int Size = 32, int = 0>
class WarpScan {
public:
  struct TempStorage {};

  HEDDLE_CUDA_DEVICE WarpScan(TempStorage&) {}

  HEDDLE_CUDA_DEVICE T Broadcast(T value, unsigned lane) { return __heddle::from_rank(lanes(), value, lane); }

  template <class Op>
  HEDDLE_CUDA_DEVICE void InclusiveScan(T value, T& result, Op op) {
    result = __heddle::inclusive_scan(lanes(), value, op);
  }
  template <class Op>
  HEDDLE_CUDA_DEVICE void InclusiveScan(T value, T& result, Op op, T& total) {
    InclusiveScan(value, result, op);
    total = Broadcast(result, Size - 1);
  }
  template <class Op>
  HEDDLE_CUDA_DEVICE void Scan(T value, T& inclusive, T& exclusive, Op op) {
    InclusiveScan(value, inclusive, op);
    exclusive = Broadcast(inclusive, lanes().rank() - 1);
  }
  template <class Op>
  HEDDLE_CUDA_DEVICE void ExclusiveScan(T value, T& result, Op op) {
    Scan(value, value, result, op);
  }
  template <class Op>
  HEDDLE_CUDA_DEVICE void ExclusiveScan(T value, T& result, T start, Op op, T& total) {
    Scan(value, value, result, op);
    total = Broadcast(value, Size - 1);
    result = lanes().rank() == 0 ? start : op(start, result);
  }
  template <class Op>
  HEDDLE_CUDA_DEVICE void ExclusiveScan(T value, T& result, std::common_type_t<T> start, Op op) {
    ExclusiveScan(value, result, start, op, value);
  }

  template <class... Total>
  HEDDLE_CUDA_DEVICE void InclusiveSum(T value, T& result, Total&... total) {
    InclusiveScan(value, result, Sum{}, total...);
  }
  template <class... Total>
  HEDDLE_CUDA_DEVICE void ExclusiveSum(T value, T& result, Total&... total) {
    ExclusiveScan(value, result, T{}, Sum{}, total...);
  }

private:
  HEDDLE_CUDA_DEVICE static __heddle::lane_run lanes() { return detail::logical_warp<Size>(); }
};

enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };

namespace detail {

inline constexpr int vector_lanes = 16;

/// Whether a block's values have a slot each. One thread then combines them in vectors, which beats shuffles if the
/// block's rows fill vectors too.
template <class T, int X>
inline constexpr bool has_slot_per_thread =
    std::is_arithmetic_v<T> && (sizeof(T) == 4 || sizeof(T) == 8) && X % vector_lanes == 0;

template <class Op>
inline constexpr bool is_commutative =
    std::is_same_v<Op, Sum> || std::is_same_v<Op, Min> || std::is_same_v<Op, Max> || std::is_same_v<Op, std::plus<>> ||
    std::is_same_v<Op, __heddle::libcu::minimum<>> || std::is_same_v<Op, __heddle::libcu::maximum<>>;

/// heddle's own gets vector code only before a second barrier, and is slower for it.
template <int Count, class T, class Op>
HEDDLE_CUDA_DEVICE T combine_in_vectors(const T* values, Op op) {
  using vector [[gnu::vector_size(vector_lanes * sizeof(T))]] = T;
  vector totals, more;
  __builtin_memcpy(&totals, values, sizeof totals);
#pragma clang loop unroll(disable) vectorize(disable)
  for (int first = vector_lanes; first < Count; first += vector_lanes) {
    __builtin_memcpy(&more, values + first, sizeof more);
    totals = op(totals, more);
  }
#pragma unroll
  for (int half = vector_lanes / 2; half != 0; half /= 2) {
#pragma unroll
    for (int i = 0; i < vector_lanes; ++i) more[i] = totals[i ^ half];
    totals = op(totals, more);
  }
  return totals[0];
}

}  // namespace detail

/// As in CUB, only the first thread's result counts.
template <class T, int X, BlockReduceAlgorithm How = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1, int = 0>
class BlockReduce : public detail::with_storage<
                        detail::slots<T, detail::has_slot_per_thread<T, X> ? X * Y * Z : (X * Y * Z + 31) / 32>, How> {
  static constexpr int threads = X * Y * Z;

public:
  using BlockReduce::with_storage::with_storage;

  template <class Op>
  HEDDLE_CUDA_DEVICE T Reduce(T value, Op op) {
    if constexpr (detail::has_slot_per_thread<T, X> && detail::is_commutative<Op>) {
      const int thread = __heddle::thread_rank();
      this->storage_[thread] = value;
      __syncthreads();
      return thread == 0 ? detail::combine_in_vectors<threads>(&this->storage_[0], op) : T{};
    } else {
      return Reduce(value, op, threads);
    }
  }
  template <class Op>
  HEDDLE_CUDA_DEVICE T Reduce(T value, Op op, int valid) {
    const int thread = __heddle::thread_rank(), warp = thread / 32;
    valid = ::min(valid, threads);
    value = __heddle::reduce_to_first(__heddle::lane_run{0, 32}, value, op, ::max(::min(valid - warp * 32, 32), 0));
    if (thread % 32 == 0) this->storage_[warp] = value;
    __syncthreads();
    for (int other = 1; thread == 0 && other * 32 < valid; ++other) value = op(value, this->storage_[other]);
    return value;
  }
  template <int Each, class Op>
  HEDDLE_CUDA_DEVICE T Reduce(T (&values)[Each], Op op) {
    T own = values[0];
    for (int i = 1; i < Each; ++i) own = op(own, values[i]);
    return Reduce(own, op);
  }

  HEDDLE_CUDA_DEVICE T Sum(T value) { return Reduce(value, cub::Sum{}); }
  HEDDLE_CUDA_DEVICE T Sum(T value, int valid) { return Reduce(value, cub::Sum{}, valid); }
  template <int Each>
  HEDDLE_CUDA_DEVICE T Sum(T (&values)[Each]) {
    return Reduce(values, cub::Sum{});
  }
};

enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

/// Each call takes a value or an array for each thread. It may end with a T for the block's total, or with a function
/// that the first warp calls with that total, and that gives the value to start from.
template <class T, int X, BlockScanAlgorithm How = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1, int = 0>
class BlockScan : public detail::with_storage<detail::slots<T, (X * Y * Z + 31) / 32 + 1>, How> {
  static constexpr int threads = X * Y * Z, warps = (threads + 31) / 32;

  template <class Op>
  using if_operator = std::enable_if_t<!std::is_convertible_v<Op, T>>;

public:
  using BlockScan::with_storage::with_storage;

  template <class In, class Out, class Op, class... Last>
  HEDDLE_CUDA_DEVICE void InclusiveScan(const In& in, Out& out, Op op, Last&... last) {
    scan<true>(in, out, op, nullptr, last...);
  }
  template <class In, class Out, class Op, class... Last, class = if_operator<Op>>
  HEDDLE_CUDA_DEVICE void ExclusiveScan(const In& in, Out& out, Op op, Last&... last) {
    scan<false>(in, out, op, nullptr, last...);
  }
  template <class In, class Out, class Op, class... Last>
  HEDDLE_CUDA_DEVICE void ExclusiveScan(const In& in, Out& out, T start, Op op, Last&... last) {
    scan<false>(in, out, op, &start, last...);
  }
  template <class In, class Out, class... Last>
  HEDDLE_CUDA_DEVICE void InclusiveSum(const In& in, Out& out, Last&... last) {
    InclusiveScan(in, out, Sum{}, last...);
  }
  template <class In, class Out, class... Last>
  HEDDLE_CUDA_DEVICE void ExclusiveSum(const In& in, Out& out, Last&... last) {
    ExclusiveScan(in, out, T{}, Sum{}, last...);
  }

private:
  template <bool Inclusive, class Op, class... Last>
  HEDDLE_CUDA_DEVICE void scan(T in, T& out, Op op, const T* start, Last&... last) {
    T values[1] = {in};
    scan<Inclusive>(values, values, op, start, last...);
    out = values[0];
  }

  template <bool Inclusive, int Each, class Op, class... Last>
  HEDDLE_CUDA_DEVICE void scan(const T (&in)[Each], T (&out)[Each], Op op, const T* start, Last&... last) {
    const int thread = __heddle::thread_rank(), warp = thread / 32;
    const __heddle::lane_run lanes = detail::warp_in_block<threads>();
    T own = in[0];
    for (int i = 1; i < Each; ++i) own = op(own, in[i]);
    own = __heddle::inclusive_scan(lanes, own, op);
    T before = __heddle::from_rank(lanes, own, lanes.rank() - 1);
    bool has_before = lanes.rank() != 0;
    const auto prepend = [&](const T& earlier) {
      before = has_before ? op(earlier, before) : earlier;
      has_before = true;
    };

    if (lanes.rank() + 1 == lanes.count()) this->storage_[warp] = own;
    __syncthreads();
    T total = this->storage_[0];
    for (int other = 1; other < warps; ++other) {
      if (other == warp) prepend(total);
      total = op(total, this->storage_[other]);
    }
    if (start != nullptr) prepend(*start);
    (finish(total, prepend, last), ...);

    for (int i = 0; i < Each; ++i) {
      const T through = has_before || i != 0 ? op(before, in[i]) : in[i];
      out[i] = Inclusive ? through : before;
      before = through;
    }
  }

  template <class Prepend>
  HEDDLE_CUDA_DEVICE void finish(const T& total, const Prepend&, T& wanted) {
    wanted = total;
  }
  template <class Prepend, class Callback>
  HEDDLE_CUDA_DEVICE void finish(const T& total, const Prepend& prepend, Callback& prefix_for) {
    if (__heddle::thread_rank() < 32) {
      const T prefix = prefix_for(total);
      if (__heddle::thread_rank() == 0) this->storage_[warps] = prefix;
    }
    __syncthreads();
    prepend(this->storage_[warps]);
  }
};

}  // namespace cub
