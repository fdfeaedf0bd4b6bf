// A kernel's arguments on their way from the launch call to the kernel. Each kind is one `argument_traits`.
#pragma once

#include <heddle/host/borrowed.hpp>
#include <heddle/host/launch_info.hpp>
#include <heddle/host/table.hpp>

namespace heddle::detail {

/// The version of a HEDDLE_LAMBDA that a back end runs; anything else as it is.
template <bool Device, class T>
const T& lambda_for(const T& x) {
  return x;
}
template <bool Device, class Host, class OnDevice>
const auto& lambda_for(const lambda_pair<Host, OnDevice>& pair) {
  if constexpr (Device) return pair.device;
  else return pair.host;
}

template <class T>
concept copies_to_device =
    concepts::device_copyable<std::remove_cvref_t<decltype(lambda_for<false>(std::declval<T&>()))>>;

/// The local memory of constant size that an argument takes.
struct footprint {
  std::size_t bytes = 0;
  std::size_t alignment = 1;
};

/// What `store` is told of the launch.
template <bool Device, std::size_t LocalOffset>
struct argument_site {
  static constexpr bool is_device_code = Device;
  static constexpr std::size_t local_offset = LocalOffset;  ///< where the argument's `local_footprint` lies

  const queue& q;
  std::size_t& local_end;  ///< the local memory so far; an argument that is sized at run time adds to it
  bool is_cooperative;
};

/// The base of every `argument_traits`, which overrides what differs and adds `store(site, argument)`. That runs on the
/// host at each launch, and may throw. It gives the trivially copyable value that the kernel receives.
struct argument_defaults {
  static constexpr bool is_valid = true;
  static constexpr bool needs_group = false;  ///< so that a flat launch refuses it
  static constexpr footprint local_footprint{};

  /// May queue work behind the kernel.
  template <class Backends>
  static void after_launch(const queue&, const auto&) {}
};

/// A base for a stored value that is not yet what the kernel receives. The kernel gets its `receive(local memory)`.
struct deferred_argument {};

/// Any other argument is copied.
template <class Arg>
struct argument_traits : argument_defaults {
  static constexpr bool is_valid = copies_to_device<Arg> && !std::is_array_v<Arg>;

  template <class Site>
  static auto store(const Site&, auto& value) {
    return lambda_for<Site::is_device_code>(value);
  }
};

template <class T, int N>
struct argument_traits<buffer<T, N>> : argument_defaults {
  static auto store(const auto& site, auto& memory) {
    access::impl(memory).require_usable_on(site.q);
    return memory.view();
  }
};

template <class T, int N>
struct argument_traits<table<T, N>> : argument_defaults {
  static view<const T, N> store(const auto& site, const table<T, N>& data) { return data.view(site.q); }
};

template <class T, int N>
struct argument_traits<borrowed<T, N>> : argument_defaults {
  static view<T, N> store(const auto& site, const borrowed<T, N>& loan) {
    if (site.q == access::impl(loan)) return loan.view();
    throw error{errc::invalid_argument,
                "this memory was borrowed by another queue, and its loan waits for that one alone"};
  }
};

template <class Arg>
using traits_of = argument_traits<std::remove_cv_t<Arg>>;

constexpr std::size_t round_up(std::size_t n, std::size_t step) { return ceil_div(n, step) * step; }

/// Where the footprint of argument `index` starts; one past the last argument, where the footprints end. They come
/// first in local memory, so that their addresses are constants.
template <class... Args>
constexpr std::size_t footprint_offset(std::size_t index) {
  constexpr footprint all[] = {traits_of<Args>::local_footprint..., footprint{}};
  std::size_t offset = 0;
  for (std::size_t i = 0; i < index; ++i) offset = round_up(offset, all[i].alignment) + all[i].bytes;
  return round_up(offset, all[index].alignment);
}

/// What a launch stores for an argument.
template <bool Device, std::size_t LocalOffset, class Arg>
auto stored(const queue& q, Arg& arg, launch_info& info) {
  return traits_of<Arg>::store(argument_site<Device, LocalOffset>{q, info.local_bytes, info.is_cooperative}, arg);
}

/// What the kernel gets for that.
template <class T>
HEDDLE_DETAIL_FN const T& received(const T& arg, std::byte*) {
  return arg;
}
template <class T>
  requires std::is_base_of_v<deferred_argument, T>
HEDDLE_DETAIL_FN auto received(const T& arg, std::byte* local) {
  return arg.receive(local);
}

}  // namespace heddle::detail
