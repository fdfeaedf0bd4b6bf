#pragma once

#include <algorithm>
#include <cstring>
#include <sycl/host/handler.hpp>

namespace sycl {

template <class T>
using buffer_allocator = std::allocator<T>;

template <class T, int N = 1, access_mode Mode = std::is_const_v<T> ? access_mode::read : access_mode::read_write,
          target Target = target::device, access::placeholder = access::placeholder::false_t>
class accessor;
template <class T, int N = 1, access_mode Mode = std::is_const_v<T> ? access_mode::read : access_mode::read_write>
class host_accessor;

namespace detail {

/// The host's memory that a buffer starts from.
struct initial_data {
  const void* data = nullptr;
  bool is_writable = false;  ///< whether the buffer's end writes back to it
  std::shared_ptr<const void> owner{};
};

std::shared_ptr<buffer_state> make_buffer(const heddle::detail::any_range& extents, std::size_t element_bytes,
                                          std::size_t alignment, initial_data from, const property_list& properties);
/// Its memory, which is allocated at the first call.
std::byte* data_of(buffer_state& buffer);
void set_write_back(buffer_state& buffer, bool enabled);
/// Replaces the place that the buffer's end writes back to. An empty function writes nowhere.
void set_final_data(buffer_state& buffer, std::function<void(const std::byte*)> write);

/// Throws errc::invalid unless the part lies inside the whole and, if it must, is contiguous there.
void require_part(const heddle::detail::any_range& part, const heddle::detail::any_range& offset,
                  const heddle::detail::any_range& whole, bool contiguous);

template <int N>
void require_part(const id<N>& offset, const range<N>& part, const range<N>& whole, bool contiguous) {
  using native = heddle::range<N>;
  require_part(tuple_cast<native>(part), tuple_cast<native>(offset), tuple_cast<native>(whole), contiguous);
}

template <class Container, class T>
concept container_of = requires(Container& c) {
  { std::data(c) } -> std::convertible_to<const T*>;
  std::size(c);
};

template <class T>
concept allocator = requires(T& a) { a.allocate(1); };

}  // namespace detail

/// The memory comes from heddle or is the host's own. The allocator is only kept, for `get_allocator`.
template <class T, int N = 1, class Allocator = buffer_allocator<std::remove_const_t<T>>>
class buffer : public detail::handle<detail::buffer_state>, public detail::with_properties {
  using element = std::remove_const_t<T>;

public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;
  using allocator_type = Allocator;

  // Each of these also takes an allocator, before the properties.
#define HEDDLE_DETAIL_CONSTRUCTOR(head, initial, extents, ...)                               \
  head buffer(__VA_ARGS__, const property_list& properties = {})                             \
      : buffer{detail::initial_data(initial), extents, properties, Allocator{}} {}           \
  head buffer(__VA_ARGS__, const Allocator& allocator, const property_list& properties = {}) \
      : buffer{detail::initial_data(initial), extents, properties, allocator} {}
  HEDDLE_DETAIL_CONSTRUCTOR(, , extents, const range<N>& extents)
  HEDDLE_DETAIL_CONSTRUCTOR(, in_place(data), extents, element* data, const range<N>& extents)
  HEDDLE_DETAIL_CONSTRUCTOR(, in_place(data), extents, const element* data, const range<N>& extents)
  HEDDLE_DETAIL_CONSTRUCTOR(, in_place(data.get(), data), extents, const std::shared_ptr<T>& data,
                            const range<N>& extents)
  HEDDLE_DETAIL_CONSTRUCTOR(, in_place(data.get(), data), extents, const std::shared_ptr<T[]>& data,
                            const range<N>& extents)
  HEDDLE_DETAIL_CONSTRUCTOR(template <detail::container_of<T> Container>, in_place(std::data(data)), std::size(data),
                            Container& data)
#undef HEDDLE_DETAIL_CONSTRUCTOR

  template <std::input_iterator Iterator>
  buffer(Iterator first, Iterator last, const property_list& properties = {})
      : buffer{first, last, Allocator{}, properties} {}
  template <std::input_iterator Iterator>
  buffer(Iterator first, Iterator last, const Allocator& allocator, const property_list& properties = {})
      : buffer{std::vector<element>(first, last), properties, allocator} {}

  /// A sub-buffer. Commands depend on it as on the whole.
  buffer(buffer& whole, const id<N>& offset, const range<N>& extents) : buffer{whole} {
    if (whole.is_sub_buffer_) detail::throw_error(errc::invalid, "a sub-buffer cannot have sub-buffers");
    detail::require_part(offset, extents, whole.extents_, true);
    extents_ = extents;
    first_byte_ = detail::row_major(offset, whole.extents_) * sizeof(T);
    is_sub_buffer_ = true;
  }

  range<N> get_range() const { return extents_; }
  std::size_t size() const noexcept { return extents_.size(); }
  std::size_t byte_size() const noexcept { return size() * sizeof(T); }
  std::size_t get_count() const { return size(); }
  std::size_t get_size() const { return byte_size(); }
  Allocator get_allocator() const { return allocator_; }
  bool is_sub_buffer() const { return is_sub_buffer_; }

  template <access_mode Mode = std::is_const_v<T> ? access_mode::read : access_mode::read_write,
            target Target = target::device>
  accessor<T, N, Mode, Target> get_access(handler& cgh) {
    return {*this, cgh};
  }
  template <access_mode Mode = access_mode::read_write, target Target = target::device>
  accessor<T, N, Mode, Target> get_access(handler& cgh, range<N> part, id<N> offset = {}) {
    return {*this, cgh, part, offset};
  }
  template <access_mode Mode>
  accessor<T, N, Mode, target::host_buffer> get_access() {
    return {*this};
  }
  template <access_mode Mode>
  accessor<T, N, Mode, target::host_buffer> get_access(range<N> part, id<N> offset = {}) {
    return {*this, part, offset};
  }
  template <class... Args>
  auto get_access(Args&&... args) {
    return accessor(*this, args...);
  }
  template <class... Args>
  auto get_host_access(Args&&... args) {
    return host_accessor(*this, args...);
  }

  void set_write_back(bool enabled = true) { detail::set_write_back(*impl_, enabled); }

  /// `destination` is an output iterator, a weak or shared pointer, or null.
  template <class Destination = std::nullptr_t>
  void set_final_data(Destination destination = nullptr) {
    if constexpr (std::is_null_pointer_v<Destination>) {
      detail::set_final_data(*impl_, nullptr);
    } else if constexpr (requires { typename Destination::weak_type; }) {
      set_final_data(typename Destination::weak_type{destination});
    } else {
      detail::set_final_data(*impl_, [destination, first = first_byte_, count = size()](const std::byte* data) {
        const auto* const elements = reinterpret_cast<const T*>(data + first);
        if constexpr (requires { destination.lock(); }) {
          if (const auto owner = destination.lock())
            std::memcpy(static_cast<void*>(owner.get()), elements, count * sizeof(T));
        } else if constexpr (std::is_pointer_v<Destination>) {
          if (destination != nullptr && destination != elements) std::copy_n(elements, count, destination);
        } else {
          std::copy_n(elements, count, destination);
        }
      });
    }
  }

  template <class U, int M>
  auto reinterpret(range<M> extents) const {
    if (extents.size() * sizeof(U) != byte_size()) {
      detail::throw_error(errc::invalid, "a reinterpreted buffer must have the same size in bytes");
    }
    using rebound = typename std::allocator_traits<Allocator>::template rebind_alloc<std::remove_const_t<U>>;
    return buffer<U, M, rebound>{extents, *this};
  }
  template <class U, int M = N>
    requires(M == 1 || (M == N && sizeof(U) == sizeof(T)))
  auto reinterpret() const {
    if constexpr (M == 1) return reinterpret<U>(range<1>{byte_size() / sizeof(U)});
    else return reinterpret<U>(extents_);
  }

  friend bool operator==(const buffer& a, const buffer& b) {
    return a.impl_ == b.impl_ && a.first_byte_ == b.first_byte_ && a.extents_ == b.extents_;
  }

  /// For accessors.
  friend T* first_element_of(const buffer& b) {
    return reinterpret_cast<T*>(detail::data_of(*b.impl_) + b.first_byte_);
  }

private:
  template <class, int, class>
  friend class buffer;

  template <class U>
  static detail::initial_data in_place(U* data, std::shared_ptr<const void> owner = {}) {
    return {data, !std::is_const_v<U> && !std::is_const_v<T>, std::move(owner)};
  }

  buffer(detail::initial_data from, const range<N>& extents, const property_list& properties,
         const Allocator& allocator)
      : handle{detail::make_buffer(detail::tuple_cast<heddle::range<N>>(extents), sizeof(T), alignof(T),
                                   std::move(from), properties)},
        with_properties{properties},
        extents_{extents},
        allocator_{allocator} {}

  buffer(const std::vector<element>& elements, const property_list& properties, const Allocator& allocator)
      : buffer{detail::initial_data{}, elements.size(), properties, allocator} {
    std::uninitialized_copy(elements.begin(), elements.end(), const_cast<element*>(first_element_of(*this)));
  }

  template <class U, int M, class OtherAllocator>
  buffer(const range<N>& extents, const buffer<U, M, OtherAllocator>& other)
      : handle{other},
        with_properties{other},
        extents_{extents},
        first_byte_{other.first_byte_},
        is_sub_buffer_{other.is_sub_buffer_},
        allocator_(other.allocator_) {}

  range<N> extents_;
  std::size_t first_byte_ = 0;
  bool is_sub_buffer_ = false;
  [[no_unique_address]] Allocator allocator_;
};

template <std::input_iterator Iterator>
buffer(Iterator, Iterator, const property_list& = {}) -> buffer<std::iter_value_t<Iterator>>;
template <std::input_iterator Iterator, detail::allocator Allocator>
buffer(Iterator, Iterator, Allocator, const property_list& = {}) -> buffer<std::iter_value_t<Iterator>, 1, Allocator>;
template <class T, int N>
buffer(const T*, const range<N>&, const property_list& = {}) -> buffer<T, N>;
template <class T, int N, detail::allocator Allocator>
buffer(const T*, const range<N>&, Allocator, const property_list& = {}) -> buffer<T, N, Allocator>;
template <class Container>
  requires detail::container_of<Container, typename Container::value_type>
buffer(Container&, const property_list& = {}) -> buffer<typename Container::value_type>;
template <class Container, detail::allocator Allocator>
buffer(Container&, Allocator, const property_list& = {}) -> buffer<typename Container::value_type, 1, Allocator>;

}  // namespace sycl

template <class T, int N, class Allocator>  // NOLINTNEXTLINE(bugprone-std-namespace-modification)
struct std::hash<sycl::buffer<T, N, Allocator>> : sycl::detail::handle_hash {};
