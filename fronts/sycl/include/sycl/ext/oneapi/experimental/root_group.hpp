// sycl_ext_oneapi_root_group: all items of a kernel as one group, which is heddle's. With the property `use_root_sync`
// it takes `group_barrier` and `reduce_over_group`.
#pragma once

#include <sycl/ext/oneapi/free_function_queries.hpp>
#include <sycl/kernel/group_algorithms.hpp>

#define SYCL_EXT_ONEAPI_ROOT_GROUP 1

namespace sycl::detail {

template <int N>
struct root_member : work_item<N> {
  template <bool Combines = false, class F>
  HEDDLE_FN auto visit(const F& f) const {
    excuse_returned_items();
    return f(this->native.get_root_group());
  }
};

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

template <int N>
class root_group {
public:
  using id_type = id<N>;
  using range_type = range<N>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = N;
  static constexpr memory_scope fence_scope = memory_scope::device;

  id<N> get_group_id() const { return {}; }
  id<N> get_local_id() const { return sycl::detail::tuple_cast<id<N>>(impl_.native.get_global_id()); }
  range<N> get_group_range() const { return range<N>{} + 1; }
  range<N> get_local_range() const { return sycl::detail::tuple_cast<range<N>>(impl_.native.get_global_range()); }
  range<N> get_max_local_range() const { return get_local_range(); }
  std::size_t get_group_linear_id() const { return 0; }
  std::size_t get_local_linear_id() const { return impl_.native.get_global_linear_id(); }
  std::size_t get_group_linear_range() const { return 1; }
  std::size_t get_local_linear_range() const { return get_local_range().size(); }
  bool leader() const { return get_local_linear_id() == 0; }

private:
  friend sycl::detail::inside;
  explicit root_group(const sycl::detail::work_item<N>& item) : impl_{item} {}

  sycl::detail::root_member<N> impl_;
};

namespace this_work_item {
template <int N>
HEDDLE_FN inline root_group<N> get_root_group() {
  return oneapi::this_work_item::get_nd_item<N>().ext_oneapi_get_root_group();
}
}  // namespace this_work_item

/// Its earlier home.
namespace this_kernel {
using this_work_item::get_root_group;
}

namespace info::kernel_queue_specific {
/// The most groups of a kernel with `use_root_sync`, whatever their size.
struct max_num_work_groups {
  using return_type = std::size_t;
  static return_type answer() { return sycl::detail::max_root_groups(); }
};
/// Its earlier name.
using max_num_work_group_sync = max_num_work_groups;
}  // namespace info::kernel_queue_specific

}  // namespace sycl::ext::oneapi::experimental

template <int N>
struct sycl::is_group<sycl::ext::oneapi::experimental::root_group<N>> : std::true_type {};
