// sycl_ext_oneapi_non_uniform_groups: parts of a sub-group, for collectives in divergent code. Each is a subset of
// heddle's.
#pragma once

#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/kernel/group_algorithms.hpp>

#define SYCL_EXT_ONEAPI_NON_UNIFORM_GROUPS 1

namespace sycl::detail {

struct lane_subset {
  lanes parent;
  native_mask members;
  std::uint32_t index = 0, count = 1;  ///< its place among the parts of the parent, and their number

  template <bool Combines = false, class F>
  HEDDLE_FN auto visit(const F& f) const {
    excuse_returned_items();
    return f(parent.native().subset(members));
  }
};

class non_uniform_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  explicit non_uniform_group(const lane_subset& subset) : impl_{subset} {}

  std::uint32_t get_group_linear_id() const { return impl_.index; }
  std::uint32_t get_local_linear_id() const { return impl_.members.below(impl_.parent.native_lane()).count(); }
  std::uint32_t get_group_linear_range() const { return impl_.count; }
  std::uint32_t get_local_linear_range() const { return impl_.members.count(); }
  id<1> get_group_id() const { return get_group_linear_id(); }
  id<1> get_local_id() const { return get_local_linear_id(); }
  range<1> get_group_range() const { return get_group_linear_range(); }
  range<1> get_local_range() const { return get_local_linear_range(); }
  bool leader() const { return get_local_linear_id() == 0; }

private:
  friend inside;

  lane_subset impl_;
};

/// The lanes that reach the call `Call` together.
template <class Call>
HEDDLE_FN inline lane_subset active_subset(const sub_group& g) {
  const lanes& parent = inside::of(g);
  excuse_returned_items();
  return {parent, heddle::detail::lanes_at(parent.native(), heddle::detail::call_site::of<Call>()) & parent.mask()};
}

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <class Parent>
struct ballot_group : sycl::detail::non_uniform_group {
  using non_uniform_group::non_uniform_group;
};
template <std::size_t Size, class Parent>
struct fixed_size_group : sycl::detail::non_uniform_group {
  using non_uniform_group::non_uniform_group;
};
template <class Parent>
struct tangle_group : sycl::detail::non_uniform_group {
  using non_uniform_group::non_uniform_group;
};
struct opportunistic_group : sycl::detail::non_uniform_group {
  using non_uniform_group::non_uniform_group;
};

/// The items whose `predicate` is the caller's. Those with a true one are group 1.
HEDDLE_FN inline ballot_group<sub_group> get_ballot_group(std::same_as<sub_group> auto g, bool predicate) {
  const sycl::detail::lanes& parent = sycl::detail::inside::of(g);
  const auto members = parent.visit([&](const auto& n) HEDDLE_DETAIL_FLATTEN {
    const auto ayes = heddle::group_ballot(n, predicate), noes = heddle::group_ballot(n, !predicate);
    return predicate ? ayes : noes;
  });
  return ballot_group<sub_group>{{parent, members, predicate ? 1U : 0U, 2}};
}

/// The caller's run of `Size` items. `Size` must divide the sub-group's size.
template <std::size_t Size>
HEDDLE_FN inline fixed_size_group<Size, sub_group> get_fixed_size_group(const sub_group& g) {
  static_assert(std::has_single_bit(Size) && Size <= sycl::detail::native_width,
                "heddle: the size of a fixed_size_group is a power of two up to 32");
  constexpr auto size = static_cast<std::uint32_t>(Size);
  const sycl::detail::lanes& parent = sycl::detail::inside::of(g);
  const sycl::detail::lanes run{parent.group, size};
  return fixed_size_group<Size, sub_group>{
      {parent, run.mask(), g.get_local_linear_id() / size, g.get_local_linear_range() / size}};
}

template <class Call = decltype([] {})>
HEDDLE_FN inline tangle_group<sub_group> get_tangle_group(const sub_group& g) {
  return tangle_group<sub_group>{sycl::detail::active_subset<Call>(g)};
}

namespace this_kernel {
template <class Call = decltype([] {}), int One = 1>
HEDDLE_FN inline opportunistic_group get_opportunistic_group() {
  return opportunistic_group{sycl::detail::active_subset<Call>(this_work_item::get_sub_group<One>())};
}
}  // namespace this_kernel

}  // namespace sycl::ext::oneapi::experimental

template <std::derived_from<sycl::detail::non_uniform_group> Group>
struct sycl::is_group<Group> : std::true_type {};
