#pragma once

#include <sycl/host/device.hpp>
#include <sycl/host/handler.hpp>

namespace sycl {
namespace detail {

class queue_state;

/// What a shortcut's command waits for: nothing, an event, or a vector or braced list of them.
struct dependencies {
  dependencies();
  dependencies(const event& one);
  dependencies(const std::vector<event>& several);
  dependencies(std::initializer_list<event> several);
  ~dependencies();

  std::vector<event> events;
};

template <class... Args>
concept no_dependencies = (... && !std::is_convertible_v<Args, dependencies>);

template <class T>
concept device_choice = selector<T> || std::same_as<T, device>;

}  // namespace detail

class queue : public detail::handle<detail::queue_state>,
              public detail::with_properties,
              public detail::variable_copies<queue> {
public:
  explicit queue(const property_list& properties = {});
  explicit queue(const async_handler& handler, const property_list& properties = {});
  template <detail::device_choice Choice>
  explicit queue(const Choice& choice, const property_list& properties = {}) : queue{choice, nullptr, properties} {}
  template <detail::device_choice Choice>
  explicit queue(const Choice& choice, const async_handler& handler, const property_list& properties = {})
      : queue{platform{}.ext_oneapi_get_default_context(), choice, handler, properties} {}
  template <detail::device_choice Choice>
  explicit queue(const context& shared, const Choice& choice, const property_list& properties = {})
      : queue{shared, choice, nullptr, properties} {}
  template <detail::device_choice Choice>
  explicit queue(const context& shared, const Choice& choice, const async_handler& handler,
                 const property_list& properties = {})
      : queue{device{choice}, shared, handler, properties} {}

  backend get_backend() const noexcept { return backend::heddle; }
  context get_context() const;
  device get_device() const { return {}; }
  bool is_host() const { return false; }
  bool is_in_order() const { return has_property<property::queue::in_order>(); }
  template <class Descriptor>
  typename Descriptor::return_type get_info() const {
    if constexpr (std::same_as<Descriptor, info::queue::context>) return get_context();
    else return get_device();
  }

  void wait() const;
  void wait_and_throw() const;
  void throw_asynchronous() const;
  bool ext_oneapi_empty() const;
  /// Commands start unasked.
  void ext_oneapi_prod() const {}

  template <class F>
  event submit(F describe) const {
    return submit_erased([](void* f, handler& cgh) { (*static_cast<F*>(f))(cgh); }, &describe);
  }
  template <class F>
  event submit(F describe, const queue& /*secondary*/) const {
    return submit(std::move(describe));
  }

  // Shortcuts for a command group of one call.

  template <class Name = void, class Kernel>
  event single_task(const Kernel& kernel) const {
    return single_task<Name>(detail::dependencies{}, kernel);
  }
  template <class Name = void, class Kernel>
  event single_task(const detail::dependencies& after, const Kernel& kernel) const {
    return submit_after(after, [&](handler& cgh) { cgh.single_task<Name>(kernel); });
  }

  template <class Name = void, class... Values, class Kernel>
  event single_task(const ext::oneapi::experimental::properties<Values...>&, const Kernel& kernel) const {
    return single_task<Name>(kernel);
  }

#define HEDDLE_DETAIL_PARALLEL_FOR(Items, ...)                                                    \
  template <class Name = void, __VA_ARGS__... Rest>                                               \
    requires detail::no_dependencies<Rest...>                                                     \
  event parallel_for(Items items, const Rest&... rest) const {                                    \
    return submit([&](handler& cgh) { cgh.parallel_for<Name>(items, rest...); });                 \
  }                                                                                               \
  template <class Name = void, __VA_ARGS__... Rest>                                               \
  event parallel_for(Items items, const detail::dependencies& after, const Rest&... rest) const { \
    return submit_after(after, [&](handler& cgh) { cgh.parallel_for<Name>(items, rest...); });    \
  }
  HEDDLE_DETAIL_PARALLEL_FOR(range<1>, class)
  HEDDLE_DETAIL_PARALLEL_FOR(range<2>, class)
  HEDDLE_DETAIL_PARALLEL_FOR(range<3>, class)
  HEDDLE_DETAIL_PARALLEL_FOR(nd_range<N>, int N, class)
#undef HEDDLE_DETAIL_PARALLEL_FOR

  using variable_copies::copy;
  using variable_copies::memcpy;
  event memcpy(void* destination, const void* source, std::size_t bytes, const detail::dependencies& after = {}) const;
  event memset(void* destination, int value, std::size_t bytes, const detail::dependencies& after = {}) const;
  event prefetch(const void* data, std::size_t bytes, const detail::dependencies& after = {}) const;
  event mem_advise(const void* data, std::size_t bytes, int advice, const detail::dependencies& after = {}) const;
  template <class T>
  event copy(const T* source, T* destination, std::size_t count, const detail::dependencies& after = {}) const {
    return memcpy(destination, source, count * sizeof(T), after);
  }
  template <class T>
  event fill(void* destination, const T& value, std::size_t count, const detail::dependencies& after = {}) const {
    return submit_after(after, [&](handler& cgh) { cgh.fill(destination, value, count); });
  }

  // These take placeholder accessors.
  template <class From, class To>
    requires detail::buffer_accessor<From> || detail::buffer_accessor<To>
  event copy(const From& source, const To& destination) const {
    return submit([&](handler& cgh) { cgh.copy(source, destination); });
  }
  template <detail::buffer_accessor To>
  event fill(const To& destination, const typename To::value_type& value) const {
    return submit([&](handler& cgh) { cgh.fill(destination, value); });
  }
  template <detail::buffer_accessor Accessor>
  event update_host(const Accessor& accessor) const {
    return submit([&](handler& cgh) { cgh.update_host(accessor); });
  }

  template <class T>
  event ext_oneapi_copy2d(const T* source, std::size_t source_pitch, T* destination, std::size_t destination_pitch,
                          std::size_t width, std::size_t height, const detail::dependencies& after = {}) const {
    return submit_after(after, [&](handler& cgh) {
      cgh.ext_oneapi_copy2d(source, source_pitch, destination, destination_pitch, width, height);
    });
  }
  template <class T>
  event ext_oneapi_fill2d(void* destination, std::size_t pitch, const T& value, std::size_t width, std::size_t height,
                          const detail::dependencies& after = {}) const {
    return submit_after(after, [&](handler& cgh) { cgh.ext_oneapi_fill2d(destination, pitch, value, width, height); });
  }
  event ext_oneapi_memcpy2d(void* destination, std::size_t destination_pitch, const void* source,
                            std::size_t source_pitch, std::size_t width, std::size_t height,
                            const detail::dependencies& after = {}) const;
  event ext_oneapi_memset2d(void* destination, std::size_t pitch, int value, std::size_t width, std::size_t height,
                            const detail::dependencies& after = {}) const;

  event ext_oneapi_graph(const detail::handle<const detail::executable_graph>& graph,
                         const detail::dependencies& after = {}) const;
  event ext_oneapi_submit_barrier() const;
  event ext_oneapi_submit_barrier(const std::vector<event>& earlier) const;

private:
  friend detail::inside;
  queue(const device&, const context& shared, const async_handler& handler, const property_list& properties);

  event submit_erased(void (*call)(void*, handler&), void* describe) const;

  template <class F>
  event submit_after(const detail::dependencies& after, const F& describe) const {
    return submit([&](handler& cgh) {
      cgh.depends_on(after.events);
      describe(cgh);
    });
  }
};

}  // namespace sycl

template <>
struct std::hash<sycl::queue> : sycl::detail::handle_hash {};
