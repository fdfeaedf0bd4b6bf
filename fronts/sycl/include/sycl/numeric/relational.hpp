// The relational functions. A test gives a bool, a marray of bool, or a vec of integers that are -1 or 0.
#pragma once

#include <sycl/numeric/arguments.hpp>
#include <sycl/numeric/conversion.hpp>

namespace sycl {

#define HEDDLE_DETAIL_TEST(count, name, parameters, ...)                             \
  template <class... Args>                                                           \
    requires detail::numbers<count, Args...>                                         \
  HEDDLE_FN inline auto name(Args... args) {                                         \
    using T = detail::real_of<Args...>;                                              \
    using W = detail::working_type<T>;                                               \
    return detail::test_elements<W>([] parameters { return __VA_ARGS__; }, args...); \
  }
// clang-format off
HEDDLE_DETAIL_TEST(2, isequal, (W x, W y), x == y)
HEDDLE_DETAIL_TEST(2, isnotequal, (W x, W y), x != y)
HEDDLE_DETAIL_TEST(2, isgreater, (W x, W y), x > y)
HEDDLE_DETAIL_TEST(2, isgreaterequal, (W x, W y), x >= y)
HEDDLE_DETAIL_TEST(2, isless, (W x, W y), x < y)
HEDDLE_DETAIL_TEST(2, islessequal, (W x, W y), x <= y)
HEDDLE_DETAIL_TEST(2, islessgreater, (W x, W y), std::islessgreater(x, y))
HEDDLE_DETAIL_TEST(2, isordered, (W x, W y), !std::isunordered(x, y))
HEDDLE_DETAIL_TEST(2, isunordered, (W x, W y), std::isunordered(x, y))
HEDDLE_DETAIL_TEST(1, isfinite, (W x), std::isfinite(x))
HEDDLE_DETAIL_TEST(1, isinf, (W x), std::isinf(x))
HEDDLE_DETAIL_TEST(1, isnan, (W x), std::isnan(x))
HEDDLE_DETAIL_TEST(1, isnormal, (W x), std::isfinite(x) && std::fabs(x) >= std::numeric_limits<T>::min())
HEDDLE_DETAIL_TEST(1, signbit, (W x), std::signbit(x))
// clang-format on
#undef HEDDLE_DETAIL_TEST

namespace detail {

/// A bool, or else the highest bit.
template <std::integral T>
constexpr bool is_true(T x) {
  if constexpr (std::same_as<T, bool>) return x;
  else return static_cast<std::make_signed_t<T>>(x) < 0;
}

template <class X>
constexpr std::size_t count_true(const X& x) {
  std::size_t count = 0;
  for (int i = 0; i < int{elements_in<X>}; ++i) count += is_true(element_at(x, i)) ? 1 : 0;
  return count;
}

template <class X>
concept is_vec = vector<X> && !std::same_as<typename X::truth_type, bool>;

/// An int for a vec, and otherwise a bool.
template <class X>
using verdict_on = std::conditional_t<is_vec<X>, int, bool>;

}  // namespace detail

template <class X>
  requires detail::integers<1, X>
constexpr detail::verdict_on<X> any(X x) {
  return detail::count_true(x) != 0;
}
template <class X>
  requires detail::integers<1, X>
constexpr detail::verdict_on<X> all(X x) {
  return detail::count_true(x) == detail::elements_in<X>;
}

/// Each bit from `b` where that of `c` is set, and otherwise from `a`.
template <class... Args>
  requires detail::numbers<3, Args...>
constexpr auto bitselect(Args... args) {
  using T = detail::common_of<Args...>;
  using bits = detail::integer_of_size<sizeof(T)>;
  const auto blend = [](T a, T b, T c) {
    const bits from_b = std::bit_cast<bits>(c);
    return std::bit_cast<T>(static_cast<bits>((std::bit_cast<bits>(a) & ~from_b) | (std::bit_cast<bits>(b) & from_b)));
  };
  return detail::for_elements<T, T>(blend, args...);
}

/// `c ? b : a`. Of a vec, the highest bit of each element decides.
template <class A, class B, class C>
  requires detail::numbers<3, A, B, C>
HEDDLE_FN constexpr auto select(A a, B b, C c) {
  if constexpr (detail::vector<C>) {
    return detail::vector_from<detail::vector_in<A, B>>(
        [&](int i) { return detail::is_true(c[i]) ? detail::element_at(b, i) : detail::element_at(a, i); });
  } else {
    return c ? b : a;
  }
}

}  // namespace sycl
