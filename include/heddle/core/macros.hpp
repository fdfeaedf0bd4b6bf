// The marks that kernel code carries, and the only place outside backend/ that asks which compiler is running.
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

/// HEDDLE_FN marks a function that kernels call.
///
/// On a CPU only inlined code gets the wider vector instructions that a launch picks at run time. g++ inlines a whole
/// kernel when the launch asks it to; clang has to be told function by function.
#if defined(__clang__) && defined(__OPTIMIZE__)
#define HEDDLE_FN HEDDLE_DETAIL_HOST_DEVICE __attribute__((always_inline, flatten))
#define HEDDLE_DETAIL_FLATTEN __attribute__((flatten))  // for the library's lambdas that call a user's
#else
#define HEDDLE_FN HEDDLE_DETAIL_HOST_DEVICE
#define HEDDLE_DETAIL_FLATTEN
#endif

// The library's own kernel-side functions: always inlined on a GPU, so that groups and items stay in registers.
// Not so on the host, where g++ would stop flattening a kernel at the first such function.
#if defined(HEDDLE_DETAIL_NVCC) && defined(HEDDLE_DETAIL_DEVICE_PASS)
#define HEDDLE_DETAIL_FN HEDDLE_FN __attribute__((always_inline)) inline
#else
#define HEDDLE_DETAIL_FN HEDDLE_FN inline
#endif

/// HEDDLE_LAMBDA((params) { body }) is a kernel that captures by value.
///
/// nvcc forbids generic host-device lambdas and calls the others on the host through a pointer, so there it makes two.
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
#elif defined(HEDDLE_DETAIL_NVCC)  // which hands the pragma on to g++, but warns that it does not know it
#define HEDDLE_UNROLL \
  _Pragma("nv_diagnostic push") _Pragma("nv_diag_suppress 1675") _Pragma("GCC unroll 16") _Pragma("nv_diagnostic pop")
#else
#define HEDDLE_UNROLL _Pragma("GCC unroll 16")
#endif

// `= delete` with a reason, as in C++26, for members of templates. g++ prints a function's constraints in its error.
#if defined(__clang__) && defined(__cpp_deleted_function) && !defined(HEDDLE_DETAIL_NVCC)
#define HEDDLE_DETAIL_CXX26(...)                                                              \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc++26-extensions\"") \
      __VA_ARGS__ _Pragma("clang diagnostic pop")
#define HEDDLE_DETAIL_DELETED(reason) HEDDLE_DETAIL_CXX26(= delete (reason))
#else
#define HEDDLE_DETAIL_DELETED(reason) requires(::heddle::detail::because(reason)) = delete
#endif

// Bit reversal, where the compiler has it.
#if defined(__CUDA_ARCH__) && defined(HEDDLE_DETAIL_NVCC)
#define HEDDLE_DETAIL_REVERSE32 __brev
#define HEDDLE_DETAIL_REVERSE64 __brevll
#elif defined(__clang__) && !defined(HEDDLE_DETAIL_NVCC)
#define HEDDLE_DETAIL_REVERSE32 __builtin_bitreverse32
#define HEDDLE_DETAIL_REVERSE64 __builtin_bitreverse64
#endif

#if defined(HEDDLE_DETAIL_CHECKED) && (defined(__CUDACC__) || defined(__HIP__) || defined(SYCL_LANGUAGE_VERSION))
#error "heddle: a file that uses heddle::check must be compiled as plain C++"
#endif

namespace heddle::detail {

/// The two halves of a HEDDLE_LAMBDA under nvcc. A launch hands each back end its own.
template <class Host, class Device>
struct lambda_pair {
  Host host;
  Device device;
};
template <class Host, class Device>
lambda_pair(Host, Device) -> lambda_pair<Host, Device>;

// Which back ends this file's kernels are compiled for. Every launch template carries the tag, so that objects from
// different compilers never share a definition.
struct cpu_only;
struct cpu_and_cuda;
struct cpu_and_hip;
struct cpu_and_hip_on_nvidia;
template <unsigned long long File>
struct cpu_and_sycl;
struct checked_cpu;

#if defined(HEDDLE_DETAIL_CHECKED)
using compiled_backends = checked_cpu;
#elif defined(__HIP__)
#define HEDDLE_DETAIL_HIP 1
using compiled_backends = cpu_and_hip;
#elif defined(__CUDACC__) && defined(__HIP_PLATFORM_NVIDIA__)
#define HEDDLE_DETAIL_HIP 1
using compiled_backends = cpu_and_hip_on_nvidia;
#elif defined(__CUDACC__)
using compiled_backends = cpu_and_cuda;
#elif defined(SYCL_LANGUAGE_VERSION)
#define HEDDLE_DETAIL_SYCL 1
// DPC++ finds a kernel by its type's name alone, and would confuse two files' private kernels of one name.
constexpr unsigned long long hash_of(const char* text) {
  unsigned long long hash = 0xcbf29ce484222325;  // FNV-1a
  for (; *text != 0; ++text) hash = (hash ^ static_cast<unsigned char>(*text)) * 0x100000001b3;
  return hash;
}
using compiled_backends = cpu_and_sycl<hash_of(__BASE_FILE__)>;
#else
using compiled_backends = cpu_only;
#endif

constexpr bool because(const char*) { return true; }

/// Lets a static_assert wait until its template is used.
template <class...>
inline constexpr bool never = false;

}  // namespace heddle::detail
