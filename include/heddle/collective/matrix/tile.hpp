// A team's matrix tiles: which fragment each item holds, and their products, over a back end's `tiles_of`.
#pragma once

#include <heddle/collective/contract.hpp>
#include <heddle/collective/matrix/unit.hpp>

namespace heddle::detail::matrix {

template <class Team>
using tiles = tiles_of<typename Team::backend_type>;
template <class Team, class T>
using unit = typename tiles<Team>::template unit<T>;

/// The caller's place among those who hold fragments. Where one call stands for all items, it holds the whole tile.
template <class Team>
HEDDLE_DETAIL_FN std::uint32_t holder(const Team& team) {
  return per_item_team<Team> ? team.rank() : 0;
}

template <class Team, class Sum, std::uint32_t Rows, std::uint32_t Columns>
struct sums_for {
  static constexpr std::uint32_t sub_groups =
      Team::is_group && per_item_team<Team> ? ceil_div(Team::shape_type::capacity, Team::width) : 1;
  static constexpr std::uint32_t down = tiles<Team>::split(sub_groups, Rows, Columns);

  using type = fragment<
      Sum, axis<typename tiles<Team>::template sum_rows<sum_of<Sum>>, Rows, down, Team::width>,
      axis<typename tiles<Team>::template sum_columns<sum_of<Sum>>, Columns, sub_groups / down, down * Team::width>>;
};

template <class Team, class T, std::uint32_t Rows, std::uint32_t Terms>
using left_for = fragment<T, axis<typename unit<Team, T>::a_rows, Rows>, axis<typename unit<Team, T>::terms, Terms>>;

/// Lanes hold the right factor transposed. A whole tile keeps its rows, which are a CPU's vectors.
template <class Team, class T, std::uint32_t Terms, std::uint32_t Columns>
struct right_for {
  using terms = axis<typename unit<Team, T>::terms, Terms>;
  using columns = axis<typename unit<Team, T>::b_columns, Columns>;

  using type = std::conditional_t<per_item_team<Team>, fragment<T, columns, terms>, fragment<T, terms, columns>>;
};

template <bool IsLeft, bool Transposed, class Team, class Fragment, class Memory>
HEDDLE_DETAIL_FN void load_operand(const Team& team, Fragment& to, const Memory& memory) {
  using own_unit = unit<Team, typename Fragment::value_type>;
  if constexpr (requires { own_unit::template try_load<IsLeft, Transposed>(0, to, memory); }) {
    if (own_unit::template try_load<IsLeft, Transposed>(holder(team), to, memory)) return;
  }
  matrix::load<Transposed>(holder(team), to, memory);
}

/// Loads the terms of a staged operand from `first` on. An arrangement may have its own way.
template <bool IsLeft, class Team, class Fragment, class Staged>
HEDDLE_DETAIL_FN void load_terms(const Team& team, Fragment& to, const Staged& from, std::uint32_t first) {
  if constexpr (requires { from.load(0, to, first); }) from.load(holder(team), to, first);
  else matrix::load_operand<IsLeft, !IsLeft>(team, to, slice<Staged, IsLeft, Fragment::columns::extent>{from, first});
}

/// `sums += a * b` for a work-group. Unless the back end has a better way, each sub-group loads the fragments that its
/// own sums need, a few terms at a time.
template <class Team, class Sums, class A, class B>
HEDDLE_DETAIL_FN void multiply_staged(const Team& team, Sums& sums, const A& a, const B& b) {
  if constexpr (requires { tiles<Team>::multiply_staged(0, sums, a, b); }) {
    tiles<Team>::multiply_staged(holder(team), sums, a, b);
  } else {
    using left_element = std::remove_const_t<typename A::element_type>;
    using right_element = std::remove_const_t<typename B::element_type>;
    using own_unit = unit<Team, left_element>;
    constexpr std::uint32_t step = own_unit::terms::block;
    using terms = axis<typename own_unit::terms, step>;
    HEDDLE_DETAIL_UNROLL_ON_GPU
    for (std::uint32_t k = 0; k < A::columns; k += step) {
      fragment<left_element, typename Sums::rows::template respread<typename own_unit::a_rows>, terms> left;
      fragment<right_element, typename Sums::columns::template respread<typename own_unit::b_columns>, terms> right;
      matrix::load_terms<true>(team, left, a, k);
      matrix::load_terms<false>(team, right, b, k);
      own_unit::multiply(sums, left, right);
    }
  }
}

}  // namespace heddle::detail::matrix
