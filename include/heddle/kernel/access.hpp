// What the collectives and private memory need to know of any group.
#pragma once

#include <heddle/core/concepts.hpp>

namespace heddle::detail {

/// The library's own way into groups.
struct kernel_access {
  template <class Group>
  HEDDLE_DETAIL_FN static const auto& team(const Group& g) {
    static_assert(
        requires { g.team_; },
        "heddle: a loop's item offers no collectives: call it between the loops, with a private_memory");
    return g.team_;
  }
};

template <concepts::group Group>
HEDDLE_DETAIL_FN const auto& team_of(const Group& g) {
  return kernel_access::team(g);
}

struct no_barrier_tag {};

struct has_item_loops {};

/// A group or sub-group of the group form.
template <class Group>
concept group_form = concepts::group<Group> && std::is_base_of_v<has_item_loops, Group>;

}  // namespace heddle::detail
