// Views of memory that is not row-major. Like `view`, they own nothing, may be kernel arguments, and are checked in the
// checked build.
#pragma once

#include <array>
#include <heddle/core/view.hpp>

namespace heddle {
namespace detail {

template <class Coordinates>
HEDDLE_DETAIL_FN constexpr Coordinates reversed(const Coordinates& from) {
  Coordinates to;
  for_dimensions<Coordinates::dimensions>([&](int d) { to[d] = from[Coordinates::dimensions - 1 - d]; });
  return to;
}

/// What follows from a view's `extents()` and `operator[]`.
template <class View, class T, int N>
class view_interface {
public:
  using element_type = T;
  using value_type = without_cv<T>;
  static constexpr int dimensions = N;

  template <class... I>
    requires(sizeof...(I) == N && (... && (std::integral<I> || std::same_as<I, id<1>>)))
  HEDDLE_DETAIL_FN constexpr T& operator()(I... indices) const {
    return self()[id<N>{static_cast<std::size_t>(indices)...}];
  }
  HEDDLE_DETAIL_FN constexpr std::size_t size() const { return self().extents().size(); }
  HEDDLE_DETAIL_FN constexpr bool empty() const { return size() == 0; }
  HEDDLE_DETAIL_FN constexpr std::size_t extent(int d) const { return self().extents()[d]; }
  HEDDLE_DETAIL_FN constexpr bool contains(const id<N>& position) const { return self().extents().contains(position); }

private:
  HEDDLE_DETAIL_FN constexpr const View& self() const { return static_cast<const View&>(*this); }
};

}  // namespace detail

/// A view whose first index runs fastest, as in Fortran, BLAS and Eigen. It costs what a `view` does.
template <class T, int N = 2>
class column_major_view : public detail::view_interface<column_major_view<T, N>, T, N> {
public:
  constexpr column_major_view() = default;

  /// Dense memory.
  HEDDLE_DETAIL_FN constexpr column_major_view(T* data, const range<N>& extents)
      : transposed_{data, detail::reversed(extents)} {}

  /// The leading `extents` of an allocation that measures `padded`. BLAS's leading dimension is `padded[0]`.
  HEDDLE_DETAIL_FN constexpr column_major_view(T* data, const range<N>& extents, const range<N>& padded)
      : transposed_{data, detail::reversed(extents), detail::reversed(padded)} {}

  /// The same memory with the indices in the opposite order.
  HEDDLE_DETAIL_FN constexpr explicit column_major_view(const view<T, N>& transposed) : transposed_{transposed} {}

  template <class Mutable>
    requires(std::same_as<const Mutable, T> && !std::is_const_v<Mutable>)
  HEDDLE_DETAIL_FN constexpr column_major_view(const column_major_view<Mutable, N>& other)
      : transposed_{other.transposed()} {}

  HEDDLE_DETAIL_FN constexpr T& operator[](const id<N>& position) const {
    return transposed_[detail::reversed(position)];
  }
  HEDDLE_DETAIL_FN constexpr T* data() const { return transposed_.data(); }
  HEDDLE_DETAIL_FN constexpr range<N> extents() const { return detail::reversed(transposed_.extents()); }
  HEDDLE_DETAIL_FN constexpr std::size_t stride(int d) const { return transposed_.stride(N - 1 - d); }

  /// The row-major view of the same memory, which copies and fills take.
  HEDDLE_DETAIL_FN constexpr view<T, N> transposed() const { return transposed_; }

  HEDDLE_DETAIL_FN constexpr column_major_view subview(const id<N>& offset, const range<N>& extents) const {
    return column_major_view{transposed_.subview(detail::reversed(offset), detail::reversed(extents))};
  }
  HEDDLE_DETAIL_FN constexpr view<T> column(std::size_t j) const
    requires(N == 2)
  {
    return transposed_.row(j);
  }

private:
  view<T, N> transposed_;
};

template <class T>
HEDDLE_DETAIL_GUIDE column_major_view(T*, detail::braced<2>, detail::braced<2> = {}) -> column_major_view<T, 2>;
template <class T>
HEDDLE_DETAIL_GUIDE column_major_view(T*, detail::braced<3>, detail::braced<3> = {}) -> column_major_view<T, 3>;

/// A view with any distance between the neighbours of each dimension: a slice, a reversal, or with 0 a broadcast.
/// Every other view converts to it.
template <class T, int N = 1>
class strided_view : public detail::view_interface<strided_view<T, N>, T, N> {
public:
  constexpr strided_view() = default;

  /// `data` is the element whose indices are all 0, and the strides count elements.
  HEDDLE_DETAIL_FN constexpr strided_view(T* data, const range<N>& extents,
                                          const std::array<std::ptrdiff_t, N>& strides)
      : data_{data}, extents_{extents} {
    detail::for_dimensions<N>([&](int d) { strides_[d] = strides[d]; });
  }

  template <template <class, int> class View, class U>
    requires(std::convertible_to<U (*)[], T (*)[]> && requires(const View<U, N>& other) { other.stride(0); })
  HEDDLE_DETAIL_FN constexpr strided_view(const View<U, N>& other) : data_{other.data()}, extents_{other.extents()} {
    detail::for_dimensions<N>([&](int d) { strides_[d] = static_cast<std::ptrdiff_t>(other.stride(d)); });
  }

  HEDDLE_DETAIL_FN constexpr T& operator[](const id<N>& position) const {
    T* const element = address_of(position);
    HEDDLE_DETAIL_CHECK(view_position(element, position, extents_));
    return *element;
  }
  HEDDLE_DETAIL_FN constexpr T* data() const { return data_; }
  HEDDLE_DETAIL_FN constexpr range<N> extents() const { return extents_; }
  HEDDLE_DETAIL_FN constexpr std::ptrdiff_t stride(int d) const { return strides_[d]; }

  /// The same memory with the indices in the opposite order.
  HEDDLE_DETAIL_FN constexpr strided_view transposed() const {
    strided_view other{data_, detail::reversed(extents_), {}};
    detail::for_dimensions<N>([&](int d) { other.strides_[d] = strides_[N - 1 - d]; });
    return other;
  }

  /// A part of this view. Code that runs on the CPU throws if it reaches outside; a GPU does not check.
  HEDDLE_DETAIL_FN constexpr strided_view subview(const id<N>& offset, const range<N>& extents) const {
    detail::require_inside(offset, extents, extents_);
    strided_view part = *this;
    part.data_ = address_of(offset);
    part.extents_ = extents;
    return part;
  }
  HEDDLE_DETAIL_FN constexpr strided_view<T> row(std::size_t i) const
    requires(N == 2)
  {
    return {subview({i, 0}, {1, extents_[1]}).data_, extents_[1], {strides_[1]}};
  }
  HEDDLE_DETAIL_FN constexpr strided_view<T> column(std::size_t j) const
    requires(N == 2)
  {
    return transposed().row(j);
  }

private:
  HEDDLE_DETAIL_FN constexpr T* address_of(const id<N>& position) const {
    std::ptrdiff_t offset = 0;
    detail::for_dimensions<N>([&](int d) { offset += static_cast<std::ptrdiff_t>(position[d]) * strides_[d]; });
    return data_ + offset;
  }

  T* data_ = nullptr;
  range<N> extents_;
  std::ptrdiff_t strides_[N]{};
};

template <template <class, int> class View, class T, int N>
HEDDLE_DETAIL_GUIDE strided_view(View<T, N>) -> strided_view<T, N>;

}  // namespace heddle
