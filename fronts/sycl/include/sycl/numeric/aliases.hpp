// The short names of numbers and vectors: uint, float4, mdouble3.
#pragma once

#include <sycl/numeric/marray.hpp>
#include <sycl/numeric/vec.hpp>

namespace sycl {

using byte = std::uint8_t;
using schar = signed char;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;
using longlong = long long;
using ulonglong = unsigned long long;

#define HEDDLE_DETAIL_ALIAS(name, T, n) \
  using name##n = vec<T, n>;            \
  using m##name##n = marray<T, n>;
#define HEDDLE_DETAIL_ALIASES(name, T) \
  HEDDLE_DETAIL_ALIAS(name, T, 2)      \
  HEDDLE_DETAIL_ALIAS(name, T, 3)      \
  HEDDLE_DETAIL_ALIAS(name, T, 4)      \
  HEDDLE_DETAIL_ALIAS(name, T, 8)      \
  HEDDLE_DETAIL_ALIAS(name, T, 16)
HEDDLE_DETAIL_ALIASES(bool, bool)
HEDDLE_DETAIL_ALIASES(char, std::int8_t)
HEDDLE_DETAIL_ALIASES(schar, std::int8_t)
HEDDLE_DETAIL_ALIASES(uchar, std::uint8_t)
HEDDLE_DETAIL_ALIASES(short, std::int16_t)
HEDDLE_DETAIL_ALIASES(ushort, std::uint16_t)
HEDDLE_DETAIL_ALIASES(int, std::int32_t)
HEDDLE_DETAIL_ALIASES(uint, std::uint32_t)
HEDDLE_DETAIL_ALIASES(long, std::int64_t)
HEDDLE_DETAIL_ALIASES(ulong, std::uint64_t)
HEDDLE_DETAIL_ALIASES(longlong, long long)
HEDDLE_DETAIL_ALIASES(ulonglong, unsigned long long)
HEDDLE_DETAIL_ALIASES(half, half)
HEDDLE_DETAIL_ALIASES(float, float)
HEDDLE_DETAIL_ALIASES(double, double)
#undef HEDDLE_DETAIL_ALIASES
#undef HEDDLE_DETAIL_ALIAS

namespace opencl {
using cl_bool = bool;
using cl_char = std::int8_t;
using cl_uchar = std::uint8_t;
using cl_short = std::int16_t;
using cl_ushort = std::uint16_t;
using cl_int = std::int32_t;
using cl_uint = std::uint32_t;
using cl_long = std::int64_t;
using cl_ulong = std::uint64_t;
using cl_half = half;
using cl_float = float;
using cl_double = double;
}  // namespace opencl

}  // namespace sycl
