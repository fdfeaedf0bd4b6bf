// How a work-group's operand lies in local memory. Each back end picks the arrangement that its unit reads fastest.
#pragma once

#include <heddle/collective/matrix/fragment.hpp>

namespace heddle::detail::matrix {

/// The most that a GPU copies with one instruction. An arrangement keeps `chunk` elements of a row together.
inline constexpr std::uint32_t chunk_bytes = 16;

/// The tile is cut into panels of `Panel` columns, which follow one another. A panel's rows lie `Pitch` elements apart.
///
/// If `Swizzled`, a panel is 128 bytes wide, the tile starts at a multiple of 1024, and the chunk c of the row r is in
/// the place c ^ r % 8. That avoids bank conflicts without padding.
template <class T, std::uint32_t Rows, std::uint32_t Columns, std::uint32_t Panel, std::uint32_t Pitch = Panel,
          bool Swizzled = false>
struct staged {
  using element_type = const T;
  static constexpr std::uint32_t rows = Rows, columns = Columns, panel = Panel, pitch = Pitch;
  static constexpr std::uint32_t chunk = chunk_bytes / sizeof(T);
  static constexpr std::uint32_t alignment = Swizzled ? 1024 : chunk_bytes;
  static constexpr bool is_swizzled = Swizzled;

  T* data;

  HEDDLE_DETAIL_FN T* at(std::uint32_t row, std::uint32_t column) const {
    const std::uint32_t flip = Swizzled ? row % 8 * chunk : 0;
    if constexpr (Panel == Columns) return data + (row * Pitch + (column ^ flip));
    else return data + (column / Panel * Rows * Pitch + row * Pitch + (column % Panel ^ flip));
  }
  /// The distance between elements that are `count` rows apart, for a multiple of a block.
  HEDDLE_DETAIL_FN static constexpr std::uint32_t rows_apart(std::uint32_t count) { return count * Pitch; }
};

/// Rows that are a chunk longer than they need be, so that those of one block start in different banks.
template <class T, std::uint32_t Rows, std::uint32_t Columns>
using padded_rows = staged<T, Rows, Columns, Columns, Columns + chunk_bytes / sizeof(T)>;

/// `Terms` of a staged operand's terms, from `first` on. They are its columns if it is the left one.
template <class Staged, bool IsLeft, std::uint32_t Terms>
struct slice {
  using element_type = typename Staged::element_type;
  static constexpr std::uint32_t rows = IsLeft ? Staged::rows : Terms, columns = IsLeft ? Terms : Staged::columns;

  static constexpr std::uint32_t chunk = Staged::chunk;

  Staged whole;
  std::uint32_t first;

  HEDDLE_DETAIL_FN element_type* at(std::uint32_t row, std::uint32_t column) const {
    return IsLeft ? whole.at(row, first + column) : whole.at(first + row, column);
  }
  HEDDLE_DETAIL_FN static constexpr bool is_aligned(std::size_t) { return true; }
};

}  // namespace heddle::detail::matrix
