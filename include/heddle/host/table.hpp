#pragma once

#include <heddle/host/region.hpp>

namespace heddle {
namespace detail {

class table_impl;

std::shared_ptr<table_impl> make_table(const region& source);
/// The copy for the device of `q`, which is made now if there is none.
const void* table_data(table_impl& table, const queue& q);

}  // namespace detail

/// Read-only data for kernels on any queue of any device, with no events to place: a geometry, a calibration. As a
/// kernel argument it arrives as a `view<const T, N>`.
///
/// A device gets its copy at the first use there, which waits for that transfer alone. Copies of a table share it, and
/// its release is ordered after the work of every queue that used it.
template <concepts::device_copyable T, int N = 1>
class table {
public:
  using value_type = T;
  static constexpr int dimensions = N;

  table() = default;
  /// Copies a host range, or a view of host memory.
  template <detail::memory Source>
    requires(!detail::is_buffer<Source> && !detail::is_loan<Source> && std::same_as<detail::value_of<const Source>, T>)
  explicit table(const Source& source)
      : impl_{detail::make_table(detail::region_of(source))}, extents_{detail::view_of(source).extents()} {}
  // Moving copies, so that the extents always have their data.
  table(const table&) = default;
  table& operator=(const table&) = default;
  ~table() = default;

  std::size_t size() const { return extents_.size(); }
  bool empty() const { return size() == 0; }
  std::size_t extent(int d) const { return extents_[d]; }
  range<N> extents() const { return extents_; }

  /// For work that is submitted to `q` while the table lives.
  heddle::view<const T, N> view(const queue& q) const HEDDLE_DETAIL_LIFETIMEBOUND {
    return {empty() ? nullptr : static_cast<const T*>(detail::table_data(*impl_, q)), extents_};
  }

private:
  std::shared_ptr<detail::table_impl> impl_;
  range<N> extents_;
};

template <detail::memory Source>
table(const Source&)
    -> table<detail::value_of<const Source>, decltype(detail::view_of(std::declval<const Source&>()))::dimensions>;

}  // namespace heddle
