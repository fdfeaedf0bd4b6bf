// The fields of a plain struct, found without reflection.
#pragma once

#include <cstdlib>
#include <heddle/collective/values.hpp>
#include <utility>

namespace heddle::detail {

struct any_field {
  template <class T>
  operator T() const;
};

/// Whether parentheses initialise an aggregate, as they do not under nvcc 12.0.
inline constexpr bool takes_parentheses = std::is_constructible_v<std::div_t, int, int>;

template <class Row, class... Fields>
consteval int count_fields() {
  if constexpr (sizeof...(Fields) <= 24 && requires { Row{Fields{}..., any_field{}}; }) {
    return count_fields<Row, Fields..., any_field>();
  } else {
    static_assert(std::is_aggregate_v<Row> && std::is_trivially_copyable_v<Row>,
                  "heddle: a row is a plain struct: public, trivially copyable fields, and no constructor");
    // Braces count each element of an array as a field, and parentheses do not.
    constexpr bool has_no_array =
        !std::is_aggregate_v<Row> || !takes_parentheses || std::is_constructible_v<Row, Fields...>;
    static_assert(has_no_array, "heddle: a row takes no plain array: use a std::array or a heddle::vec");
    static_assert(!std::is_aggregate_v<Row> || !has_no_array || (sizeof...(Fields) >= 1 && sizeof...(Fields) <= 24),
                  "heddle: a row has 1 to 24 fields: gather some in a struct of their own");
    return has_no_array ? sizeof...(Fields) : 0;
  }
}

template <class Row>
inline constexpr int field_count = count_fields<std::remove_const_t<Row>>();

/// Calls `visit(index, field)` for each field in order.
template <class Row, class Visit>
HEDDLE_DETAIL_FN void for_each_field(Row& row, const Visit& visit) {
  [[maybe_unused]] const auto each = [&](auto&... fields) HEDDLE_DETAIL_FLATTEN {
    int index = 0;
    (visit(index++, fields), ...);
  };
#define HEDDLE_DETAIL_FIELDS(count, ...)     \
  if constexpr (field_count<Row> == count) { \
    auto& [__VA_ARGS__] = row;               \
    each(__VA_ARGS__);                       \
  }
  HEDDLE_DETAIL_FIELDS(1, a)
  HEDDLE_DETAIL_FIELDS(2, a, b)
  HEDDLE_DETAIL_FIELDS(3, a, b, c)
  HEDDLE_DETAIL_FIELDS(4, a, b, c, d)
  HEDDLE_DETAIL_FIELDS(5, a, b, c, d, e)
  HEDDLE_DETAIL_FIELDS(6, a, b, c, d, e, f)
  HEDDLE_DETAIL_FIELDS(7, a, b, c, d, e, f, g)
  HEDDLE_DETAIL_FIELDS(8, a, b, c, d, e, f, g, h)
  HEDDLE_DETAIL_FIELDS(9, a, b, c, d, e, f, g, h, i)
  HEDDLE_DETAIL_FIELDS(10, a, b, c, d, e, f, g, h, i, j)
  HEDDLE_DETAIL_FIELDS(11, a, b, c, d, e, f, g, h, i, j, k)
  HEDDLE_DETAIL_FIELDS(12, a, b, c, d, e, f, g, h, i, j, k, l)
  HEDDLE_DETAIL_FIELDS(13, a, b, c, d, e, f, g, h, i, j, k, l, m)
  HEDDLE_DETAIL_FIELDS(14, a, b, c, d, e, f, g, h, i, j, k, l, m, n)
  HEDDLE_DETAIL_FIELDS(15, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o)
  HEDDLE_DETAIL_FIELDS(16, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p)
  HEDDLE_DETAIL_FIELDS(17, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q)
  HEDDLE_DETAIL_FIELDS(18, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r)
  HEDDLE_DETAIL_FIELDS(19, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
  HEDDLE_DETAIL_FIELDS(20, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t)
  HEDDLE_DETAIL_FIELDS(21, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u)
  HEDDLE_DETAIL_FIELDS(22, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v)
  HEDDLE_DETAIL_FIELDS(23, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w)
  HEDDLE_DETAIL_FIELDS(24, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x)
#undef HEDDLE_DETAIL_FIELDS
}

}  // namespace heddle::detail
