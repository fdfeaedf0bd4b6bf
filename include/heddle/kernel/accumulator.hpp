// The type in which a reduction or a scan combines its values, and the initial values that would spoil them.
#pragma once

#include <heddle/collective/contract.hpp>
#include <heddle/core/operators.hpp>

namespace heddle::detail {

/// It acts as a number but not as an integer. Unlike `real`, this covers `_Float16` and other libraries' classes.
template <class T>
concept fractional = real<T> || (std::is_convertible_v<T, float> && !requires(const T& x) { x % 2; });

/// The type of `Init`, or without one `Result`, which differs from `Element` only for a scan into memory.
template <class Element, class Init, class Op, class Result>
struct accumulator_type {
  using type = std::conditional_t<std::same_as<Init, no_init>, Result, Init>;
  static_assert(!(fractional<Element> && fractional<Result> && integer<type>),
                "heddle: an integer initial value would truncate these floating-point values: write it as 0.f or 0.0");
  static_assert(!(std::same_as<type, bool> && operator_of<Op, plus, bool>),
                "heddle: a sum of bools needs an initial value of the type to count in, such as 0");
};
template <class Element, class Init, class Op, class Result = Element>
using accumulator = typename accumulator_type<Element, Init, Op, Result>::type;

template <class Init, class Element, class Result>
concept narrows =
    number<Init> && !std::same_as<Init, bool> &&
    (integer<Init> && fractional<Element> ? !fractional<Result>  // otherwise it is refused
                                          : sizeof(Init) < sizeof(Element) && std::is_convertible_v<Element, float>);

#define HEDDLE_DETAIL_NARROW_INIT                                                                           \
  [[deprecated(                                                                                             \
      "heddle: the values are combined in the initial value's type, which cannot hold them: give it their " \
      "type, as in std::int64_t{0} or 0.0")]]

/// As a last parameter with a default, it warns of such an `Init` even if heddle's are system headers. There g++
/// reports a deprecated call only in a default argument, and clang only in a template's body.
template <class Init, class Element, class Result = Element>
struct check_init {};

template <class Init, class Element, class Result>
  requires narrows<Init, Element, Result>
struct check_init<Init, Element, Result> {
#if defined(__clang__) && !defined(HEDDLE_DETAIL_NVCC)
  HEDDLE_DETAIL_FN check_init() { narrow_initial_value<Init>(); }
  template <class>
  HEDDLE_DETAIL_NARROW_INIT HEDDLE_DETAIL_FN static void narrow_initial_value() {}
#else
  HEDDLE_DETAIL_NARROW_INIT HEDDLE_DETAIL_FN check_init() {}  // NOLINT(modernize-use-equals-default)
#endif
};

#undef HEDDLE_DETAIL_NARROW_INIT

}  // namespace heddle::detail
