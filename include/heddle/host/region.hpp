// Buffers, views and host ranges, reduced to what the compiled runtime needs to copy and fill them.
#pragma once

#include <heddle/host/buffer.hpp>
#include <iterator>
#include <span>

namespace heddle {
template <class T, int N>
class borrowed;
}

namespace heddle::detail {

template <class T>
inline constexpr bool is_buffer = false;
template <class T, int N>
inline constexpr bool is_buffer<buffer<T, N>> = true;

template <class T>
inline constexpr bool is_view = false;
template <class T, int N>
inline constexpr bool is_view<view<T, N>> = true;

template <class T>
inline constexpr bool is_loan = false;
template <class T, int N>
inline constexpr bool is_loan<borrowed<T, N>> = true;

/// A loan stands for its view.
template <class M>
concept buffer_or_view =
    is_buffer<std::remove_cvref_t<M>> || is_view<std::remove_cvref_t<M>> || is_loan<std::remove_cvref_t<M>>;

/// Contiguous host memory: a std::vector, std::array, std::span or plain array.
template <class M>
concept host_range = !buffer_or_view<M> && requires(M& m) {
  std::size(m);
  requires std::is_pointer_v<decltype(std::data(m))>;
};

/// A container that is about to go, and its elements with it. `M` is as a forwarding reference deduces it.
template <class M>
concept temporary_container =
    host_range<M> && !std::is_lvalue_reference_v<M> && !std::ranges::enable_borrowed_range<std::remove_cv_t<M>>;

template <class M>
concept memory = buffer_or_view<M> || host_range<M>;

/// Host elements that form no array: a std::vector<bool>, a std::list, a lazy range.
template <class R>
concept scattered_range = !memory<R> && requires(R& r) {
  std::size(r);
  { std::begin(r) } -> std::input_iterator;
};

template <memory M>
auto view_of(M& m) {
  if constexpr (host_range<M>) return view{std::data(m), std::size(m)};
  else if constexpr (is_view<std::remove_cvref_t<M>>) return m;
  else return m.view();
}

template <memory M>
using element_of = typename decltype(detail::view_of(std::declval<M&>()))::element_type;
template <memory M>
using value_of = without_cv<element_of<M>>;

template <class M>
concept writable_memory = memory<M> && !std::is_const_v<element_of<M>>;

/// Planes of rows of elements.
struct region {
  void* data;
  any_range shape;
  std::size_t element_size;
  std::size_t row_pitch;              ///< bytes
  std::size_t plane_pitch;            ///< bytes
  bool takes_any_shape;               ///< a host range: it matches any extents of its size
  const allocation* owner = nullptr;  ///< known only for a buffer
};

template <memory M>
region region_of(M& m) {
  const auto v = detail::view_of(m);
  constexpr int n = v.dimensions;
  constexpr std::size_t element_size = sizeof(value_of<M>);
  const allocation* owner = nullptr;
  if constexpr (is_buffer<std::remove_cv_t<M>>) owner = &access::impl(m);
  return {const_cast<value_of<M>*>(v.data()),
          v.extents(),
          element_size,
          (n > 1 ? v.stride(n - 2) : v.size()) * element_size,
          (n > 2 ? v.stride(0) : v.size()) * element_size,
          host_range<M>,
          owner};
}

}  // namespace heddle::detail
