// The CPU's collectives, written once for both cooperative forms: one thread computes each from all its operands.
#pragma once

#include <heddle/backend/cpu/columns.hpp>
#include <heddle/backend/cpu/sequences.hpp>
#include <heddle/collective/contract.hpp>
#include <heddle/core/check_hooks.hpp>

namespace heddle::detail::cpu {

// What a collective is called in a message.
constexpr const char* name_of(op::barrier) { return "group_barrier"; }
constexpr const char* name_of(op::converge call) { return call.name; }
constexpr const char* name_of(op::count) { return "a vote"; }
constexpr const char* name_of(op::ballot) { return "group_ballot"; }
constexpr const char* name_of(op::match) { return "match_any"; }
constexpr const char* name_of(op::broadcast) { return "group_broadcast"; }
constexpr const char* name_of(op::sort) { return "sort_over_group"; }
template <class Route>
constexpr const char* name_of(op::shuffle<Route>) {
  return "a shuffle";
}
template <class T>
constexpr const char* name_of(op::reduce<T>) {
  return "reduce_over_group";
}
template <class T, scan_kind Kind, bool WithTotal>
constexpr const char* name_of(op::scan<T, Kind, WithTotal>) {
  return Kind == scan_kind::inclusive ? "an inclusive scan" : "an exclusive scan";
}
constexpr const char* name_of(op::root_barrier) { return "the root group's group_barrier"; }
template <class T>
constexpr const char* name_of(op::root_reduce<T>) {
  return "the root group's reduce_over_group";
}

inline void require_segment(std::uint32_t segment, std::uint32_t width) {
  if (segment != 0 && segment <= width && (segment & (segment - 1)) == 0) return;
  fail(errc::invalid_argument, "a shuffle's segment is %u lanes, but must be a power of two up to the width, %u",
       segment, width);
}

inline void require_source(std::uint32_t source, std::uint32_t members) {
  if (source >= members)
    fail(errc::invalid_argument, "group_broadcast reads member %u of a group of %u", source, members);
}

inline void require_whole(const char* name, std::uint32_t members, std::uint32_t width) {
  if (members != width)
    fail(errc::invalid_argument, "%s needs a whole sub-group, but this one has %u of %u lanes", name, members, width);
}

/// The members whose rank passes `truth`, as lanes of the sub-group.
template <class Team, class Truth>
HEDDLE_DETAIL_FN typename Team::mask lanes_where(const Team& team, std::size_t count, const Truth& truth) {
  using mask = typename Team::mask;
  if constexpr (Team::kind == team_kind::subset) {
    mask lanes;
    std::size_t rank = 0;
    for (const std::uint32_t lane : team.members) lanes |= mask{truth(rank++) ? 1 : 0} << lane;
    return lanes;
  } else {
    return pack_bits<Team::width>(count, truth);
  }
}

/// Gives the function that copies element `i` of a work-group's copy.
template <class T>
HEDDLE_DETAIL_FN auto element_copier(T* destination, const T* source, std::size_t stride) {
  const bool inward = stride == 1 || is_local(destination);
  const std::size_t to_step = inward ? 1 : stride;
  const std::size_t from_step = inward ? stride : 1;
  return [=](std::size_t i) { detail::assign(destination[i * to_step], source[i * from_step]); };
}

/// The first item copies everything, at once.
template <class Team, class T>
HEDDLE_DETAIL_FN void copy_now(const Team& team, T* destination, const T* source, std::size_t count,
                               std::size_t stride) {
  if (team.item == 0) vector_loop(0, count, element_copier(destination, source, stride));
}

/// `Form` has a `barrier(team)`, and a `collect<Result>(team, name, compute, operands...)`. That calls
/// `compute(team size, a column for each operand...)` once, and gives its result to every member.
template <class Form>
struct column_collectives {
  template <class Team>
  HEDDLE_DETAIL_FN static void run(op::barrier, const Team& team) {
    Form::barrier(team);
  }

  /// The width is an operand because a call without any would order the members' accesses.
  template <class Team>
  HEDDLE_DETAIL_FN static void run(op::converge call, const Team& team) {
    const std::uint32_t width = Team::width;
    require_whole(call.name, team.size(), width);
    Form::collect(team, call.name, [](std::uint32_t, auto) {}, width);
  }

  template <class Team, class Predicates>
  HEDDLE_DETAIL_FN static std::uint32_t run(op::count, const Team& team, const Predicates& predicates) {
    const auto count = [](std::size_t n, auto predicate) {
      std::uint32_t votes = 0;
      for (std::size_t i = 0; i < n; ++i) votes += static_cast<bool>(predicate[i]) ? 1 : 0;
      return votes;
    };
    return Form::template collect<std::uint32_t>(team, name_of(op::count{}), count, predicates);
  }

  template <class Team, class Predicates>
  HEDDLE_DETAIL_FN static typename Team::mask run(op::ballot, const Team& team, const Predicates& predicates) {
    const auto ballot = [&](std::size_t n, auto predicate) {
      if constexpr (std::is_pointer_v<decltype(predicate)>) {
        if (n == Team::width) return pack_nonzero<Team::width>(predicate);
      }
      return lanes_where(team, n, [&](std::size_t i) { return static_cast<bool>(predicate[i]); });
    };
    return Form::template collect<typename Team::mask>(team, name_of(op::ballot{}), ballot, predicates);
  }

  template <class Team, class Values, class Masks>
  HEDDLE_DETAIL_FN static void run(op::match, const Team& team, const Values& values, Masks& masks) {
    const auto match = [&](std::size_t n, auto x, auto peers) {
      for (std::size_t i = 0; i < n; ++i) {
        peers[i] =
            lanes_where(team, n, [&](std::size_t j) { return __builtin_memcmp(&x[i], &x[j], sizeof x[i]) == 0; });
      }
    };
    Form::collect(team, name_of(op::match{}), match, values, masks);
  }

  template <class Route, class Team, class Values, class Arguments>
  HEDDLE_DETAIL_FN static void run(op::shuffle<Route>, const Team& team, const Values& values, Values& results,
                                   const Arguments& arguments, std::uint32_t segment) {
    require_segment(segment, Team::width);
    const auto shuffle = [segment](std::uint32_t n, auto x, auto out, auto argument, auto segments) {
      require_agreement(n, segments, "segment of a shuffle");
      vector_loop(0, n, [&](std::size_t i) {
        const auto rank = static_cast<std::uint32_t>(i);
        const std::uint32_t source = Route{static_cast<std::uint32_t>(argument[i]), segment}.source(rank);
        detail::assign(out[i], x[source < n ? source : rank]);
      });
    };
    HEDDLE_DETAIL_CHECK(uniform("the segment", segment));
    if constexpr (!std::same_as<Route, from_index>) HEDDLE_DETAIL_CHECK(uniform("the distance", arguments));
    Form::collect(team, name_of(op::shuffle<Route>{}), shuffle, values, results, arguments, segment);
  }

  template <class Team, class Values>
  HEDDLE_DETAIL_FN static slot<value_in<Values>> run(op::broadcast, const Team& team, const Values& values,
                                                     std::uint32_t source) {
    using result = slot<value_in<Values>>;
    const auto broadcast = [source](std::uint32_t n, auto x, auto sources) {
      require_agreement(n, sources, "source of group_broadcast");
      require_source(source, n);
      result value;
      detail::assign(value.value, x[source]);
      return value;
    };
    HEDDLE_DETAIL_CHECK(uniform("the source", source));
    return Form::template collect<result>(team, name_of(op::broadcast{}), broadcast, values, source);
  }

  template <class T, class Team, class Values, class Op>
  HEDDLE_DETAIL_FN static T run(op::reduce<T> tag, const Team& team, const Values& values, const Op& op) {
    const auto reduce = [&](std::size_t n, auto x) {
      return reduce_sequence<T>(cpu::flat(x), n * values_per_member<decltype(x)>, op);
    };
    return Form::template collect<T>(team, name_of(tag), reduce, values);
  }

  template <class T, scan_kind Kind, bool WithTotal, class Team, class Values, class Out, class Init, class Op>
  HEDDLE_DETAIL_FN static slot<T> run(op::scan<T, Kind, WithTotal> tag, const Team& team, const Values& values,
                                      Out& results, const Init& init, const Op& op) {
    const auto scan = [&](std::size_t n, auto x, auto out) {
      return scan_sequence<T, Kind>(cpu::flat(x), cpu::flat(out), n * values_per_member<decltype(x)>, init, op);
    };
    HEDDLE_DETAIL_CHECK(uniform("the initial value", init));
    slot<T> total = zeroed<T>();
    if constexpr (WithTotal) total.value = Form::template collect<T>(team, name_of(tag), scan, values, results);
    else Form::collect(team, name_of(tag), scan, values, results);
    return total;
  }

  template <class Team, class Values, class Less>
  HEDDLE_DETAIL_FN static void run(op::sort, const Team& team, const Values& values, Values& results,
                                   const Less& before) {
    const auto sort = [&](std::size_t n, auto x, auto out) {
      sort_sequence(cpu::flat(x), cpu::flat(out), n * values_per_member<decltype(x)>, before);
    };
    Form::collect(team, name_of(op::sort{}), sort, values, results);
  }

  template <class Team>
  HEDDLE_DETAIL_FN static void run(op::root_barrier, const Team& team, const group_place&) {
    using root = typename Team::backend_type::root;
    Form::collect(team, name_of(op::root_barrier{}),
                  [](std::size_t) { root::wait_for_groups(name_of(op::root_barrier{})); });
  }

  template <class T, class Team, class Values, class Op>
  HEDDLE_DETAIL_FN static T run(op::root_reduce<T> tag, const Team& team, const group_place& place,
                                const Values& values, const Op& op) {
    using root = typename Team::backend_type::root;
    const auto reduce = [&](std::size_t n, auto x) {
      T* const totals = static_cast<T*>(root::root_values());
      totals[place.index] = reduce_sequence<T>(cpu::flat(x), n * values_per_member<decltype(x)>, op);
      root::wait_for_groups(name_of(tag));
      return reduce_sequence<T>(totals, place.count, op);
    };
    return Form::template collect<T>(team, name_of(tag), reduce, values);
  }

  template <class T, class Team, class In, class Op>
  HEDDLE_DETAIL_FN static T run(op::joint_reduce<T>, const Team& team, const In& in, std::size_t count, const T& init,
                                const Op& op) {
    HEDDLE_DETAIL_CHECK(uniform("the range", in));
    HEDDLE_DETAIL_CHECK(uniform("the range", count));
    HEDDLE_DETAIL_CHECK(uniform("the initial value", init));
    return Form::template collect<T>(team, "a joint reduction or vote", [&](std::size_t) {
      return count == 0 ? init : detail::combine(op, init, reduce_sequence<T>(in, count, op));
    });
  }

  template <class T, scan_kind Kind, class Team, class In, class Out, class Init, class Op>
  HEDDLE_DETAIL_FN static void run(op::joint_scan<T, Kind>, const Team& team, const In* in, std::size_t count, Out* out,
                                   const Init& init, const Op& op) {
    HEDDLE_DETAIL_CHECK(uniform("the range", in));
    HEDDLE_DETAIL_CHECK(uniform("the range", count));
    HEDDLE_DETAIL_CHECK(uniform("the result", out));
    HEDDLE_DETAIL_CHECK(uniform("the initial value", init));
    Form::collect(team, "a joint scan", [&](std::size_t) {
      if (count != 0) scan_sequence<T, Kind>(in, out, count, init, op);
    });
  }

  template <class Team, class T, class Less>
  HEDDLE_DETAIL_FN static void run(op::joint_sort, const Team& team, T* data, std::size_t count, const Less& before) {
    HEDDLE_DETAIL_CHECK(uniform("the range", data));
    HEDDLE_DETAIL_CHECK(uniform("the range", count));
    Form::collect(team, "joint_sort", [&](std::size_t) { sort_sequence(data, data, count, before); });
  }
};

}  // namespace heddle::detail::cpu
