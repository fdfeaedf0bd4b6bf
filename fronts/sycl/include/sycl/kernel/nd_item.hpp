#pragma once

#include <sycl/kernel/group.hpp>
#include <sycl/kernel/sub_group.hpp>

namespace sycl {

namespace ext::oneapi::experimental {
template <int N>
class root_group;
}

template <int N = 1>
class nd_item : public detail::group_member<N> {
public:
  nd_item() = delete;

  id<N> get_global_id() const noexcept {
    return detail::tuple_from<id<N>>([&](int d) { return get_global_id(d); });
  }
  std::size_t get_global_id(int d) const noexcept {
    return this->impl_.native.get_global_id(detail::dimension<N>(d)) + this->impl_.offset[d];
  }
  std::size_t get_global_linear_id() const noexcept { return this->impl_.native.get_global_linear_id(); }
  std::size_t get_group(int d) const noexcept { return this->impl_.native.get_group(detail::dimension<N>(d)); }
  id<N> get_offset() const noexcept { return this->impl_.offset; }
  nd_range<N> get_nd_range() const noexcept {
    return {this->get_global_range(), this->get_local_range(), get_offset()};
  }

  HEDDLE_FN group<N> get_group() const noexcept { return detail::inside::make<group<N>>(this->impl_); }
  HEDDLE_FN sub_group get_sub_group() const noexcept {
    const auto team = heddle::detail::team_of(this->impl_.native.get_group());
    const detail::native_team<1> flat{team.backend, detail::native_shape<1>{team.size()}, team.item};
    return detail::inside::make<sub_group>(detail::lanes{flat, this->impl_.width});
  }
  HEDDLE_FN auto ext_oneapi_get_root_group() const {
    return detail::inside::make<ext::oneapi::experimental::root_group<N>>(this->impl_);
  }

  /// It orders all memory, whichever space is named.
  HEDDLE_FN void barrier(access::fence_space = access::fence_space::global_and_local) const {
    this->impl_.visit([](const auto& all) { heddle::group_barrier(all); });
  }

  friend bool operator==(const nd_item& a, const nd_item& b) {
    return a.get_global_id() == b.get_global_id() && a.get_nd_range() == b.get_nd_range();
  }

private:
  friend detail::inside;
  explicit nd_item(const detail::work_item<N>& impl) : detail::group_member<N>{impl} {}
};

}  // namespace sycl
