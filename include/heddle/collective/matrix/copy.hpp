// A work-group's copy of a tile from global into local memory, for back ends whose items are hardware lanes.
#pragma once

#include <heddle/collective/matrix/staged.hpp>
#include <numeric>

namespace heddle::detail::matrix {

template <simt_team Team, class Chunk>
HEDDLE_DETAIL_FN void copy_chunk(const Team& team, Chunk* local, const void* global) {
  if constexpr (requires { team.backend.commit_copies(); }) {
    team.backend.template start_copy<sizeof(Chunk)>(local, global);
  } else {
    *local = *static_cast<const Chunk*>(global);
  }
}

/// Starts the caller's part, a chunk at a time. The rows of `from` are aligned to chunks and end with one, and its
/// offsets fit 32 bits. Unless `IsWhole`, what lies outside it becomes zeros.
template <bool IsWhole, simt_team Team, class Staged, class T>
HEDDLE_DETAIL_FN void copy_chunks(const Team& team, const Staged& to, const window<const T>& from) {
  using chunk = packet<T, Staged::chunk>;
  constexpr std::uint32_t items = Team::shape_type::capacity;
  // The items cover a patch of whole rows, or a part of one row, and move it over the tile.
  constexpr std::uint32_t across = std::gcd(items, Staged::columns / chunk::count), down = items / across;
  const std::uint32_t own_row = team.item / across, own_column = team.item % across * chunk::count;
  const auto stride = static_cast<std::uint32_t>(from.stride);
  const T* const first = from.data + (own_row * stride + own_column);
  HEDDLE_UNROLL
  for (std::uint32_t i = 0; i < Staged::rows; i += down) {
    const T* const source = first + std::size_t{stride} * i;
    if (i + down > Staged::rows && own_row + i >= Staged::rows) break;
    HEDDLE_UNROLL
    for (std::uint32_t j = 0; j < Staged::columns; j += across * chunk::count) {
      auto* const local =
          reinterpret_cast<chunk*>(to.at(own_row + i % block, own_column + j) + to.rows_apart(i / block * block));
      if (!IsWhole && (own_row + i >= from.rows || own_column + j >= from.columns)) *local = {};
      else matrix::copy_chunk(team, local, source + j);
    }
  }
}

/// The same for any window, an element at a time.
template <simt_team Team, class Staged, class T>
HEDDLE_DETAIL_FN void copy_elements(const Team& team, const Staged& to, const window<const T>& from) {
  constexpr std::uint32_t items = Team::shape_type::capacity, batch = 8;  // of loads in flight
  constexpr std::uint32_t across = std::gcd(items, Staged::columns), down = items / across;
  for (std::uint32_t column = team.item % across; column < Staged::columns; column += across) {
    HEDDLE_DETAIL_ROLLED
    for (std::uint32_t first = team.item / across; first < Staged::rows; first += batch * down) {
      const T* source = from.at(first, column);
      T values[batch];
      HEDDLE_UNROLL
      for (std::uint32_t k = 0; k < batch; ++k, source += down * from.stride) {
        values[k] = first + k * down < from.rows && column < from.columns ? *source : T{};
      }
      HEDDLE_UNROLL
      for (std::uint32_t k = 0; k < batch; ++k) {
        if (Staged::rows % (batch * down) == 0 || first + k * down < Staged::rows)
          *to.at(first + k * down, column) = values[k];
      }
    }
  }
}

/// Whether a tile of `size` indices from `origin` on lies within `extent`. In a loop it costs one comparison.
HEDDLE_DETAIL_FN bool lies_within(std::size_t extent, std::size_t origin, std::size_t size) {
  return origin < (extent < size ? 0 : extent - size + 1);
}

/// Starts the caller's part of the copy of the tile at `origin`. The usual case comes first, with the fewest tests.
template <simt_team Team, class Staged, class T>
HEDDLE_DETAIL_FN void start_copy(const Team& team, const Staged& to, const view<const T, 2>& from,
                                 const id<2>& origin) {
  const window<const T> whole{from.data() + origin[0] * from.stride(0) + origin[1], from.stride(0), Staged::rows,
                              Staged::columns};
  const bool is_aligned = whole.stride < UINT32_MAX / Staged::rows - Staged::columns &&
                          (Staged::chunk == 1 || whole.is_aligned(Staged::chunk * sizeof(T)));
  const bool has_rows = lies_within(from.extent(0), origin[0], Staged::rows);
  const bool has_columns = lies_within(from.extent(1), origin[1], Staged::columns);
  if (is_aligned & has_rows & has_columns) [[likely]] {
    matrix::copy_chunks<true>(team, to, whole);
    return;
  }
  const window<const T> part = matrix::clip(from, origin, Staged::rows, Staged::columns);
  const bool has_chunks = part.columns == 0 || (is_aligned && part.columns % Staged::chunk == 0);
  if (has_chunks) matrix::copy_chunks<false>(team, to, part);
  else matrix::copy_elements(team, to, part);
}

}  // namespace heddle::detail::matrix
