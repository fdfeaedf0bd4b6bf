// Conversions between views and std::mdspan. Without that, this header adds nothing.
#pragma once

#include <heddle/host/error.hpp>
#include <heddle/layouts.hpp>
#include <version>

#ifdef __cpp_lib_mdspan
#include <mdspan>

namespace heddle {

/// A `view` for `layout_right`, a `column_major_view` for `layout_left`, and a `strided_view` for any other layout.
template <class T, class Extents, class Layout>
constexpr auto from_mdspan(const std::mdspan<T, Extents, Layout>& span) {
  constexpr int n = Extents::rank();
  static_assert(n >= 1 && n <= 3 && Layout::template mapping<Extents>::is_always_strided(),
                "heddle: a view has 1 to 3 dimensions, and a stride for each");
  range<n> extents;
  std::array<std::ptrdiff_t, n> strides{};
  for (int d = 0; d < n; ++d) {
    extents[d] = span.extent(d);
    strides[d] = span.stride(d);
  }
  if constexpr (std::same_as<Layout, std::layout_right>) return view<T, n>{span.data_handle(), extents};
  else if constexpr (std::same_as<Layout, std::layout_left>)
    return column_major_view<T, n>{span.data_handle(), extents};
  else return strided_view<T, n>{span.data_handle(), extents, strides};
}

/// Any view as an mdspan with `layout_stride`, which needs positive strides and no two indices for one element.
template <template <class, int> class View, class T, int N>
  requires std::convertible_to<View<T, N>, strided_view<T, N>>
constexpr auto to_mdspan(const View<T, N>& from) {
  using extents_type = std::dextents<std::size_t, N>;
  std::array<std::size_t, N> extents{}, strides{};
  for (int d = 0; d < N; ++d) {
    extents[d] = from.extent(d);
    if (extents[d] > 1 && !from.empty() && from.stride(d) < 1) {
      throw error{errc::invalid_argument, "to_mdspan: an mdspan takes no negative or zero stride"};
    }
    strides[d] = from.stride(d) < 1 ? 1 : from.stride(d);
  }
  return std::mdspan{from.data(), std::layout_stride::mapping<extents_type>{extents_type{extents}, strides}};
}

}  // namespace heddle
#endif
