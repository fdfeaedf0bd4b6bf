// char1 to double4, their make_ functions, and dim3, for C and C++.
#pragma once

#include <heddle_cuda/qualifiers.h>

#define __VECTOR_TYPES_H__

#define HEDDLE_CUDA_VECTOR(name, T, alignment, parameters, ...) \
  typedef struct __align__(alignment) name {                    \
    T __VA_ARGS__;                                              \
  } name;                                                       \
  HEDDLE_CUDA_BOTH name make_##name parameters {                \
    const name made = {__VA_ARGS__};                            \
    return made;                                                \
  }
#define HEDDLE_CUDA_VECTOR4(name, T, alignment) HEDDLE_CUDA_VECTOR(name, T, alignment, (T x, T y, T z, T w), x, y, z, w)

#define HEDDLE_CUDA_VECTORS(name, T)                                  \
  HEDDLE_CUDA_VECTOR(name##1, T, sizeof(T), (T x), x)                 \
  HEDDLE_CUDA_VECTOR(name##2, T, 2 * sizeof(T), (T x, T y), x, y)     \
  HEDDLE_CUDA_VECTOR(name##3, T, sizeof(T), (T x, T y, T z), x, y, z) \
  HEDDLE_CUDA_VECTOR4(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)

#define HEDDLE_CUDA_WIDE_VECTORS(name, T) \
  HEDDLE_CUDA_VECTORS(name, T)            \
  HEDDLE_CUDA_VECTOR4(name##4_16a, T, 16) \
  HEDDLE_CUDA_VECTOR4(name##4_32a, T, 32)

HEDDLE_CUDA_VECTORS(char, signed char)
HEDDLE_CUDA_VECTORS(uchar, unsigned char)
HEDDLE_CUDA_VECTORS(short, short)
HEDDLE_CUDA_VECTORS(ushort, unsigned short)
HEDDLE_CUDA_VECTORS(int, int)
HEDDLE_CUDA_VECTORS(uint, unsigned)
HEDDLE_CUDA_VECTORS(float, float)
HEDDLE_CUDA_WIDE_VECTORS(long, long)
HEDDLE_CUDA_WIDE_VECTORS(ulong, unsigned long)
HEDDLE_CUDA_WIDE_VECTORS(longlong, long long)
HEDDLE_CUDA_WIDE_VECTORS(ulonglong, unsigned long long)
HEDDLE_CUDA_WIDE_VECTORS(double, double)

typedef struct dim3 {
  unsigned x, y, z;

#ifdef __cplusplus
  HEDDLE_CUDA_BOTH constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x{x}, y{y}, z{z} {}
  HEDDLE_CUDA_BOTH constexpr dim3(uint3 v) : x{v.x}, y{v.y}, z{v.z} {}
  HEDDLE_CUDA_BOTH constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;
