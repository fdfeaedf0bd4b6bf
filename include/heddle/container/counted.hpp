// Sizes that only the device knows, and the flat launch over one.
#pragma once

#include <compare>
#include <heddle/launch/launcher.hpp>

namespace heddle {
namespace detail {
struct counted;
}

/// A number in device memory that serves as the extent of `q.parallel_for` and `q.parallel_reduce`. They read it when
/// they run, so the host waits for nothing. As a kernel argument it arrives as a `std::size_t`.
class device_size {
public:
  /// `count[0]`, or `bound` if that is less.
  device_size(view<const std::size_t> count, std::size_t bound) : count_{count.subview(0, 1).data()}, bound_{bound} {}

  HEDDLE_DETAIL_FN std::size_t bound() const { return bound_; }

  // These only refuse to serve as a number.
  template <std::integral Integer>
  operator Integer() const {
    return static_cast<Integer>(on_host<detail::never<Integer>>());
  }
  template <std::convertible_to<std::size_t> Number>
  friend bool operator==(const device_size&, const Number&) {
    return on_host<detail::never<Number>>() == 0;
  }
  template <std::convertible_to<std::size_t> Number>
  friend std::strong_ordering operator<=>(const device_size&, const Number&) {
    return on_host<detail::never<Number>>() <=> 0U;
  }

private:
  friend detail::counted;

  template <bool IsKnown>
  static std::size_t on_host() {
    static_assert(IsKnown,
                  "heddle: this size is on the device: launch over it, pass it as an argument, or q.download(size)");
    return 0;
  }

  const std::size_t* count_;
  std::size_t bound_;
};

/// The first `size()` elements of some memory. As a kernel argument it arrives as a `view` of those.
template <class T>
class counted_view {
public:
  using element_type = T;
  using value_type = detail::without_cv<T>;

  /// The first `count[0]` of `room`, as `copy_if` leaves them.
  counted_view(view<T> room, view<const std::size_t> count) : data_{room.data()}, size_{count, room.size()} {}

  template <class Mutable>
    requires(std::same_as<const Mutable, T> && !std::is_const_v<Mutable>)
  counted_view(const counted_view<Mutable>& other) : data_{other.data()}, size_{other.size()} {}

  T* data() const { return data_; }
  device_size size() const { return size_; }
  std::size_t capacity() const { return size_.bound(); }

private:
  T* data_;
  device_size size_;
};

template <detail::buffer_or_view Room>
counted_view(Room&, view<const std::size_t>) -> counted_view<detail::element_of<Room>>;
template <class T>
counted_view(view<T>&&, view<const std::size_t>) -> counted_view<T>;

namespace detail {

/// What a launch stores for a `device_size`.
struct counted : deferred_argument {
  explicit counted(const device_size& size) : count{size.count_}, bound{size.bound_} {}

  HEDDLE_DETAIL_FN std::size_t receive(std::byte* = nullptr) const { return lesser(*count, bound); }

  const std::size_t* count;
  std::size_t bound;
};

template <class T>
struct counted_elements : deferred_argument {
  explicit counted_elements(const counted_view<T>& elements) : data{elements.data()}, size{elements.size()} {}

  HEDDLE_DETAIL_FN view<T> receive(std::byte* = nullptr) const { return {data, size.receive()}; }

  T* data;
  counted size;
};

template <>
struct argument_traits<device_size> : argument_defaults {
  static counted store(const auto&, const device_size& size) { return counted{size}; }
};

template <class T>
struct argument_traits<counted_view<T>> : argument_defaults {
  static auto store(const auto&, const counted_view<T>& elements) { return counted_elements<T>{elements}; }
};

template <>
struct transfer_traits<device_size> {
  static std::size_t download(const queue& q, const device_size& size) {
    return lesser(q.download(view{counted{size}.count, 1})[0], size.bound());
  }
};

template <class T>
struct transfer_traits<counted_view<T>> {
  static auto download(const queue& q, const counted_view<T>& elements) {
    return q.download(view{elements.data(), q.download(elements.size())});
  }
};

/// Enough groups to fill the device, which share out what there turns out to be.
struct share_out {
  static constexpr std::size_t group_items = 256;

  HEDDLE_FN void operator()(auto group, std::size_t n, const auto& body) const {
    const std::size_t share = ceil_div(n, group.get_group_linear_range() * group_items) * group_items;
    const std::size_t first = lesser(group.get_group_linear_id() * share, n);
    group.parallel_for_work_item(no_barrier, lesser(share, n - first),
                                 [&](auto item) HEDDLE_DETAIL_FLATTEN { body(id<1>{first + item.get_local_id(0)}); });
  }
};

template <class Backends>
struct counted_launcher {
  template <class Kernel, class... Args>
  static void launch(const queue& q, const device_size& size, const Kernel& kernel, Args&... args) {
    const device own = q.get_device();
    const std::size_t groups =
        lesser<std::size_t>(ceil_div(size.bound(), share_out::group_items), 64 + 32 * own.info().compute_units);
    const auto start = [&]<class Launcher>(Launcher, const launch_info& info, const auto& body) {
      q.parallel_for_work_group<backend_list<Launcher>>(grid{groups, fixed<share_out::group_items>},
                                                        named_kernel<share_out>{info.signature, {}}, size, body);
    };
    launcher<Backends, kernel_form::flat>::launch_by(start, q, range<1>{size.bound()}, kernel, args...);
  }
};

}  // namespace detail
}  // namespace heddle
