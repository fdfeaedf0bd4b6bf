// Every collective, with its meaning. The kernel layer calls these, and a back end supplies them.
//
// A back end names a struct as its `collectives`, with a static `run(tag, team, arguments...)` for each function here.
// There are four: `simt_collectives`, the CPU's `fiber_collectives` and `loop_collectives`, and the checker's. As the
// function is an argument, one template can forward them all to another implementation.
//
// All members of the team make the same call. A collective over a whole work-group is also its barrier, except for
// `team_copy` and the loops. `Values`, `Predicates`, `Masks` and `Out` hold something for each member: the caller's own
// variable where each item runs the whole kernel, and otherwise what `team_private` gives.
#pragma once

#include <heddle/collective/team.hpp>
#include <heddle/collective/values.hpp>

namespace heddle::detail {

/// A tag for each function below, by which an implementation overloads its `run`.
namespace op {
// clang-format off
struct barrier {};
struct converge { const char* name; };
struct count {};
struct ballot {};
struct match {};
struct active_lanes {};
template <class Route> struct shuffle {};
struct broadcast {};
template <class T> struct reduce {};
template <class T, scan_kind Kind, bool WithTotal> struct scan {};
struct sort {};
template <class T> struct joint_reduce {};
template <class T, scan_kind Kind> struct joint_scan {};
struct joint_sort {};
struct root_barrier {};
template <class T> struct root_reduce {};
struct copy {};
struct wait_for_copy {};
template <class T> struct make_private {};
struct for_each {};
struct for_each_turn {};
struct for_each_nested {};
struct for_each_lane {};
struct for_each_sub_group {};
struct single {};
// clang-format on
}  // namespace op

template <class Team>
using collectives_of = typename Team::backend_type::collectives;

template <class Collectives, class Result, class Op, class... Args>
concept implements = requires(Op tag, Args&... args) {
  { Collectives::run(tag, args...) } -> std::same_as<Result>;
};

/// The one way from a collective to its back end.
template <class Result, class Op, class Team, class... Args>
HEDDLE_DETAIL_FN Result run_collective(Op tag, const Team& team, Args&... args) {
  if constexpr (implements<collectives_of<Team>, Result, Op, const Team, Args...>) {
    return collectives_of<Team>::run(tag, team, args...);
  } else {
    constexpr bool is_root = requires { team.place; };
    static_assert(!is_root, "heddle: the root group offers only group_barrier and reduce_over_group");
    static_assert(is_root,
                  "heddle: this back end's collectives lack the run(op, team, ...) that the contract asks for");
    __builtin_unreachable();
  }
}

// Barriers, votes and data movement. Those that deal in lanes are for sub-groups and subsets alone.

/// Waits for all members, and shows each what the others wrote.
template <class Team>
HEDDLE_DETAIL_FN void team_barrier(const Team& team) {
  run_collective<void>(op::barrier{}, team);
}

/// Promises that a whole sub-group makes the call `name` together, which a CPU checks. It orders no access.
template <class Team>
HEDDLE_DETAIL_FN void team_converge(const Team& team, const char* name) {
  run_collective<void>(op::converge{name}, team);
}

/// The number of members whose predicate is true.
template <class Team, class Predicates>
HEDDLE_DETAIL_FN std::uint32_t team_count(const Team& team, const Predicates& predicates) {
  return run_collective<std::uint32_t>(op::count{}, team, predicates);
}

/// The lanes of the members whose predicate is true.
template <class Team, class Predicates>
HEDDLE_DETAIL_FN typename Team::mask team_ballot(const Team& team, const Predicates& predicates) {
  return run_collective<typename Team::mask>(op::ballot{}, team, predicates);
}

/// Sets each member's `peers` to the lanes whose value has the same bits as its own.
template <class Team, class Values, class Masks>
HEDDLE_DETAIL_FN void team_match(const Team& team, const Values& values, Masks& peers) {
  run_collective<void>(op::match{}, team, values, peers);
}

/// The lanes of the sub-group that are at `site` together. Unlike the others, it waits for no member. Item form only.
template <class Team>
HEDDLE_DETAIL_FN typename Team::mask team_active_lanes(const Team& team, call_site site) {
  return run_collective<typename Team::mask>(op::active_lanes{}, team, site);
}

/// Sets each member's `out` to the value of rank `Route{argument, segment}.source(own rank)`, or to its own value if
/// there is no such member.
template <class Route, class Team, class Values, class Arguments>
HEDDLE_DETAIL_FN void team_shuffle(const Team& team, const Values& values, Values& out, const Arguments& arguments,
                                   std::uint32_t segment) {
  run_collective<void>(op::shuffle<Route>{}, team, values, out, arguments, segment);
}

/// The value of the member with rank `source`.
template <class Team, class Values>
HEDDLE_DETAIL_FN slot<value_in<Values>> team_broadcast(const Team& team, const Values& values, std::uint32_t source) {
  return run_collective<slot<value_in<Values>>>(op::broadcast{}, team, values, source);
}

// Over the members' values, in the order of their ranks. An array is several values. `combine` need not commute.

/// All values, converted to T and combined.
template <class T, class Team, class Values, class Op>
HEDDLE_DETAIL_FN T team_reduce(const Team& team, const Values& values, const Op& combine) {
  return run_collective<T>(op::reduce<T>{}, team, values, combine);
}

/// Writes the scan to `out`, starting from `init` unless that is a `no_init`. Gives the total if `WithTotal`.
template <class T, scan_kind Kind, bool WithTotal, class Team, class Values, class Out, class Init, class Op>
HEDDLE_DETAIL_FN slot<T> team_scan(const Team& team, const Values& values, Out& out, const Init& init,
                                   const Op& combine) {
  return run_collective<slot<T>>(op::scan<T, Kind, WithTotal>{}, team, values, out, init, combine);
}

/// Writes the values to `out` in stable order.
template <class Team, class Values, class Less>
HEDDLE_DETAIL_FN void team_sort(const Team& team, const Values& values, Values& out, const Less& before) {
  run_collective<void>(op::sort{}, team, values, out, before);
}

// Over `count` elements of memory. The first three begin and end with the team's barrier.

/// `init` and `in[0]` to `in[count - 1]` combined.
template <class T, class Team, class In, class Op>
HEDDLE_DETAIL_FN T team_joint_reduce(const Team& team, const In& in, std::size_t count, const T& init,
                                     const Op& combine) {
  return run_collective<T>(op::joint_reduce<T>{}, team, in, count, init, combine);
}

/// Scans in the type T. `out` may be `in`.
template <class T, scan_kind Kind, class Team, class In, class Out, class Init, class Op>
HEDDLE_DETAIL_FN void team_joint_scan(const Team& team, const In* in, std::size_t count, Out* out, const Init& init,
                                      const Op& combine) {
  run_collective<void>(op::joint_scan<T, Kind>{}, team, in, count, out, init, combine);
}

/// Sorts stably and in place.
template <class Team, class T, class Less>
HEDDLE_DETAIL_FN void team_joint_sort(const Team& team, T* data, std::size_t count, const Less& before) {
  run_collective<void>(op::joint_sort{}, team, data, count, before);
}

/// Starts a work-group's copy between local and global memory. `stride` applies to the global side.
template <class Team, class T>
HEDDLE_DETAIL_FN pending_copy team_copy(const Team& team, T* to, const T* from, std::size_t count, std::size_t stride) {
  return run_collective<pending_copy>(op::copy{}, team, to, from, count, stride);
}

/// Waits for the copies up to the one with `ticket`, and shows their data to all members.
template <class Team>
HEDDLE_DETAIL_FN void team_wait_for_copy(const Team& team, std::uint32_t ticket) {
  run_collective<void>(op::wait_for_copy{}, team, ticket);
}

// Over all work-groups of a cooperative launch. `team` is the caller's work-group, and `place` that group's.

/// Waits for all items of the launch, and shows each what the others wrote.
template <class Team>
HEDDLE_DETAIL_FN void team_root_barrier(const Team& team, const group_place& place) {
  run_collective<void>(op::root_barrier{}, team, place);
}

/// That barrier, and the values of all items combined: each group's in order, then the groups' totals in order.
template <class T, class Team, class Values, class Op>
HEDDLE_DETAIL_FN T team_root_reduce(const Team& team, const group_place& place, const Values& values,
                                    const Op& combine) {
  static_assert(sizeof(T) <= max_root_value_bytes, "heddle: a reduction over the root group takes at most 128 bytes");
  return run_collective<T>(op::root_reduce<T>{}, team, place, values, combine);
}

// The group form's storage and loops. `item` is a local linear id. Only `team_single` ends with a barrier.

/// Room for a T for each member.
template <class T, class Team>
HEDDLE_DETAIL_FN auto team_private(const Team& team) {
  return collectives_of<Team>::run(op::make_private<T>{}, team);
}

/// Calls `f(position in the team, item)` for each member.
template <class Team, class F>
HEDDLE_DETAIL_FN void team_for_each(const Team& team, const F& f) {
  run_collective<void>(op::for_each{}, team, f);
}

/// The same for the members inside `bounds`, which do not exceed the team's extents.
template <class Team, int N, class F>
HEDDLE_DETAIL_FN void team_for_each(const Team& team, const range<N>& bounds, const F& f) {
  run_collective<void>(op::for_each{}, team, bounds, f);
}

/// Calls `f(position, tile, member, item)` for each position of a range that exceeds the team. Only back ends that run
/// items as loops need it.
template <class Team, int N, class F>
HEDDLE_DETAIL_FN void team_for_each_turn(const Team& team, const range<N>& logical, const F& f) {
  run_collective<void>(op::for_each_turn{}, team, logical, f);
}

/// Calls `f(position, rank, pass)` for each position of a range that has more dimensions than the team.
template <class Team, int N, class F>
HEDDLE_DETAIL_FN void team_for_each_nested(const Team& team, const range<N>& logical, const F& f) {
  run_collective<void>(op::for_each_nested{}, team, logical, f);
}

/// Calls `f(lane, rank among them)` for some lanes of a sub-group.
template <class Team, class F>
HEDDLE_DETAIL_FN void team_for_each_lane(const Team& team, typename Team::mask lanes, const F& f) {
  run_collective<void>(op::for_each_lane{}, team, lanes, f);
}

/// Calls `f(team)` for each sub-group of a work-group.
template <class Team, class F>
HEDDLE_DETAIL_FN void team_for_each_sub_group(const Team& team, const F& f) {
  run_collective<void>(op::for_each_sub_group{}, team, f);
}

template <class F>
using result_of_single = std::remove_cvref_t<decltype(std::declval<F&>()())>;

/// Calls `f()` once, and gives its value, if any, to all members.
template <class Team, class F>
HEDDLE_DETAIL_FN result_of_single<F> team_single(const Team& team, F& f) {
  return run_collective<result_of_single<F>>(op::single{}, team, f);
}

}  // namespace heddle::detail
