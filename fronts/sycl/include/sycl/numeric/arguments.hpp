// How the built-in functions take their arguments.
//
// Each is one variadic template. That makes it the last choice of overload resolution, so a program that says both
// `using namespace sycl` and `using namespace std` never meets an ambiguous call.
#pragma once

#include <sycl/numeric/elementwise.hpp>

namespace sycl::detail {

/// The number that an argument is, or converts to: an atomic_ref and an accessor of no dimensions do.
template <class T>
constexpr auto number_type() {
  if constexpr (std::is_enum_v<T>) return std::underlying_type<T>{};
  else if constexpr (!std::is_class_v<T> || vector<T> || short_float<T>) return scalar_type<T>{};
  else if constexpr (!std::is_convertible_v<T, int>) return std::type_identity<void>{};
  else if constexpr (requires { typename T::value_type; }) return std::remove_const<typename T::value_type>{};
  else return std::type_identity<std::size_t>{};  // an id<1> or an item<1>
}

template <class T>
using number_in = typename decltype(number_type<T>())::type;

template <class T>
concept number = std::is_arithmetic_v<T> || short_float<T>;

template <std::size_t Count, class... Args>
concept numbers = sizeof...(Args) == Count && (... && number<number_in<Args>>);

/// The element type of a result: that of the vector, if there is one, and otherwise that of C++'s arithmetic.
template <class... Args>
constexpr auto common_number() {
  if constexpr (!std::is_void_v<vector_in<Args...>>) return element_in<Args...>{};
  else if constexpr ((... && std::integral<number_in<Args>>)) return std::common_type_t<number_in<Args>...>{};
  else return (... * number_in<Args>{});
}
template <class... Args>
using common_of = decltype(common_number<Args...>());

/// The same for a function that is only defined on reals. As in <cmath>, integers count as doubles.
template <class... Args>
using real_of = std::conditional_t<floating<common_of<Args...>>, common_of<Args...>, double>;

template <std::size_t Count, class... Args>
concept integers = sizeof...(Args) == Count && (... && std::integral<number_in<Args>>);

}  // namespace sycl::detail

/// Defines a function by an expression in its parameters, whose type is `W`. `Result` is real_of or common_of.
#define HEDDLE_DETAIL_SYCL_BUILTIN(takes, Result, count, name, parameters, ...)                \
  template <class... Args>                                                                     \
    requires ::sycl::detail::takes<count, Args...>                                             \
  HEDDLE_FN constexpr auto name(Args... args) {                                                \
    using T = ::sycl::detail::Result<Args...>;                                                 \
    using W = ::sycl::detail::working_type<T>;                                                 \
    return ::sycl::detail::for_elements<T, W>([] parameters { return __VA_ARGS__; }, args...); \
  }
