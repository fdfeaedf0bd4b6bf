// atomicAdd and its kin. All are relaxed, as in CUDA.
#pragma once

#include <heddle_cuda/primitives.h>

// Each function exists for the device, the block and the system.
#define HEDDLE_CUDA_SCOPES(define, name, ...) \
  define(name, any, __VA_ARGS__) define(name##_block, block, __VA_ARGS__) define(name##_system, any, __VA_ARGS__)

#define HEDDLE_CUDA_FETCH_IN(name, within, T, op, operand)                                                \
  HEDDLE_CUDA_DEVICE T name(T* address, T value) {                                                        \
    return __heddle::atomic_fetch<__heddle::operation::op, T>(address, operand, __heddle::scope::within); \
  }
#define HEDDLE_CUDA_FETCH(name, T, op) HEDDLE_CUDA_SCOPES(HEDDLE_CUDA_FETCH_IN, name, T, op, value)

#define HEDDLE_CUDA_SWAP_IN(name, within, T)                                              \
  HEDDLE_CUDA_DEVICE T name(T* address, T expected, T desired) {                          \
    return __heddle::atomic_swap_if(address, expected, desired, __heddle::scope::within); \
  }

#define HEDDLE_CUDA_BOUNDS_AND_BITS(T)     \
  HEDDLE_CUDA_FETCH(atomicMin, T, min)     \
  HEDDLE_CUDA_FETCH(atomicMax, T, max)     \
  HEDDLE_CUDA_FETCH(atomicAnd, T, bit_and) \
  HEDDLE_CUDA_FETCH(atomicOr, T, bit_or)   \
  HEDDLE_CUDA_FETCH(atomicXor, T, bit_xor)

#define HEDDLE_CUDA_INTEGER_ATOMICS(T)       \
  HEDDLE_CUDA_BOUNDS_AND_BITS(T)             \
  HEDDLE_CUDA_FETCH(atomicAdd, T, add)       \
  HEDDLE_CUDA_FETCH(atomicExch, T, exchange) \
  HEDDLE_CUDA_SCOPES(HEDDLE_CUDA_SWAP_IN, atomicCAS, T)

HEDDLE_CUDA_INTEGER_ATOMICS(int)
HEDDLE_CUDA_INTEGER_ATOMICS(unsigned)
HEDDLE_CUDA_INTEGER_ATOMICS(unsigned long long)
HEDDLE_CUDA_BOUNDS_AND_BITS(long long)
HEDDLE_CUDA_SCOPES(HEDDLE_CUDA_FETCH_IN, atomicSub, int, add, static_cast<int>(0U - value))
HEDDLE_CUDA_SCOPES(HEDDLE_CUDA_FETCH_IN, atomicSub, unsigned, add, 0U - value)
HEDDLE_CUDA_FETCH(atomicInc, unsigned, increment)
HEDDLE_CUDA_FETCH(atomicDec, unsigned, decrement)
HEDDLE_CUDA_FETCH(atomicAdd, float, add)
HEDDLE_CUDA_FETCH(atomicExch, float, exchange)

// Programs for older GPUs bring their own.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
HEDDLE_CUDA_FETCH(atomicAdd, double, add)
#endif
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
HEDDLE_CUDA_SWAP_IN(atomicCAS, any, unsigned short)
#endif

// As on a GPU, each element is atomic by itself. They are templates, so that a program's own overloads come first.
template <class = void>
HEDDLE_CUDA_DEVICE float2 atomicAdd(float2* to, float2 v) {
  return {atomicAdd(&to->x, v.x), atomicAdd(&to->y, v.y)};
}
template <class = void>
HEDDLE_CUDA_DEVICE float4 atomicAdd(float4* to, float4 v) {
  return {atomicAdd(&to->x, v.x), atomicAdd(&to->y, v.y), atomicAdd(&to->z, v.z), atomicAdd(&to->w, v.w)};
}
