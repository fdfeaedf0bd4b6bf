// Which compiler is running, and in which pass. Code outside backend/ tests these macros, and never a vendor's own.
#pragma once

#if __cplusplus < 202002L  // unlike #error, a missing file stops the compiler before hundreds of other errors
#include <heddle needs C++20: compile with -std=c++20>
#endif

#if defined(__NVCC__) && defined(__CUDACC__)
#define HEDDLE_DETAIL_NVCC 1
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define HEDDLE_DETAIL_DEVICE_PASS 1
#elif defined(__clang__) && !defined(HEDDLE_DETAIL_NVCC)
#define HEDDLE_DETAIL_CLANG_HOST_PASS 1
#endif

// Whether heddle's plug-in compiles this file's CPU kernels. Whoever loads it defines HEDDLE_DETAIL_PASS.
#if defined(HEDDLE_DETAIL_PASS) && !defined(HEDDLE_DETAIL_DEVICE_PASS) && !defined(HEDDLE_DETAIL_CHECKED)
#define HEDDLE_DETAIL_WIDENS 1
#endif

// The architecture whose PTX this pass may write, such as 900, or else 0.
#if defined(HEDDLE_DETAIL_NVCC) && defined(__CUDA_ARCH__)
#define HEDDLE_DETAIL_PTX __CUDA_ARCH__
#else
#define HEDDLE_DETAIL_PTX 0
#endif

#if defined(__CUDACC__) || defined(__HIP__)
#define HEDDLE_DETAIL_HOST_DEVICE __attribute__((host, device))
#else
#define HEDDLE_DETAIL_HOST_DEVICE
#endif

// Before a deduction guide that kernels may use. Under HIP, clang 19 to 21 take one for a host function.
#if defined(__HIP__) && __clang_major__ < 22
#define HEDDLE_DETAIL_GUIDE HEDDLE_DETAIL_HOST_DEVICE
#else
#define HEDDLE_DETAIL_GUIDE
#endif

// After a member function whose result points into its object: clang warns if that is a temporary and the result is
// kept.
#if defined(__clang__) && !defined(HEDDLE_DETAIL_NVCC)
#define HEDDLE_DETAIL_LIFETIMEBOUND [[clang::lifetimebound]]
#else
#define HEDDLE_DETAIL_LIFETIMEBOUND
#endif

// A loop pragma for g++ alone.
#if defined(__clang__)
#define HEDDLE_DETAIL_GCC_PRAGMA(text)
#elif defined(HEDDLE_DETAIL_NVCC)  // 13.0 hands the pragma on to g++, but warns that it does not know it
#define HEDDLE_DETAIL_GCC_PRAGMA(text) \
  _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 1675") _Pragma(text) _Pragma("nv_diagnostic pop")
#else
#define HEDDLE_DETAIL_GCC_PRAGMA(text) _Pragma(text)
#endif

// Bit reversal, where the compiler has it.
#if defined(__CUDA_ARCH__) && defined(HEDDLE_DETAIL_NVCC)
#define HEDDLE_DETAIL_REVERSE32 __brev
#define HEDDLE_DETAIL_REVERSE64 __brevll
#elif defined(__clang__) && !defined(HEDDLE_DETAIL_NVCC)
#define HEDDLE_DETAIL_REVERSE32 __builtin_bitreverse32
#define HEDDLE_DETAIL_REVERSE64 __builtin_bitreverse64
#endif
