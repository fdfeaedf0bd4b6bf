// The one place that knows which back ends exist, and which of them this file's compiler can make kernels for.
#pragma once

#include <heddle/backend/cpu/launcher.hpp>

#ifdef HEDDLE_DETAIL_NVCC
#include <heddle/backend/cuda/backend.hpp>
#define HEDDLE_DETAIL_SIMT 1
#endif

#ifdef HEDDLE_DETAIL_HIP
#include <heddle/backend/hip/backend.hpp>
#define HEDDLE_DETAIL_SIMT 1
#endif

#ifdef HEDDLE_DETAIL_SYCL
#include <heddle/backend/sycl/launcher.hpp>
#define HEDDLE_DETAIL_SIMT 1
#endif

#ifdef HEDDLE_DETAIL_CHECKED
#include <heddle/backend/check/launcher.hpp>
#endif

#ifdef HEDDLE_DETAIL_SIMT
#include <heddle/collective/simt/copy.hpp>
#include <heddle/collective/simt/joint.hpp>
#endif

namespace heddle::detail {

template <class... Launchers>
struct backend_list {
  /// Calls `f(launcher)` for the back end of `kind`, and says whether there is one.
  template <class F>
  static bool visit(backend_kind kind, const F& f) {
    return (... || (kind == Launchers::kind && (f(Launchers{}), true)));
  }
};

struct cpu_only : backend_list<cpu::launcher> {};
#ifdef HEDDLE_DETAIL_NVCC
struct cpu_and_cuda : backend_list<cpu::launcher, cuda::launcher> {};
#endif
#if defined(HEDDLE_DETAIL_HIP) && defined(HEDDLE_DETAIL_NVCC)
struct cpu_and_hip_on_nvidia : backend_list<cpu::launcher, hip::launcher> {};
#elif defined(HEDDLE_DETAIL_HIP)
struct cpu_and_hip : backend_list<cpu::launcher, hip::launcher> {};
#endif
#ifdef HEDDLE_DETAIL_SYCL
template <unsigned long long File>
struct cpu_and_sycl : backend_list<cpu::launcher, sycl_backend::launcher<File>> {};
#endif
#ifdef HEDDLE_DETAIL_CHECKED
struct checked_cpu : backend_list<check::launcher> {};
#endif

}  // namespace heddle::detail
