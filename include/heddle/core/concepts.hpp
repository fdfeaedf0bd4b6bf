// What kernels and their helpers are generic over. References count too, for `concepts::group auto&&`.
#pragma once

#include <concepts>
#include <cstdint>
#include <heddle/core/memory_model.hpp>
#include <heddle/core/number.hpp>
#include <type_traits>

namespace heddle::detail {

template <class T>
inline constexpr bool is_private_memory = false;

}  // namespace heddle::detail

namespace heddle::concepts {

/// What may be a kernel argument, an element of a buffer or the value of a collective.
template <class T>
concept device_copyable = std::is_trivially_copyable_v<T>;

/// Items that can act together: a work-group, a sub-group, a subset or the root group, in either kernel form.
template <class G>
concept group = requires(const G& g) {
  typename std::remove_cvref_t<G>::id_type;
  { std::remove_cvref_t<G>::fence_scope } -> std::convertible_to<memory_scope>;
  { g.get_local_range() } -> std::same_as<typename std::remove_cvref_t<G>::range_type>;
  { g.get_local_linear_range() } -> std::unsigned_integral;
};

/// A sub-group or a subset of one.
template <class G>
concept sub_group = group<G> && requires {
  typename std::remove_cvref_t<G>::mask_type;
  { std::remove_cvref_t<G>::width } -> std::convertible_to<std::uint32_t>;
};

/// The argument of an item-form kernel, or of an item loop.
template <class I>
concept item = requires(const I& i) {
  { std::remove_cvref_t<I>::dimensions } -> std::convertible_to<int>;
  i.get_global_id();
  { i.get_global_linear_id() } -> std::same_as<std::size_t>;
  { i.get_local_linear_id() } -> std::same_as<std::uint32_t>;
  i.get_sub_group();
};

/// The result of `private_memory<T>(group)`.
template <class P>
concept private_memory = detail::is_private_memory<std::remove_cvref_t<P>>;

}  // namespace heddle::concepts

namespace heddle {

/// SYCL's names for `concepts::group`.
template <class T>
inline constexpr bool is_group_v = concepts::group<T>;
template <class T>
struct is_group : std::bool_constant<is_group_v<T>> {};

}  // namespace heddle
