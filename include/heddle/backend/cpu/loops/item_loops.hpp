// The group form's loops on a CPU: each is a vector loop over the items.
#pragma once

#include <heddle/backend/cpu/loops/private_array.hpp>
#include <heddle/backend/cpu/widened/loop.hpp>
#include <heddle/collective/contract.hpp>

namespace heddle::detail::cpu {

template <loop_team Team>
HEDDLE_DETAIL_FN auto extents_of(const Team& team) {
  if constexpr (Team::is_group) return team.shape.extents();
  else return range<1>{team.size()};
}

/// Whether its rows go in strips. Those of one dimension are long enough without.
template <loop_team Team>
inline constexpr bool has_strips = Team::is_group && Team::shape_type::dimensions > 1 && !Team::shape_type::is_fixed;

/// The rows of `team_for_each_turn`, from dimension `D` on. Each is cut into tiles, or into strips of those, so that
/// the members are consecutive too. The position is counted apart from them, so that they cost nothing if unused.
template <bool InStrips, int D, loop_team Team, int N, class F>
HEDDLE_DETAIL_FN void for_each_turn(const Team& team, const range<N>& logical, const F& f, id<N> start, id<N> tile,
                                    id<N> member) {
  range<N> size = extents_of(team);
  const auto step = [&](std::size_t count) {
    const std::size_t wraps = member[D] + count == size[D] ? 1 : 0;
    start[D] += count;
    member[D] += count - wraps * size[D];  // a branch would stay even if they are unused
    tile[D] += wraps;
  };
  if constexpr (D + 1 < N) {
    for (; start[D] < logical[D]; step(1)) for_each_turn<InStrips, D + 1>(team, logical, f, start, tile, member);
  } else {
    const std::size_t first = hint::below<max_group_items>(team.first() + linearize(member, size));
    const auto run = [&](std::size_t column) HEDDLE_DETAIL_FLATTEN {
      id<N> position = start, own = member;
      position[D] += column;
      own[D] += column;
      f(position, tile, own, static_cast<std::uint32_t>(first + own[D]));
    };
    const auto left = [&] { return logical[D] - start[D]; };
    if constexpr (InStrips) {
      for (; start[D] + strip <= logical[D]; step(strip)) short_vector_loop(strip, run);
      short_vector_loop(logical[D] % strip, run);
    } else if constexpr (has_strips<Team>) {  // the rare case, in less code
      for (; start[D] < logical[D]; start[D] += size[D], ++tile[D]) vector_loop(0, lesser(left(), size[D]), run);
    } else {
      for (; left() >= size[D]; start[D] += size[D], ++tile[D]) hot_vector_loop(size[D], run);
      vector_loop(0, hint::opaque(left()), run);
    }
  }
}

/// Calls `f(member, item)` inside `bounds` if the plug-in beats the compiler's own vectoriser, and says whether it did.
template <loop_team Team, int N, class F>
HEDDLE_DETAIL_FN bool try_widened([[maybe_unused]] const Team& team, [[maybe_unused]] const range<N>& bounds,
                                  [[maybe_unused]] const F& f) {
#ifdef HEDDLE_DETAIL_WIDENS
  const auto run = [f, extents = extents_of(team), first = team.first()](const id<N>& member) {
    f(member, static_cast<std::uint32_t>(first + linearize(member, extents)));
  };
  using loop = widened_loop<N, std::remove_const_t<decltype(run)>>;
  const std::uint32_t multiple = loop::row_multiple();
  // Lanes in lockstep have no turns.
  if (multiple != 0 && bounds[N - 1] % multiple == 0 && bounds.size() != 0 &&
      !tracks_turns<Team::shape_type::capacity>) {
    loop::run(bounds, run);
    return true;
  }
#endif
  return false;
}

struct vector_item_loops {
  template <class T, loop_team Team>
  HEDDLE_DETAIL_FN static auto run(op::make_private<T>, const Team& team) {
    return private_array<T, Team::shape_type::capacity>{team.backend.state};
  }

  template <loop_team Team, int N, class F>
  HEDDLE_DETAIL_FN static void run(op::for_each, const Team& team, const range<N>& bounds, const F& f) {
    item_scope scope{team, "parallel_for_work_item"};
    if (try_widened(team, bounds, f)) return;
    const std::uint32_t first = hint::below<max_group_items>(team.first());
    for_each_position(extents_of(team), bounds,
                      [&](const id<N>& member, std::uint32_t rank) HEDDLE_DETAIL_FLATTEN { f(member, first + rank); });
  }

  template <loop_team Team, class F>
  HEDDLE_DETAIL_FN static void run(op::for_each, const Team& team, const F& f) {
    if constexpr (Team::is_group) {
      item_scope scope{team, "parallel_for_work_item"};
      if (try_widened(team, team.shape.extents(), f)) return;
      if constexpr (has_strips<Team>) for_each_in_strips(team.shape.extents(), f);
      else for_each_item(team.shape.extents(), team.backend.ids, f);
    } else {
      team_for_each(team, extents_of(team), f);
    }
  }

  /// In the order of memory.
  template <loop_team Team, int N, class F>
  HEDDLE_DETAIL_FN static void run(op::for_each_turn, const Team& team, const range<N>& logical, const F& f) {
    item_scope scope{team, "parallel_for_work_item"};
    if constexpr (has_strips<Team>) {
      if (extents_of(team)[N - 1] % strip == 0) return for_each_turn<true, 0>(team, logical, f, {}, {}, {});
    }
    for_each_turn<false, 0>(team, logical, f, {}, {}, {});
  }

  template <loop_team Team, int N, class F>
  HEDDLE_DETAIL_FN static void run(op::for_each_nested, const Team& team, const range<N>& logical, const F& f) {
    item_scope scope{team, "parallel_for_work_item"};
    for_each_row(logical, [&](id<N> start) HEDDLE_DETAIL_FLATTEN {
      short_vector_loop(logical[N - 1], [&](std::size_t column) HEDDLE_DETAIL_FLATTEN {
        id<N> position = start;
        position[N - 1] = column;
        const std::size_t linear = linearize(position, logical), pass = linear < team.size() ? 0 : linear / team.size();
        f(position, static_cast<std::uint32_t>(linear - pass * team.size()), static_cast<std::uint32_t>(pass));
      });
    });
  }

  /// Steps from set bit to set bit, so that there is no branch on each lane to mispredict.
  template <loop_team Team, class F>
  HEDDLE_DETAIL_FN static void run(op::for_each_lane, const Team& team, typename Team::mask lanes, const F& f) {
    item_scope scope{team, "parallel_for_work_item"};
    std::size_t rank = 0;
    for (const std::uint32_t lane : lanes) f(lane, rank++);
  }

  template <loop_team Team, class F>
  HEDDLE_DETAIL_FN static void run(op::for_each_sub_group, const Team& team, const F& f) {
    require_between_loops(team, "parallel_for_sub_group");
    loop_state& state = *team.backend.state;
    loop_state outside = state;
    for (std::uint32_t first = 0; first < team.size(); first += Team::width) {
      auto lanes = team.sub_group_of(first);
      state = {loop_state::level::sub_group, first, lanes.size()};
      f(lanes);
    }
    state = outside;
  }

  template <loop_team Team, class F>
  HEDDLE_DETAIL_FN static result_of_single<F> run(op::single, const Team& team, F& f) {
    item_scope scope{team, "single"};
    team.backend.template begin_turn<F, Team::shape_type::capacity>(team.first());
    return f();
  }
};

}  // namespace heddle::detail::cpu
