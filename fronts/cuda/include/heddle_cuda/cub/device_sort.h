// CUB's radix sort over the whole device, by heddle's.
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

/// Sorts the keys' bits. A record that is one word travels with them. Others are fetched afterwards, by their places.
template <class Bits, class Key, class Value>
cudaError_t radix_sort_as(void* storage, size_t& bytes, records<const Key, const Value> in, records<Key, Value> out,
                          size_t size, bool descending, int begin_bit, int end_bit, cudaStream_t stream) {
  constexpr bool has_values = !std::is_same_v<Value, NullType>;
  using record = key_with<Key, Value>;
  using word = std::conditional_t<sizeof(record) == 8, std::uint64_t, std::uint32_t>;
  constexpr bool travels = sizeof(record) == sizeof(word);
  const size_t room = (size + 63) / 64 * 64;
  return with_scratch<char>(
      storage, bytes, room * (sizeof(record) + sizeof(Bits) + (travels ? 0 : sizeof(word))), [&](char* scratch) {
        const auto copies = reinterpret_cast<record*>(scratch);
        const auto bits = reinterpret_cast<Bits*>(copies + room);
        const auto words = travels ? reinterpret_cast<word*>(copies) : reinterpret_cast<word*>(bits + room);
        const partition parts{size};
        for_each_part(parts.count, stream, [=] __device__(unsigned p) {
          for (size_t i = parts.start(p), end = parts.start(p + 1); i < end; ++i) {
            bits[i] = radix_bits(copies[i].key = in.keys[i], descending, begin_bit, end_bit);
            if constexpr (has_values) copies[i].value = in.values[i];
            if (!travels) words[i] = i;
          }
        });
        __heddle::sort_by_key(bits, words, size, stream);
        return for_each_part(parts.count, stream, [=] __device__(unsigned p) {
          for (size_t i = parts.start(p), end = parts.start(p + 1); i < end; ++i) {
            const record& sorted = copies[travels ? i : words[i]];
            out.keys[i] = sorted.key;
            if constexpr (has_values) out.values[i] = sorted.value;
          }
        });
      });
}

template <class Key, class Value>
cudaError_t radix_sort(void* storage, size_t& bytes, records<const Key, const Value> in, records<Key, Value> out,
                       size_t size, bool descending, int begin_bit, int end_bit, cudaStream_t stream) {
  using widest = std::conditional_t<(sizeof(Key) > 4), std::uint64_t, std::uint32_t>;
  if (size > UINT_MAX) return cudaErrorInvalidValue;
  const auto sort = end_bit - begin_bit <= 16   ? radix_sort_as<std::uint16_t, Key, Value>
                    : end_bit - begin_bit <= 32 ? radix_sort_as<std::uint32_t, Key, Value>
                                                : radix_sort_as<widest, Key, Value>;
  return sort(storage, bytes, in, out, size, descending, begin_bit, end_bit, stream);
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
