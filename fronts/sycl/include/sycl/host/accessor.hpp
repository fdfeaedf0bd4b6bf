// The accessors of buffers. One for a kernel is a plain view, which does not keep its buffer alive.
#pragma once

#include <sycl/host/buffer.hpp>
#include <sycl/kernel/element_access.hpp>

namespace sycl {
namespace detail {

/// The part of a buffer that an accessor covers.
template <class T, int N>
struct buffer_window {
  buffer_state* buffer = nullptr;
  T* start = nullptr;  ///< of the whole buffer
  heddle::view<T, N> elements;
  id<N> offset;

  buffer_window() = default;

  template <class Buffer>
  buffer_window(const Buffer& whole, const range<N>& part, const id<N>& offset)
      : buffer{inside::of(whole).get()}, start{first_element_of(whole)}, offset{offset} {
    require_part(offset, part, whole.get_range(), false);
    elements = {start + row_major(offset, whole.get_range()), tuple_cast<heddle::range<N>>(part),
                tuple_cast<heddle::range<N>>(whole.get_range())};
  }

  template <class U>
  buffer_window(const buffer_window<U, N>& other)
      : buffer{other.buffer}, start{other.start}, elements{other.elements}, offset{other.offset} {}

  byte_view bytes() const {
    const heddle::range<3> extents = heddle::detail::any_range{elements.extents()}.extents;
    const std::size_t row = N > 1 ? elements.stride(N - 2) : extents[2];
    const std::size_t rows = N > 2 && row != 0 ? elements.stride(0) / row : extents[1];
    return {bytes_at(elements.data(), 0).data(),
            {extents[0], extents[1], extents[2] * sizeof(T)},
            {extents[0], rows, row * sizeof(T)}};
  }

  bool operator==(const buffer_window& other) const {
    return elements.data() == other.elements.data() && elements.extents() == other.elements.extents();
  }
};

template <class Buffer, class T, int N>
concept buffer_of = requires(Buffer& b) {
  { first_element_of(b) } -> std::convertible_to<T*>;
  { b.get_range() } -> std::same_as<range<at_least_one(N)>>;
};

/// As a parameter: any of the tags, such as `read_only`, by which an accessor's mode is deduced.
struct any_tag {
  template <access_mode Mode, target Target>
  any_tag(mode_target_tag_t<Mode, Target>) {}
};

template <class T, class... Args>
struct deduced {
  static constexpr access_mode mode = std::is_const_v<T> ? access_mode::read : access_mode::read_write;
  static constexpr target where = target::device;
};
template <class T, class First, class... Rest>
struct deduced<T, First, Rest...> : deduced<T, Rest...> {};
template <class T, access_mode Mode, target Target, class... Rest>
struct deduced<T, mode_target_tag_t<Mode, Target>, Rest...> {
  static constexpr access_mode mode = Mode;
  static constexpr target where = Target;
};

/// Waits for the commands that conflict with such an access, and holds later ones back until the result is let go.
std::shared_ptr<void> hold_for_host(buffer_state& buffer, bool writes);

/// The members that `accessor` and `host_accessor` share.
template <class Self, class T, int Dimensions, access_mode Mode>
class buffer_access : public element_access<Self, accessed_type<T, Mode>, Dimensions,
                                            accessed_reference<T, Mode, access::address_space::global_space>>,
                      public with_properties {
protected:
  static constexpr int rank = at_least_one(Dimensions);
  using element = accessed_type<T, Mode>;

public:
  using buffer_access::element_access::operator=;

  id<rank> get_offset() const { return impl_.offset; }
  friend bool operator==(const Self& a, const Self& b) { return inside::of(a) == inside::of(b); }

protected:
  friend inside;
  friend typename buffer_access::element_access;

  buffer_access() = default;
  buffer_access(const buffer_window<element, rank>& window, const with_properties& properties)
      : with_properties{properties}, impl_{window} {
    if (Mode == access_mode::read && has_property<sycl::property::no_init>()) {
      throw_error(errc::invalid, "an accessor that only reads cannot have no_init");
    }
  }

  template <class Buffer>
  static range<rank> all_of(const Buffer& b) {
    if constexpr (Dimensions == 0) return 1;
    else return b.get_range();
  }

  HEDDLE_FN const heddle::view<element, rank>& elements() const { return impl_.elements; }
  heddle::range<rank> extents() const { return impl_.elements.extents(); }

  buffer_window<element, rank> impl_;
};

}  // namespace detail

// The six constructors from a buffer: with or without a part, its offset and a tag. They delegate to one that takes
// the window and the properties, and then `passed`.
#define HEDDLE_DETAIL_CONSTRUCTOR(Class, part, offset, passed, ...)                                                    \
  template <detail::buffer_of<typename base::element, N> Buffer>                                                       \
  Class(Buffer& b __VA_ARGS__, const property_list& properties = {}) : Class{{b, part, offset}, properties, passed} {} \
  template <detail::buffer_of<typename base::element, N> Buffer>                                                       \
  Class(Buffer& b __VA_ARGS__, detail::any_tag, const property_list& properties = {})                                  \
      : Class{{b, part, offset}, properties, passed} {}
#define HEDDLE_DETAIL_CONSTRUCTORS(Class, passed, ...)                                    \
  HEDDLE_DETAIL_CONSTRUCTOR(Class, base::all_of(b), {}, passed, __VA_ARGS__)              \
  HEDDLE_DETAIL_CONSTRUCTOR(Class, part, {}, passed, __VA_ARGS__, range<base::rank> part) \
  HEDDLE_DETAIL_CONSTRUCTOR(Class, part, offset, passed, __VA_ARGS__, range<base::rank> part, id<base::rank> offset)

template <class T, int N, access_mode Mode, target Target, access::placeholder Placeholder>
class accessor : public detail::buffer_access<accessor<T, N, Mode, Target, Placeholder>, T, N, Mode> {
  static_assert(Target < target::image, "heddle: SYCL's images are not supported");

  using base = typename accessor::buffer_access;
  using window = detail::buffer_window<typename base::element, base::rank>;

public:
  static constexpr access_mode mode = Mode;
  static constexpr access::address_space space =
      Target == target::constant_buffer ? access::address_space::constant_space : access::address_space::global_space;
  template <access::decorated Decorated>
  using accessor_ptr = multi_ptr<typename base::element, space, Decorated>;

  accessor() = default;
  HEDDLE_DETAIL_CONSTRUCTORS(accessor, nullptr, )
  HEDDLE_DETAIL_CONSTRUCTORS(accessor, &cgh, , handler& cgh)

  /// One that only reads, from any other.
  template <class U, access_mode OtherMode, access::placeholder P>
    requires(Mode == access_mode::read && std::same_as<const U, const T>)
  accessor(const accessor<U, N, OtherMode, Target, P>& other) : is_placeholder_{other.is_placeholder()} {
    this->impl_ = detail::inside::of(other);
  }

  using base::operator=;

  bool is_placeholder() const { return is_placeholder_; }

  // These point to the start of the buffer, whatever the accessor's offset.
  auto get_pointer() const noexcept {
    if constexpr (Target == target::host_task) return this->impl_.start;
    else return get_multi_ptr<access::decorated::legacy>();
  }
  template <access::decorated Decorated>
  accessor_ptr<Decorated> get_multi_ptr() const noexcept {
    return accessor_ptr<Decorated>{this->impl_.start};
  }

private:
  accessor(const window& part, const property_list& properties, handler* cgh)
      : base{part, properties}, is_placeholder_{cgh == nullptr} {
    if (cgh != nullptr) cgh->require(*this);
  }

  bool is_placeholder_ = false;
};

template <class T, int N, access_mode Mode>
class host_accessor : public detail::buffer_access<host_accessor<T, N, Mode>, T, N, Mode> {
  using base = typename host_accessor::buffer_access;
  using window = detail::buffer_window<typename base::element, base::rank>;

public:
  host_accessor() = default;
  HEDDLE_DETAIL_CONSTRUCTORS(host_accessor, nullptr, )
  HEDDLE_DETAIL_CONSTRUCTORS(host_accessor, &cgh, , handler& cgh)  // DPC++'s, for a host task

  template <class U, access_mode OtherMode>
    requires(Mode == access_mode::read && std::same_as<const U, const T>)
  host_accessor(const host_accessor<U, N, OtherMode>& other) : hold_{other.hold_} {
    this->impl_ = detail::inside::of(other);
  }

  using base::operator=;

  auto* get_pointer() const noexcept { return this->impl_.start; }

private:
  template <class, int, access_mode>
  friend class host_accessor;

  host_accessor(const window& part, const property_list& properties, handler* cgh) : base{part, properties} {
    if (cgh != nullptr) detail::require_buffer(*cgh, part.buffer, Mode != access_mode::read);
    else hold_ = detail::hold_for_host(*part.buffer, Mode != access_mode::read);
  }

  std::shared_ptr<void> hold_;
};

#undef HEDDLE_DETAIL_CONSTRUCTORS
#undef HEDDLE_DETAIL_CONSTRUCTOR

/// SYCL 1.2.1's host accessor.
template <class T, int N, access_mode Mode, access::placeholder Placeholder>
class accessor<T, N, Mode, target::host_buffer, Placeholder> : public host_accessor<T, N, Mode> {
public:
  using accessor::host_accessor::host_accessor;
  using accessor::host_accessor::operator=;
};

template <class T, int N, class Allocator, class... Args>
accessor(buffer<T, N, Allocator>&, Args&&...) -> accessor<T, N, detail::deduced<T, std::remove_cvref_t<Args>...>::mode,
                                                          detail::deduced<T, std::remove_cvref_t<Args>...>::where>;
template <class T, int N, class Allocator, class... Args>
host_accessor(buffer<T, N, Allocator>&, Args&&...)
    -> host_accessor<T, N, detail::deduced<T, std::remove_cvref_t<Args>...>::mode>;

// Braces around the properties deduce nothing, so those calls need guides of their own.
#define HEDDLE_DETAIL_GUIDES(...)                                                                                 \
  template <class T, int N, class Allocator>                                                                      \
  accessor(buffer<T, N, Allocator>&, handler& __VA_ARGS__, const property_list&) -> accessor<T, N>;               \
  template <class T, int N, class Allocator, access_mode Mode, target Target>                                     \
  accessor(buffer<T, N, Allocator>&, handler& __VA_ARGS__, mode_target_tag_t<Mode, Target>, const property_list&) \
      -> accessor<T, N, Mode, Target>;                                                                            \
  template <class T, int N, class Allocator, access_mode Mode>                                                    \
  host_accessor(buffer<T, N, Allocator>& __VA_ARGS__, mode_tag_t<Mode>, const property_list&)                     \
      -> host_accessor<T, N, Mode>;
HEDDLE_DETAIL_GUIDES()
HEDDLE_DETAIL_GUIDES(, range<N>)
HEDDLE_DETAIL_GUIDES(, range<N>, id<N>)
#undef HEDDLE_DETAIL_GUIDES

}  // namespace sycl
