// What counts as a number: in a vec, an atomic, a known operator or a sort key.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace heddle::detail {

/// Specialised as true by a class that acts as a floating-point type. It must be trivial, convert from and to `float`,
/// keep its sign in its highest bit, and have `std::numeric_limits`.
template <class T>
inline constexpr bool is_extended_float = false;

template <class T>
concept integer = std::integral<T>;

template <class T>
concept real = std::floating_point<T> || is_extended_float<std::remove_cv_t<T>>;

template <class T>
concept number = integer<T> || real<T>;

/// A number that the language itself knows, as `printf` and the compilers' vector types require.
template <class T>
concept builtin_number = std::is_arithmetic_v<T>;

/// The floating-point types that every back end has instructions for.
template <class T>
concept float_or_double = std::same_as<T, float> || std::same_as<T, double>;

/// The unsigned integer of a number's size.
template <class T>
using bits_like = std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>,
                                     std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

}  // namespace heddle::detail
