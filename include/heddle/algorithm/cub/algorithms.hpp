// The device-wide algorithms that CUB does faster than the portable versions.
//
// CUB gets 32-bit lengths, for which it is tuned. Longer inputs, types that it cannot hold and reductions whose order
// matters stay with the portable versions.
#pragma once

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cuda/std/functional>
#include <heddle/algorithm/portable/merge_sort.hpp>
#include <heddle/algorithm/portable/radix_sort.hpp>
#include <heddle/algorithm/portable/reduce.hpp>
#include <heddle/algorithm/portable/reduce_by_key.hpp>

namespace heddle::detail::algorithm {

template <class Backends>
struct with_cub : portable<Backends, cuda::launcher> {
  static bool takes(std::size_t n) { return n <= std::size_t{1} << 30; }

  /// Runs `call(scratch, bytes, length, stream)` as CUB asks: once for the size, and once for the work.
  template <class Call>
  void run(const char* name, std::size_t n, const Call& call) const {
    gpu::with_stream(this->q, name, [&](void* stream) {
      std::size_t bytes = 0;
      const auto step = [&](void* scratch) {
        return call(scratch, bytes, static_cast<int>(n), static_cast<cudaStream_t>(stream));
      };
      if (const cudaError_t status = step(nullptr); status != cudaSuccess) return status;
      const scratch<std::byte> memory{this->q, bytes};
      return step(memory.data());
    });
  }
};

template <class T>
concept cub_element = std::is_trivially_default_constructible_v<T> && sizeof(T) <= 32;

inline constexpr bool has_transform_reduce = CUB_VERSION >= 200400;  // from CUDA 12.5 on

/// Gives a function a result type that host code can name, which a `__device__` lambda lacks.
template <class Result, class F>
struct returning {
  F f;

  template <class... Args>
  __device__ Result operator()(const Args&... args) const {
    return static_cast<Result>(f(args...));
  }
};

/// CUB's tuning knows a sum by its own functor.
template <class T, class Op>
auto cub_operator(const Op& op) {
  if constexpr (operator_of<Op, plus, T> && builtin_number<T>) return ::cuda::std::plus<T>{};
  else return returning<T, Op>{op};
}

template <class B, class T, class In, class F, known_operator<T> Op>
  requires(cub_element<In> && (has_transform_reduce || (std::same_as<In, T> && std::same_as<F, unchanged>)))
void run_reduce(const with_cub<B>& on, const mapped<T, In, F>& in, std::size_t n, T* out, const T& init, const Op& op) {
  constexpr std::size_t short_input = 1 << 22;  // for which CUB's dispatch costs more than its kernels gain
  if (n <= short_input || !on.takes(n)) return run_reduce(on.portably(), in, n, out, init, op);
  on.run("cub::DeviceReduce", n, [&](void* scratch, std::size_t& bytes, int count, cudaStream_t stream) {
    if constexpr (std::same_as<In, T> && std::same_as<F, unchanged>) {
      return cub::DeviceReduce::Reduce(scratch, bytes, in.data, out, count, cub_operator<T>(op), init, stream);
    } else {
      using algorithms = std::conditional_t<never<In>, void, cub::DeviceReduce>;  // looked into only if this is used
      return algorithms::TransformReduce(scratch, bytes, in.data, out, count, cub_operator<T>(op),
                                         returning<T, F>{in.f}, init, stream);
    }
  });
}

/// For integer keys alone: CUB writes each run's last key, and other keys that are equal may still differ.
template <class B, integer Key, class Value, known_operator<Value> Op>
void run_reduce_by_key(const with_cub<B>& on, view<const Key> keys, const Value* values,
                       const run_writer<Key, Value>& writer, const Op& op) {
  if (!on.takes(keys.size())) return run_reduce_by_key(on.portably(), keys, values, writer, op);
  on.run("cub::DeviceReduce::ReduceByKey", keys.size(),
         [&](void* scratch, std::size_t& bytes, int count, cudaStream_t stream) {
           return cub::DeviceReduce::ReduceByKey(scratch, bytes, keys.data(), writer.out.keys, values,
                                                 writer.out.values, writer.count, cub_operator<Value>(op), count,
                                                 stream);
         });
}

template <class B, builtin_number Key, cub_element Value, bool Descending>
void run_radix_sort(const with_cub<B>& on, records<Key, Value> data, std::size_t n,
                    radix_order<Key, Descending> order) {
  using sort = cub::DeviceRadixSort;
  constexpr int bits = 8 * sizeof(Key);
  if (!on.takes(n)) return run_radix_sort(on.portably(), data, n, order);
  sort_buffers<Key, Value> buffers{on.q, data, n};
  cub::DoubleBuffer<Key> keys{buffers.from.keys, buffers.to.keys};
  cub::DoubleBuffer<Value> values{buffers.from.values, buffers.to.values};
  on.run("cub::DeviceRadixSort", n, [&](void* scratch, std::size_t& bytes, int count, cudaStream_t stream) {
    if constexpr (records<Key, Value>::has_values) {
      if constexpr (Descending) return sort::SortPairsDescending(scratch, bytes, keys, values, count, 0, bits, stream);
      else return sort::SortPairs(scratch, bytes, keys, values, count, 0, bits, stream);
    } else {
      if constexpr (Descending) return sort::SortKeysDescending(scratch, bytes, keys, count, 0, bits, stream);
      else return sort::SortKeys(scratch, bytes, keys, count, 0, bits, stream);
    }
  });
  if (keys.Current() != data.keys) buffers.flip();
  buffers.finish(on.q);
}

template <class B, cub_element Key, cub_element Value, class Less>
void run_merge_sort(const with_cub<B>& on, records<Key, Value> data, std::size_t n, const Less& before) {
  using sort = cub::DeviceMergeSort;
  const returning<bool, Less> less{before};
  if (!on.takes(n)) return run_merge_sort(on.portably(), data, n, before);
  on.run("cub::DeviceMergeSort", n, [&](void* scratch, std::size_t& bytes, int count, cudaStream_t stream) {
    if constexpr (!records<Key, Value>::has_values) {
      return sort::StableSortKeys(scratch, bytes, data.keys, count, less, stream);
    } else {
      return sort::StableSortPairs(scratch, bytes, data.keys, data.values, count, less, stream);
    }
  });
}

}  // namespace heddle::detail::algorithm
