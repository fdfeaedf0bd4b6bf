// Overloads that only a mistaken call of a collective reaches. Each gives one error that says what to write, in place
// of a list of candidates, and a plausible result, so that no further errors follow.
#pragma once

#include <heddle/kernel/operands.hpp>

namespace heddle {
namespace detail {

template <class G>
concept grid_item = concepts::item<G> && requires(const G& g) { g.get_group().leader(); };

enum class collective_mistake { none, on_id, on_item, in_loop, on_work_group, plain_value, private_value };

template <bool NeedsSubGroup, class G, class X>
consteval collective_mistake mistake_in_collective() {
  using enum collective_mistake;
  if (coordinate_tuple<G>) return on_id;
  if (grid_item<G>) return concepts::private_memory<X> ? private_value : on_item;
  if (concepts::item<G> || is_bare_position<G>) return in_loop;
  if (!concepts::group<G>) return none;  // somebody else's function of the same name
  if (NeedsSubGroup && !concepts::sub_group<G>) return on_work_group;
  return group_form<G> && !concepts::private_memory<X> ? plain_value : none;
}

template <class G, class X, bool NeedsSubGroup>
concept mistaken_collective = mistake_in_collective<NeedsSubGroup, G, X>() != collective_mistake::none;

template <collective_mistake Mistake>
HEDDLE_DETAIL_FN void refuse_collective() {
  using enum collective_mistake;
  if constexpr (Mistake == on_id || Mistake == private_value) {
    refuse_launch<Mistake == on_id ? kernel_form::flat : kernel_form::item>();
  }
  static_assert(Mistake != on_item,
                "heddle: a collective takes a group, not an item: pass item.get_group() or item.get_sub_group()");
  static_assert(Mistake != in_loop,
                "heddle: a loop's item offers no collectives: call it between the loops, with a private_memory");
  static_assert(Mistake != on_work_group,
                "heddle: this collective is for sub-groups: pass item.get_sub_group(), or in the group form call it "
                "inside parallel_for_sub_group");
  static_assert(Mistake != plain_value,
                "heddle: in the group form a collective takes a value for each item: pass a private_memory");
}

template <class G, class X>
using one_value = element_in<X>;
template <class G, class X>
using one_mask = lane_mask<32>;
template <class G, class X>
using value_each = std::conditional_t<group_form<G>, private_value<X>, X>;
template <class G, class X>
using mask_each = value_each<G, lane_mask<32>>;
template <class G, class X>
struct values_and_total {
  value_each<G, X> values;
  element_in<X> total;
};

}  // namespace detail

#define HEDDLE_DETAIL_REFUSE(name, needs_sub_group, result)                              \
  template <class G, class X, class... Rest>                                             \
    requires detail::mistaken_collective<G, X, needs_sub_group>                          \
  HEDDLE_DETAIL_FN detail::result<G, X> name(const G&, const X&, const Rest&...) {       \
    detail::refuse_collective<detail::mistake_in_collective<needs_sub_group, G, X>()>(); \
    return {};                                                                           \
  }
HEDDLE_DETAIL_REFUSE(group_broadcast, false, one_value)
HEDDLE_DETAIL_REFUSE(any_of_group, false, one_value)
HEDDLE_DETAIL_REFUSE(all_of_group, false, one_value)
HEDDLE_DETAIL_REFUSE(none_of_group, false, one_value)
HEDDLE_DETAIL_REFUSE(count_of_group, false, one_value)
HEDDLE_DETAIL_REFUSE(reduce_over_group, false, one_value)
HEDDLE_DETAIL_REFUSE(inclusive_scan_over_group, false, value_each)
HEDDLE_DETAIL_REFUSE(exclusive_scan_over_group, false, value_each)
HEDDLE_DETAIL_REFUSE(inclusive_scan_with_total, false, values_and_total)
HEDDLE_DETAIL_REFUSE(exclusive_scan_with_total, false, values_and_total)
HEDDLE_DETAIL_REFUSE(sort_over_group, false, value_each)
HEDDLE_DETAIL_REFUSE(group_ballot, true, one_mask)
HEDDLE_DETAIL_REFUSE(match_any, true, mask_each)
HEDDLE_DETAIL_REFUSE(select_from_group, true, value_each)
HEDDLE_DETAIL_REFUSE(shift_group_left, true, value_each)
HEDDLE_DETAIL_REFUSE(shift_group_right, true, value_each)
HEDDLE_DETAIL_REFUSE(permute_group_by_xor, true, value_each)
#undef HEDDLE_DETAIL_REFUSE

template <class G>
  requires(!detail::group_form<G> && detail::mistaken_collective<G, void, false>)
HEDDLE_DETAIL_FN void group_barrier(const G&, memory_scope = {}) {
  detail::refuse_collective<detail::mistake_in_collective<false, G, void>()>();
}

template <class T, class G, class... Initial>
  requires(detail::coordinate_tuple<G> || detail::grid_item<G> || (concepts::group<G> && !detail::group_form<G>))
HEDDLE_DETAIL_FN detail::private_value<T> private_memory(const G&, const Initial&...) {
  if constexpr (concepts::group<G>) {
    static_assert(detail::never<G>,
                  "heddle: private_memory is for the group form: an item needs only a plain variable");
  } else {
    detail::refuse_launch<detail::grid_item<G> ? detail::kernel_form::item : detail::kernel_form::flat>();
  }
  return {};
}

}  // namespace heddle
