// The work-group, of an nd_range kernel or of a hierarchical one.
#pragma once

#include <sycl/core/multi_ptr.hpp>
#include <sycl/kernel/context.hpp>
#include <sycl/kernel/h_item.hpp>

namespace sycl {

class device_event {
public:
  HEDDLE_FN void wait() const { impl_.wait(); }

private:
  friend detail::inside;
  explicit device_event(heddle::device_event copy) : impl_{copy} {}

  heddle::device_event impl_;
};

namespace detail {

template <int N>
struct work_item {
  native_item<N> native;
  id<N> offset;
  std::uint32_t width;  ///< of its sub-group
  bool stands_for_all;  ///< whether this is a hierarchical kernel's group scope, which runs once and waits for nobody

  template <bool Combines = false, class F>
  HEDDLE_FN auto visit(const F& f) const {
    excuse_returned_items();
    return f(native.get_group());
  }
};

/// What `group` and `nd_item` share.
template <int N>
class group_member {
public:
  static constexpr int dimensions = N;

  id<N> get_local_id() const noexcept { return tuple_cast<id<N>>(impl_.native.get_local_id()); }
  std::size_t get_local_id(int d) const noexcept { return impl_.native.get_local_id(dimension<N>(d)); }
  std::size_t get_local_linear_id() const noexcept { return impl_.native.get_local_linear_id(); }
  std::size_t get_group_linear_id() const noexcept { return impl_.native.get_group_linear_id(); }
  range<N> get_local_range() const noexcept { return tuple_cast<range<N>>(impl_.native.get_local_range()); }
  std::size_t get_local_range(int d) const noexcept { return impl_.native.get_local_range(dimension<N>(d)); }
  range<N> get_group_range() const noexcept { return tuple_cast<range<N>>(impl_.native.get_group_range()); }
  std::size_t get_group_range(int d) const noexcept { return impl_.native.get_group_range(dimension<N>(d)); }
  range<N> get_global_range() const noexcept { return tuple_cast<range<N>>(impl_.native.get_global_range()); }
  std::size_t get_global_range(int d) const noexcept { return impl_.native.get_global_range(dimension<N>(d)); }

  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space = access::fence_space::global_and_local) const {
    heddle::atomic_fence(heddle::memory_order::acq_rel, heddle::memory_scope::work_group);
  }

  /// From local to global memory or back. `stride` is the distance between elements on the global side.
  template <class T, access::address_space To, access::decorated A, class U, access::address_space From,
            access::decorated B>
    requires std::same_as<T, std::remove_const_t<U>>
  HEDDLE_FN device_event async_work_group_copy(multi_ptr<T, To, A> destination, multi_ptr<U, From, B> source,
                                               std::size_t count, std::size_t stride = 1) const {
    if (!impl_.stands_for_all) {
      return inside::make<device_event>(
          impl_.native.get_group().async_work_group_copy(destination.get(), source.get(), count, stride));
    }
    constexpr bool inward = To == access::address_space::local_space;
    for (std::size_t i = 0; i < count; ++i)
      destination.get()[inward ? i : i * stride] = source.get()[inward ? i * stride : i];
    return inside::make<device_event>(heddle::device_event{});
  }

  template <std::same_as<device_event>... Events>
  HEDDLE_FN void wait_for(Events... events) const {
    if (!impl_.stands_for_all) impl_.native.get_group().wait_for(inside::of(events)...);
  }

protected:
  friend inside;
  explicit group_member(const work_item<N>& impl) : impl_{impl} {}

  work_item<N> impl_;
};

}  // namespace detail

template <int N = 1>
class group : public detail::group_member<N> {
public:
  using id_type = id<N>;
  using range_type = range<N>;
  using linear_id_type = std::size_t;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group() = delete;

  id<N> get_group_id() const noexcept {
    return detail::tuple_from<id<N>>([&](int d) { return get_group_id(d); });
  }
  std::size_t get_group_id(int d) const noexcept { return this->impl_.native.get_group(detail::dimension<N>(d)); }
  std::size_t operator[](int d) const noexcept { return get_group_id(d); }
  std::size_t get_group_linear_range() const noexcept { return this->get_group_range().size(); }
  std::size_t get_local_linear_range() const noexcept { return this->get_local_range().size(); }
  range<N> get_max_local_range() const noexcept { return this->get_local_range(); }
  bool leader() const noexcept { return this->get_local_linear_id() == 0; }

  // SYCL 1.2.1's names.
  id<N> get_id() const { return get_group_id(); }
  std::size_t get_id(int d) const { return get_group_id(d); }
  std::size_t get_linear_id() const { return this->get_group_linear_id(); }

  template <class F>
  HEDDLE_FN void parallel_for_work_item(const F& f) const {
    for_each_item([&](const id<N>& member)
                      HEDDLE_DETAIL_FLATTEN { f(item_at(member, member, this->get_local_range())); });
  }

  /// The item whose id is the logical id modulo the group's size does each position.
  template <class F>
  HEDDLE_FN void parallel_for_work_item(range<N> logical, const F& f) const {
    const range<N> size = this->get_local_range(), tiles = (logical + size - 1) / size;
    for_each_item([&](const id<N>& member) HEDDLE_DETAIL_FLATTEN {
      const auto all_tiles = detail::tuple_cast<heddle::range<N>>(tiles);
      heddle::id<N> tile;
      for (std::size_t left = tiles.size(); left > 0; --left, heddle::detail::advance(tile, all_tiles)) {
        const id<N> position = detail::tuple_cast<id<N>>(tile) * size + member;
        if ((position >= logical) == id<N>{}) f(item_at(member, position, logical));
      }
    });
  }

  friend bool operator==(const group& a, const group& b) {
    return a.impl_.native.get_group() == b.impl_.native.get_group();
  }

private:
  friend detail::inside;
  explicit group(const detail::work_item<N>& impl) : detail::group_member<N>{impl} {}

  HEDDLE_FN h_item<N> item_at(const id<N>& member, const id<N>& position, const range<N>& logical) const {
    using detail::inside;
    const range<N> size = this->get_local_range();
    return inside::make<h_item<N>>(
        inside::make<item<N, false>>(get_group_id() * size + member, this->get_global_range()),
        inside::make<item<N, false>>(position, logical), inside::make<item<N, false>>(member, size));
  }

  /// A vector loop; to the checker, a barrier, then each item in its turn, then a barrier.
  template <class F>
  HEDDLE_FN void for_each_item(const F& f) const {
    const heddle::range<N> size = this->impl_.native.get_local_range();
#ifdef HEDDLE_DETAIL_CHECKED
    const auto run = [&](std::uint32_t item) { f(detail::tuple_cast<id<N>>(heddle::detail::delinearize(item, size))); };
    const auto erased = [](const void* self, std::uint32_t item) { (*static_cast<decltype(&run)>(self))(item); };
    heddle::detail::check::run_as_items(static_cast<std::uint32_t>(size.size()), erased, &run);
#else
    heddle::detail::cpu::for_each_position(size, size,
                                           [&](const heddle::id<N>& member, std::uint32_t)
                                               HEDDLE_DETAIL_FLATTEN { f(detail::tuple_cast<id<N>>(member)); });
#endif
  }
};

/// A T for each item of a hierarchical kernel, alive across its calls of `parallel_for_work_item`.
template <class T, int N = 1>
class private_memory {
public:
  private_memory(const group<N>& g) : count_{g.get_local_linear_range()}, values_{allocate()} {
    std::uninitialized_default_construct_n(values_, count_);
  }
  private_memory(const private_memory&) = delete;
  private_memory& operator=(const private_memory&) = delete;
  ~private_memory() {
    std::destroy_n(values_, count_);
    if constexpr (!detail::is_checked) std::allocator<T>{}.deallocate(values_, count_);
  }

  T& operator()(const h_item<N>& item) { return values_[item.get_physical_local().get_linear_id()]; }

private:
  /// The checker lets no kernel use the heap, but has local memory without limit. Any number names a piece of that.
  T* allocate() const {
    if constexpr (!detail::is_checked) return std::allocator<T>{}.allocate(count_);
    else return reinterpret_cast<T*>(detail::local_piece(reinterpret_cast<std::uintptr_t>(this), count_ * sizeof(T)));
  }

  std::size_t count_;
  T* values_;
};

}  // namespace sycl
