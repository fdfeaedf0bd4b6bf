// Brings a team's operands together, so that each CPU collective is written once for both forms: in the group form
// they are arrays already, and in the item form the last fiber to arrive reads them off the others' stacks.
#pragma once

#include <heddle/backend/cpu/loops/item_loops.hpp>
#include <heddle/core/check_hooks.hpp>
#include <utility>

namespace heddle::detail::cpu {

/// The operand at `index` in each member's record.
template <class T>
struct column {
  void* const* records;
  std::size_t index;

  T& operator[](std::size_t rank) const { return *static_cast<T*>(static_cast<void* const*>(records[rank])[index]); }
};

/// A plain operand of the group form.
template <class T>
struct same_for_all {
  T& value;

  HEDDLE_DETAIL_FN T& operator[](std::size_t) const { return value; }
};

template <class T, std::size_t Each>
struct flat_column {
  column<T[Each]> arrays;

  T& operator[](std::size_t i) const { return arrays[i / Each][i % Each]; }
};

/// A column of arrays as the one sequence of their elements.
template <class Column>
HEDDLE_DETAIL_FN auto flat(const Column& values) {
  using value = std::remove_reference_t<decltype(values[0])>;
  using element = std::remove_extent_t<value>;
  if constexpr (!std::is_array_v<value>) return values;
  else if constexpr (std::is_pointer_v<Column>) return reinterpret_cast<element*>(values);
  else return flat_column<element, values_in<value>>{values};
}

template <class Column>
inline constexpr std::size_t values_per_member =
    values_in<std::remove_reference_t<decltype(std::declval<Column&>()[0])>>;

/// Fails unless all `count` members passed the same number. In the group form it compiles to nothing.
template <class Column>
HEDDLE_DETAIL_FN void require_agreement(std::uint32_t count, const Column& numbers, const char* argument) {
  for (std::uint32_t rank = 1; rank < count; ++rank) {
    if (numbers[rank] == numbers[0]) continue;
    fail(errc::invalid_argument, "the %s is %u for member 0 and %u for member %u, but must be the same for all",
         argument, numbers[0], numbers[rank], rank);
  }
}

template <class Operand>
HEDDLE_DETAIL_FN auto loop_column(Operand& x, std::uint32_t first) {
  if constexpr (concepts::private_memory<Operand>) return private_array_access::data(x) + first;
  else return same_for_all<Operand>{x};
}

template <class Team>
HEDDLE_DETAIL_FN void meet(const Team& team, const collective_call& what, void* record) {
  if constexpr (Team::is_group) arrive_at_group(*team.backend.state, team.item, what, record);
  else arrive_at_lanes(*team.backend.state, team.item, what, record, team.subset(team.members).members.bits());
}

/// A record is the addresses of an item's result and of its operands.
template <class Result, class Compute, class... Operands, std::size_t... I>
void finish_call(const Compute& compute, void* const* records, std::uint32_t count, std::index_sequence<I...>) {
  if constexpr (std::is_void_v<Result>) {
    compute(count, column<Operands>{records, I + 1}...);
  } else {
    const Result result = compute(count, column<Operands>{records, I + 1}...);
    const column<slot<Result>> results{records, 0};
    for (std::uint32_t rank = 0; rank < count; ++rank) results[rank].value = result;
  }
}

/// Calls `compute(team size, a column for each operand...)` once, and gives its `Result` to every member.
template <class Result = void, cpu_team Team, class Compute, class... Operands>
HEDDLE_DETAIL_FN Result collect(const Team& team, const char* name, const Compute& compute, Operands&... operands) {
  if constexpr (loop_team<Team>) {
    require_between_loops(team, name);
    return static_cast<Result>(compute(team.size(), loop_column(operands, team.first())...));
  } else {
    slot<std::conditional_t<std::is_void_v<Result>, char, Result>> result;
    const void* record[] = {&result, &operands...};
    const auto finish = [](const void* context, void* const* records, std::uint32_t count) {
      finish_call<Result, Compute, Operands...>(*static_cast<const Compute*>(context), records, count,
                                                std::index_sequence_for<Operands...>{});
    };
#ifdef HEDDLE_DETAIL_CHECKED
    (check::read_operand(&operands, sizeof operands), ...);
#endif
    constexpr bool is_joint = sizeof...(Operands) == 0;
    meet(team, {name, finish, &compute, is_joint}, static_cast<void*>(record));
    if constexpr (!std::is_void_v<Result>) return result.value;
  }
}

}  // namespace heddle::detail::cpu
