// From `queue::parallel_for` to the back end of the queue's device.
#pragma once

#include <heddle/backend/cpu/launcher.hpp>
#include <heddle/launch/bound_kernel.hpp>
#include <heddle/launch/named.hpp>

#include HEDDLE_DETAIL_BACKEND(launcher)

namespace heddle::detail {

template <class Kernel>
const char* signature_of(const Kernel& kernel) {
  return kernel_signature<std::remove_cvref_t<decltype(lambda_for<false>(kernel))>>();
}
template <class Kernel>
const char* signature_of(const named_kernel<Kernel>& named) {
  return named.signature;
}

template <class Kernel>
const Kernel& without_name(const Kernel& kernel) {
  return kernel;
}
template <class Kernel>
const Kernel& without_name(const named_kernel<Kernel>& named) {
  return named.kernel;
}

/// `body`, marked with the minimum occupancy if the options have one.
template <class... Options, class Body>
decltype(auto) with_occupancy(const Body& body) {
  constexpr std::uint32_t groups = (0 + ... + occupancy_in<Options>);
  if constexpr (groups == 0) return body;
  else return occupying<groups, Body>{body};
}

/// A back end that must know of a cooperative launch at compile time has a launcher apart for it.
template <class Backend, class... Options>
struct launcher_for : std::type_identity<Backend> {};
template <class Backend, class... Options>
  requires((... || std::same_as<Options, cooperative_option>) && requires { typename Backend::cooperative; })
struct launcher_for<Backend, Options...> : std::type_identity<typename Backend::cooperative> {};

template <class Backends, kernel_form Form>
struct launcher<Backends, Form, void> {
  template <int N, class Kernel, class... Args>
  static void launch(const queue& q, const range<N>& items, const Kernel& kernel, Args&... args) {
    const auto start = [&]<class Backend>(Backend, const launch_info& info, const auto& body) {
      Backend::launch_flat(q, info, items, body);
    };
    launch_by(start, q, items, kernel, args...);
  }

  /// Checks and binds a flat kernel, and leaves running it to `start(launcher, info, body)`.
  template <class Start, int N, class Kernel, class... Args>
  static void launch_by(const Start& start, const queue& q, const range<N>& items, const Kernel& kernel,
                        Args&... args) {
    dispatch(q, {detail::signature_of(kernel), items, range<1>{1}}, start, without_name(kernel), args...);
    (traits_of<Args>::template after_launch<Backends>(q, args), ...);
  }

  template <class GroupSize, class... Options, class Kernel, class... Args>
  static void launch(const queue& q, const grid<GroupSize, Options...>& g, const Kernel& kernel, Args&... args) {
    constexpr std::uint32_t width = required_width<Options...>;
    const auto start = [&]<class Backend>(Backend, const launch_info& info, const auto& body) {
      using chosen = typename launcher_for<Backend, Options...>::type;
      chosen::template launch<Form, width>(q, info, g.get_group_range(), shape<GroupSize>{g.get_local_range()},
                                           with_occupancy<Options...>(body));
    };
    dispatch(q, {detail::signature_of(kernel), g.get_group_range(), g.get_local_range(), width, 0, g.is_cooperative()},
             start, without_name(kernel), args...);
    (traits_of<Args>::template after_launch<Backends>(q, args), ...);
  }

  template <class GroupSize, class... Options, class Kernel, class... Args>
  static kernel_limits limits(const queue& q, const grid<GroupSize, Options...>& g, const Kernel& kernel,
                              Args&... args) {
    constexpr std::uint32_t width = required_width<Options...>;
    kernel_limits found = limits_of_device(q.get_device(), g.is_cooperative());
    const auto ask = [&]<class Backend>(Backend, const launch_info& info, const auto& body) {
      const shape<GroupSize> size{g.get_local_range()};
      using chosen = typename launcher_for<Backend, Options...>::type;
      if constexpr (requires { chosen::template limits<Form, width>(q, info, size, body); }) {
        found = chosen::template limits<Form, width>(q, info, size, with_occupancy<Options...>(body));
      }
    };
    dispatch(q, {detail::signature_of(kernel), range<1>{1}, g.get_local_range(), width, 0, g.is_cooperative()}, ask,
             without_name(kernel), args...);
    found.max_group_size = lesser(found.max_group_size, shape<GroupSize>::capacity);
    return found;
  }

private:
  template <class Start, class Kernel, class... Args>
  static void dispatch(const queue&, launch_info, const Start&, const Kernel&, Args&...) {
    explain_unlaunchable<Kernel, std::remove_cv_t<Args>...>();
  }

  template <class Start, class Kernel, class... Args>
    requires launchable<Form, Kernel, std::remove_cv_t<Args>...>
  static void dispatch(const queue& q, launch_info info, const Start& start, const Kernel& kernel, Args&... args) {
    const bool compiled = Backends::visit(backend_of(q), [&]<class Backend>(Backend backend) {
      const auto body =
          bind_kernel<Form, Backend::runs_device_code>(std::index_sequence_for<Args...>{}, q, info, kernel, args...);
      if (check_launch(q, info)) start(backend, info, body);
    });
    if (!compiled) throw_not_compiled(q, info);
  }
};

}  // namespace heddle::detail
