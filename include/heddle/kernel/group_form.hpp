// The group form: the kernel is written for a whole group, with loops over its items.
//
// Code between the loops runs once on a CPU and in every thread on a GPU. So it may change its own variables and read
// memory that nobody is writing, but it writes no memory, and item loops do not write its variables.
#pragma once

#include <heddle/kernel/group_base.hpp>
#include <heddle/kernel/loop_item.hpp>

namespace heddle {

/// As the first argument of a loop over items or sub-groups: no barrier ends it.
inline constexpr detail::no_barrier_tag no_barrier{};

namespace detail {

/// Hands `f` its own item or sub-group as a variable, so that its parameter may be `auto&` too.
template <class F, class Argument>
HEDDLE_DETAIL_FN void call_with(F& f, Argument&& argument) {
  f(argument);
}

/// Tells a back end that loops over the items whose private memory a whole assignment now means.
template <class Body, class Team>
HEDDLE_DETAIL_FN void begin_turn([[maybe_unused]] const Team& team, [[maybe_unused]] std::uint32_t item) {
  if constexpr (!per_item_team<Team>) team.backend.template begin_turn<Body, Team::shape_type::capacity>(item);
}

/// The loops of a group or a sub-group. `Self` has `team_`, `position_of_group()` and `Dimensions` dimensions.
template <class Self, int Dimensions>
class item_loops : has_item_loops {
public:
  /// Calls `f(item)` for each item, then a barrier. None comes before it.
  template <class F>
  HEDDLE_DETAIL_FN void parallel_for_work_item(F&& f) const {
    parallel_for_work_item(no_barrier_tag{}, f);
    team_barrier(team_of(self()));
  }

  template <class F>
  HEDDLE_DETAIL_FN void parallel_for_work_item(no_barrier_tag, F&& f) const {
    auto group = self().position_of_group();
    auto team = team_of(self());
    team_for_each(team, [&](const id<Dimensions>& member, std::uint32_t item) HEDDLE_DETAIL_FLATTEN {
      begin_turn<F>(team, item);
      physical_item physical{group, team, member, item};
      detail::call_with(f, loop_item{physical, physical.get_physical_local_id(), group.get_local_range(), item, 0});
    });
  }

  /// Calls `f(item)` for each position of a logical range, then a barrier. The item with the logical id modulo the
  /// group's size does it. A range no larger than the group costs what `if (id < n)` costs.
  template <class F>
  HEDDLE_DETAIL_FN void parallel_for_work_item(const range<Dimensions>& logical, F&& f) const {
    parallel_for_work_item(no_barrier_tag{}, logical, f);
    team_barrier(team_of(self()));
  }

  template <class F>
  HEDDLE_DETAIL_FN void parallel_for_work_item(no_barrier_tag, const range<Dimensions>& logical, F&& f) const {
    range<Dimensions> size = self().get_local_range();
    bool fits = true;
    for_dimensions<Dimensions>([&](int d) { fits = fits && logical[d] <= size[d]; });
    if (fits) run_tile(logical, id<Dimensions>{}, logical, f);
    else if constexpr (per_item_team<decltype(self().team_)>) run_turns(logical, size, f);
    else run_rows(logical, size, f);
  }

  /// The same for a range of two or three dimensions in a group of one. The item with the logical linear id modulo the
  /// group's size does it. Indices made of these ids vectorise on a CPU, unlike those taken from the bits of one id.
  template <int N, class F>
    requires(Dimensions == 1 && N > 1)
  HEDDLE_DETAIL_FN void parallel_for_work_item(const range<N>& logical, F&& f) const {
    parallel_for_work_item(no_barrier_tag{}, logical, f);
    team_barrier(team_of(self()));
  }

  template <int N, class F>
    requires(Dimensions == 1 && N > 1)
  HEDDLE_DETAIL_FN void parallel_for_work_item(no_barrier_tag, const range<N>& logical, F&& f) const {
    auto group = self().position_of_group();
    auto team = team_of(self());
    team_for_each_nested(
        team, logical, [&](const id<N>& position, std::uint32_t rank, std::uint32_t pass) HEDDLE_DETAIL_FLATTEN {
          begin_turn<F>(team, team.first() + rank);
          detail::call_with(f, loop_item{physical_item{group, team, id<1>{rank}, team.first() + rank}, position,
                                         logical, static_cast<std::uint32_t>(linearize(position, logical)), pass});
        });
  }

  /// Runs `f()` once, then a barrier, and gives its value, if any, to all items.
  template <std::invocable F>
  HEDDLE_DETAIL_FN auto single(F&& f) const {
    using result = std::remove_cvref_t<decltype(f())>;
    static_assert(std::is_void_v<result> || concepts::device_copyable<result>,
                  "heddle: single() can only return a trivially copyable value");
    return team_single(team_of(self()), f);
  }

private:
  HEDDLE_DETAIL_FN const Self& self() const { return static_cast<const Self&>(*this); }

  /// An item's loads overlap only where its turns are unrolled, as they are with a fixed size. With a run-time size it
  /// therefore takes them in batches of a constant shape, which has room for a halo, or for a few times the group.
  template <class F>
  HEDDLE_DETAIL_FN void run_turns(const range<Dimensions>& logical, const range<Dimensions>& size, F& f) const {
    using team_type = decltype(self().team_);
    id<Dimensions> tile;
    if constexpr (simt_team<team_type> && team_type::is_group && !team_type::shape_type::is_fixed) {
      range<Dimensions> batch;
      for_dimensions<Dimensions>([&](int d) { batch[d] = d == 0 ? 16 >> Dimensions : 2; });
      if constexpr (Dimensions == 1) {
        for (; (tile[0] + batch[0]) * size[0] <= logical[0]; tile[0] += batch[0]) run_batch(logical, tile, batch, f);
      } else {
        bool fits = true;
        for_dimensions<Dimensions>([&](int d) { fits = fits && logical[d] <= batch[d] * size[d]; });
        if (fits) return run_batch(logical, tile, batch, f);
      }
    }
    run_tiles<0>(logical, tile, size, f);
  }

  /// In one dimension the whole batch lies inside the logical range. In more, that range lies inside the batch.
  template <class F>
  HEDDLE_DETAIL_FN void run_batch(const range<Dimensions>& logical, const id<Dimensions>& first,
                                  const range<Dimensions>& batch, F& f) const {
    auto group = self().position_of_group();
    auto team = team_of(self());
    const range<Dimensions> size = self().get_local_range();
    team_for_each(team, [&](const id<Dimensions>& member, std::uint32_t item) HEDDLE_DETAIL_FLATTEN {
      for (std::uint32_t turn = 0; turn < 8; ++turn) {  // the compiler unrolls it unless `f` is large
        const id<Dimensions> tile = first + delinearize(turn, batch);
        id<Dimensions> position = tile * size + member;
        bool inside = true;
        if constexpr (Dimensions > 1) {
          for_dimensions<Dimensions>([&](int d) {
            position[d] = static_cast<std::uint32_t>(position[d]);
            inside &= static_cast<std::uint32_t>(position[d]) < static_cast<std::uint32_t>(logical[d]);
          });
        }
        if (inside) take_turn(physical_item{group, team, member, item}, logical, size, position, tile, member, f);
      }
    });
  }

  /// Covers the logical range with tiles of the group's size, from `tile` on.
  ///
  /// A step of `size` would do. But nvcc then unrolls a range of unknown length too, which leaves a user's own loop
  /// around it, as in a sum by halving, too large to unroll. So one dimension alone steps by the tile's extent, unless
  /// the compiler can see that all its tiles are whole.
  template <int D, class F>
  HEDDLE_DETAIL_FN void run_tiles(const range<Dimensions>& logical, id<Dimensions> tile, range<Dimensions> bounds,
                                  F& f) const {
    constexpr bool is_fixed = decltype(self().team_)::shape_type::is_fixed;
    const std::size_t size = self().get_local_range()[D];
    const std::size_t least = is_fixed && logical[D] % size == 0 ? size : 0;
    const auto step = [&] { return Dimensions > 1 ? size : bounds[D] > least ? bounds[D] : least; };
    for (std::size_t first = tile[D] * size; first < logical[D]; first += step(), ++tile[D]) {
      bounds[D] = lesser(size, logical[D] - first);
      if constexpr (D + 1 < Dimensions) run_tiles<D + 1>(logical, tile, bounds, f);
      else run_tile(logical, tile, bounds, f);
    }
  }

  template <class F>
  HEDDLE_DETAIL_FN void run_tile(const range<Dimensions>& logical, const id<Dimensions>& tile,
                                 const range<Dimensions>& bounds, F& f) const {
    auto group = self().position_of_group();
    auto team = team_of(self());
    range<Dimensions> size = self().get_local_range();
    team_for_each(team, bounds, [&](const id<Dimensions>& member, std::uint32_t item) HEDDLE_DETAIL_FLATTEN {
      begin_turn<F>(team, item);
      take_turn(physical_item{group, team, member, item}, logical, size, tile * size + member, tile, member, f);
    });
  }

  /// Where loops run the items, their order is free, and that of memory is the fastest.
  template <class F>
  HEDDLE_DETAIL_FN void run_rows(const range<Dimensions>& logical, const range<Dimensions>& size, F& f) const {
    auto group = self().position_of_group();
    auto team = team_of(self());
    team_for_each_turn(
        team, logical,
        [&](const auto& position, const auto& tile, const auto& member, std::uint32_t item) HEDDLE_DETAIL_FLATTEN {
          begin_turn<F>(team, item);
          take_turn(physical_item{group, team, member, item}, logical, size, position, tile, member, f);
        });
  }

  template <class Physical, class F>
  HEDDLE_DETAIL_FN static void take_turn(const Physical& physical, const range<Dimensions>& logical,
                                         const range<Dimensions>& size, const id<Dimensions>& position,
                                         const id<Dimensions>& tile, const id<Dimensions>& member, F& f) {
    std::size_t pass = tile[0];
    for_dimensions<Dimensions, 1>([&](int d) {
      const std::size_t turns = logical[d] / size[d] + (member[d] < logical[d] % size[d] ? 1 : 0);
      pass = pass * turns + tile[d];
    });
    detail::call_with(f,
                      loop_item{physical, position, logical, static_cast<std::uint32_t>(linearize(position, logical)),
                                static_cast<std::uint32_t>(pass)});
  }
};

template <class Team>
class work_sub_group : public sub_group_position<Team::width>, public item_loops<work_sub_group<Team>, 1> {
  using position = group_position<typename Team::shape_type>;

public:
  HEDDLE_DETAIL_FN work_sub_group(const Team& team, const position& group)
      : sub_group_position<Team::width>{team}, team_{team}, group_{group} {}

  using item_loops<work_sub_group, 1>::parallel_for_work_item;

  /// Calls `f(item)` for the items in `lanes` alone, then a barrier. As in a subset, their local ids are ranks from
  /// zero. On a GPU this is an `if`. A CPU steps through the set lanes, several times faster than an unpredictable
  /// `if`.
  ///
  ///     sg.parallel_for_work_item(group_ballot(sg, keep), [&](auto item) { out[item.get_local_id()] = x(item); });
  template <class F>
  HEDDLE_DETAIL_FN void parallel_for_work_item(lane_mask<Team::width> lanes, F&& f) const {
    parallel_for_work_item(no_barrier_tag{}, lanes, f);
    team_barrier(team_);
  }

  template <class F>
  HEDDLE_DETAIL_FN void parallel_for_work_item(no_barrier_tag, lane_mask<Team::width> lanes, F&& f) const {
    lanes &= lanes.first(team_.size());
    team_for_each_lane(team_, lanes, [&](std::uint32_t lane, std::size_t rank) HEDDLE_DETAIL_FLATTEN {
      begin_turn<F>(team_, team_.first() + lane);
      detail::call_with(f, loop_item{physical_item{group_, team_, id<1>{lane}, team_.first() + lane}, id<1>{rank},
                                     range<1>{lanes.count()}, static_cast<std::uint32_t>(rank), 0});
    });
  }

private:
  friend kernel_access;
  friend item_loops<work_sub_group, 1>;

  HEDDLE_DETAIL_FN position position_of_group() const { return group_; }

  Team team_;
  position group_;
};

template <class Team>
class work_group : public group_base<Team>, public item_loops<work_group<Team>, Team::shape_type::dimensions> {
public:
  using group_base<Team>::group_base;

  HEDDLE_DETAIL_FN auto get_root_group() const { return work_root_group<Team>{this->team_, *this}; }

  /// Calls `f(sub_group)` for each sub-group, then a barrier over the group.
  template <class F>
  HEDDLE_DETAIL_FN void parallel_for_sub_group(F&& f) const {
    parallel_for_sub_group(no_barrier_tag{}, f);
    team_barrier(this->team_);
  }

  template <class F>
  HEDDLE_DETAIL_FN void parallel_for_sub_group(no_barrier_tag, F&& f) const {
    auto group = position_of_group();
    team_for_each_sub_group(this->team_, [&](const auto& lanes) HEDDLE_DETAIL_FLATTEN {
      detail::call_with(f, work_sub_group{lanes, group});
    });
  }

  HEDDLE_DETAIL_OTHER_FORMS_MEMBER(group, id<Team::shape_type::dimensions>, get_global_id)
  HEDDLE_DETAIL_OTHER_FORMS_MEMBER(group, id<Team::shape_type::dimensions>, get_local_id)
  HEDDLE_DETAIL_OTHER_FORMS_MEMBER(group, std::size_t, get_global_linear_id)
  HEDDLE_DETAIL_OTHER_FORMS_MEMBER(group, std::size_t, get_local_linear_id)

private:
  friend item_loops<work_group, Team::shape_type::dimensions>;

  HEDDLE_DETAIL_FN group_position<typename Team::shape_type> position_of_group() const { return *this; }
};

}  // namespace detail
}  // namespace heddle
