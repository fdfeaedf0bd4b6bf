// The operators of reductions and scans, which are heddle's, and their identities.
#pragma once

#include <complex>
#include <functional>
#include <heddle/core/operators.hpp>
#include <sycl/numeric/elementwise.hpp>

namespace sycl {

using heddle::bit_and;
using heddle::bit_or;
using heddle::bit_xor;
using heddle::logical_and;
using heddle::logical_or;
using heddle::maximum;
using heddle::minimum;
using heddle::multiplies;
using heddle::plus;

namespace detail {

/// heddle's name for a standard operator, so that it is known to have an identity; any other as it is.
template <class Op>
constexpr Op known_as(const Op& op) {
  return op;
}
#define HEDDLE_DETAIL_STANDARD(name)                        \
  template <class T>                                        \
  constexpr heddle::name<T> known_as(const std::name<T>&) { \
    return {};                                              \
  }
HEDDLE_DETAIL_STANDARD(plus)
HEDDLE_DETAIL_STANDARD(multiplies)
HEDDLE_DETAIL_STANDARD(bit_and)
HEDDLE_DETAIL_STANDARD(bit_or)
HEDDLE_DETAIL_STANDARD(bit_xor)
HEDDLE_DETAIL_STANDARD(logical_and)
HEDDLE_DETAIL_STANDARD(logical_or)
#undef HEDDLE_DETAIL_STANDARD

template <class Op>
struct untyped : std::type_identity<void> {};
template <template <class> class Family, class T>
  requires std::is_empty_v<Family<T>>
struct untyped<Family<T>> : std::type_identity<Family<void>> {};

template <class Op>
using operator_family = typename untyped<decltype(known_as(std::declval<Op>()))>::type;

template <class Op, class T>
struct identity_of {};

/// That of a vector is its element's, and that of a half is float's.
template <class Op, class T>
  requires heddle::has_known_identity_v<operator_family<Op>, working_type<scalar_of<T>>>
struct identity_of<Op, T> {
  static constexpr T value =
      T(static_cast<scalar_of<T>>(heddle::known_identity_v<operator_family<Op>, working_type<scalar_of<T>>>));
};

/// As in DPC++, complex numbers can be summed.
template <class Op, class T>
  requires std::same_as<operator_family<Op>, plus<>>
struct identity_of<Op, std::complex<T>> {
  static constexpr std::complex<T> value{};
};

/// `op(a, b)` as a T. A minimum or maximum of vectors is taken element by element.
template <class T, class Op>
HEDDLE_FN inline T apply_operator(const Op& op, const T& a, const T& b) {
  using family = operator_family<Op>;
  if constexpr (vector<T> && (std::same_as<family, minimum<>> || std::same_as<family, maximum<>>)) {
    return for_elements<scalar_of<T>, scalar_of<T>>(family{}, a, b);
  } else {
    return static_cast<T>(op(a, b));
  }
}

template <class Op, class T>
concept has_identity = requires { identity_of<Op, std::remove_cv_t<T>>::value; };

}  // namespace detail

template <class Op, class T>
struct known_identity : detail::identity_of<Op, std::remove_cv_t<T>> {};
template <class Op, class T>
inline constexpr T known_identity_v = known_identity<Op, T>::value;

template <class Op, class T>
struct has_known_identity : std::bool_constant<detail::has_identity<Op, T>> {};
template <class Op, class T>
inline constexpr bool has_known_identity_v = has_known_identity<Op, T>::value;

}  // namespace sycl
