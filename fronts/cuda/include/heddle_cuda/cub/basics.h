// CUB's operators and small types.
#pragma once

#include <heddle_cuda/libcu.h>

#include <cstdint>
#include <iterator>
#include <limits>
#include <type_traits>

#define CUB_PTX_WARP_THREADS 32
#define CubDebug(call) (call)
#define CUB_MIN(a, b) ((b) < (a) ? (b) : (a))
#define CUB_MAX(a, b) ((a) < (b) ? (b) : (a))
#define CubDebugExit(call)                                                            \
  if (const cudaError_t heddle_error = (call)) {                                      \
    fprintf(stderr, "CUDA error %d [%s, %d]: %s\n", heddle_error, __FILE__, __LINE__, \
            cudaGetErrorString(heddle_error));                                        \
    exit(1);                                                                          \
  }

namespace cub {

struct NullType {};

template <int N>
struct Int2Type {
  enum { VALUE = N };
};
/// Rounded up.
template <int N>
struct Log2 : Int2Type<(N > 1 ? 32 - __builtin_clz(N - 1) : 0)>{};
template <int N>
struct PowerOfTwo : Int2Type<(N & (N - 1)) == 0> {};

/// The runtime already keeps the blocks that are freed.
struct CachingDeviceAllocator {
  template <class... Limits>
  CachingDeviceAllocator(Limits...) {}
  cudaError_t DeviceAllocate(void** pointer, size_t bytes, cudaStream_t = nullptr) {
    return cudaMalloc(pointer, bytes);
  }
  cudaError_t DeviceFree(void* pointer) { return cudaFree(pointer); }
};

template <class K, class V>
struct KeyValuePair {
  using Key = K;
  using Value = V;

  KeyValuePair() = default;
  HEDDLE_CUDA_BOTH KeyValuePair(const K& key, const V& value) : key(key), value(value) {}

  K key;
  V value;
};

template <class T>
struct DoubleBuffer {
  DoubleBuffer() = default;
  HEDDLE_CUDA_BOTH DoubleBuffer(T* current, T* alternate) : d_buffers{current, alternate} {}
  HEDDLE_CUDA_BOTH T* Current() { return d_buffers[selector]; }
  HEDDLE_CUDA_BOTH T* Alternate() { return d_buffers[selector ^ 1]; }

  T* d_buffers[2] = {};
  int selector = 0;
};

#define HEDDLE_CUDA_CUB_OPERATOR(name, result)                       \
  struct name {                                                      \
    template <class A, class B>                                      \
    HEDDLE_CUDA_BOTH auto operator()(const A& a, const B& b) const { \
      return result;                                                 \
    }                                                                \
  };
HEDDLE_CUDA_CUB_OPERATOR(Sum, a + b)
HEDDLE_CUDA_CUB_OPERATOR(Difference, a - b)
HEDDLE_CUDA_CUB_OPERATOR(Min, b < a ? b : a)
HEDDLE_CUDA_CUB_OPERATOR(Max, a < b ? b : a)
HEDDLE_CUDA_CUB_OPERATOR(Equality, a == b)
HEDDLE_CUDA_CUB_OPERATOR(Inequality, a != b)
HEDDLE_CUDA_CUB_OPERATOR(ArgMin, b.value < a.value || (a.value == b.value && b.key < a.key) ? b : a)
HEDDLE_CUDA_CUB_OPERATOR(ArgMax, a.value < b.value || (a.value == b.value && b.key < a.key) ? b : a)

HEDDLE_CUDA_DEVICE unsigned LaneId() { return __heddle::lane(); }

namespace detail {

using __heddle::slots;

/// A block's collective, which has the storage that it was given or else its own. `Kind` keeps that apart from the
/// storage of other collectives.
template <class Storage, auto Kind = 0>
class with_storage {
public:
  using TempStorage = Storage;

  HEDDLE_CUDA_DEVICE with_storage() : storage_{own()} {}
  HEDDLE_CUDA_DEVICE with_storage(Storage& storage) : storage_{storage} {}

protected:
  Storage& storage_;

private:
  HEDDLE_CUDA_DEVICE static Storage& own() {
    __shared__ Storage storage;
    return storage;
  }
};

/// A key and its value. `NullType` takes no room.
template <class Key, class Value>
struct key_with {
  Key key;
  [[no_unique_address]] Value value;
};

/// A key's bits as an unsigned number that sorts as the key does. The two zeros are equal.
template <class Key>
HEDDLE_CUDA_BOTH std::uint64_t radix_bits(Key key, bool descending, int begin_bit, int end_bit) {
  constexpr std::uint64_t top = std::uint64_t{1} << (8 * sizeof(Key) - 1);
  std::uint64_t bits = 0;
  __builtin_memcpy(&bits, &key, sizeof key);
  if constexpr (!std::is_integral_v<Key>) bits = bits > top ? ~bits : bits | top;
  else if constexpr (std::is_signed_v<Key>) bits ^= top;
  if (begin_bit >= end_bit) return 0;
  return (descending ? ~bits : bits) << (64 - end_bit) >> (64 - end_bit + begin_bit);
}

}  // namespace detail

template <class T>
struct Uninitialized : detail::slots<T, 1> {
  HEDDLE_CUDA_DEVICE T& Alias() { return (*this)[0]; }
};

}  // namespace cub
