#pragma once

#include <heddle/core/concepts.hpp>
#include <heddle/core/view.hpp>
#include <heddle/host/device.hpp>
#include <memory>
#include <utility>

namespace heddle {

class queue;

enum class memory_kind {
  device,   ///< for kernels and queued copies only
  pinned,   ///< host memory that the device reaches too, and copies from at full speed
  managed,  ///< moves between host and device as each touches it
};

namespace detail {

class milestone;
class queue_impl;

/// Extents of any dimension, for the compiled runtime. The leading ones that a range lacks are 1.
struct any_range {
  template <int N>
  any_range(const range<N>& from) : extents{N > 2 ? from[0] : 1, N > 1 ? from[N - 2] : 1, from[N - 1]}, dimensions{N} {}

  range<3> extents;
  int dimensions;
};

/// What the allocator gives out, which may be more than was asked for.
struct memory_block {
  void* data = nullptr;
  std::size_t bytes = 0;
  std::shared_ptr<milestone> earlier_use{};  ///< where its queue is done with what it held before; null if it is idle
  std::shared_ptr<void> keeper{};            ///< if a graph shares the block: the last to let go of this releases it
};

/// The untyped memory of a buffer.
class allocation {
public:
  allocation() = default;
  allocation(const queue& q, const any_range& extents, std::size_t element_size, std::size_t alignment,
             memory_kind kind);
  allocation(allocation&& other) noexcept;
  allocation& operator=(allocation&& other) noexcept;
  ~allocation();

  void* data() const { return block_.data; }
  memory_kind kind() const { return kind_; }
  /// The device that it was made for, if any.
  device_impl* device() const;
  /// Throws errc::wrong_device unless kernels on `q` can reach this memory, and then calls `prepare_for`.
  void require_usable_on(const queue& q) const;
  /// Holds another queue than its own back until the memory's earlier use is over.
  void prepare_for(const queue& q) const;
  /// The GPU whose own memory this is, or null if the host can touch it.
  device_impl* holder() const;

private:
  void swap(allocation& other) noexcept;

  std::shared_ptr<queue_impl> queue_;
  memory_block block_;
  memory_kind kind_ = memory_kind::device;
};

}  // namespace detail

/// Owns uninitialised, dense memory for a queue's device. As a kernel argument it arrives as a `view`.
///
/// Its release is ordered after all work already submitted to that queue, which it may outlive. After use on another
/// queue, call `q.wait_for(other.record())` before letting it go.
template <concepts::device_copyable T, int N = 1>
class buffer {
public:
  using value_type = T;
  static constexpr int dimensions = N;

  buffer() = default;
  buffer(const queue& q, const range<N>& extents, memory_kind kind = memory_kind::device)
      : impl_{q, extents, sizeof(T), alignof(T), kind}, extents_{extents} {}
  buffer(buffer&& other) noexcept : impl_{std::move(other.impl_)}, extents_{std::exchange(other.extents_, {})} {}
  buffer& operator=(buffer&& other) noexcept {
    impl_ = std::move(other.impl_);
    extents_ = std::exchange(other.extents_, {});
    return *this;
  }
  buffer(const buffer&) HEDDLE_DETAIL_DELETED("heddle: a buffer has one owner: move it, or pass or capture its view()");
  buffer& operator=(const buffer&) HEDDLE_DETAIL_DELETED("heddle: a buffer has one owner: move it, or use q.copy");
  ~buffer() = default;

  std::size_t size() const { return extents_.size(); }
  bool empty() const { return size() == 0; }
  std::size_t extent(int d) const { return extents_[d]; }
  range<N> extents() const { return extents_; }
  memory_kind kind() const { return impl_.kind(); }

  T* data() HEDDLE_DETAIL_LIFETIMEBOUND { return static_cast<T*>(impl_.data()); }
  const T* data() const HEDDLE_DETAIL_LIFETIMEBOUND { return static_cast<const T*>(impl_.data()); }
  heddle::view<T, N> view() HEDDLE_DETAIL_LIFETIMEBOUND { return {data(), extents_}; }
  heddle::view<const T, N> view() const HEDDLE_DETAIL_LIFETIMEBOUND { return {data(), extents_}; }
  operator heddle::view<T, N>() HEDDLE_DETAIL_LIFETIMEBOUND { return view(); }
  operator heddle::view<const T, N>() const HEDDLE_DETAIL_LIFETIMEBOUND { return view(); }

  auto subview(const id<N>& offset, const range<N>& extents) HEDDLE_DETAIL_LIFETIMEBOUND {
    return view().subview(offset, extents);
  }
  auto subview(const id<N>& offset, const range<N>& extents) const HEDDLE_DETAIL_LIFETIMEBOUND {
    return view().subview(offset, extents);
  }
  auto row(std::size_t i) HEDDLE_DETAIL_LIFETIMEBOUND
    requires(N == 2)
  {
    return view().row(i);
  }
  auto row(std::size_t i) const HEDDLE_DETAIL_LIFETIMEBOUND
    requires(N == 2)
  {
    return view().row(i);
  }

  template <class Index>
  T& operator[](const Index&) const {
    static_assert(detail::never<Index>,
                  "heddle: a buffer may be out of the host's reach: index q.download(buffer), or the view() of a "
                  "pinned or managed one");
    return *static_cast<T*>(impl_.data());
  }

private:
  friend detail::access;

  detail::allocation impl_;
  range<N> extents_;
};

}  // namespace heddle
