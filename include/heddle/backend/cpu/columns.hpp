// A column is one operand of all the members of a team, indexed by rank.
#pragma once

#include <heddle/backend/cpu/runtime.hpp>
#include <heddle/collective/values.hpp>
#include <utility>

namespace heddle::detail::cpu {

template <class Column>
inline constexpr std::size_t values_per_member =
    values_in<std::remove_reference_t<decltype(std::declval<Column&>()[0])>>;

template <class Column>
struct flat_column {
  static constexpr std::size_t each = values_per_member<Column>;

  Column arrays;

  auto& operator[](std::size_t i) const { return arrays[i / each][i % each]; }
};

/// A column of arrays as the one sequence of their elements.
template <class Column>
HEDDLE_DETAIL_FN auto flat(const Column& values) {
  using value = std::remove_reference_t<decltype(values[0])>;
  if constexpr (!std::is_array_v<value>) return values;
  else if constexpr (std::is_pointer_v<Column>) return reinterpret_cast<std::remove_extent_t<value>*>(values);
  else return flat_column<Column>{values};
}

inline void require_same(std::uint32_t first, std::uint32_t own, std::uint32_t rank, const char* argument) {
  if (own == first) return;
  fail(errc::invalid_argument, "the %s is %u for member 0 and %u for member %u, but must be the same for all", argument,
       first, own, rank);
}

/// Fails unless all `count` members passed the same number. In the group form it compiles to nothing.
template <class Column>
HEDDLE_DETAIL_FN void require_agreement(std::uint32_t count, const Column& numbers, const char* argument) {
  for (std::uint32_t rank = 1; rank < count; ++rank) {
    require_same(numbers[0], numbers[rank], rank, argument);
  }
}

}  // namespace heddle::detail::cpu
