#pragma once

#include <sycl/core/enums.hpp>
#include <sycl/kernel/context.hpp>
#include <sycl/numeric/vec.hpp>

namespace sycl {
namespace detail {

/// An item's place in its sub-group, whatever the dimensions of its work-group.
struct lanes {
  native_team<1> group;
  std::uint32_t width;

  HEDDLE_FN std::uint32_t rank() const { return group.item % width; }
  HEDDLE_FN std::uint32_t first() const { return group.item - rank(); }

  // The same among the lanes of heddle's sub-group, which may be wider.
  HEDDLE_FN auto native() const { return heddle::detail::item_sub_group{group.sub_group_of(group.item)}; }
  HEDDLE_FN std::uint32_t native_lane() const { return group.item % native_width; }
  HEDDLE_FN native_mask mask() const { return native_mask::first(width) << first() % native_width; }

  /// Calls `f(heddle's sub-group)`. The width is a constant of the kernel, so one branch remains. `Combines` says that
  /// the result takes in every item's value, and so must leave out those that have returned.
  template <bool Combines = false, class F>
  HEDDLE_FN auto visit(const F& f) const {
    excuse_returned_items();
    const auto whole = native();
    bool is_whole = width == native_width;
#ifdef HEDDLE_DETAIL_PASS  // fibers leave them out anyway, but vector lanes only in a subset
    if constexpr (Combines)
      is_whole = is_whole && heddle::count_of_group(whole, true) == whole.get_local_linear_range();
#endif
    if (is_whole) return f(whole);
    return f(whole.subset(mask()));
  }
};

}  // namespace detail

/// Consecutive items by local linear id: 32, unless the kernel has `reqd_sub_group_size`. The last may be partial.
class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  sub_group() = delete;

  std::uint32_t get_group_linear_id() const noexcept { return impl_.group.item / impl_.width; }
  std::uint32_t get_local_linear_id() const noexcept { return impl_.rank(); }
  std::uint32_t get_group_linear_range() const noexcept { return heddle::ceil_div(impl_.group.size(), impl_.width); }
  std::uint32_t get_local_linear_range() const noexcept {
    return heddle::detail::lesser(impl_.width, impl_.group.size() - impl_.first());
  }
  id<1> get_group_id() const noexcept { return get_group_linear_id(); }
  id<1> get_local_id() const noexcept { return get_local_linear_id(); }
  range<1> get_group_range() const noexcept { return get_group_linear_range(); }
  range<1> get_local_range() const noexcept { return get_local_linear_range(); }
  range<1> get_max_local_range() const noexcept { return impl_.width; }
  bool leader() const noexcept { return impl_.rank() == 0; }

  HEDDLE_FN void barrier(access::fence_space = access::fence_space::global_and_local) const {
    impl_.visit([](const auto& lanes) { heddle::group_barrier(lanes); });
  }

  // DPC++'s members from before SYCL 2020. A load or store takes the elements that lie a sub-group's size apart.

#define HEDDLE_DETAIL_SHUFFLE(name, native_name)                                                                   \
  template <class T>                                                                                               \
  HEDDLE_FN T name(T x, id<1> operand) const {                                                                     \
    const auto n = static_cast<std::uint32_t>(operand[0]);                                                         \
    return impl_.visit([&](const auto& lanes) HEDDLE_DETAIL_FLATTEN { return heddle::native_name(lanes, x, n); }); \
  }
  HEDDLE_DETAIL_SHUFFLE(shuffle, select_from_group)
  HEDDLE_DETAIL_SHUFFLE(shuffle_down, shift_group_left)
  HEDDLE_DETAIL_SHUFFLE(shuffle_up, shift_group_right)
  HEDDLE_DETAIL_SHUFFLE(shuffle_xor, permute_group_by_xor)
#undef HEDDLE_DETAIL_SHUFFLE

  template <int Count = 1, class Pointer>
  HEDDLE_FN auto load(Pointer from) const {
    using elements = vec<std::remove_cvref_t<decltype(*from)>, Count>;
    if constexpr (Count == 1) return from[own_index(0)];
    else return detail::vector_from<elements>([&](int i) { return from[own_index(i)]; });
  }
  template <int Count = 1, class Pointer, class T>
  HEDDLE_FN void store(Pointer to, const T& x) const {
    if constexpr (detail::vector<T> && !detail::vector<std::remove_cvref_t<decltype(*to)>>) {
      for (int i = 0; i < int{T::size()}; ++i) to[own_index(i)] = x[i];
    } else {
      to[own_index(0)] = x;
    }
  }

  friend bool operator==(const sub_group& a, const sub_group& b) {
    return a.get_group_linear_id() == b.get_group_linear_id();
  }

private:
  friend detail::inside;
  explicit sub_group(const detail::lanes& lanes) : impl_{lanes} {}

  HEDDLE_FN std::size_t own_index(int i) const { return i * impl_.width + impl_.rank(); }

  detail::lanes impl_;
};

}  // namespace sycl
