// Floats in local memory, arranged so that what a lane needs of one term lies together.
//
// Read along its rows, a left factor would put all of a term's elements in one bank of the registers, and stall the
// multiply-adds that use them.
#pragma once

#include <heddle/collective/matrix/staged.hpp>

namespace heddle::detail::cuda {

/// The transpose, with the rows r and r + 8 of each block side by side, and padded against bank conflicts.
template <std::uint32_t Rows, std::uint32_t Terms>
struct left_floats {
  using element_type = const float;
  static constexpr std::uint32_t rows = Rows, columns = Terms, chunk = 1, alignment = matrix::chunk_bytes;
  static constexpr bool is_swizzled = false;

  float* data;

  HEDDLE_DETAIL_FN float* at(std::uint32_t row, std::uint32_t term) const {
    return data + (term * (Rows + 2) + row / 16 * 16 + row % 8 * 2 + row / 8 % 2);
  }
  HEDDLE_DETAIL_FN static constexpr std::uint32_t rows_apart(std::uint32_t count) { return count; }

  template <class Fragment>
  HEDDLE_DETAIL_FN void load(std::uint32_t item, Fragment& to, std::uint32_t first) const {
    using own = typename Fragment::rows;
    HEDDLE_UNROLL
    for (std::uint32_t k = 0; k < Fragment::columns::count; ++k) {
      HEDDLE_UNROLL
      for (std::uint32_t i = 0; i < own::count; i += 2) {
        if (own::padded != Rows && own::at(item, i) >= Rows) break;
        const auto pair = *reinterpret_cast<matrix::packet<float, 2>*>(at(own::at(item, 0), first + k) + own::at(0, i));
        to.values[i][k] = pair.values[0];
        to.values[i + 1][k] = pair.values[1];
      }
    }
  }
};

/// Rows, with the pairs of columns c and c + 8 of each block side by side.
template <std::uint32_t Terms, std::uint32_t Columns>
struct right_floats {
  using element_type = const float;
  static constexpr std::uint32_t rows = Terms, columns = Columns, chunk = 2, alignment = matrix::chunk_bytes;
  static constexpr bool is_swizzled = false;

  float* data;

  HEDDLE_DETAIL_FN float* at(std::uint32_t term, std::uint32_t column) const {
    return data + (term * Columns + column / 16 * 16 + column % 8 / 2 * 4 + column / 8 % 2 * 2 + column % 2);
  }
  HEDDLE_DETAIL_FN static constexpr std::uint32_t rows_apart(std::uint32_t count) { return count * Columns; }

  template <class Fragment>
  HEDDLE_DETAIL_FN void load(std::uint32_t item, Fragment& to, std::uint32_t first) const {
    using own = typename Fragment::rows;
    HEDDLE_UNROLL
    for (std::uint32_t k = 0; k < Fragment::columns::count; ++k) {
      HEDDLE_UNROLL
      for (std::uint32_t j = 0; j < own::count; j += 4) {
        if (own::padded != Columns && own::at(item, j) >= Columns) break;
        const auto four = *reinterpret_cast<matrix::packet<float, 4>*>(at(first + k, own::at(item, 0)) + own::at(0, j));
        HEDDLE_UNROLL
        for (std::uint32_t n = 0; n < 4; ++n) to.values[j + n][k] = four.values[n];
      }
    }
  }
};

}  // namespace heddle::detail::cuda
