// A kernel's arguments on their way from the launch call to the kernel.
#pragma once

#include <heddle/core/check_hooks.hpp>
#include <heddle/core/local_memory.hpp>
#include <heddle/host/queue.hpp>
#include <heddle/host/table.hpp>

namespace heddle::detail {

/// The half of a HEDDLE_LAMBDA that a back end runs; anything else as it is.
template <bool Device, class T>
const T& lambda_for(const T& x) {
  return x;
}
template <bool Device, class Host, class OnDevice>
const auto& lambda_for(const lambda_pair<Host, OnDevice>& pair) {
  if constexpr (Device) return pair.device;
  else return pair.host;
}

// Local memory is laid out with the objects of constant size first, so that their addresses are constants too.

template <class T, std::size_t Offset>
struct placed_object {};

/// The offset counts in units of the alignment, which lets the compiler see that.
template <class T, int N>
struct placed_array {
  range<N> extents;
  std::uint32_t offset_units;
};

/// Wide enough for a GPU's widest access, and for large objects a CPU's cache line.
template <class T>
constexpr std::size_t local_alignment(std::size_t bytes = sizeof(T)) {
  const std::size_t least = bytes >= 256 ? 64 : 16;
  return alignof(T) > least ? alignof(T) : least;
}
template <class T>
inline constexpr std::size_t array_alignment = local_alignment<T>(SIZE_MAX);

constexpr std::size_t round_up(std::size_t n, std::size_t step) { return ceil_div(n, step) * step; }

struct footprint {
  std::size_t bytes = 0;
  std::size_t alignment = 1;
};
template <class Arg>
inline constexpr footprint footprint_of{};
template <class T>
inline constexpr footprint footprint_of<local_object<T>>{sizeof(T), local_alignment<T>()};

/// Where the object that is argument `index` starts; one past the last argument, where the objects end.
template <class... Args>
constexpr std::size_t object_offset(std::size_t index) {
  constexpr footprint all[] = {footprint_of<std::remove_cv_t<Args>>..., footprint{}};
  std::size_t offset = 0;
  for (std::size_t i = 0; i < index; ++i) offset = round_up(offset, all[i].alignment) + all[i].bytes;
  return round_up(offset, all[index].alignment);
}

template <class Arg>
inline constexpr bool is_local_array = false;
template <class T, int N>
inline constexpr bool is_local_array<local_array<T, N>> = true;

template <class Arg>
concept local_request = is_local_array<std::remove_cv_t<Arg>> || footprint_of<std::remove_cv_t<Arg>>.bytes != 0;

template <std::size_t Offset, class T>
placed_object<T, Offset> place(const local_object<T>&, std::size_t&) {
  return {};
}

/// Adds an array at `end`. An absurd size stays absurd, for the launch to refuse, instead of wrapping round.
template <std::size_t, class T, int N>
placed_array<T, N> place(const local_array<T, N>& request, std::size_t& end) {
  constexpr std::size_t absurd = SIZE_MAX / 2;
  std::size_t bytes = sizeof(T);
  for (int d = 0; d < N; ++d) {
    if (__builtin_mul_overflow(bytes, request.extents[d], &bytes) || bytes > absurd) bytes = absurd;
  }
  const std::size_t offset = round_up(end, array_alignment<T>);
  end = bytes < absurd - lesser(offset, absurd) ? offset + bytes : absurd;
  return {request.extents, static_cast<std::uint32_t>(offset / array_alignment<T>)};
}

/// What a launch stores for an argument.
template <bool Device, std::size_t Offset, class Arg>
auto stored([[maybe_unused]] const queue& q, Arg& arg, [[maybe_unused]] std::size_t& local_end) {
  if constexpr (local_request<Arg>) {
    return place<Offset>(arg, local_end);
  } else if constexpr (is_buffer<std::remove_cv_t<Arg>>) {
    access::impl(arg).require_usable_on(q);
    return arg.view();
  } else if constexpr (is_table<std::remove_cv_t<Arg>>) {
    return arg.view(q);
  } else {
    return lambda_for<Device>(arg);
  }
}

template <class Offset>
HEDDLE_DETAIL_FN std::byte* local_at([[maybe_unused]] std::byte* local, Offset offset,
                                     [[maybe_unused]] std::size_t bytes) {
#ifdef HEDDLE_DETAIL_CHECKED
  return check::local_argument(offset, bytes);
#else
  return local + offset;
#endif
}

// What the kernel gets for it.
template <class T>
HEDDLE_DETAIL_FN const T& received(const T& arg, std::byte*) {
  return arg;
}
template <class T, std::size_t Offset>
HEDDLE_DETAIL_FN auto* received(const placed_object<T, Offset>&, std::byte* local) {
  return reinterpret_cast<std::remove_extent_t<T>*>(local_at(local, Offset, sizeof(T)));
}
template <class T, int N>
HEDDLE_DETAIL_FN view<T, N> received(const placed_array<T, N>& array, std::byte* local) {
  const std::uint32_t offset = array.offset_units * std::uint32_t{array_alignment<T>};
  return {reinterpret_cast<T*>(local_at(local, offset, array.extents.size() * sizeof(T))), array.extents};
}

}  // namespace heddle::detail
