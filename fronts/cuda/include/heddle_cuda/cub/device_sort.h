// CUB's radix sort over the whole device: stable, a byte at a time from the lowest.
#pragma once

#include <heddle_cuda/cub/device.h>

namespace cub {
namespace detail {

/// Keys, with values unless those are `NullType`.
template <class Key, class Value>
struct records {
  Key* keys;
  Value* values;
};

inline constexpr unsigned radix = 256;

template <class Key, class Value>
cudaError_t sort_by_digit(records<const Key, const Value> from, records<Key, Value> to, const partition& parts,
                          size_t* places, bool descending, int begin_bit, int end_bit, cudaStream_t stream) {
  const auto each_key = [=] __device__(unsigned p, auto f) {
    for (size_t i = parts.start(p), end = parts.start(p + 1); i < end; ++i) {
      f(i, places[p * radix + radix_bits(from.keys[i], descending, begin_bit, end_bit)]);
    }
  };
  for_each_part(parts.count, stream, [=] __device__(unsigned p) {
    for (unsigned digit = 0; digit < radix; ++digit) places[p * radix + digit] = 0;
    each_key(p, [](size_t, size_t& count) { ++count; });
  });
  for_each_part(1, stream, [=] __device__(unsigned) {
    for (size_t digit = 0, next = 0; digit < radix; ++digit) {
      for (unsigned p = 0; p < parts.count; ++p) {
        const size_t count = places[p * radix + digit];
        places[p * radix + digit] = next;
        next += count;
      }
    }
  });
  return for_each_part(parts.count, stream, [=] __device__(unsigned p) {
    each_key(p, [&](size_t i, size_t& place) {
      if constexpr (!std::is_same_v<Value, NullType>) to.values[place] = from.values[i];
      to.keys[place++] = from.keys[i];
    });
  });
}

template <class Key, class Value>
cudaError_t radix_sort(void* storage, size_t& bytes, records<const Key, const Value> in, records<Key, Value> out,
                       size_t size, bool descending, int begin_bit, int end_bit, cudaStream_t stream) {
  const partition parts{size};
  const size_t place_bytes = parts.count * radix * sizeof(size_t), key_bytes = (size * sizeof(Key) + 255) / 256 * 256;
  return with_scratch<char>(storage, bytes, place_bytes + key_bytes + size * sizeof(Value), [&](char* scratch) {
    const records<Key, Value> spare{reinterpret_cast<Key*>(scratch + place_bytes),
                                    reinterpret_cast<Value*>(scratch + place_bytes + key_bytes)};
    cudaError_t error = cudaSuccess;
    for (int left = ::max((end_bit - begin_bit + 7) / 8, 1); left != 0 && error == cudaSuccess;
         --left, begin_bit += 8) {
      const records<Key, Value> to = left % 2 == 1 ? out : spare;
      error = sort_by_digit(in, to, parts, reinterpret_cast<size_t*>(scratch), descending, begin_bit,
                            ::min(begin_bit + 8, end_bit), stream);
      in = {to.keys, to.values};
    }
    return error;
  });
}

}  // namespace detail

struct DeviceRadixSort {
#define HEDDLE_CUDA_CUB_BITS int begin_bit = 0, int end_bit = 8 * sizeof(Key), cudaStream_t stream = nullptr
#define HEDDLE_CUDA_CUB_DEVICE_SORT(Order, descending)                                                                 \
  template <class Key, class Value>                                                                                    \
  static cudaError_t SortPairs##Order(void* storage, size_t& bytes, const Key* keys, Key* keys_out,                    \
                                      const Value* values, Value* values_out, size_t size, HEDDLE_CUDA_CUB_BITS) {     \
    return detail::radix_sort<Key, Value>(storage, bytes, {keys, values}, {keys_out, values_out}, size, descending,    \
                                          begin_bit, end_bit, stream);                                                 \
  }                                                                                                                    \
  template <class Key>                                                                                                 \
  static cudaError_t SortKeys##Order(void* storage, size_t& bytes, const Key* keys, Key* keys_out, size_t size,        \
                                     HEDDLE_CUDA_CUB_BITS) {                                                           \
    return SortPairs##Order<Key, NullType>(storage, bytes, keys, keys_out, nullptr, nullptr, size, begin_bit, end_bit, \
                                           stream);                                                                    \
  }                                                                                                                    \
  template <class Key, class Value>                                                                                    \
  static cudaError_t SortPairs##Order(void* storage, size_t& bytes, DoubleBuffer<Key>& keys,                           \
                                      DoubleBuffer<Value>& values, size_t size, HEDDLE_CUDA_CUB_BITS) {                \
    const cudaError_t error = SortPairs##Order(storage, bytes, keys.Current(), keys.Alternate(), values.Current(),     \
                                               values.Alternate(), size, begin_bit, end_bit, stream);                  \
    if (storage != nullptr && error == cudaSuccess) keys.selector ^= 1, values.selector ^= 1;                          \
    return error;                                                                                                      \
  }                                                                                                                    \
  template <class Key>                                                                                                 \
  static cudaError_t SortKeys##Order(void* storage, size_t& bytes, DoubleBuffer<Key>& keys, size_t size,               \
                                     HEDDLE_CUDA_CUB_BITS) {                                                           \
    DoubleBuffer<NullType> none;                                                                                       \
    return SortPairs##Order(storage, bytes, keys, none, size, begin_bit, end_bit, stream);                             \
  }
  HEDDLE_CUDA_CUB_DEVICE_SORT(, false)
  HEDDLE_CUDA_CUB_DEVICE_SORT(Descending, true)
};

}  // namespace cub
