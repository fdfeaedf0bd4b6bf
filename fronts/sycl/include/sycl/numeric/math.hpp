// The math and common functions. They call the C library, which is within every error bound that SYCL sets.
#pragma once

#include <cmath>
#include <numbers>
#include <sycl/numeric/arguments.hpp>
#include <sycl/numeric/conversion.hpp>

namespace sycl {
namespace detail {

/// sin(pi x), or its cosine. The reduction is exact, and so are the results at multiples of a half.
template <class W>
W sine_of_half_turns(W x, bool cosine) {
  const W quarters = std::rint(2 * std::remainder(x, W{2}));
  const double angle = (std::remainder(x, W{2}) - quarters / 2) * std::numbers::pi;
  if (std::isnan(quarters)) return quarters;
  const int quadrant = (static_cast<int>(quarters) + (cosine ? 5 : 4)) % 4;
  const auto value = static_cast<W>((quadrant % 2 == 0 ? std::sin(angle) : std::cos(angle)) * (quadrant < 2 ? 1 : -1));
  return value != 0 ? value : cosine ? W{0} : std::copysign(W{0}, x);
}

template <class W>
W integer_root(W x, W n) {
  const bool is_odd = std::fmod(n, W{2}) != 0;
  if (n == 0 || (x < 0 && !is_odd)) return std::numeric_limits<W>::quiet_NaN();
  const auto root = static_cast<W>(std::pow(static_cast<long double>(std::fabs(x)), 1.0L / n));
  return is_odd ? std::copysign(root, x) : root;
}

/// `f(x..., &second)` gives two results, for numbers or element by element. The second goes to `*out`.
template <class Second, class F, class Pointer, class... Args>
auto with_second_result(const F& f, Pointer out, const Args&... args) {
  using T = real_of<Args...>;
  using W = working_type<T>;
  const auto second = [&](auto... x) {
    working_type<Second> result{};
    f(x..., &result);
    return result;
  };
  const auto first = [&](auto... x) {
    working_type<Second> unused{};
    return f(x..., &unused);
  };
  *out = for_elements<Second, W>(second, args...);
  return for_elements<T, W>(first, args...);
}

/// Unlike lgamma, it writes no global variable.
template <class W>
W log_gamma(W x, int* sign) {
  return static_cast<W>(::lgamma_r(static_cast<double>(x), sign));
}

}  // namespace detail

#define HEDDLE_DETAIL_REAL1(name, ...) HEDDLE_DETAIL_SYCL_BUILTIN(numbers, real_of, 1, name, (W x), __VA_ARGS__)
#define HEDDLE_DETAIL_REAL2(name, ...) HEDDLE_DETAIL_SYCL_BUILTIN(numbers, real_of, 2, name, (W x, W y), __VA_ARGS__)
#define HEDDLE_DETAIL_REAL3(name, ...) \
  HEDDLE_DETAIL_SYCL_BUILTIN(numbers, real_of, 3, name, (W x, W y, W z), __VA_ARGS__)
#define HEDDLE_DETAIL_LIBM1(name) HEDDLE_DETAIL_REAL1(name, std::name(x))
#define HEDDLE_DETAIL_LIBM2(name) HEDDLE_DETAIL_REAL2(name, std::name(x, y))

// clang-format off
HEDDLE_DETAIL_LIBM1(acos) HEDDLE_DETAIL_LIBM1(acosh) HEDDLE_DETAIL_LIBM1(asin) HEDDLE_DETAIL_LIBM1(asinh)
HEDDLE_DETAIL_LIBM1(atan) HEDDLE_DETAIL_LIBM1(atanh) HEDDLE_DETAIL_LIBM1(cbrt) HEDDLE_DETAIL_LIBM1(ceil)
HEDDLE_DETAIL_LIBM1(cos) HEDDLE_DETAIL_LIBM1(cosh) HEDDLE_DETAIL_LIBM1(erf) HEDDLE_DETAIL_LIBM1(erfc)
HEDDLE_DETAIL_LIBM1(exp) HEDDLE_DETAIL_LIBM1(exp2) HEDDLE_DETAIL_LIBM1(expm1) HEDDLE_DETAIL_LIBM1(fabs)
HEDDLE_DETAIL_LIBM1(floor) HEDDLE_DETAIL_LIBM1(log) HEDDLE_DETAIL_LIBM1(log2) HEDDLE_DETAIL_LIBM1(log10)
HEDDLE_DETAIL_LIBM1(log1p) HEDDLE_DETAIL_LIBM1(logb) HEDDLE_DETAIL_LIBM1(rint) HEDDLE_DETAIL_LIBM1(round)
HEDDLE_DETAIL_LIBM1(sin) HEDDLE_DETAIL_LIBM1(sinh) HEDDLE_DETAIL_LIBM1(sqrt) HEDDLE_DETAIL_LIBM1(tan)
HEDDLE_DETAIL_LIBM1(tanh) HEDDLE_DETAIL_LIBM1(tgamma) HEDDLE_DETAIL_LIBM1(trunc)
HEDDLE_DETAIL_LIBM2(atan2) HEDDLE_DETAIL_LIBM2(copysign) HEDDLE_DETAIL_LIBM2(fdim) HEDDLE_DETAIL_LIBM2(fmax)
HEDDLE_DETAIL_LIBM2(fmin) HEDDLE_DETAIL_LIBM2(fmod) HEDDLE_DETAIL_LIBM2(hypot) HEDDLE_DETAIL_LIBM2(pow)
HEDDLE_DETAIL_LIBM2(remainder)

HEDDLE_DETAIL_REAL1(acospi, std::acos(x) / std::numbers::pi_v<W>)
HEDDLE_DETAIL_REAL1(asinpi, std::asin(x) / std::numbers::pi_v<W>)
HEDDLE_DETAIL_REAL1(atanpi, std::atan(x) / std::numbers::pi_v<W>)
HEDDLE_DETAIL_REAL2(atan2pi, std::atan2(x, y) / std::numbers::pi_v<W>)
HEDDLE_DETAIL_REAL1(sinpi, detail::sine_of_half_turns(x, false))
HEDDLE_DETAIL_REAL1(cospi, detail::sine_of_half_turns(x, true))
HEDDLE_DETAIL_REAL1(tanpi, detail::sine_of_half_turns(x, false) / detail::sine_of_half_turns(x, true))
HEDDLE_DETAIL_REAL1(exp10, std::pow(W{10}, x))
HEDDLE_DETAIL_REAL1(rsqrt, 1 / std::sqrt(x))
HEDDLE_DETAIL_REAL1(lgamma, [x, sign = 0]() mutable { return detail::log_gamma(x, &sign); }())
HEDDLE_DETAIL_REAL2(ldexp, std::ldexp(x, static_cast<int>(std::fmin(std::fmax(y, W{-9999}), W{9999}))))
HEDDLE_DETAIL_REAL2(maxmag, std::fabs(x) > std::fabs(y) ? x : std::fabs(y) > std::fabs(x) ? y : std::fmax(x, y))
HEDDLE_DETAIL_REAL2(minmag, std::fabs(x) < std::fabs(y) ? x : std::fabs(y) < std::fabs(x) ? y : std::fmin(x, y))
HEDDLE_DETAIL_REAL2(nextafter, std::isunordered(x, y) ? T(x + y) : x == y ? T(y) : detail::neighbour_of(T(x), x < y))
HEDDLE_DETAIL_REAL2(pown, std::pow(x, y))
HEDDLE_DETAIL_REAL2(powr, x >= 0 ? std::pow(x, y) : std::numeric_limits<W>::quiet_NaN())
HEDDLE_DETAIL_REAL2(rootn, detail::integer_root(x, y))
HEDDLE_DETAIL_REAL3(mad, x * y + z)
// A double holds a product of halves exactly, so the sum is not rounded to float on its way.
HEDDLE_DETAIL_REAL3(fma, sizeof(T) == 2 ? T(double(x) * y + z) : T(std::fma(x, y, z)))

HEDDLE_DETAIL_REAL1(degrees, x * static_cast<W>(180 / std::numbers::pi))
HEDDLE_DETAIL_REAL1(radians, x * static_cast<W>(std::numbers::pi / 180))
HEDDLE_DETAIL_REAL1(sign, x > 0 ? W{1} : x < 0 ? W{-1} : x == 0 ? x : W{0})
HEDDLE_DETAIL_REAL2(step, y < x ? W{0} : W{1})
HEDDLE_DETAIL_REAL3(mix, x + (y - x) * z)
HEDDLE_DETAIL_REAL3(smoothstep,
                    [t = std::fmin(std::fmax((z - x) / (y - x), W{0}), W{1})] { return t * t * (3 - 2 * t); }())

// These four take integers too.
HEDDLE_DETAIL_SYCL_BUILTIN(numbers, common_of, 1, abs, (W x), x > 0 ? x : W(0 - x))
HEDDLE_DETAIL_SYCL_BUILTIN(numbers, common_of, 2, max, (W x, W y), x < y ? y : x)
HEDDLE_DETAIL_SYCL_BUILTIN(numbers, common_of, 2, min, (W x, W y), y < x ? y : x)
HEDDLE_DETAIL_SYCL_BUILTIN(numbers, common_of, 3, clamp, (W x, W low, W high), x >= low ? (high < x ? high : x) : low)

/// Its functions are as exact as the others.
namespace native {
using sycl::cos, sycl::exp, sycl::exp2, sycl::exp10, sycl::log, sycl::log2, sycl::log10, sycl::powr, sycl::rsqrt,
      sycl::sin, sycl::sqrt, sycl::tan;
HEDDLE_DETAIL_REAL2(divide, x / y)
HEDDLE_DETAIL_REAL1(recip, 1 / x)
}  // namespace native
namespace half_precision = native;
// clang-format on

#undef HEDDLE_DETAIL_LIBM2
#undef HEDDLE_DETAIL_LIBM1
#undef HEDDLE_DETAIL_REAL3
#undef HEDDLE_DETAIL_REAL2
#undef HEDDLE_DETAIL_REAL1

template <class... X>
  requires detail::numbers<1, X...>
auto ilogb(X... x) {
  return detail::for_elements<int, detail::working_type<detail::real_of<X...>>>([](auto v) { return std::ilogb(v); },
                                                                                x...);
}

/// A quiet NaN of the size of `code`.
template <class Code>
  requires detail::integers<1, Code>
auto nan(Code code) {
  constexpr std::size_t bytes = sizeof(detail::number_in<Code>);
  using T = std::conditional_t<bytes == 2, half, std::conditional_t<bytes == 4, float, double>>;
  return detail::for_elements<T, int>([](int) { return std::numeric_limits<T>::quiet_NaN(); }, code);
}

// The functions with a second result. `out` is a pointer or a multi_ptr.

template <class X, class Pointer>
auto sincos(X x, Pointer out) {
  *out = sycl::cos(x);
  return sycl::sin(x);
}
template <class X, class Pointer>
auto fract(X x, Pointer out) {
  const auto f = []<class W>(W v, W* whole) {
    *whole = std::floor(v);
    const W below_one = detail::neighbour_of(detail::real_of<X>{1}, false);
    return std::isnan(v) ? v : std::isinf(v) || v == 0 ? std::copysign(W{0}, v) : std::fmin(v - *whole, below_one);
  };
  return detail::with_second_result<detail::real_of<X>>(f, out, x);
}
template <class X, class Pointer>
auto modf(X x, Pointer out) {
  return detail::with_second_result<detail::real_of<X>>([](auto v, auto* whole) { return std::modf(v, whole); }, out,
                                                        x);
}
template <class X, class Pointer>
auto frexp(X x, Pointer out) {
  return detail::with_second_result<int>([](auto v, int* exponent) { return std::frexp(v, exponent); }, out, x);
}
template <class X, class Pointer>
auto lgamma_r(X x, Pointer out) {
  return detail::with_second_result<int>([](auto v, int* sign) { return detail::log_gamma(v, sign); }, out, x);
}
template <class X, class Y, class Pointer>
auto remquo(X x, Y y, Pointer out) {
  const auto f = [](auto a, auto b, int* quotient) { return std::remquo(a, b, quotient); };
  return detail::with_second_result<int>(f, out, x, y);
}

}  // namespace sycl
