// sycl_ext_oneapi_matrix, on the fragments of heddle's tiles. Any shape works.
#pragma once

#include <heddle/collective/matrix/unit.hpp>
#include <sycl/core/multi_ptr.hpp>
#include <sycl/ext/oneapi/bfloat16.hpp>
#include <sycl/kernel/sub_group.hpp>
#include <vector>

#define SYCL_EXT_ONEAPI_MATRIX 1

namespace sycl::ext::oneapi::experimental::matrix {

enum class use { a, b, accumulator };
enum class layout { row_major, col_major, ext_intel_packed, dynamic };

namespace precision {
/// Held and multiplied as a float.
class tf32;
}  // namespace precision

enum class matrix_type { bf16, fp16, tf32, fp32, fp64, sint8, sint16, sint32, sint64, uint8, uint16, uint32, uint64 };

struct combination {
  std::size_t max_msize, max_nsize, max_ksize;
  std::size_t msize, nsize, ksize;
  matrix_type atype, btype, ctype, dtype;
};

}  // namespace sycl::ext::oneapi::experimental::matrix

namespace sycl::detail::tiles {

namespace native = heddle::detail::matrix;
using ext::oneapi::experimental::matrix::layout, ext::oneapi::experimental::matrix::use;

template <class T>
using stored = std::conditional_t<std::same_as<T, ext::oneapi::experimental::matrix::precision::tf32>, float, T>;

template <class T>
using unit = native::plain_tiles<native_width>::unit<stored<T>>;

/// The right factor is held transposed.
template <class T, use Use, std::uint32_t Rows, std::uint32_t Cols>
using fragment =
    native::fragment<stored<T>,
                     std::conditional_t<Use == use::b, native::axis<typename unit<T>::b_columns, Cols>,
                                        native::axis<typename unit<T>::a_rows, Rows>>,
                     std::conditional_t<Use == use::accumulator, native::axis<typename unit<T>::b_columns, Cols>,
                                        native::axis<typename unit<T>::terms, Use == use::a ? Cols : Rows>>>;

/// Tiles are dealt out to the lanes of the widest sub-group. An item of a narrower one stands for several of them.
inline constexpr std::uint32_t most_shares = native_width / 4;

/// Calls `f(share, lane)` for each lane that the caller stands for, between two barriers of its sub-group.
template <class F>
HEDDLE_FN inline void for_each_share(const sub_group& g, const char* name, const F& f) {
  const lanes& own = inside::of(g);
  heddle::detail::cpu::require_whole(name, g.get_local_linear_range(), own.width);
  g.barrier();
  for (std::uint32_t share = 0; share < native_width / own.width; ++share) f(share, own.rank() + share * own.width);
  g.barrier();
}

/// Intel's layout of a right factor, in which the terms that fill 32 bits lie together.
template <class T>
struct packed_window : native::window<T> {
  HEDDLE_FN T* at(std::uint32_t row, std::uint32_t column) const {
    constexpr std::uint32_t terms = sizeof(T) < 4 ? 4 / sizeof(T) : 1;
    return this->data + row / terms * this->stride + column * terms + row % terms;
  }
};

template <use Use, std::uint32_t Rows, std::uint32_t Cols, class Shares, class T>
HEDDLE_FN inline void load(const sub_group& g, Shares& shares, const T* from, std::size_t stride, layout order) {
  for_each_share(g, "joint_matrix_load", [&](std::uint32_t share, std::uint32_t lane) HEDDLE_DETAIL_FLATTEN {
    auto& to = shares[share];
    const native::window<const T> by_rows{from, stride, Rows, Cols}, by_columns{from, stride, Cols, Rows};
    to = {};
    if (order == layout::col_major) native::load<Use != use::b>(lane, to, by_columns);
    else if (Use == use::b && order == layout::ext_intel_packed)
      native::load<true>(lane, to, packed_window<const T>{by_rows});
    else native::load<Use == use::b>(lane, to, by_rows);
  });
}

}  // namespace sycl::detail::tiles

namespace sycl::ext::oneapi::experimental::matrix {

/// It starts uninitialised.
template <class Group, class T, use Use, std::size_t Rows, std::size_t Cols, layout Layout = layout::dynamic>
class joint_matrix {
  static_assert(std::same_as<Group, sub_group>, "heddle: a joint_matrix belongs to a sub_group");
  static_assert((Use == use::accumulator) == (Layout == layout::dynamic),
                "heddle: give a factor a layout, and an accumulator none");

public:
  joint_matrix() {}  // NOLINT(modernize-use-equals-default): the union's would be deleted
  joint_matrix(const joint_matrix&) = delete;
  joint_matrix& operator=(const joint_matrix&) = delete;

private:
  friend sycl::detail::inside;

  union {
    sycl::detail::tiles::fragment<T, Use, Rows, Cols> impl_[sycl::detail::tiles::most_shares];
  };
};

template <class T, use Use, std::size_t Rows, std::size_t Cols, layout Layout, class F>
HEDDLE_FN inline void joint_matrix_apply(sub_group g, joint_matrix<sub_group, T, Use, Rows, Cols, Layout>& m, F&& f) {
  sycl::detail::tiles::for_each_share(g, "joint_matrix_apply", [&](std::uint32_t share, std::uint32_t lane) {
    sycl::detail::inside::of(m)[share].for_each(lane, [&](auto& element, std::uint32_t, std::uint32_t) { f(element); });
  });
}

template <class T, use Use, std::size_t Rows, std::size_t Cols, layout Layout, class Value>
HEDDLE_FN inline void joint_matrix_fill(sub_group g, joint_matrix<sub_group, T, Use, Rows, Cols, Layout>& m,
                                        Value value) {
  const auto all = static_cast<sycl::detail::tiles::stored<T>>(value);
  sycl::detail::tiles::for_each_share(g, "joint_matrix_fill", [&](std::uint32_t share, std::uint32_t lane) {
    auto& own = sycl::detail::inside::of(m)[share];
    own = {};
    own.for_each(lane, [&](auto& element, std::uint32_t, std::uint32_t) { element = all; });
  });
}

template <class T, use Use, std::size_t Rows, std::size_t Cols, layout Layout, class U, access::address_space Space,
          access::decorated Decorated>
  requires(Use != use::accumulator && std::same_as<sycl::detail::tiles::stored<T>, std::remove_const_t<U>>)
HEDDLE_FN inline void joint_matrix_load(sub_group g, joint_matrix<sub_group, T, Use, Rows, Cols, Layout>& m,
                                        multi_ptr<U, Space, Decorated> from, std::size_t stride) {
  sycl::detail::tiles::load<Use, Rows, Cols>(g, sycl::detail::inside::of(m), from.get(), stride, Layout);
}

template <class T, std::size_t Rows, std::size_t Cols, class U, access::address_space Space,
          access::decorated Decorated>
  requires std::same_as<T, std::remove_const_t<U>>
HEDDLE_FN inline void joint_matrix_load(sub_group g, joint_matrix<sub_group, T, use::accumulator, Rows, Cols>& m,
                                        multi_ptr<U, Space, Decorated> from, std::size_t stride, layout order) {
  sycl::detail::tiles::load<use::accumulator, Rows, Cols>(g, sycl::detail::inside::of(m), from.get(), stride, order);
}

template <class T, std::size_t Rows, std::size_t Cols, access::address_space Space, access::decorated Decorated>
HEDDLE_FN inline void joint_matrix_store(sub_group g, const joint_matrix<sub_group, T, use::accumulator, Rows, Cols>& m,
                                         multi_ptr<T, Space, Decorated> to, std::size_t stride, layout order) {
  namespace native = sycl::detail::tiles::native;
  sycl::detail::tiles::for_each_share(g, "joint_matrix_store", [&](std::uint32_t share, std::uint32_t lane) {
    const auto& own = sycl::detail::inside::of(m)[share];
    if (order == layout::col_major) native::store<true>(lane, own, native::window<T>{to.get(), stride, Cols, Rows});
    else native::store<false>(lane, own, native::window<T>{to.get(), stride, Rows, Cols});
  });
}

template <class Td, class Ta, class Tb, class Tc, std::size_t M, std::size_t K, std::size_t N, layout LayoutA,
          layout LayoutB>
HEDDLE_FN inline void joint_matrix_mad(sub_group g, joint_matrix<sub_group, Td, use::accumulator, M, N>& d,
                                       const joint_matrix<sub_group, Ta, use::a, M, K, LayoutA>& a,
                                       const joint_matrix<sub_group, Tb, use::b, K, N, LayoutB>& b,
                                       const joint_matrix<sub_group, Tc, use::accumulator, M, N>& c) {
  namespace tiles = sycl::detail::tiles;
  using sycl::detail::inside;
  tiles::for_each_share(g, "joint_matrix_mad", [&](std::uint32_t share, std::uint32_t) HEDDLE_DETAIL_FLATTEN {
    tiles::native::accumulate<tiles::stored<Ta>, tiles::stored<Tb>>(
        inside::of(d)[share], inside::of(c)[share],
        [&](auto& sums) { tiles::unit<Ta>::multiply(sums, inside::of(a)[share], inside::of(b)[share]); });
  });
}

/// Converts the elements. Both tiles must have one use.
template <class From, class To, use Use, std::size_t Rows, std::size_t Cols, layout FromLayout, layout ToLayout>
HEDDLE_FN inline void joint_matrix_copy(sub_group g, joint_matrix<sub_group, From, Use, Rows, Cols, FromLayout>& from,
                                        joint_matrix<sub_group, To, Use, Rows, Cols, ToLayout>& to) {
  sycl::detail::tiles::for_each_share(g, "joint_matrix_copy", [&](std::uint32_t share, std::uint32_t) {
    sycl::detail::inside::of(to)[share].assign(sycl::detail::inside::of(from)[share]);
  });
}

template <std::size_t Rows, std::size_t Cols, class T, class... Properties>
inline void joint_matrix_prefetch(sub_group, T*, std::size_t, layout, Properties...) {}

inline float round_to_tf32(const float& x) {
  return x != x ? x : std::bit_cast<float>((std::bit_cast<std::uint32_t>(x) + 0x1000) & ~0x1fffU);
}

}  // namespace sycl::ext::oneapi::experimental::matrix

namespace sycl::ext::oneapi::experimental::info::device {

struct matrix_combinations {
  using return_type = std::vector<matrix::combination>;

  static return_type answer() {
    using enum matrix::matrix_type;
    return_type all;
    const auto add = [&](auto a, auto b, auto sum) { all.push_back({64, 64, 64, 0, 0, 0, a, b, sum, sum}); };
    for (const auto factor : {fp16, bf16, tf32, fp32}) add(factor, factor, fp32);
    for (const auto a : {sint8, uint8}) add(a, sint8, sint32), add(a, uint8, sint32);
    add(fp64, fp64, fp64);
    return all;
  }
};

}  // namespace sycl::ext::oneapi::experimental::info::device
