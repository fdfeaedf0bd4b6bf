// The integer functions. abs, min, max and clamp are in math.hpp.
#pragma once

#include <bit>
#include <heddle/core/bits.hpp>
#include <sycl/numeric/arguments.hpp>
#include <sycl/numeric/conversion.hpp>

namespace sycl {
namespace detail {

template <class T>
inline constexpr int bits_in = 8 * sizeof(T);

/// A type of T's signedness that holds any product of two Ts, plus a third.
template <class T>
using twice_as_wide =
    std::conditional_t<std::is_signed_v<T>, std::conditional_t<sizeof(T) <= 4, std::int64_t, __int128_t>,
                       std::conditional_t<sizeof(T) <= 4, std::uint64_t, __uint128_t>>;

template <class T>
constexpr T saturated(twice_as_wide<T> x) {
  using limits = std::numeric_limits<T>;
  return x > limits::max() ? limits::max() : x <= limits::min() ? limits::min() : static_cast<T>(x);
}

/// Arithmetic in this type wraps.
template <class T>
using wrapping = std::make_unsigned_t<decltype(+T{})>;

}  // namespace detail

#define HEDDLE_DETAIL_INTEGER(count, name, parameters, ...) \
  HEDDLE_DETAIL_SYCL_BUILTIN(integers, common_of, count, name, parameters, __VA_ARGS__)
// clang-format off
HEDDLE_DETAIL_INTEGER(1, clz, (W x), heddle::countl_zero(x))
HEDDLE_DETAIL_INTEGER(1, ctz, (W x), heddle::countr_zero(x))
HEDDLE_DETAIL_INTEGER(1, popcount, (W x), heddle::popcount(x))
HEDDLE_DETAIL_INTEGER(2, abs_diff, (W x, W y), x < y ? detail::wrapping<W>(y) - x : detail::wrapping<W>(x) - y)
HEDDLE_DETAIL_INTEGER(2, add_sat, (W x, W y), detail::saturated<W>(detail::twice_as_wide<W>{x} + y))
HEDDLE_DETAIL_INTEGER(2, sub_sat, (W x, W y),
                      std::is_unsigned_v<W> && x < y ? W{0} : detail::saturated<W>(detail::twice_as_wide<W>{x} - y))
HEDDLE_DETAIL_INTEGER(2, hadd, (W x, W y), (x >> 1) + (y >> 1) + (x & y & 1))
HEDDLE_DETAIL_INTEGER(2, rhadd, (W x, W y), (x >> 1) + (y >> 1) + ((x | y) & 1))
HEDDLE_DETAIL_INTEGER(2, mul_hi, (W x, W y), detail::twice_as_wide<W>{x} * y >> detail::bits_in<W>)
HEDDLE_DETAIL_INTEGER(2, mul24, (W x, W y), detail::wrapping<W>(x) * y)
HEDDLE_DETAIL_INTEGER(2, rotate, (W x, W y), std::rotl(std::make_unsigned_t<W>(x), int(y & (detail::bits_in<W> - 1))))
HEDDLE_DETAIL_INTEGER(3, mad_hi, (W x, W y, W z), (detail::twice_as_wide<W>{x} * y >> detail::bits_in<W>) + z)
HEDDLE_DETAIL_INTEGER(3, mad_sat, (W x, W y, W z), detail::saturated<W>(detail::twice_as_wide<W>{x} * y + z))
HEDDLE_DETAIL_INTEGER(3, mad24, (W x, W y, W z), detail::wrapping<W>(x) * y + z)
// clang-format on
#undef HEDDLE_DETAIL_INTEGER

/// The integer, twice as wide, whose halves are `high` and `low`.
template <class High, class Low>
  requires detail::integers<2, High, Low>
constexpr auto upsample(High high, Low low) {
  using T = detail::number_in<High>;
  using wide = detail::integer_of_size<2 * sizeof(T)>;
  using result = std::conditional_t<std::is_signed_v<T>, wide, std::make_unsigned_t<wide>>;
  const auto join = [](std::uint64_t h, std::uint64_t l) { return h << detail::bits_in<T> | l; };
  return detail::for_elements<result, std::uint64_t>(join, high, low);
}

}  // namespace sycl
