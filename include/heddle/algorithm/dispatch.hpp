// From an algorithm to the best version for the queue's back end.
#pragma once

#include <heddle/algorithm/cpu/passes.hpp>
#include <heddle/algorithm/cpu/reproducible_scan.hpp>
#include <heddle/algorithm/cpu/sort.hpp>
#include <heddle/algorithm/portable/merge_sort.hpp>
#include <heddle/algorithm/portable/radix_sort.hpp>
#include <heddle/algorithm/portable/reduce_by_key.hpp>
#include <heddle/algorithm/portable/scan.hpp>
#include <heddle/algorithm/portable/transform.hpp>
#include <heddle/algorithm/vendor/choice.hpp>

#ifdef HEDDLE_DETAIL_VENDOR_LIBRARY
#include <heddle/algorithm/vendor/algorithms.hpp>
#endif
#ifdef HEDDLE_DETAIL_CHECKED
#include <heddle/algorithm/check/sort.hpp>
#endif

namespace heddle::detail::algorithm {

/// In place of an algorithm's `Backends`: the portable version on every device, for tests and benchmarks.
template <class Backends>
struct portable_on : Backends {};

template <class Backends, class Launcher>
struct best_version {
  using type = portable<Backends, Launcher>;
};
template <class Backends, class Launcher>
struct best_version<portable_on<Backends>, Launcher> {
  using type = portable<Backends, Launcher>;
};
template <>
struct best_version<compiled_backends, cpu::launcher> {
  using type = on_cpu<compiled_backends>;
};
#ifdef HEDDLE_DETAIL_VENDOR_LIBRARY
template <>
struct best_version<compiled_backends, HEDDLE_DETAIL_VENDOR_LIBRARY::launcher> {
  using type = with_library<compiled_backends, HEDDLE_DETAIL_VENDOR_LIBRARY>;
};
#endif
#ifdef HEDDLE_DETAIL_CHECKED
template <>
struct best_version<compiled_backends, check::launcher> {
  using type = in_checker<compiled_backends>;
};
#endif

struct device_wide;  ///< the name of an algorithm's kernels in an error

/// A GPU compiler's device pass must not see the CPU's code.
template <class Launcher>
#ifdef HEDDLE_DETAIL_DEVICE_PASS
inline constexpr bool is_compiled_here = Launcher::runs_device_code;
#else
inline constexpr bool is_compiled_here = true;
#endif

/// Calls `run(version)`, unless there are no elements.
template <class Backends, class Run>
void dispatch(const queue& q, std::size_t n, const Run& run) {
  const bool compiled = Backends::visit(backend_of(q), [&]<class Launcher>(Launcher) {
    using version = typename best_version<Backends, Launcher>::type;
    if constexpr (is_compiled_here<Launcher>) {
      if (n != 0) run(version{q});
    }
  });
  if (!compiled) throw_not_compiled(q, launch_info{kernel_signature<device_wide>(), range<1>{n}, range<1>{1}});
}

/// Whether `F`, or the host version of a HEDDLE_LAMBDA, takes `Args` and gives something that converts to `Result`.
template <class F, class Result, class... Args>
concept function = requires(const F& f, const Args&... args) { static_cast<Result>(lambda_for<false>(f)(args...)); };

template <class Op, class T>
concept operator_for = function<Op, T, T, T>;

struct any_order {};
struct fixed_order {};
template <class T>
concept order_option = std::same_as<T, any_order> || std::same_as<T, fixed_order>;

}  // namespace heddle::detail::algorithm

namespace heddle {

/// As the last argument of a reduction or a scan: the same bits on every run, thread count and back end.
inline constexpr detail::algorithm::fixed_order reproducible{};

}  // namespace heddle
