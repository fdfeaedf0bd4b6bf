// The factors of a work-group's product, which all its sub-groups share.
#pragma once

#include <algorithm>
#include <heddle/collective/matrix/copy.hpp>
#include <heddle/kernel/group_base.hpp>
#include <heddle/kernel/joint_matrix.hpp>

namespace heddle {

/// A factor in local memory, arranged as the device's matrix units read it fastest. Ask for it with `local_memory`.
template <class T, use Use, std::size_t Rows, std::size_t Cols>
class local_matrix {
  static_assert(Use != use::accumulator, "heddle: a local_matrix is a factor: use::a or use::b");
  static_assert(detail::matrix::factor<T>,
                "heddle: a factor's elements are half, bfloat16, int8_t, uint8_t, float or double");
  static_assert(Rows != 0 && Cols != 0 && Rows % 16 == 0 && Cols % 16 == 0,
                "heddle: a local_matrix has multiples of 16 rows and columns");

  friend detail::matrix::access;

  // Room for every arrangement: padding after each row, or before the tile so as to align it.
  static constexpr std::size_t spare =
      detail::matrix::chunk_bytes * std::max({Rows, Use == use::a ? Cols : 0, std::size_t{sizeof(T) == 2 ? 64 : 0}});

  alignas(64) T own_[Rows * Cols + spare / sizeof(T)];
};

namespace detail::matrix {

template <class Team, class T, use Use, std::size_t Rows, std::size_t Cols>
HEDDLE_DETAIL_FN auto staging_of(const local_matrix<T, Use, Rows, Cols>& tile) {
  using arranged = typename tiles<Team>::template staging<T, Use == use::a, Rows, Cols>;
  T* const room = const_cast<T*>(access::own(tile));
  if constexpr (arranged::alignment <= alignof(decltype(tile))) return arranged{room};
  else return arranged{room + tiles<Team>::bytes_to_align(room) / sizeof(T)};
}

/// A CPU's copy. In the item form each row is a group copy, whose rules the checker knows.
template <class Group, class Staged, class T>
HEDDLE_DETAIL_FN void stage_by_rows(const Group& g, const Staged& to, const window<const T>& from) {
  using team = team_type<Group>;
  for (std::uint32_t row = 0; row < from.rows; ++row) {
    if constexpr (per_item_team<team>) {
      g.async_work_group_copy(to.at(row, 0), from.at(row, 0), from.columns);
    } else {
      std::uint32_t j = 0;
      for (; j + block <= from.columns; j += block) {
        __builtin_memcpy(static_cast<void*>(to.at(row, j)), from.at(row, j), block * sizeof(T));
      }
      for (; j < from.columns; ++j) *to.at(row, j) = *from.at(row, j);
    }
  }
  if (from.rows == Staged::rows && from.columns == Staged::columns) return;
  matrix::as_holder(g, [&](std::uint32_t item) {
    for (std::uint32_t row = item; row < Staged::rows; row += per_item_team<team> ? team::shape_type::capacity : 1) {
      for (std::uint32_t j = row < from.rows ? from.columns : 0; j < Staged::columns; ++j) *to.at(row, j) = T{};
    }
  });
}

}  // namespace detail::matrix

/// Starts to copy the tile at `origin` from global memory, with zeros for what lies outside the view. As with
/// `async_work_group_copy`, no barrier comes before it. It is fastest if the tile's rows start at multiples of 16
/// bytes.
template <concepts::group Group, class T, use Use, std::size_t Rows, std::size_t Cols>
  requires(!concepts::sub_group<Group>)
HEDDLE_DETAIL_FN device_event joint_matrix_load(const Group& g, local_matrix<T, Use, Rows, Cols>& m,
                                                std::type_identity_t<view<const T, 2>> source, id<2> origin) {
  using team = detail::matrix::team_type<Group>;
  static_assert(team::shape_type::is_fixed, "heddle: loading a local_matrix needs a fixed<> group size");
  const auto to = detail::matrix::staging_of<team>(m);
  const auto from = detail::matrix::clip(source, origin, Rows, Cols);
  detail::matrix::converge_at(g, "joint_matrix_load", from, layout::row_major);
  if constexpr (detail::simt_team<team>) detail::matrix::start_copy(detail::team_of(g), to, source, origin);
  else detail::matrix::stage_by_rows(g, to, from);
  return g.async_work_group_copy(to.data, from.data, 0);  // whose event covers all that was started before
}

/// `d = a * b + c` by a whole work-group. It is no barrier: one must come between it and the next load of `a` or `b`.
template <concepts::group Group, detail::matrix::names<Group> G, class Td, class Ta, class Tb, class Tc, std::size_t M,
          std::size_t K, std::size_t N>
  requires(!concepts::sub_group<Group>)
HEDDLE_DETAIL_FN void joint_matrix_mad(const Group& g, joint_matrix<G, Td, use::accumulator, M, N>& d,
                                       const local_matrix<Ta, use::a, M, K>& a, const local_matrix<Tb, use::b, K, N>& b,
                                       const joint_matrix<G, Tc, use::accumulator, M, N>& c) {
  namespace matrix = detail::matrix;
  using team = matrix::team_type<Group>;
  matrix::converge(detail::team_of(g), "joint_matrix_mad");
  matrix::accumulate<Ta, Tb>(matrix::access::own(d), matrix::access::own(c), [&](auto& sums) {
    matrix::multiply_staged(detail::team_of(g), sums, matrix::staging_of<team>(a), matrix::staging_of<team>(b));
  });
}

}  // namespace heddle
