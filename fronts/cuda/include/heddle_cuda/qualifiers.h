// CUDA's keywords. In a file that is not compiled as CUDA they mean nothing, as under nvcc.
#pragma once

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __launch_bounds__(...)
#endif

#define __managed__ __device__  // the host reaches every device variable
#define __grid_constant__
#define __maxnreg__(registers)
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

// The front's own small functions. With no lines of their own, they leave debuggers and reports at the user's.
#ifdef __CUDA__
#define HEDDLE_CUDA_DEVICE __device__ inline __attribute__((always_inline, nodebug))
#elif defined(__cplusplus)
#define HEDDLE_CUDA_DEVICE inline
#else
#define HEDDLE_CUDA_DEVICE static inline
#endif
#define HEDDLE_CUDA_BOTH __host__ HEDDLE_CUDA_DEVICE

#ifdef __clang__
#define HEDDLE_CUDA_LEFT_OUT(what) __attribute__((unavailable("heddle's CUDA front leaves out " what)))
#else
#define HEDDLE_CUDA_LEFT_OUT(what) [[deprecated("heddle's CUDA front leaves out " what)]]
#endif
