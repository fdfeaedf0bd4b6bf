// Warp votes, shuffles, matches and reductions.
#pragma once

#include <heddle_cuda/device.h>

HEDDLE_CUDA_DEVICE void __syncwarp(unsigned mask = ~0U) { __heddle::warp_barrier(mask); }
HEDDLE_CUDA_DEVICE unsigned __activemask() { return __heddle::warp_active(nullptr); }

HEDDLE_CUDA_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) {
  return __heddle::warp_ballot(mask, predicate != 0);
}
HEDDLE_CUDA_DEVICE int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
HEDDLE_CUDA_DEVICE int __all_sync(unsigned mask, int predicate) { return __ballot_sync(mask, !predicate) == 0; }
HEDDLE_CUDA_DEVICE int __uni_sync(unsigned mask, int predicate) {
  return __all_sync(mask, predicate) | __all_sync(mask, !predicate);
}

namespace heddle::detail::cuda_front {

/// Lane `source`'s value of any trivially copyable type, moved four bytes at a time.
template <class T>
HEDDLE_CUDA_DEVICE T shuffle(unsigned mask, T value, unsigned source) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, __builtin_addressof(value), sizeof(T));
#pragma unroll
  for (unsigned& word : words) word = warp_shuffle(mask, word, source);
  __builtin_memcpy(static_cast<void*>(__builtin_addressof(value)), words, sizeof(T));
  return value;
}

// The lane that each kind of shuffle reads, in segments of `width` lanes.
HEDDLE_CUDA_DEVICE unsigned lane_at(unsigned index, unsigned width) {
  return (lane() & ~(width - 1)) | (index & (width - 1));
}
HEDDLE_CUDA_DEVICE unsigned lane_below(unsigned delta, unsigned width) {
  return (delta &= 31) <= (lane() & (width - 1)) ? lane() - delta : lane();
}
HEDDLE_CUDA_DEVICE unsigned lane_above(unsigned delta, unsigned width) {
  return (lane() & (width - 1)) + (delta &= 31) < width ? lane() + delta : lane();
}
/// It may read an earlier segment, but no later one.
HEDDLE_CUDA_DEVICE unsigned lane_across(unsigned bits, unsigned width) {
  const unsigned source = lane() ^ (bits & 31);
  return source <= (lane() | (width - 1)) ? source : lane();
}

}  // namespace heddle::detail::cuda_front

// Overloads and not templates, so that narrow integers and enumerations convert as they do under nvcc. The forms with
// no mask are those of GPUs before Volta.
#define HEDDLE_CUDA_SHUFFLE(T, name, Argument, route)                                                 \
  HEDDLE_CUDA_DEVICE T name##_sync(unsigned mask, T value, Argument argument, int width = warpSize) { \
    return __heddle::shuffle(mask, value, __heddle::route(argument, width));                          \
  }                                                                                                   \
  HEDDLE_CUDA_DEVICE T name(T value, Argument argument, int width = warpSize) {                       \
    return name##_sync(__activemask(), value, argument, width);                                       \
  }
#define HEDDLE_CUDA_SHUFFLES(T)                             \
  HEDDLE_CUDA_SHUFFLE(T, __shfl, int, lane_at)              \
  HEDDLE_CUDA_SHUFFLE(T, __shfl_up, unsigned, lane_below)   \
  HEDDLE_CUDA_SHUFFLE(T, __shfl_down, unsigned, lane_above) \
  HEDDLE_CUDA_SHUFFLE(T, __shfl_xor, int, lane_across)

#define HEDDLE_CUDA_WARP_VALUE(T)                                                             \
  HEDDLE_CUDA_SHUFFLES(T)                                                                     \
  HEDDLE_CUDA_DEVICE unsigned __match_any_sync(unsigned mask, T value) {                      \
    unsigned long long bits = 0;                                                              \
    __builtin_memcpy(&bits, &value, sizeof value);                                            \
    return __heddle::warp_match(mask, bits);                                                  \
  }                                                                                           \
  HEDDLE_CUDA_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* all_same) {       \
    const unsigned present = __ballot_sync(mask, true), same = __match_any_sync(mask, value); \
    return (*all_same = same == present) ? mask : 0;                                          \
  }
HEDDLE_CUDA_WARP_VALUE(int)
HEDDLE_CUDA_WARP_VALUE(unsigned)
HEDDLE_CUDA_WARP_VALUE(long)
HEDDLE_CUDA_WARP_VALUE(unsigned long)
HEDDLE_CUDA_WARP_VALUE(long long)
HEDDLE_CUDA_WARP_VALUE(unsigned long long)
HEDDLE_CUDA_WARP_VALUE(float)
HEDDLE_CUDA_WARP_VALUE(double)

HEDDLE_CUDA_DEVICE unsigned __ballot(int predicate) { return __ballot_sync(__activemask(), predicate); }
HEDDLE_CUDA_DEVICE int __any(int predicate) { return __any_sync(__activemask(), predicate); }
HEDDLE_CUDA_DEVICE int __all(int predicate) { return __all_sync(__activemask(), predicate); }

#define HEDDLE_CUDA_REDUCE(T, name, op)                                 \
  HEDDLE_CUDA_DEVICE T __reduce_##name##_sync(unsigned mask, T value) { \
    return __heddle::warp_reduce<__heddle::operation::op>(mask, value); \
  }
HEDDLE_CUDA_REDUCE(int, add, add)
HEDDLE_CUDA_REDUCE(int, min, min)
HEDDLE_CUDA_REDUCE(int, max, max)
HEDDLE_CUDA_REDUCE(unsigned, add, add)
HEDDLE_CUDA_REDUCE(unsigned, min, min)
HEDDLE_CUDA_REDUCE(unsigned, max, max)
HEDDLE_CUDA_REDUCE(unsigned, and, bit_and)
HEDDLE_CUDA_REDUCE(unsigned, or, bit_or)
HEDDLE_CUDA_REDUCE(unsigned, xor, bit_xor)
