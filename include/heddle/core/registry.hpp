// The registry of back ends: which of them this file's compiler makes kernels for.
//
// An entry names the back end's folder, whose launcher.hpp and intrinsics.hpp are included by way of
// HEDDLE_DETAIL_BACKEND, its namespace, and the launchers that the file gets. docs/porting.md has their contract.
#pragma once

#include <heddle/core/compiler.hpp>
#include <string_view>

#if defined(SYCL_LANGUAGE_VERSION) && !defined(SYCL_IMPLEMENTATION_HEDDLE)  // heddle's own SYCL front is plain C++
#define HEDDLE_DETAIL_SYCL_COMPILER 1
#endif

#if defined(HEDDLE_DETAIL_CHECKED) && (defined(__CUDACC__) || defined(__HIP__) || defined(HEDDLE_DETAIL_SYCL_COMPILER))
#error "heddle: a file that uses heddle::check must be compiled as plain C++"
#endif

namespace heddle::detail {

/// Every launch template carries its file's list, so that objects from different compilers never share a definition.
template <class... Launchers>
struct backend_list {
  /// Calls `f(launcher)` for the back end of that name, and says whether there is one.
  template <class F>
  static bool visit([[maybe_unused]] std::string_view name, [[maybe_unused]] const F& f) {
    return (... || (name == Launchers::name && (f(Launchers{}), true)));
  }
};

/// FNV-1a.
constexpr unsigned long long hash_of(const char* text) {
  unsigned long long hash = 0xcbf29ce484222325;
  for (; *text != 0; ++text) hash = (hash ^ static_cast<unsigned char>(*text)) * 0x100000001b3;
  return hash;
}

// clang-format off
namespace cpu { struct launcher; }

#ifdef HEDDLE_DETAIL_GPU_ONLY
template <class... Launchers> using with_cpu = backend_list<Launchers...>;
#else
template <class... Launchers> using with_cpu = backend_list<cpu::launcher, Launchers...>;
#endif

#if defined(HEDDLE_DETAIL_CHECKED)
#define HEDDLE_DETAIL_BACKEND(file) <heddle/backend/check/file.hpp>
namespace check { struct launcher; }
namespace registered = check;
using compiled_backends = backend_list<check::launcher>;

#elif defined(__HIP__) || (defined(__CUDACC__) && defined(__HIP_PLATFORM_NVIDIA__))
#define HEDDLE_DETAIL_BACKEND(file) <heddle/backend/hip/file.hpp>
namespace hip { struct launcher; }
namespace registered = hip;
using compiled_backends = with_cpu<hip::launcher>;

#elif defined(__CUDACC__)
#define HEDDLE_DETAIL_BACKEND(file) <heddle/backend/cuda/file.hpp>
#define HEDDLE_DETAIL_CUB 1
namespace cuda { struct launcher; }
namespace registered = cuda;
using compiled_backends = with_cpu<cuda::launcher>;

#elif defined(HEDDLE_DETAIL_SYCL_COMPILER)
#define HEDDLE_DETAIL_BACKEND(file) <heddle/backend/sycl/file.hpp>
namespace sycl_backend { template <unsigned long long File> struct launcher; }
namespace registered = sycl_backend;
// DPC++ 2025 finds a kernel by its type's name alone, and would confuse two files' private kernels of one name.
using compiled_backends = with_cpu<sycl_backend::launcher<hash_of(__BASE_FILE__)>>;

#else
#define HEDDLE_DETAIL_BACKEND(file) <heddle/backend/cpu/file.hpp>
namespace registered = cpu;
using compiled_backends = with_cpu<>;
#endif
// clang-format on

}  // namespace heddle::detail
