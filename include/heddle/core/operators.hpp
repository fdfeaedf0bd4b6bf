// The operators that collectives and algorithms know: they have an identity, commute, and may map to one instruction.
#pragma once

#include <concepts>
#include <heddle/core/macros.hpp>
#include <heddle/core/number.hpp>
#include <limits>
#include <type_traits>

namespace heddle {

// `name<T>` takes and gives a T; `name<>` takes whatever the expression does.
#define HEDDLE_DETAIL_OPERATOR(name, Result, ...)                                \
  template <class T = void>                                                      \
  struct name {                                                                  \
    HEDDLE_DETAIL_FN constexpr Result operator()(const T& a, const T& b) const { \
      return static_cast<Result>(__VA_ARGS__);                                   \
    }                                                                            \
  };                                                                             \
  template <>                                                                    \
  struct name<void> {                                                            \
    template <class A, class B>                                                  \
    HEDDLE_DETAIL_FN constexpr auto operator()(const A& a, const B& b) const     \
        -> std::remove_cvref_t<decltype(__VA_ARGS__)> {                          \
      return __VA_ARGS__;                                                        \
    }                                                                            \
  };
// clang-format off
HEDDLE_DETAIL_OPERATOR(plus, T, a + b)
HEDDLE_DETAIL_OPERATOR(multiplies, T, a * b)
HEDDLE_DETAIL_OPERATOR(minimum, T, b < a ? b : a)
HEDDLE_DETAIL_OPERATOR(maximum, T, a < b ? b : a)
HEDDLE_DETAIL_OPERATOR(bit_and, T, a & b)
HEDDLE_DETAIL_OPERATOR(bit_or, T, a | b)
HEDDLE_DETAIL_OPERATOR(bit_xor, T, a ^ b)
HEDDLE_DETAIL_OPERATOR(logical_and, T, a && b)
HEDDLE_DETAIL_OPERATOR(logical_or, T, a || b)
HEDDLE_DETAIL_OPERATOR(less, bool, a < b)
HEDDLE_DETAIL_OPERATOR(greater, bool, b < a)
// clang-format on
#undef HEDDLE_DETAIL_OPERATOR

namespace detail {

/// `Op` is `Family<>` or `Family<T>`.
template <class Op, template <class> class Family, class T>
concept operator_of = std::same_as<Op, Family<void>> || std::same_as<Op, Family<T>>;

template <class Op, class T>
HEDDLE_DETAIL_FN constexpr auto identity_or_void() {
  using limits = std::numeric_limits<T>;
  if constexpr (operator_of<Op, plus, T> ||
                (integer<T> && (operator_of<Op, bit_or, T> || operator_of<Op, bit_xor, T>))) {
    return T{0};
  } else if constexpr (operator_of<Op, multiplies, T>) {
    return T{1};
  } else if constexpr (integer<T> && operator_of<Op, bit_and, T>) {
    return static_cast<T>(-1);
  } else if constexpr (operator_of<Op, minimum, T>) {
    return limits::has_infinity ? limits::infinity() : limits::max();
  } else if constexpr (operator_of<Op, maximum, T>) {
    return limits::has_infinity ? static_cast<T>(-limits::infinity()) : limits::lowest();
  } else if constexpr (std::same_as<T, bool> && (operator_of<Op, logical_and, T> || operator_of<Op, logical_or, T>)) {
    return static_cast<T>(operator_of<Op, logical_and, T>);
  }
}

/// One of the operators above on a number: it has an identity, and its operands may be reordered.
template <class Op, class T>
concept known_operator = number<T> && !std::is_void_v<decltype(identity_or_void<Op, T>())>;

template <class Op, class T>
HEDDLE_DETAIL_FN constexpr T identity() {
  static_assert(known_operator<Op, T>,
                "heddle: this operator has no known identity for this type: pass an initial value");
  if constexpr (known_operator<Op, T>) return identity_or_void<Op, T>();
}

/// The value to pad a sequence with, as it changes no bit of any other. That is the identity, except in a
/// floating-point sum: SYCL's identity there is +0, which would turn -0 into +0.
template <class Op, class T>
HEDDLE_DETAIL_FN constexpr T neutral() {
  constexpr bool has_signed_zero = operator_of<Op, plus, T> && !integer<T> && known_operator<Op, T>;
  if constexpr (has_signed_zero) return static_cast<T>(-0.F);
  else return identity<Op, T>();
}

/// `op(a, b)` as a T: small integers wrap instead of growing to int.
template <class Op, class T>
HEDDLE_DETAIL_FN constexpr T combine(const Op& op, const T& a, const T& b) {
  if constexpr (std::same_as<T, unsigned short> && operator_of<Op, multiplies, T>) {
    return static_cast<T>(unsigned{a} * b);  // as ints, the product could overflow
  } else {
    return static_cast<T>(op(a, b));
  }
}

}  // namespace detail

/// As in SYCL 2020: whether `Op` has an identity for `T`, and its value.
template <class Op, class T>
inline constexpr bool has_known_identity_v = detail::known_operator<Op, T>;
template <class Op, class T>
  requires has_known_identity_v<Op, T>
inline constexpr T known_identity_v = detail::identity<Op, T>();

template <class Op, class T>
struct has_known_identity : std::bool_constant<has_known_identity_v<Op, T>> {};
template <class Op, class T>
  requires has_known_identity_v<Op, T>
struct known_identity {
  static constexpr T value = known_identity_v<Op, T>;
};

}  // namespace heddle
