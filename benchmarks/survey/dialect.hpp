// Inside a kernel heddle's names are SYCL's, so one text serves as the kernel and as its plain SYCL twin. This file has
// all that differs: the namespaces, the spelling of an atomic, and the launch.
#pragma once

#include <cstddef>

#ifdef SYCL_LANGUAGE_VERSION
#include <sycl/sycl.hpp>
#define HEDDLE_FN
#else
#include <cmath>
#include <heddle/heddle.hpp>
#endif

namespace bench::survey {

#ifdef SYCL_LANGUAGE_VERSION

namespace api = sycl;
namespace math = sycl;

template <class T>
using local_atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::work_group,
                                      sycl::access::address_space::local_space>;
template <class T>
using global_atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device,
                                       sycl::access::address_space::global_space>;

template <std::size_t... Extents>
inline const sycl::range<sizeof...(Extents)> fixed{Extents...};

inline sycl::queue& cpu_queue() {
  static auto* const queue = new sycl::queue{sycl::cpu_selector_v};  // never destroyed: the runtime may be gone by then
  return *queue;
}

template <class Local, int N>
void launch(sycl::range<N> groups, sycl::range<N> size, auto kernel, auto... args) {
  cpu_queue()
      .submit([&](sycl::handler& h) {
        const sycl::local_accessor<Local> local{1, h};
        h.parallel_for(sycl::nd_range<N>{groups * size, size},
                       [=](sycl::nd_item<N> item) { kernel(item, &local[0], args...); });
      })
      .wait();
}

#else

namespace api = heddle;
namespace math = std;

template <class T>
using local_atomic = heddle::atomic_ref<T, heddle::memory_order::relaxed, heddle::memory_scope::work_group>;
template <class T>
using global_atomic = heddle::atomic_ref<T>;

using heddle::fixed;

inline heddle::queue& cpu_queue() {
  static heddle::queue queue{heddle::device::find("cpu")};
  return queue;
}

/// Runs `kernel(item, local, args...)` with a `Local` for each group, and waits.
template <class Local>
void launch(auto groups, auto size, auto kernel, auto... args) {
  cpu_queue().parallel_for(heddle::grid{groups, size}, kernel, heddle::local_memory<Local>(), args...);
  cpu_queue().wait();
}

#endif

HEDDLE_FN inline unsigned next_random(unsigned& state) {
  state ^= state << 13;
  state ^= state >> 17;
  return state ^= state << 5;
}

}  // namespace bench::survey
