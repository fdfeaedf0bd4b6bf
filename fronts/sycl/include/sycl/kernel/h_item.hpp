#pragma once

#include <sycl/core/index.hpp>

namespace sycl {

/// The argument of `parallel_for_work_item`. Its local ids are logical, and its global ids physical.
template <int N>
class h_item {
public:
  static constexpr int dimensions = N;

  h_item() = delete;

#define HEDDLE_DETAIL_POSITION(name, member)                                     \
  item<N, false> get_##name() const noexcept { return member; }                  \
  id<N> get_##name##_id() const noexcept { return member.get_id(); }             \
  std::size_t get_##name##_id(int d) const noexcept { return member.get_id(d); } \
  range<N> get_##name##_range() const noexcept { return member.get_range(); }    \
  std::size_t get_##name##_range(int d) const noexcept { return member.get_range(d); }
  HEDDLE_DETAIL_POSITION(global, global_)
  HEDDLE_DETAIL_POSITION(local, logical_)
  HEDDLE_DETAIL_POSITION(logical_local, logical_)
  HEDDLE_DETAIL_POSITION(physical_local, physical_)
#undef HEDDLE_DETAIL_POSITION

  friend bool operator==(const h_item&, const h_item&) = default;

private:
  friend detail::inside;
  h_item(const item<N, false>& global, const item<N, false>& logical, const item<N, false>& physical)
      : global_{global}, logical_{logical}, physical_{physical} {}

  item<N, false> global_, logical_, physical_;
};

}  // namespace sycl
