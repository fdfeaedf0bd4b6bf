// Conversions between numbers in a given rounding mode.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <sycl/numeric/elementwise.hpp>

namespace sycl {

enum class rounding_mode { automatic, rte, rtz, rtp, rtn };

namespace detail {

template <std::size_t Bytes>
using integer_of_size = std::conditional_t<
    Bytes == 1, std::int8_t,
    std::conditional_t<Bytes == 2, std::int16_t, std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>>;

/// The next T above or below `x`, which is not NaN.
template <floating T>
T neighbour_of(T x, bool above) {
  using bits = integer_of_size<sizeof(T)>;
  if (x == 0) return above ? std::numeric_limits<T>::denorm_min() : -std::numeric_limits<T>::denorm_min();
  return std::bit_cast<T>(static_cast<bits>(std::bit_cast<bits>(x) + ((x > 0) == above ? 1 : -1)));
}

template <class To, rounding_mode Mode, class From>
HEDDLE_FN inline To rounded_to(From x) {
  using enum rounding_mode;
  if constexpr (std::integral<To> && floating<From>) {
    const working_type<From> value = x;
    if constexpr (Mode == rte) return static_cast<To>(std::rint(value));
    else if constexpr (Mode == rtp) return static_cast<To>(std::ceil(value));
    else if constexpr (Mode == rtn) return static_cast<To>(std::floor(value));
    else return static_cast<To>(value);
  } else if constexpr (floating<To> && Mode != automatic && Mode != rte) {
    const To nearest = static_cast<To>(x);
    const long double exact = static_cast<working_type<From>>(x), found = static_cast<working_type<To>>(nearest);
    const bool up = Mode == rtp || (Mode == rtz && exact < 0);
    return (up ? found < exact : found > exact) ? neighbour_of(nearest, up) : nearest;
  } else {
    return static_cast<To>(x);
  }
}

}  // namespace detail
}  // namespace sycl
