// The group form on a CPU: one call per group, a vector loop per item loop, an array per private_memory.
#pragma once

#include <heddle/backend/cpu/runtime.hpp>
#include <heddle/backend/cpu/vector_loops.hpp>
#include <heddle/collective/values.hpp>
#include <heddle/core/concepts.hpp>

namespace heddle::detail::cpu {

template <class T, std::uint32_t Capacity>
class private_array {
public:
  using value_type = T;

  HEDDLE_DETAIL_FN explicit private_array(const loop_state* state) : state_{state} {}
  HEDDLE_DETAIL_FN private_array(const private_array& other) : state_{other.state_} {
    // A copy of every byte is one that clang can elide, which it must, as it copies a variable returned as `auto`.
    if (state_->count == Capacity) __builtin_memcpy(static_cast<void*>(this), &other, sizeof other);
    else *this = other;
  }
  /// As on a GPU, it copies the values of the items that the running code stands for, and no others.
  HEDDLE_DETAIL_FN private_array& operator=(const private_array& other) {  // NOLINT(*-self-assignment): harmless
    const std::size_t first = state_->first;
    vector_loop(0, state_->count, [&](std::size_t i) { detail::assign(data()[first + i], other.data()[first + i]); });
    return *this;
  }
  ~private_array() = default;

  HEDDLE_DETAIL_FN T& operator()(const concepts::item auto& item) {
    return data()[item.get_physical_local_linear_id()];
  }
  HEDDLE_DETAIL_FN const T& operator()(const concepts::item auto& item) const {
    return data()[item.get_physical_local_linear_id()];
  }

private:
  friend struct private_array_access;

  HEDDLE_DETAIL_FN T* data() { return values_.value; }
  HEDDLE_DETAIL_FN const T* data() const { return values_.value; }

  alignas(T) alignas(64) slot<T[Capacity]> values_;
  const loop_state* state_;
};

/// For collectives alone: no other back end has an array that a kernel could use.
struct private_array_access {
  HEDDLE_DETAIL_FN static auto* data(auto& memory) { return memory.data(); }
};

template <class T, loop_team Team>
HEDDLE_DETAIL_FN auto team_private(const Team& team) {
  return private_array<T, Team::shape_type::capacity>{team.backend.state};
}

/// Fails unless the running code stands for all of `team`, as it does between that team's loops.
template <loop_team Team>
HEDDLE_DETAIL_FN void require_between_loops(const Team& team, const char* operation) {
  using level = loop_state::level;
  const level inside = team.backend.state->inside;
  if (inside != (Team::is_group ? level::group : level::sub_group)) {
    fail(errc::divergence, "%s was called on the %s from inside %s; call it between the loops", operation,
         Team::is_group ? "group" : "sub-group",
         inside == level::item ? "an item loop or single()" : "parallel_for_sub_group");
  }
}

/// Marks the code that runs during its life as an item's own.
class item_scope {
public:
  template <loop_team Team>
  HEDDLE_DETAIL_FN item_scope(const Team& team, const char* operation)
      : state_{team.backend.state}, outside_{state_->inside} {
    require_between_loops(team, operation);
    state_->inside = loop_state::level::item;
  }
  item_scope(const item_scope&) = delete;
  item_scope& operator=(const item_scope&) = delete;
  HEDDLE_DETAIL_FN ~item_scope() { state_->inside = outside_; }

private:
  loop_state* state_;
  loop_state::level outside_;
};

template <loop_team Team>
HEDDLE_DETAIL_FN auto extents_of(const Team& team) {
  if constexpr (Team::is_group) return team.shape.extents();
  else return range<1>{team.size()};
}

/// Whether its rows go in strips. Those of one dimension are long enough without.
template <loop_team Team>
inline constexpr bool has_strips = Team::is_group && Team::shape_type::dimensions > 1 && !Team::shape_type::is_fixed;

template <loop_team Team, int N, class F>
HEDDLE_DETAIL_FN void team_for_each(const Team& team, const range<N>& bounds, const F& f) {
  item_scope scope{team, "parallel_for_work_item"};
  const std::uint32_t first = team.first() % max_group_items;  // shows the compiler that the sum cannot wrap
  for_each_position(extents_of(team), bounds,
                    [&](const id<N>& member, std::uint32_t rank) HEDDLE_DETAIL_FLATTEN { f(member, first + rank); });
}

template <loop_team Team, class F>
HEDDLE_DETAIL_FN void team_for_each(const Team& team, const F& f) {
  if constexpr (Team::is_group) {
    item_scope scope{team, "parallel_for_work_item"};
    if constexpr (has_strips<Team>) for_each_in_strips(team.shape.extents(), f);
    else for_each_item(team.shape.extents(), team.backend.ids, f);
  } else {
    team_for_each(team, extents_of(team), f);
  }
}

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
    const std::size_t first = (team.first() + linearize(member, size)) % max_group_items;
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
      vector_loop(0, known_late(left()), run);
    }
  }
}

/// Calls `f(position, tile, member, item)` for each position of a range that exceeds the team, in the order of memory.
template <loop_team Team, int N, class F>
HEDDLE_DETAIL_FN void team_for_each_turn(const Team& team, const range<N>& logical, const F& f) {
  item_scope scope{team, "parallel_for_work_item"};
  if constexpr (has_strips<Team>) {
    if (extents_of(team)[N - 1] % strip == 0) return for_each_turn<true, 0>(team, logical, f, {}, {}, {});
  }
  for_each_turn<false, 0>(team, logical, f, {}, {}, {});
}

/// Calls `f(position, rank, pass)` for each position of a range that has more dimensions than the team.
template <loop_team Team, int N, class F>
HEDDLE_DETAIL_FN void team_for_each_nested(const Team& team, const range<N>& logical, const F& f) {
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
HEDDLE_DETAIL_FN void team_for_each_lane(const Team& team, typename Team::mask lanes, const F& f) {
  item_scope scope{team, "parallel_for_work_item"};
  std::size_t rank = 0;
  for (const std::uint32_t lane : lanes) f(lane, rank++);
}

template <loop_team Team, class F>
HEDDLE_DETAIL_FN void team_for_each_sub_group(const Team& team, const F& f) {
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
HEDDLE_DETAIL_FN auto team_single(const Team& team, F& f) {
  item_scope scope{team, "single"};
  return f();
}

}  // namespace heddle::detail::cpu

template <class T, std::uint32_t Capacity>
inline constexpr bool heddle::detail::is_private_memory<heddle::detail::cpu::private_array<T, Capacity>> = true;
