// Matrix tiles, with the names of SYCL's matrix extension. All members of the group make each call together, with the
// same arguments.
#pragma once

#include <heddle/backend/cpu/matrix.hpp>
#include <heddle/collective/matrix/tile.hpp>
#include <heddle/core/registry.hpp>
#include <heddle/core/view.hpp>
#include <heddle/kernel/access.hpp>
#include <heddle/numeric/half.hpp>

#include HEDDLE_DETAIL_BACKEND(matrix)

namespace heddle {

/// A tile's place in `d = a * b + c`.
enum class use { a, b, accumulator };

/// How a tile lies in memory. An accumulator's is `dynamic`: each load and store names it.
enum class layout { row_major, col_major, dynamic };

namespace detail::matrix {

template <class T>
concept factor =
    half_or_bfloat16<T> || float_or_double<T> || std::same_as<T, std::int8_t> || std::same_as<T, std::uint8_t>;
template <class T>
concept sum = half_or_bfloat16<T> || float_or_double<T> || std::same_as<T, std::int32_t>;

template <class Group>
using team_type = std::remove_cvref_t<decltype(team_of(std::declval<const Group&>()))>;

template <class Team, class T, use Use, std::uint32_t Rows, std::uint32_t Cols>
struct fragment_for : sums_for<Team, T, Rows, Cols> {};
template <class Team, class T, std::uint32_t Rows, std::uint32_t Cols>
struct fragment_for<Team, T, use::a, Rows, Cols> : std::type_identity<left_for<Team, T, Rows, Cols>> {};
template <class Team, class T, std::uint32_t Rows, std::uint32_t Cols>
struct fragment_for<Team, T, use::b, Rows, Cols> : right_for<Team, T, Rows, Cols> {};

/// The library's own way into tiles.
struct access {
  HEDDLE_DETAIL_FN static auto& own(auto& tile) { return tile.own_; }
};

}  // namespace detail::matrix

/// A tile of any shape that the items of a whole sub-group hold between them. It starts as zeros. Multiples of 16 rows
/// and columns waste nothing. An accumulator may also belong to a work-group, for products of `local_matrix` tiles.
template <concepts::group Group, class T, use Use, std::size_t Rows, std::size_t Cols, layout Layout = layout::dynamic>
class joint_matrix {
  using team = detail::matrix::team_type<Group>;
  static constexpr bool is_sum = Use == use::accumulator;

  static_assert(is_sum || detail::matrix::factor<T>,
                "heddle: a factor's elements are half, bfloat16, int8_t, uint8_t, float or double");
  static_assert(!is_sum || detail::matrix::sum<T>,
                "heddle: an accumulator's elements are float, double, int32_t, half or bfloat16");
  static_assert(is_sum == (Layout == layout::dynamic),
                "heddle: give a factor layout::row_major or layout::col_major, and an accumulator no layout");
  static_assert(Rows != 0 && Cols != 0, "heddle: a joint_matrix has at least one row and one column");
  static_assert(team::kind != detail::team_kind::subset,
                "heddle: a joint_matrix needs a whole sub-group, not a subset");
  static_assert(!team::is_group || is_sum, "heddle: a work-group's factors are local_matrix tiles");
  static_assert(!team::is_group || team::whole_sub_groups,
                "heddle: a work-group's joint_matrix needs a fixed<> group size that is a multiple of the width");

public:
  joint_matrix() = default;
  joint_matrix(const joint_matrix&) = delete;
  joint_matrix& operator=(const joint_matrix&) = delete;
  ~joint_matrix() = default;

private:
  friend detail::matrix::access;

  alignas(detail::per_item_team<team> ? 16 : 64)
      typename detail::matrix::fragment_for<team, T, Use, Rows, Cols>::type own_;
};

namespace detail::matrix {

/// The tile's group may be named as `decltype(sg)`, whatever that adds to the type.
template <class Named, class Group>
concept names = std::same_as<std::remove_cvref_t<Named>, Group>;

/// Whether the fragment's rows are the tile's columns.
template <class Group, use Use>
inline constexpr bool is_transposed = Use == use::b && per_item_team<team_type<Group>>;

/// Opens every function on tiles. A work-group converges by sub-groups, or a CPU would make a barrier of it.
template <class Team>
HEDDLE_DETAIL_FN void converge(const Team& team, const char* name) {
  if constexpr (Team::is_group) team_for_each_sub_group(team, [&](const auto& lanes) { team_converge(lanes, name); });
  else team_converge(team, name);
}

/// Calls `f(holder)` as an item's own code, which alone may write memory in the group form.
template <class Group, class F>
HEDDLE_DETAIL_FN void as_holder(const Group& g, const F& f) {
  const auto& team = team_of(g);
  if constexpr (group_form<Group> && per_item_team<team_type<Group>>) {
    team_for_each(team, [&](const auto&, std::uint32_t) { f(holder(team)); });
  } else {
    f(holder(team));
  }
}

template <std::uint32_t Rows, std::uint32_t Cols, class T>
HEDDLE_DETAIL_FN window<T> place(const view<T, 2>& whole, const id<2>& origin, layout order) {
  return order == layout::col_major ? clip(whole, origin, Cols, Rows) : clip(whole, origin, Rows, Cols);
}
template <std::uint32_t Rows, std::uint32_t Cols, class T>
HEDDLE_DETAIL_FN window<T> place(T* data, std::size_t stride, layout order) {
  return order == layout::col_major ? window<T>{data, stride, Cols, Rows} : window<T>{data, stride, Rows, Cols};
}

template <class Group, class T>
HEDDLE_DETAIL_FN void converge_at(const Group& g, const char* name, [[maybe_unused]] const window<T>& memory,
                                  [[maybe_unused]] layout order) {
  HEDDLE_DETAIL_CHECK(uniform("the address", memory.data));
  HEDDLE_DETAIL_CHECK(uniform("the stride", memory.stride));
  HEDDLE_DETAIL_CHECK(uniform("the layout", order));
  matrix::converge(team_of(g), name);
}

template <use Use, layout Layout, class Group, class Fragment, class T>
HEDDLE_DETAIL_FN void load_factor(const Group& g, Fragment& to, const window<const T>& memory) {
  matrix::converge_at(g, "joint_matrix_load", memory, Layout);
  matrix::load_operand<Use == use::a, is_transposed<Group, Use> != (Layout == layout::col_major)>(team_of(g), to,
                                                                                                  memory);
}

template <class Group, class Fragment, class T>
HEDDLE_DETAIL_FN void load_sums(const Group& g, Fragment& to, const window<const T>& memory, layout order) {
  matrix::converge_at(g, "joint_matrix_load", memory, order);
  if (order == layout::col_major) matrix::load<true>(holder(team_of(g)), to, memory);
  else matrix::load<false>(holder(team_of(g)), to, memory);
}

template <class Group, class Fragment, class T>
HEDDLE_DETAIL_FN void store_sums(const Group& g, const Fragment& from, const window<T>& memory, layout order) {
  matrix::converge_at(g, "joint_matrix_store", memory, order);
  team_barrier(team_of(g));
  matrix::as_holder(g, [&](std::uint32_t item) {
    if (order == layout::col_major) matrix::store<true>(item, from, memory);
    else matrix::store<false>(item, from, memory);
  });
  team_barrier(team_of(g));
}

}  // namespace detail::matrix

/// Calls `f(element)`, or `f(element, row, column)`, with a reference to each element. Several lanes may hold the same
/// element of a factor, and each calls `f` for its copy. An accumulator's are held once.
template <concepts::group Group, detail::matrix::names<Group> G, class T, use Use, std::size_t Rows, std::size_t Cols,
          layout Layout, class F>
  requires std::invocable<F&, T&> || std::invocable<F&, T&, std::size_t, std::size_t>
HEDDLE_DETAIL_FN void joint_matrix_apply(const Group& g, joint_matrix<G, T, Use, Rows, Cols, Layout>& m, F&& f) {
  auto& own = detail::matrix::access::own(m);
  detail::matrix::converge(detail::team_of(g), "joint_matrix_apply");
  detail::matrix::as_holder(g, [&](std::uint32_t item) {
    HEDDLE_DETAIL_CHECK(private_object(&own, sizeof own));
    own.for_each(item, [&](T& element, [[maybe_unused]] std::size_t i, [[maybe_unused]] std::size_t j) {
      if constexpr (std::invocable<F&, T&>) f(element);
      else if constexpr (detail::matrix::is_transposed<Group, Use>) f(element, j, i);
      else f(element, i, j);
    });
  });
}

template <concepts::group Group, detail::matrix::names<Group> G, class T, use Use, std::size_t Rows, std::size_t Cols,
          layout Layout, std::convertible_to<T> Value>
HEDDLE_DETAIL_FN void joint_matrix_fill(const Group& g, joint_matrix<G, T, Use, Rows, Cols, Layout>& m, Value value) {
  const auto all = static_cast<T>(value);
  HEDDLE_DETAIL_CHECK(uniform("the value", all));
  detail::matrix::converge(detail::team_of(g), "joint_matrix_fill");
  detail::matrix::access::own(m).for_each(detail::matrix::holder(detail::team_of(g)),
                                          [&](T& element, std::uint32_t, std::uint32_t) { element = all; });
}

// Loads are no barriers. `stride` counts the elements from a row to the next, or from a column to the next.

template <concepts::group Group, detail::matrix::names<Group> G, class T, use Use, std::size_t Rows, std::size_t Cols,
          layout Layout>
  requires(Use != use::accumulator)
HEDDLE_DETAIL_FN void joint_matrix_load(const Group& g, joint_matrix<G, T, Use, Rows, Cols, Layout>& m,
                                        const std::type_identity_t<T>* source, std::size_t stride) {
  detail::matrix::load_factor<Use, Layout>(g, detail::matrix::access::own(m),
                                           detail::matrix::place<Rows, Cols>(source, stride, Layout));
}

template <concepts::group Group, detail::matrix::names<Group> G, class T, std::size_t Rows, std::size_t Cols>
HEDDLE_DETAIL_FN void joint_matrix_load(const Group& g, joint_matrix<G, T, use::accumulator, Rows, Cols>& m,
                                        const std::type_identity_t<T>* source, std::size_t stride, layout order) {
  detail::matrix::load_sums(g, detail::matrix::access::own(m), detail::matrix::place<Rows, Cols>(source, stride, order),
                            order);
}

// From a view, the tile starts at `origin`, and what lies outside the view is zero. With `col_major` the view holds the
// transpose. The view's elements may be of any number type, and are converted.

template <concepts::group Group, detail::matrix::names<Group> G, class T, use Use, std::size_t Rows, std::size_t Cols,
          layout Layout, detail::number Element>
  requires(Use != use::accumulator)
HEDDLE_DETAIL_FN void joint_matrix_load(const Group& g, joint_matrix<G, T, Use, Rows, Cols, Layout>& m,
                                        view<Element, 2> source, id<2> origin) {
  detail::matrix::load_factor<Use, Layout>(
      g, detail::matrix::access::own(m),
      detail::matrix::place<Rows, Cols>(view<const Element, 2>{source}, origin, Layout));
}

template <concepts::group Group, detail::matrix::names<Group> G, class T, std::size_t Rows, std::size_t Cols,
          detail::number Element>
HEDDLE_DETAIL_FN void joint_matrix_load(const Group& g, joint_matrix<G, T, use::accumulator, Rows, Cols>& m,
                                        view<Element, 2> source, id<2> origin, layout order = layout::row_major) {
  detail::matrix::load_sums(g, detail::matrix::access::own(m),
                            detail::matrix::place<Rows, Cols>(view<const Element, 2>{source}, origin, order), order);
}

// A store begins and ends with the group's barrier. To a view, it leaves out what lies outside.

template <concepts::group Group, detail::matrix::names<Group> G, class T, std::size_t Rows, std::size_t Cols>
HEDDLE_DETAIL_FN void joint_matrix_store(const Group& g, const joint_matrix<G, T, use::accumulator, Rows, Cols>& m,
                                         std::type_identity_t<T>* destination, std::size_t stride, layout order) {
  detail::matrix::store_sums(g, detail::matrix::access::own(m),
                             detail::matrix::place<Rows, Cols>(destination, stride, order), order);
}

template <concepts::group Group, detail::matrix::names<Group> G, class T, std::size_t Rows, std::size_t Cols,
          detail::number Element>
  requires(!std::is_const_v<Element>)
HEDDLE_DETAIL_FN void joint_matrix_store(const Group& g, const joint_matrix<G, T, use::accumulator, Rows, Cols>& m,
                                         view<Element, 2> destination, id<2> origin, layout order = layout::row_major) {
  detail::matrix::store_sums(g, detail::matrix::access::own(m),
                             detail::matrix::place<Rows, Cols>(destination, origin, order), order);
}

/// `d = a * b + c`, where `d` may be `c`. Integers wrap. The order of the terms, and so the rounding, is the back
/// end's.
template <concepts::group Group, detail::matrix::names<Group> G, class Td, class Ta, class Tb, class Tc, std::size_t M,
          std::size_t K, std::size_t N, layout LayoutA, layout LayoutB>
HEDDLE_DETAIL_FN void joint_matrix_mad(const Group& g, joint_matrix<G, Td, use::accumulator, M, N>& d,
                                       const joint_matrix<G, Ta, use::a, M, K, LayoutA>& a,
                                       const joint_matrix<G, Tb, use::b, K, N, LayoutB>& b,
                                       const joint_matrix<G, Tc, use::accumulator, M, N>& c) {
  using access = detail::matrix::access;
  detail::matrix::converge(detail::team_of(g), "joint_matrix_mad");
  detail::matrix::accumulate<Ta, Tb>(access::own(d), access::own(c), [&](auto& sums) {
    detail::matrix::unit<detail::matrix::team_type<Group>, Ta>::multiply(sums, access::own(a), access::own(b));
  });
}

}  // namespace heddle
