// CUB's sorts by comparison and of segments, as stable merge sorts.
#pragma once

#include <heddle_cuda/cub/device_sort.h>

namespace cub {
namespace detail {

template <class From, class Key, class Value>
HEDDLE_CUDA_DEVICE void move_record(From from, size_t i, records<Key, Value> to, size_t place) {
  to.keys[place] = from.keys[i];
  if constexpr (!std::is_same_v<Value, NullType>) to.values[place] = from.values[i];
}

/// Merges each two neighbouring runs of `width` between `first` and `last`.
template <class Records, class Less>
__device__ void merge_runs(Records from, Records to, size_t first, size_t last, size_t width, Less& less) {
  while (first < last) {
    const size_t middle = ::min(first + width, last), end = ::min(middle + width, last);
    for (size_t left = first, right = middle; first < end; ++first) {
      const bool takes_right = left == middle || (right < end && less(from.keys[right], from.keys[left]));
      move_record(from, takes_right ? right++ : left++, to, first);
    }
  }
}

/// Calls `work(spare)`, with room for `size` records.
template <class Key, class Value, class F>
cudaError_t with_spare_records(void* storage, size_t& bytes, size_t size, const F& work) {
  const size_t key_bytes = (size * sizeof(Key) + 255) / 256 * 256;
  return with_scratch<char>(storage, bytes, key_bytes + size * sizeof(Value), [&](char* scratch) {
    return work(records<Key, Value>{reinterpret_cast<Key*>(scratch), reinterpret_cast<Value*>(scratch + key_bytes)});
  });
}

// Both sorts make their passes in pairs, to the spare records and back.

template <class Key, class Value, class Less>
cudaError_t merge_sort(void* storage, size_t& bytes, records<Key, Value> data, size_t size, Less less,
                       cudaStream_t stream) {
  return with_spare_records<Key, Value>(storage, bytes, size, [&](records<Key, Value> spare) {
    for (size_t width = 1; width < size; width *= 4) {
      const size_t each = ::max(4 * width, size_t{1} << 14);
      for_each_part((size + each - 1) / each, stream, [=] __device__(unsigned p) mutable {
        const size_t first = p * each, last = ::min(first + each, size);
        merge_runs(data, spare, first, last, width, less);
        merge_runs(spare, data, first, last, 2 * width, less);
      });
    }
    return cudaPeekAtLastError();
  });
}

template <class Key, class Value, class Begins, class Ends>
cudaError_t sort_segments(void* storage, size_t& bytes, records<const Key, const Value> in, records<Key, Value> out,
                          size_t size, int segments, Begins begins, Ends ends, bool descending, int begin_bit,
                          int end_bit, cudaStream_t stream) {
  return with_spare_records<Key, Value>(storage, bytes, size, [&](records<Key, Value> spare) {
    return for_each_part(segments, stream, [=] __device__(unsigned s) {
      const size_t first = begins[s], last = ends[s];
      const auto less = [=](Key a, Key b) {
        return radix_bits(a, descending, begin_bit, end_bit) < radix_bits(b, descending, begin_bit, end_bit);
      };
      for (size_t i = first; i < last; ++i) move_record(in, i, out, i);
      for (size_t width = 1; first + width < last; width *= 4) {
        merge_runs(out, spare, first, last, width, less);
        merge_runs(spare, out, first, last, 2 * width, less);
      }
    });
  });
}

}  // namespace detail

struct DeviceMergeSort {
#define HEDDLE_CUDA_CUB_MERGE_SORT(Sort)                                                                         \
  template <class Key, class Value, class Less>                                                                  \
  static cudaError_t Sort##Pairs(void* storage, size_t& bytes, Key* keys, Value* values, size_t size, Less less, \
                                 cudaStream_t stream = nullptr) {                                                \
    return detail::merge_sort<Key, Value>(storage, bytes, {keys, values}, size, less, stream);                   \
  }                                                                                                              \
  template <class Key, class Less>                                                                               \
  static cudaError_t Sort##Keys(void* storage, size_t& bytes, Key* keys, size_t size, Less less,                 \
                                cudaStream_t stream = nullptr) {                                                 \
    return detail::merge_sort<Key, NullType>(storage, bytes, {keys, nullptr}, size, less, stream);               \
  }
  HEDDLE_CUDA_CUB_MERGE_SORT(Sort)
  HEDDLE_CUDA_CUB_MERGE_SORT(StableSort)
};

struct DeviceSegmentedRadixSort {
#define HEDDLE_CUDA_CUB_SORT_SEGMENTS(Order, descending)                                                             \
  template <class Key, class Value, class Begins, class Ends>                                                        \
  static cudaError_t SortPairs##Order(void* storage, size_t& bytes, const Key* keys, Key* keys_out,                  \
                                      const Value* values, Value* values_out, size_t size, int segments,             \
                                      Begins begins, Ends ends, HEDDLE_CUDA_CUB_BITS) {                              \
    return detail::sort_segments<Key, Value>(storage, bytes, {keys, values}, {keys_out, values_out}, size, segments, \
                                             begins, ends, descending, begin_bit, end_bit, stream);                  \
  }                                                                                                                  \
  template <class Key, class Begins, class Ends>                                                                     \
  static cudaError_t SortKeys##Order(void* storage, size_t& bytes, const Key* keys, Key* keys_out, size_t size,      \
                                     int segments, Begins begins, Ends ends, HEDDLE_CUDA_CUB_BITS) {                 \
    return SortPairs##Order<Key, NullType>(storage, bytes, keys, keys_out, nullptr, nullptr, size, segments, begins, \
                                           ends, begin_bit, end_bit, stream);                                        \
  }
  HEDDLE_CUDA_CUB_SORT_SEGMENTS(, false)
  HEDDLE_CUDA_CUB_SORT_SEGMENTS(Descending, true)
};

}  // namespace cub
