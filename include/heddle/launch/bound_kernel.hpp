// A kernel with its arguments: the `Body` that a back end copies to its device and calls.
#pragma once

#include <heddle/launch/diagnostics.hpp>
#include <heddle/launch/local_arguments.hpp>

namespace heddle::detail {

template <std::size_t Index, class T>
struct argument {
  T value;
};

template <class Argument>
using received_as = decltype(detail::received(std::declval<const Argument&>().value, nullptr));

template <kernel_form Form, class Kernel, class... Arguments>
struct bound_kernel;

// nvcc 13.0 lets a system header, as an installed heddle is, call a host function, and makes the kernel empty. From
// this line marker on, the file is not one.
#ifdef HEDDLE_DETAIL_NVCC
// clang-format off
# 25 "heddle/launch/bound_kernel.hpp"
// clang-format on
#endif

/// Calls the kernel. If its call operator lacks the mark, nvcc's error names this function and clang's quotes the call.
template <kernel_form Form, class Kernel, class... Arguments, class First>  // NOLINTNEXTLINE(*-identifier-naming)
HEDDLE_DETAIL_FN void mark_the_kernel_with_HEDDLE_FN(const bound_kernel<Form, Kernel, Arguments...>& body, First first,
                                                     [[maybe_unused]] std::byte* local) {
  if constexpr (signature_mismatch<Kernel, First, received_as<Arguments>...>) {
    explain_mismatch<Form, Kernel, First, received_as<Arguments>...>();
  } else {
    body.kernel(first, detail::received(static_cast<const Arguments&>(body).value, local)...);  // mark with HEDDLE_FN
  }
}

template <kernel_form Form, class Kernel, class... Arguments>
struct bound_kernel : Arguments... {
  template <template <class...> class Template>
  using with_argument_types = Template<decltype(Arguments::value)...>;

  Kernel kernel;

  /// The flat form.
  template <int N>
  HEDDLE_DETAIL_FN void operator()(const id<N>& position) const {
    mark_the_kernel_with_HEDDLE_FN(*this, position, nullptr);
  }

  /// The cooperative forms.
  template <class Team, int N>
  HEDDLE_DETAIL_FN void operator()(const Team& team, const id<N>& group, const range<N>& groups,
                                   [[maybe_unused]] const id<N>& local_id, std::byte* local) const {
    if constexpr (Form == kernel_form::item) {
      mark_the_kernel_with_HEDDLE_FN(*this, item<Team>{item_group<Team>{team, group, groups}, local_id}, local);
    } else {
      mark_the_kernel_with_HEDDLE_FN(*this, work_group<Team>{team, group, groups}, local);
    }
  }

  /// The least of the numbers that a kernel commonly checks a global id against.
  HEDDLE_DETAIL_FN std::size_t least_bound() const {
    std::size_t least = SIZE_MAX;
    ((least = lesser(least, bound_in(static_cast<const Arguments&>(*this).value))), ...);
    return least;
  }

  template <class F>
  HEDDLE_DETAIL_FN void for_each_argument([[maybe_unused]] const F& f) const {
    (f(static_cast<const Arguments&>(*this).value), ...);
  }

private:
  template <class T>
  HEDDLE_DETAIL_FN static std::size_t bound_in(const view<T>& elements) {
    return elements.size();
  }
  HEDDLE_DETAIL_FN static std::size_t bound_in(std::size_t count) { return count; }
  HEDDLE_DETAIL_FN static std::size_t bound_in(const auto&) { return SIZE_MAX; }
};

/// Binds for the host or the device version of any HEDDLE_LAMBDA, and sets `info.local_bytes` to what is asked for.
template <kernel_form Form, bool Device, std::size_t... I, class Kernel, class... Args>
auto bind_kernel(std::index_sequence<I...>, [[maybe_unused]] const queue& q, launch_info& info, const Kernel& kernel,
                 Args&... args) {
  info.local_bytes = footprint_offset<Args...>(sizeof...(Args));
  return bound_kernel<Form, std::remove_cvref_t<decltype(lambda_for<Device>(kernel))>,
                      argument<I, decltype(detail::stored<Device, footprint_offset<Args...>(I)>(q, args, info))>...>{
      {detail::stored<Device, footprint_offset<Args...>(I)>(q, args, info)}..., lambda_for<Device>(kernel)};
}

}  // namespace heddle::detail
