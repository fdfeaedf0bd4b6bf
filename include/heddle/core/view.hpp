#pragma once

#include <heddle/core/check_hooks.hpp>
#include <heddle/core/range.hpp>
#include <span>
#include <type_traits>

namespace heddle {
namespace detail {

/// Throws errc::out_of_range. Lives in the runtime, so that views need no more than core/.
[[noreturn]] void throw_bad_subview(int dimension, std::size_t offset, std::size_t extent, std::size_t limit);

/// Does nothing on a GPU.
template <int N>
HEDDLE_DETAIL_FN constexpr void require_inside([[maybe_unused]] const id<N>& offset,
                                               [[maybe_unused]] const range<N>& part,
                                               [[maybe_unused]] const range<N>& whole) {
#ifndef HEDDLE_DETAIL_DEVICE_PASS
  for (int d = 0; d < N; ++d) {
    if (offset[d] > whole[d] || part[d] > whole[d] - offset[d]) throw_bad_subview(d, offset[d], part[d], whole[d]);
  }
#endif
}

/// For element types that reach the user. nvcc keeps the built-in behind libstdc++ 13's `std::remove_cv_t` as the
/// type's spelling, and prints it in later kernels' signatures, where g++ refuses it.
template <class T>
std::type_identity<T> without_cv_of(const volatile T*);
template <class T>
using without_cv = typename decltype(detail::without_cv_of(std::declval<T*>()))::type;

/// The distance in elements between neighbours of each dimension but the last, whose stride is 1.
template <int N>
struct outer_strides {
  std::size_t of[N - 1]{};
};
template <>
struct outer_strides<1> {};

struct view_access {
  /// The same extents at `data`, with `f(stride)` for each stride but the last.
  template <class View, class F>
  HEDDLE_DETAIL_FN static View rebased(View v, typename View::element_type* data, [[maybe_unused]] const F& f) {
    v.data_ = data;
    if constexpr (View::dimensions > 1) for_dimensions<View::dimensions - 1>([&](int d) { v.of[d] = f(v.of[d]); });
    return v;
  }
};

}  // namespace detail

/// A non-owning, trivially copyable window on row-major memory, whose rows and planes may be padded.
template <class T, int N = 1>
class view : private detail::outer_strides<N> {
public:
  using element_type = T;
  using value_type = detail::without_cv<T>;
  static constexpr int dimensions = N;

  constexpr view() = default;

  /// Dense memory.
  HEDDLE_DETAIL_FN constexpr view(T* data, const range<N>& extents) : view(data, extents, extents) {}

  /// The leading `extents` of an allocation that measures `padded`.
  HEDDLE_DETAIL_FN constexpr view(T* data, const range<N>& extents, [[maybe_unused]] const range<N>& padded)
      : data_{data}, extents_{extents} {
    if constexpr (N > 1) {
      for (int d = N - 2; d >= 0; --d) this->of[d] = stride(d + 1) * padded[d + 1];
    }
  }

  template <class Mutable>
    requires(std::same_as<const Mutable, T> && !std::is_const_v<Mutable>)
  HEDDLE_DETAIL_FN constexpr view(const view<Mutable, N>& other)
      : detail::outer_strides<N>(other), data_{other.data_}, extents_{other.extents_} {}

  HEDDLE_DETAIL_FN constexpr T& operator[](std::size_t i) const
    requires(N == 1)
  {
    HEDDLE_DETAIL_CHECK(view_index(data_ + i, i, extents_[0]));
    return data_[i];
  }
  HEDDLE_DETAIL_FN constexpr T& operator[](const id<N>& position) const
    requires(N > 1)
  {
    return at(position);
  }
  template <class Wrong>
    requires(!std::convertible_to<Wrong, std::conditional_t<N == 1, std::size_t, id<N>>>)
  HEDDLE_DETAIL_FN decltype(auto) operator[](const Wrong&) const {
    constexpr bool is_item = requires(const Wrong& item) { item.get_group_range(); };
    static_assert(!is_item,
                  "heddle: a kernel on a grid gets an item or a group: index with item.get_global_id(), or launch it "
                  "with parallel_for on a range");
    static_assert(is_item, "heddle: a view takes an index for each of its dimensions at once: write v(i, j) or v[id]");
    if constexpr (std::integral<Wrong>) return data_;  // so that v[i][j] gives no second error
    else return *data_;
  }
  template <class... I>
    requires(sizeof...(I) == N && (... && (std::integral<I> || std::same_as<I, id<1>>)))
  HEDDLE_DETAIL_FN constexpr T& operator()(I... indices) const {
    return at(id<N>{static_cast<std::size_t>(indices)...});
  }

  HEDDLE_DETAIL_FN constexpr T* data() const { return data_; }
  /// The number of elements, padding left out.
  HEDDLE_DETAIL_FN constexpr std::size_t size() const { return extents_.size(); }
  HEDDLE_DETAIL_FN constexpr bool empty() const { return size() == 0; }
  HEDDLE_DETAIL_FN constexpr std::size_t extent(int d) const { return extents_[d]; }
  HEDDLE_DETAIL_FN constexpr range<N> extents() const { return extents_; }
  HEDDLE_DETAIL_FN constexpr bool contains(const id<N>& position) const { return extents_.contains(position); }
  /// The distance in elements between neighbours in dimension `d`.
  HEDDLE_DETAIL_FN constexpr std::size_t stride([[maybe_unused]] int d) const {
    if constexpr (N > 1) return d < N - 1 ? this->of[d] : 1;
    else return 1;
  }

  HEDDLE_DETAIL_FN constexpr T* begin() const
    requires(N == 1)
  {
    return data_;
  }
  HEDDLE_DETAIL_FN constexpr T* end() const
    requires(N == 1)
  {
    return data_ + size();
  }

  /// A part of this view. Code that runs on the CPU throws if it reaches outside; a GPU does not check.
  HEDDLE_DETAIL_FN constexpr view subview(const id<N>& offset, const range<N>& extents) const {
    detail::require_inside(offset, extents, extents_);
    view part = *this;
    part.data_ += offset_of(offset);
    part.extents_ = extents;
    return part;
  }
  /// One row, checked as a subview is.
  HEDDLE_DETAIL_FN constexpr view<T> row(std::size_t i) const
    requires(N == 2)
  {
    return {subview({i, 0}, {1, extents_[1]}).data_, extents_[1]};
  }

private:
  template <class, int>
  friend class view;
  friend detail::view_access;

  HEDDLE_DETAIL_FN constexpr T& at(const id<N>& position) const {
    T* const element = data_ + offset_of(position);
    HEDDLE_DETAIL_CHECK(view_position(element, position, extents_));
    return *element;
  }

  HEDDLE_DETAIL_FN constexpr std::size_t offset_of(const id<N>& position) const {
    std::size_t offset = position[N - 1];
    if constexpr (N > 1) detail::for_dimensions<N - 1>([&](int d) { offset += position[d] * stride(d); });
    return offset;
  }

  T* data_ = nullptr;
  range<N> extents_;
};

template <class T, std::integral I>
HEDDLE_DETAIL_GUIDE view(T*, I) -> view<T, 1>;
template <class T>
HEDDLE_DETAIL_GUIDE view(T*, detail::braced<2>, detail::braced<2> = {}) -> view<T, 2>;
template <class T>
HEDDLE_DETAIL_GUIDE view(T*, detail::braced<3>, detail::braced<3> = {}) -> view<T, 3>;

}  // namespace heddle

namespace std::ranges {  // NOLINT(bugprone-std-namespace-modification): it is there to be specialised
/// Lets a temporary view, such as a kernel's local memory, become a std::span.
template <class T>
inline constexpr bool enable_borrowed_range<heddle::view<T>> = true;
}  // namespace std::ranges
