// Moving values between items. Any trivially copyable type; on a GPU a shuffle costs one instruction per 4 bytes.
//
// A shuffle works within segments of `segment` lanes, a power of two no larger than the width. A shift or xor that
// leaves the segment, and a read of a lane that does not exist, keep the lane's own value. Over a subset, lanes are
// counted by rank.
#pragma once

#include <heddle/kernel/operands.hpp>

namespace heddle {
namespace detail {

template <class Route, class SubGroup, class X, class Argument>
HEDDLE_DETAIL_FN auto shuffled(const SubGroup& sg, const X& x, const Argument& argument, std::uint32_t segment) {
  return per_item_result<value_in<X>>(sg, [&](auto& out) {
    team_shuffle<Route>(team_of(sg), detail::operand(x), out, detail::operand(argument), segment);
  });
}

}  // namespace detail

/// The `x` of the member with this local linear id, which must be the same for all.
template <concepts::group Group, detail::per_item<Group> X>
HEDDLE_DETAIL_FN auto group_broadcast(const Group& g, const X& x, std::uint32_t source = 0) {
  return detail::returnable(detail::team_broadcast(detail::team_of(g), detail::operand(x), source).value);
}

template <concepts::group Group, detail::per_item<Group> X, std::same_as<typename Group::id_type> Id>
HEDDLE_DETAIL_FN auto group_broadcast(const Group& g, const X& x, const Id& source) {
  return heddle::group_broadcast(g, x, static_cast<std::uint32_t>(detail::linearize(source, g.get_local_range())));
}

/// The `x` of lane `source` modulo the segment. In the group form `source` is one number or a private_memory.
template <concepts::sub_group SubGroup, detail::per_item<SubGroup> X>
HEDDLE_DETAIL_FN auto select_from_group(const SubGroup& sg, const X& x, std::uint32_t source,
                                        std::uint32_t segment = SubGroup::width) {
  return detail::shuffled<detail::from_index>(sg, x, source, segment);
}

template <concepts::sub_group SubGroup, detail::per_item<SubGroup> X, concepts::private_memory Lanes>
  requires std::convertible_to<detail::value_in<Lanes>, std::uint32_t>
HEDDLE_DETAIL_FN auto select_from_group(const SubGroup& sg, const X& x, const Lanes& source,
                                        std::uint32_t segment = SubGroup::width) {
  return detail::shuffled<detail::from_index>(sg, x, source, segment);
}

/// The `x` of the lane `delta` higher.
template <concepts::sub_group SubGroup, detail::per_item<SubGroup> X>
HEDDLE_DETAIL_FN auto shift_group_left(const SubGroup& sg, const X& x, std::uint32_t delta = 1,
                                       std::uint32_t segment = SubGroup::width) {
  return detail::shuffled<detail::from_above>(sg, x, delta, segment);
}

/// The `x` of the lane `delta` lower.
template <concepts::sub_group SubGroup, detail::per_item<SubGroup> X>
HEDDLE_DETAIL_FN auto shift_group_right(const SubGroup& sg, const X& x, std::uint32_t delta = 1,
                                        std::uint32_t segment = SubGroup::width) {
  return detail::shuffled<detail::from_below>(sg, x, delta, segment);
}

/// The `x` of the lane whose id differs by `bits`.
template <concepts::sub_group SubGroup, detail::per_item<SubGroup> X>
HEDDLE_DETAIL_FN auto permute_group_by_xor(const SubGroup& sg, const X& x, std::uint32_t bits,
                                           std::uint32_t segment = SubGroup::width) {
  return detail::shuffled<detail::from_xor>(sg, x, bits, segment);
}

}  // namespace heddle
