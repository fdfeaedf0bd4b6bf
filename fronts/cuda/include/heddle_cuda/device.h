// The core of the language in device code: ids, barriers and fences.
#pragma once

#include <heddle_cuda/primitives.h>
#include <stddef.h>
#include <time.h>
#include <vector_types.h>

// The lowering gives each function that reads one of these a copy of its own.
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
constexpr int warpSize = 32;

HEDDLE_CUDA_DEVICE void __heddle_syncthreads() { __heddle::block_barrier(); }
#define __syncthreads __heddle_syncthreads  // to clang the name is a GPU's instruction
HEDDLE_CUDA_DEVICE int __syncthreads_count(int predicate) { return __heddle::block_count(predicate != 0); }
HEDDLE_CUDA_DEVICE int __syncthreads_or(int predicate) { return __heddle::block_count(predicate != 0) != 0; }
HEDDLE_CUDA_DEVICE int __syncthreads_and(int predicate) { return __heddle::block_count(predicate == 0) == 0; }

HEDDLE_CUDA_DEVICE void __threadfence_block() { __heddle::fence(__heddle::scope::block); }
HEDDLE_CUDA_DEVICE void __threadfence() { __heddle::fence(__heddle::scope::device); }
HEDDLE_CUDA_DEVICE void __threadfence_system() { __threadfence(); }

HEDDLE_CUDA_DEVICE unsigned __isShared(const void* address) { return __heddle::is_shared(address); }

// There is one address space.
#define HEDDLE_CUDA_SPACE(name)                                                                       \
  HEDDLE_CUDA_DEVICE size_t __cvta_generic_to_##name(const void* address) { return (size_t)address; } \
  HEDDLE_CUDA_DEVICE void* __cvta_##name##_to_generic(size_t address) { return (void*)address; }
HEDDLE_CUDA_SPACE(global)
HEDDLE_CUDA_SPACE(shared)
HEDDLE_CUDA_SPACE(constant)
HEDDLE_CUDA_SPACE(local)

[[noreturn]] HEDDLE_CUDA_DEVICE void __trap() { __heddle::trap(); }
HEDDLE_CUDA_DEVICE void __brkpt() { __builtin_debugtrap(); }
HEDDLE_CUDA_DEVICE void __nanosleep(unsigned) { __heddle::yield(); }  // CUDA promises only an upper bound
HEDDLE_CUDA_DEVICE long long clock64() { return __heddle::nanoseconds(); }
HEDDLE_CUDA_DEVICE clock_t clock() { return clock64(); }

// Loads and stores with hints for a GPU's caches.
#define HEDDLE_CUDA_LOAD(name)                  \
  template <class T>                            \
  HEDDLE_CUDA_DEVICE T name(const T* address) { \
    return *address;                            \
  }
#define HEDDLE_CUDA_STORE(name)                                  \
  template <class T, class Value>                                \
  HEDDLE_CUDA_DEVICE void name(T* address, const Value& value) { \
    *address = value;                                            \
  }
HEDDLE_CUDA_LOAD(__ldg)
HEDDLE_CUDA_LOAD(__ldca)
HEDDLE_CUDA_LOAD(__ldcg)
HEDDLE_CUDA_LOAD(__ldcs)
HEDDLE_CUDA_LOAD(__ldlu)
HEDDLE_CUDA_LOAD(__ldcv)
HEDDLE_CUDA_STORE(__stwb)
HEDDLE_CUDA_STORE(__stcg)
HEDDLE_CUDA_STORE(__stcs)
HEDDLE_CUDA_STORE(__stwt)

namespace heddle::detail::cuda_front {

HEDDLE_CUDA_DEVICE unsigned lane() { return thread_rank() % warpSize; }

/// Room for `Count` objects that needs no construction, and so may be __shared__.
template <class T, int Count>
struct slots {
  HEDDLE_CUDA_DEVICE T& operator[](int i) { return reinterpret_cast<T*>(bytes)[i]; }

  alignas(T) unsigned char bytes[Count * sizeof(T)];
};

}  // namespace heddle::detail::cuda_front

// heddle-c++ puts this in place of a __shared__ variable whose type has a constructor, which clang refuses.
#define HEDDLE_CUDA_UNCONSTRUCTED(name)                                                                  \
  heddle_type_of_##name& name = [] __device__() __attribute__((always_inline))->heddle_type_of_##name& { \
    __shared__ __heddle::slots<heddle_type_of_##name, 1> name;                                           \
    return name[0];                                                                                      \
  }                                                                                                      \
  ();
