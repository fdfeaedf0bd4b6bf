// The marks that kernel code carries.
#pragma once

#include <heddle/core/compiler.hpp>

/// HEDDLE_FN marks a function that kernels call.
///
/// On a CPU only inlined code gets the wider vector instructions that a launch picks at run time. g++ inlines a whole
/// kernel when the launch asks it to; clang 19 has to be told function by function.
#if defined(__clang__) && defined(__OPTIMIZE__)
#define HEDDLE_FN HEDDLE_DETAIL_HOST_DEVICE __attribute__((always_inline, flatten))
#define HEDDLE_DETAIL_FLATTEN __attribute__((flatten))  // for the library's lambdas that call a user's
#else
#define HEDDLE_FN HEDDLE_DETAIL_HOST_DEVICE
#define HEDDLE_DETAIL_FLATTEN
#endif

// The library's own kernel-side functions: always inlined on a GPU, so that groups and items stay in registers.
// Not so on the host, where g++ 12 would stop flattening a kernel at the first such function.
#if defined(HEDDLE_DETAIL_NVCC) && defined(HEDDLE_DETAIL_DEVICE_PASS)
#define HEDDLE_DETAIL_FN HEDDLE_FN __attribute__((always_inline)) inline
#else
#define HEDDLE_DETAIL_FN HEDDLE_FN inline
#endif

/// HEDDLE_LAMBDA((params) { body }) is a kernel that captures by value.
///
/// Under nvcc it makes two: 13.0 forbids generic host-device lambdas, and its host calls the others by pointer.
#ifdef HEDDLE_DETAIL_NVCC
#define HEDDLE_LAMBDA(...) (::heddle::detail::lambda_pair{[=] __VA_ARGS__, [=] __device__ __VA_ARGS__})
#else
#define HEDDLE_LAMBDA(...) ([=] __VA_ARGS__)
#endif

/// HEDDLE_UNROLL before a loop with constant bounds unrolls it on a GPU, so that the arrays it indexes stay in
/// registers. Unlike `#pragma unroll` it may stand inside HEDDLE_LAMBDA.
#if defined(HEDDLE_DETAIL_DEVICE_PASS) && !defined(__SYCL_DEVICE_ONLY__)
#define HEDDLE_UNROLL _Pragma("unroll")
#elif defined(__SYCL_DEVICE_ONLY__)
#define HEDDLE_UNROLL
#elif defined(__clang__)
#define HEDDLE_UNROLL _Pragma("unroll 16")
#else
#define HEDDLE_UNROLL HEDDLE_DETAIL_GCC_PRAGMA("GCC unroll 16")
#endif

namespace heddle::detail {

/// The two versions of a HEDDLE_LAMBDA under nvcc. A launch hands each back end its own.
template <class Host, class Device>
struct lambda_pair {
  Host host;
  Device device;
};
template <class Host, class Device>
lambda_pair(Host, Device) -> lambda_pair<Host, Device>;

}  // namespace heddle::detail
