// The geometric functions, on numbers and vectors.
#pragma once

#include <sycl/numeric/math.hpp>

namespace sycl {

template <class A, class B>
  requires detail::numbers<2, A, B>
HEDDLE_FN constexpr auto dot(A a, B b) {
  using T = detail::common_of<A, B>;
  using W = detail::working_type<T>;
  W sum = W(detail::element_at(a, 0)) * W(detail::element_at(b, 0));
  for (int i = 1; i < int{detail::elements_in<A>}; ++i)
    sum += W(detail::element_at(a, i)) * W(detail::element_at(b, i));
  return static_cast<T>(sum);
}

/// Of three elements, or of four, of which the last becomes zero.
template <detail::vector A, detail::vector B>
  requires(A::size() == 3 || A::size() == 4)
HEDDLE_FN constexpr auto cross(A a, B b) {
  return detail::vector_from<detail::vector_in<A>>([&](int i) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    return i == 3 ? detail::element_in<A>{} : a[j] * b[k] - a[k] * b[j];
  });
}

template <class P>
  requires detail::numbers<1, P>
HEDDLE_FN inline auto fast_length(P p) {
  return sycl::sqrt(sycl::dot(p, p));
}

/// Unlike `fast_length`, it does not overflow or underflow on its way.
template <class P>
  requires detail::numbers<1, P>
HEDDLE_FN inline auto length(P p) {
  using T = detail::real_of<P>;
  using W = detail::working_type<T>;
  const auto wide = detail::for_elements<W, W>([](W x) { return x; }, p);
  const W squares = sycl::dot(wide, wide);
  if (squares >= std::numeric_limits<W>::min() && squares <= std::numeric_limits<W>::max()) [[likely]] {
    return static_cast<T>(std::sqrt(squares));
  }
  const W large = std::ldexp(W{1}, std::numeric_limits<W>::max_exponent * 3 / 4),
          scale = squares > 1 ? 1 / large : large;
  return static_cast<T>(sycl::fast_length(wide * scale) / scale);
}

// clang-format off
#define HEDDLE_DETAIL_BY_LENGTH(prefix)                                                         \
  template <class A, class B> requires detail::numbers<2, A, B>                                 \
  HEDDLE_FN inline auto prefix##distance(A a, B b) { return sycl::prefix##length(a - b); }      \
  template <class P> requires detail::numbers<1, P>                                             \
  HEDDLE_FN inline auto prefix##normalize(P p) {                                                \
    const auto norm = sycl::prefix##length(p);                                                  \
    return norm == 0 ? +p : p / norm;                                                           \
  }
// clang-format on
HEDDLE_DETAIL_BY_LENGTH()
HEDDLE_DETAIL_BY_LENGTH(fast_)
#undef HEDDLE_DETAIL_BY_LENGTH

}  // namespace sycl
