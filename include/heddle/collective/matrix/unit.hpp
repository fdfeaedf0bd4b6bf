// What a back end says of its matrix units, and the plain code that serves where it says nothing.
#pragma once

#include <heddle/collective/matrix/staged.hpp>
#include <limits>

namespace heddle::detail::matrix {

/// The type in which products of T are summed.
template <class T>
using sum_of = std::conditional_t<integer<T>, std::int32_t, std::conditional_t<sizeof(T) == 8, double, float>>;

/// The type in which plain code computes such a sum. Integers wrap, as they do in every unit.
template <class T>
using plain_sum_of = std::conditional_t<integer<T>, std::uint32_t, sum_of<T>>;

template <class T>
concept binary16_element = is_extended_float<T> && std::numeric_limits<T>::digits == 11;
template <class T>
concept brain16_element = is_extended_float<T> && std::numeric_limits<T>::digits == 8;
template <class T>
concept byte_element = integer<T> && sizeof(T) == 1;

/// A unit multiplies a sub-group's fragments of T. Both operands have their terms as their columns, so `b` is the
/// transpose of the right factor.
///
/// This one has no instruction. Each lane holds all the terms of its own sums, so the lanes exchange nothing.
template <class T, class SumRows, class SumColumns>
struct plain_unit {
  using a_rows = SumRows;
  using b_columns = SumColumns;
  using terms = replicated<sizeof(T) == 8 ? 2 : 4>;

  /// `sums += a * transpose(b)`
  template <class Sums, class A, class B>
  HEDDLE_DETAIL_FN static void multiply(Sums& sums, const A& a, const B& b) {
    using sum = plain_sum_of<T>;
    HEDDLE_DETAIL_UNROLL_ON_GPU
    for (std::uint32_t k = 0; k < A::columns::extent; ++k) {
      sum left[A::rows::count]{};  // or g++ 12 warns in a checked build
      HEDDLE_DETAIL_UNROLL_ON_GPU
      for (std::uint32_t i = 0; i < A::rows::count; ++i) left[i] = static_cast<sum>(+a.values[i][k]);
      HEDDLE_DETAIL_UNROLL_ON_GPU
      for (std::uint32_t j = 0; j < B::rows::count; ++j) {
        const auto right = static_cast<sum>(+b.values[j][k]);
        HEDDLE_DETAIL_UNROLL_ON_GPU
        for (std::uint32_t turn = 0; turn < A::rows::count; ++turn) {
          const std::uint32_t i =
              j % 2 == 0 ? turn : A::rows::count - 1 - turn;  // so each shares a factor with the last
          sums.values[i][j] = static_cast<sum_of<T>>(left[i] * right + static_cast<sum>(sums.values[i][j]));
        }
      }
    }
  }
};

/// Sets `d` to `c`, and lets `add(sums)` add a product to it. Accumulators of 16 bits are floats meanwhile.
template <class Left, class Right, class D, class C, class Add>
HEDDLE_DETAIL_FN void accumulate(D& d, const C& c, const Add& add) {
  using wide = sum_of<Left>;
  constexpr bool factors_fit = std::same_as<Left, Right> || (byte_element<Left> && byte_element<Right>);
  constexpr bool sums_fit =
      std::same_as<sum_of<typename D::value_type>, wide> && std::same_as<sum_of<typename C::value_type>, wide>;
  static_assert(factors_fit, "heddle: the factors of joint_matrix_mad have one element type, or are both of 8 bits");
  static_assert(!factors_fit || sums_fit,
                "heddle: joint_matrix_mad sums 8-bit integers in int32_t, doubles in double, and all else in float");
  if constexpr (factors_fit && sums_fit && std::same_as<typename D::value_type, wide>) {
    d.assign(c);
    add(d);
  } else if constexpr (factors_fit && sums_fit) {
    fragment<wide, typename D::rows, typename D::columns> sums;
    sums.assign(c);
    add(sums);
    d.assign(sums);
  }
}

/// Calls `instruction(i, j, k)` for each block of sums and each block of terms.
template <class A, class B, class Instruction>
HEDDLE_DETAIL_FN void for_each_block(const Instruction& instruction) {
  HEDDLE_DETAIL_UNROLL_ON_GPU
  for (std::uint32_t k = 0; k < A::columns::blocks; ++k) {
    HEDDLE_DETAIL_UNROLL_ON_GPU
    for (std::uint32_t i = 0; i < A::rows::blocks; ++i) {
      HEDDLE_DETAIL_UNROLL_ON_GPU
      for (std::uint32_t j = 0; j < B::rows::blocks; ++j) instruction(i, j, k);
    }
  }
}

/// Of the ways to set `sub_groups` in a rectangle over a tile, the height of the one in which each reads the least.
constexpr std::uint32_t squarest_split(std::uint32_t sub_groups, std::uint32_t rows, std::uint32_t columns) {
  std::uint32_t best = 1, least = UINT32_MAX;
  for (std::uint32_t down = 1; down <= sub_groups; ++down) {
    if (sub_groups % down != 0) continue;
    const std::uint32_t read = ceil_div(rows, block * down) + ceil_div(columns, block * (sub_groups / down));
    if (read < least) best = down, least = read;
  }
  return best;
}

/// The answers of a back end without units. One that has some derives from this, and hides what differs.
template <std::uint32_t Width>
struct plain_tiles {
  /// How sums are dealt out, whatever they are sums of. This is NVIDIA's way, at any width.
  template <class Sum>
  using sum_rows = spread<1, Width / 4, 4>;
  template <class Sum>
  using sum_columns = spread<2, 4, 1>;

  template <class T>
  using unit = plain_unit<T, sum_rows<T>, sum_columns<T>>;

  /// How many of a work-group's sub-groups lie above one another on its sums.
  static constexpr std::uint32_t split(std::uint32_t sub_groups, std::uint32_t rows, std::uint32_t columns) {
    return squarest_split(sub_groups, rows, columns);
  }

  template <class T, bool IsLeft, std::uint32_t Rows, std::uint32_t Columns>
  using staging = padded_rows<T, Rows, Columns>;
};

/// Specialised in a back end's matrix.hpp. These members are optional:
///
/// - `unit<T>::try_load<IsLeft, Transposed>(item, fragment, memory)` loads an operand faster, or returns false.
/// - `multiply_staged(item, sums, a, b)` is a work-group's product of staged operands.
/// - `bytes_to_align(address)` leads to the start of a `staging` that needs more than a `local_matrix`'s alignment.
template <class Backend>
struct tiles_of : plain_tiles<Backend::width> {};

}  // namespace heddle::detail::matrix
