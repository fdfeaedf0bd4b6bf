// CUB's algorithms over the whole device. The input is cut into parts, and one thread runs through each: on a CPU a
// plain loop is the fast way. They are kernels, so they take any iterator and any __device__ function.
#pragma once

#include <heddle_cuda/cub/basics.h>

namespace cub {
namespace detail {

template <class Iterator>
using value_of = typename std::iterator_traits<Iterator>::value_type;
/// An output iterator may have no type of its own.
template <class Out, class In>
using result_of = std::conditional_t<std::is_void_v<value_of<Out>>, value_of<In>, value_of<Out>>;

/// Not inlined, and so not widened: each block has one thread.
template <class F>
__global__ __attribute__((noinline)) void run_parts(F f) {
  f(blockIdx.x);
}

template <class F>
cudaError_t for_each_part(unsigned parts, cudaStream_t stream, F f) {
  if (parts != 0) run_parts<<<parts, 1, 0, stream>>>(f);
  return cudaPeekAtLastError();
}

/// Equal parts of `size` elements, none empty. They depend on the size alone, so a sum is the same on every machine.
struct partition {
  static constexpr unsigned most = 64;

  explicit partition(size_t size)
      : size{size}, count{static_cast<unsigned>(::min(size_t{most}, (size + 4095) / 4096))} {}
  HEDDLE_CUDA_DEVICE size_t start(unsigned part) const { return size * part / count; }

  size_t size;
  unsigned count;
};

/// CUB's protocol: a call with no storage only asks how much it takes. Otherwise this gives `work(storage)`.
template <class T, class F>
cudaError_t with_scratch(void* storage, size_t& bytes, size_t count, const F& work) {
  const size_t needed = count * sizeof(T) + 256;
  if (storage == nullptr) return bytes = needed, cudaSuccess;
  if (bytes < needed) return cudaErrorInvalidValue;
  return work(reinterpret_cast<T*>((reinterpret_cast<std::uintptr_t>(storage) + 255) / 256 * 256));
}

/// `at(first)` to `at(last - 1)` combined, which must be some. Pairwise, so that a long sum of floats stays accurate.
template <class T, class At, class Op>
__device__ T fold(size_t first, size_t last, At& at, Op& op) {
  if (const size_t middle = first + (last - first) / 2; last - first > 128) {
    return op(fold<T>(first, middle, at, op), fold<T>(middle, last, at, op));
  }
  T total = at(first);
  while (++first != last) total = op(total, T(at(first)));
  return total;
}

template <class T, class At, class Op>
void fold_parts(const partition& parts, T* totals, At at, Op op, cudaStream_t stream) {
  for_each_part(parts.count, stream, [=] __device__(unsigned p) mutable {
    totals[p] = fold<T>(parts.start(p), parts.start(p + 1), at, op);
  });
}

template <class T, class At, class Out, class Op>
cudaError_t reduce(void* storage, size_t& bytes, At at, Out out, size_t size, Op op, T start, cudaStream_t stream) {
  return with_scratch<T>(storage, bytes, partition::most, [&](T* totals) {
    const partition parts{size};
    fold_parts(parts, totals, at, op, stream);
    return for_each_part(1, stream, [=] __device__(unsigned) mutable {
      for (unsigned p = 0; p < parts.count; ++p) start = op(start, totals[p]);
      *out = start;
    });
  });
}

/// Calls `put(i, those before i combined, those up to i combined)`. Without `has_start`, `start` is not among them.
template <class T, class At, class Put, class Op>
cudaError_t scan(void* storage, size_t& bytes, At at, Put put, size_t size, Op op, bool has_start, T start,
                 cudaStream_t stream) {
  return with_scratch<T>(storage, bytes, partition::most, [&](T* totals) {
    const partition parts{size};
    fold_parts(parts, totals, at, op, stream);
    return for_each_part(parts.count, stream, [=] __device__(unsigned p) mutable {
      T before = start;
      for (unsigned q = 0; q < p; ++q) before = has_start || q != 0 ? T(op(before, totals[q])) : totals[q];
      for (size_t i = parts.start(p), end = parts.start(p + 1); i < end; ++i) {
        const T value = at(i), through = has_start || i != 0 ? T(op(before, value)) : value;
        put(i, before, through);
        before = through;
      }
    });
  });
}

template <class In>
struct element {
  In in;
  HEDDLE_CUDA_DEVICE value_of<In> operator()(size_t i) { return in[i]; }
};

/// If it `Partitions`, the others follow from the end backwards.
template <bool Partitions = false, class In, class Out, class Count, class Keep>
cudaError_t select(void* storage, size_t& bytes, In in, Out out, Count count, size_t size, Keep keep,
                   cudaStream_t stream) {
  if (storage != nullptr && size == 0) return for_each_part(1, stream, [=] __device__(unsigned) { *count = 0; });
  const auto kept = [=] __device__(size_t i) mutable { return size_t{keep(i) ? 1U : 0U}; };
  const auto put = [=] __device__(size_t i, size_t before, size_t through) {
    if (through != before) out[before] = in[i];
    else if (Partitions) out[size - 1 - (i - before)] = in[i];
    if (i + 1 == size) *count = through;
  };
  return scan(storage, bytes, kept, put, size, Sum{}, true, size_t{0}, stream);
}

/// Gives each run of equal keys its key, and its values combined. The thread in whose part a run starts does all of it.
template <class Keys, class KeysOut, class At, class Out, class Count, class Op>
cudaError_t reduce_runs(void* storage, size_t& bytes, Keys keys, KeysOut keys_out, At at, Out out, Count count, Op op,
                        size_t size, cudaStream_t stream) {
  if (storage != nullptr && size == 0) return for_each_part(1, stream, [=] __device__(unsigned) { *count = 0; });
  const auto starts_run = [=] __device__(size_t i) { return size_t{i == 0 || !(keys[i] == keys[i - 1])}; };
  const auto put = [=] __device__(size_t i, size_t before, size_t through) mutable {
    if (i + 1 == size) *count = through;
    if (through == before) return;
    size_t end = i + 1;
    while (end < size && !starts_run(end)) ++end;
    keys_out[before] = keys[i];
    out[before] = fold<decltype(at(i))>(i, end, at, op);
  };
  return scan(storage, bytes, starts_run, put, size, Sum{}, true, size_t{0}, stream);
}

}  // namespace detail

// Sum, Min and Max as a Reduce, each with the value that it starts from.
#define HEDDLE_CUDA_CUB_REDUCTIONS(define)                                                                  \
  define(Sum, (detail::result_of<Out, In>{})) define(Min, std::numeric_limits<detail::value_of<In>>::max()) \
      define(Max, std::numeric_limits<detail::value_of<In>>::lowest())

struct DeviceReduce {
  template <class In, class Out, class Op, class T>
  static cudaError_t Reduce(void* storage, size_t& bytes, In in, Out out, size_t size, Op op, T start,
                            cudaStream_t stream = nullptr) {
    using Total = std::common_type_t<T, detail::value_of<In>>;
    return detail::reduce<Total>(storage, bytes, detail::element<In>{in}, out, size, op, start, stream);
  }

  template <class In, class Out, class Op, class F, class T>
  static cudaError_t TransformReduce(void* storage, size_t& bytes, In in, Out out, size_t size, Op op, F f, T start,
                                     cudaStream_t stream = nullptr) {
    return detail::reduce(
        storage, bytes, [=] __device__(size_t i) mutable { return f(in[i]); }, out, size, op, start, stream);
  }

  template <class Keys, class KeysOut, class In, class Out, class Count, class Op>
  static cudaError_t ReduceByKey(void* storage, size_t& bytes, Keys keys, KeysOut keys_out, In in, Out out, Count count,
                                 Op op, size_t size, cudaStream_t stream = nullptr) {
    return detail::reduce_runs(storage, bytes, keys, keys_out, detail::element<In>{in}, out, count, op, size, stream);
  }

#define HEDDLE_CUDA_CUB_REDUCE(name, start)                                                                           \
  template <class In, class Out>                                                                                      \
  static cudaError_t name(void* storage, size_t& bytes, In in, Out out, size_t size, cudaStream_t stream = nullptr) { \
    return Reduce(storage, bytes, in, out, size, cub::name{}, start, stream);                                         \
  }
  HEDDLE_CUDA_CUB_REDUCTIONS(HEDDLE_CUDA_CUB_REDUCE)

#define HEDDLE_CUDA_CUB_FIND(name, worst)                                                                          \
  template <class In, class Out>                                                                                   \
  static cudaError_t name(void* storage, size_t& bytes, In in, Out out, int size, cudaStream_t stream = nullptr) { \
    using T = detail::value_of<In>;                                                                                \
    using limits = std::numeric_limits<T>;                                                                         \
    const auto pair = [=] __device__(size_t i) { return KeyValuePair<int, T>{static_cast<int>(i), in[i]}; };       \
    return detail::reduce(storage, bytes, pair, out, size, cub::name{},                                            \
                          KeyValuePair<int, T>{size == 0 ? 1 : size, worst}, stream);                              \
  }
  HEDDLE_CUDA_CUB_FIND(ArgMin, size != 0 && limits::has_infinity ? limits::infinity() : limits::max())
  HEDDLE_CUDA_CUB_FIND(ArgMax, size != 0 && limits::has_infinity ? T(-limits::infinity()) : limits::lowest())
};

struct DeviceSegmentedReduce {
  template <class In, class Out, class Begins, class Ends, class Op, class T>
  static cudaError_t Reduce(void* storage, size_t& bytes, In in, Out out, int segments, Begins begins, Ends ends, Op op,
                            T start, cudaStream_t stream = nullptr) {
    using Total = std::common_type_t<T, detail::value_of<In>>;
    return detail::with_scratch<char>(storage, bytes, 0, [&](char*) {
      return detail::for_each_part(segments, stream, [=] __device__(unsigned s) mutable {
        detail::element<In> at{in};
        out[s] = begins[s] < ends[s] ? Total(op(Total(start), detail::fold<Total>(begins[s], ends[s], at, op)))
                                     : Total(start);
      });
    });
  }

#define HEDDLE_CUDA_CUB_REDUCE_SEGMENTS(name, start)                                                            \
  template <class In, class Out, class Begins, class Ends>                                                      \
  static cudaError_t name(void* storage, size_t& bytes, In in, Out out, int segments, Begins begins, Ends ends, \
                          cudaStream_t stream = nullptr) {                                                      \
    return Reduce(storage, bytes, in, out, segments, begins, ends, cub::name{}, start, stream);                 \
  }
  HEDDLE_CUDA_CUB_REDUCTIONS(HEDDLE_CUDA_CUB_REDUCE_SEGMENTS)
};

struct DeviceScan {
  template <class In, class Out, class Op>
  static cudaError_t InclusiveScan(void* storage, size_t& bytes, In in, Out out, Op op, size_t size,
                                   cudaStream_t stream = nullptr) {
    using T = detail::value_of<In>;
    const auto put = [=] __device__(size_t i, const T&, const T& through) { out[i] = through; };
    return detail::scan(storage, bytes, detail::element<In>{in}, put, size, op, false, T{}, stream);
  }
  template <class In, class Out, class Op, class Start>
  static cudaError_t ExclusiveScan(void* storage, size_t& bytes, In in, Out out, Op op, Start start, size_t size,
                                   cudaStream_t stream = nullptr) {
    using T = std::common_type_t<Start, detail::value_of<In>>;
    const auto put = [=] __device__(size_t i, const T& before, const T&) { out[i] = before; };
    return detail::scan(storage, bytes, detail::element<In>{in}, put, size, op, true, T(start), stream);
  }
  template <class Data>
  static cudaError_t InclusiveSum(void* storage, size_t& bytes, Data data, size_t size, cudaStream_t stream = nullptr) {
    return InclusiveSum(storage, bytes, data, data, size, stream);
  }
  template <class Data>
  static cudaError_t ExclusiveSum(void* storage, size_t& bytes, Data data, size_t size, cudaStream_t stream = nullptr) {
    return ExclusiveSum(storage, bytes, data, data, size, stream);
  }
  template <class In, class Out, class = detail::value_of<Out>>
  static cudaError_t InclusiveSum(void* storage, size_t& bytes, In in, Out out, size_t size,
                                  cudaStream_t stream = nullptr) {
    return InclusiveScan(storage, bytes, in, out, Sum{}, size, stream);
  }
  template <class In, class Out, class = detail::value_of<Out>>
  static cudaError_t ExclusiveSum(void* storage, size_t& bytes, In in, Out out, size_t size,
                                  cudaStream_t stream = nullptr) {
    using T = detail::value_of<In>;
    return ExclusiveScan(storage, bytes, in, out, Sum{}, decltype(T{} + T{}){}, size, stream);
  }
};

struct DeviceRunLengthEncode {
  template <class In, class Out, class Lengths, class Count>
  static cudaError_t Encode(void* storage, size_t& bytes, In in, Out out, Lengths lengths, Count count, size_t size,
                            cudaStream_t stream = nullptr) {
    const auto one = [] __device__(size_t) { return size_t{1}; };
    return detail::reduce_runs(storage, bytes, in, out, one, lengths, count, Sum{}, size, stream);
  }
};

namespace detail {

template <bool Partitions>
struct selection {
  template <class In, class Out, class Count, class Predicate>
  static cudaError_t If(void* storage, size_t& bytes, In in, Out out, Count count, size_t size, Predicate keep,
                        cudaStream_t stream = nullptr) {
    return select<Partitions>(
        storage, bytes, in, out, count, size, [=] __device__(size_t i) mutable { return keep(in[i]); }, stream);
  }
  template <class In, class Flags, class Out, class Count>
  static cudaError_t Flagged(void* storage, size_t& bytes, In in, Flags flags, Out out, Count count, size_t size,
                             cudaStream_t stream = nullptr) {
    return select<Partitions>(storage, bytes, in, out, count, size, element<Flags>{flags}, stream);
  }
};

}  // namespace detail

struct DevicePartition : detail::selection<true> {};

struct DeviceSelect : detail::selection<false> {
  template <class In, class Out, class Count>
  static cudaError_t Unique(void* storage, size_t& bytes, In in, Out out, Count count, size_t size,
                            cudaStream_t stream = nullptr) {
    const auto starts_run = [=] __device__(size_t i) { return i == 0 || !(in[i] == in[i - 1]); };
    return detail::select(storage, bytes, in, out, count, size, starts_run, stream);
  }
};

struct DeviceHistogram {
  template <class In, class Counter, class Level>
  static cudaError_t HistogramEven(void* storage, size_t& bytes, In in, Counter* counts, int levels, Level lower,
                                   Level upper, size_t size, cudaStream_t stream = nullptr) {
    const detail::partition parts{size};
    const size_t bins = levels - 1;
    return detail::with_scratch<Counter>(storage, bytes, parts.count * bins, [&](Counter* of_part) {
      detail::for_each_part(parts.count, stream, [=] __device__(unsigned p) {
        using Common = std::common_type_t<Level, detail::value_of<In>>;
        for (size_t bin = 0; bin < bins; ++bin) of_part[p * bins + bin] = 0;
        for (size_t i = parts.start(p), end = parts.start(p + 1); i < end; ++i) {
          const Common x = in[i];
          if (!(x >= lower && x < upper)) continue;
          size_t bin;
          if constexpr (std::is_integral_v<Common>)
            bin = (std::uint64_t(x) - lower) * bins / (std::uint64_t(upper) - lower);
          else bin = static_cast<size_t>((x - lower) * (Common(bins) / (upper - lower)));
          ++of_part[p * bins + ::min(bin, bins - 1)];
        }
      });
      return detail::for_each_part(1, stream, [=] __device__(unsigned) {
        for (size_t bin = 0; bin < bins; ++bin) {
          counts[bin] = 0;
          for (unsigned p = 0; p < parts.count; ++p) counts[bin] += of_part[p * bins + bin];
        }
      });
    });
  }
};

}  // namespace cub
