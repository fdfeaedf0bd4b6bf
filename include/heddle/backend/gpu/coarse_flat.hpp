// The flat form with several items a thread, for kernels that memory bounds.
//
// One item a thread keeps too few bytes in flight to use a GPU's bandwidth. Several help only if the compiler may start
// an item's loads before the last one's stores, so this version is compiled with `__restrict__` on every view. A launch
// takes it when it can tell that the views are apart, and that the kernel has no other way to their memory.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <heddle/backend/gpu/flat_as_items.hpp>
#include <heddle/core/number.hpp>

namespace heddle::detail::gpu {

/// A kernel with more has enough bytes in flight.
inline constexpr std::size_t most_coarse_views = 8;

/// The size of a view's elements, if they cannot hold an address. Any other view counts as very wide, and so does one
/// of `std::byte`, which is raw storage.
template <class Arg>
inline constexpr std::size_t element_bytes = 0;
template <class T, int N>
inline constexpr std::size_t element_bytes<view<T, N>> = [] {
  if constexpr (std::same_as<without_cv<T>, std::byte>) return SIZE_MAX;
  else if constexpr (requires { requires sizeof(T) < sizeof(void*) || real<without_cv<T>>; }) return sizeof(T);
  else return SIZE_MAX;
}();

/// How a thread's items lie, for a kernel with these arguments: `runs` runs of `run` neighbours.
template <class... Args>
struct coarse_layout {
  static constexpr std::size_t widest = std::max({std::size_t{0}, element_bytes<Args>...});
  static constexpr bool applies = widest != 0 && widest <= 8 &&
                                  (0U + ... + (is_view<Args> ? 1 : 0)) <= most_coarse_views &&
                                  (... && !std::is_pointer_v<Args>);

  /// Bytes move at full speed only in wider accesses. A longer run would slow kernels whose accesses cannot be joined.
  static constexpr std::uint32_t run = widest == 1 ? 8 : 1;
  static constexpr std::uint32_t runs = widest == 1 ? 2 : widest == 2 ? 8 : 4;
};

/// Whether any bytes of `x` could be an address from `lowest` on. Most floating-point numbers lie above those.
template <class T>
bool may_hold_address(const T& x, std::uint64_t lowest) {
  constexpr std::uint64_t highest = std::uint64_t{1} << 57;
  for (std::size_t at = 0; at + sizeof(std::uint64_t) <= sizeof(T); at += lesser(alignof(T), sizeof(std::uint64_t))) {
    std::uint64_t word = 0;
    std::memcpy(&word, reinterpret_cast<const std::byte*>(std::addressof(x)) + at, sizeof word);
    if (word >= lowest && word < highest) return true;
  }
  return false;
}

/// The body of a launch in which each thread takes several items. In one dimension its runs lie a group's runs apart.
/// In more they are neighbours along the first dimension, where a stencil's items share loads.
template <int N, class Body>
struct coarse_flat {
  using layout = typename Body::template with_argument_types<coarse_layout>;
  static constexpr std::uint32_t run = layout::run, runs = layout::runs;
  static constexpr bool applies = layout::applies && sizeof(Body) <= 512;  // the kernel copies it

  range<N> items;
  Body body;

  range<N> group_size() const {
    range<N> threads = threads_for(items);
    if constexpr (N == 3) threads[2] = lesser<std::size_t>(threads[2], 64);  // and so several rows
    return flat_group_size(threads);
  }
  range<N> group_count() const { return cover(threads_for(items), group_size()).get_group_range(); }

  /// Whether the range is long enough to give each compute unit many groups, and most of their threads whole rows.
  bool pays_on(const device_info& device) const {
    constexpr std::size_t groups_per_unit = 48, least_row = 32;
    const std::size_t groups = items.size() / (flat_group_items * run * runs);
    if (groups < groups_per_unit * device.compute_units) return false;
    if constexpr (N > 1) {
      for (int d = 0; d < N; ++d) {
        if (items[d] > narrow) return false;
      }
      if (items[N - 1] < least_row * run || items[0] < 4 * runs) return false;
    }
    return true;
  }

  /// Whether all that `with_views_at` tells the compiler is true.
  bool is_safe() const {
    struct reach {
      std::uintptr_t begin, end;
      bool is_writable;
    };
    reach views[most_coarse_views]{};
    std::size_t count = 0;
    const std::uint64_t lowest = lowest_address();
    bool safe = !gpu::may_hold_address(body.kernel, lowest);
    body.for_each_argument([&]<class Arg>(const Arg& arg) {
      if constexpr (is_view<Arg>) {
        reach own{reinterpret_cast<std::uintptr_t>(arg.data()), 0, !std::is_const_v<typename Arg::element_type>};
        std::size_t last = 0;
        for (int d = 0; d < Arg::dimensions; ++d) {
          last += (arg.extent(d) - 1) * arg.stride(d);
          safe = safe && (d == Arg::dimensions - 1 || (arg.stride(d) <= narrow && arg.stride(d) % run == 0));
        }
        own.end = own.begin + (last + 1) * element_bytes<Arg>;
        safe = safe && !arg.empty() && own.begin % run == 0 && std::none_of(views, views + count, [&](reach other) {
                 return (own.is_writable || other.is_writable) && own.begin < other.end && other.begin < own.end;
               });
        views[count++] = own;
      } else {
        safe = safe && !gpu::may_hold_address(arg, lowest);
      }
    });
    return safe;
  }

  std::array<const void*, most_coarse_views> view_addresses() const {
    std::array<const void*, most_coarse_views> addresses{};
    std::size_t next = 0;
    body.for_each_argument([&]<class Arg>(const Arg& arg) {
      if constexpr (is_view<Arg>) addresses[next++] = arg.data();
    });
    return addresses;
  }

  /// A copy whose views are based on these pointers to the same `addresses`.
  HEDDLE_DETAIL_FN coarse_flat with_views_at(void* const* addresses) const {
    coarse_flat copy = *this;
    std::size_t next = 0;
    copy.body.for_each_argument([&]<class Arg>(const Arg& arg) {
      if constexpr (is_view<Arg>) {
        void* start = addresses[next++];
        if constexpr (run > 1) start = __builtin_assume_aligned(start, run);
        const_cast<Arg&>(arg) = view_access::rebased(arg, static_cast<typename Arg::element_type*>(start),
                                                     [](std::size_t stride) { return stride & narrow / run * run; });
      }
    });
    return copy;
  }

  template <class Team>
  HEDDLE_DETAIL_FN void operator()(const Team& team, const id<N>& group, const range<N>&, const id<N>& local,
                                   std::byte*) const {
    id<N> first = group * team.shape.extents() + local;
    if constexpr (N == 1) first[0] = group[0] * flat_group_items * runs + local[0];
    else first[0] *= runs;
    first[N - 1] *= run;
    if constexpr (N > 1) for_dimensions<N>([&](int d) { first[d] &= 2 * narrow + 1; });
    const auto position = [&](std::uint32_t k) {
      id<N> at = first;
      at[0] += k / run * (N == 1 ? flat_group_items * run : 1);
      at[N - 1] += k % run;
      return at;
    };
    if (items.contains(position(run * runs - 1))) {
      for (std::uint32_t k = 0; k < run * runs; ++k) body(position(k));  // the compiler unrolls it for a light kernel
    } else {
#ifdef HEDDLE_DETAIL_DEVICE_PASS
#pragma unroll 1
#endif
      for (std::uint32_t k = 0; k < run * runs; ++k) {
        if (items.contains(position(k))) body(position(k));
      }
    }
  }

private:
  /// The largest stride, and extent of several dimensions. Their products then take one instruction.
  static constexpr std::size_t narrow = (std::size_t{1} << 30) - 1;

  /// Counts lie below a GPU's memory. Borrowed host memory may lie among them, if the program is at a fixed address.
  std::uint64_t lowest_address() const {
    std::uint64_t lowest = std::uint64_t{1} << 32;
    for (const void* const start : view_addresses()) {
      if (start != nullptr) lowest = lesser<std::uint64_t>(lowest, reinterpret_cast<std::uintptr_t>(start) / 2);
    }
    return lowest;
  }

  static range<N> threads_for(range<N> extents) {
    extents[0] = ceil_div<std::size_t>(extents[0], runs);
    extents[N - 1] = ceil_div<std::size_t>(extents[N - 1], run);
    return extents;
  }
};

}  // namespace heddle::detail::gpu
