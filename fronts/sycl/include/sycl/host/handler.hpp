// A command group: what it needs, and its one command.
#pragma once

#include <sycl/host/event.hpp>
#include <sycl/launch/reduction.hpp>
#include <tuple>

namespace sycl {

enum class bundle_state { input, object, executable };
template <bundle_state>
class kernel_bundle;

namespace detail {

class buffer_state;
struct executable_graph;
struct command_group;
struct stream_log;

void require_buffer(handler& cgh, buffer_state* buffer, bool writes);

/// What a command does once its turn has come: it puts work in one of heddle's queues.
class command {
public:
  virtual ~command() = default;
  virtual void enqueue(const heddle::queue& q) const = 0;
};

template <class F>
class command_of final : public command {
public:
  explicit command_of(F f) : f_{std::move(f)} {}
  void enqueue(const heddle::queue& q) const override { f_(q); }

private:
  F f_;
};

/// Rows of bytes, in planes.
using byte_view = heddle::view<std::byte, 3>;

inline byte_view bytes_at(const void* data, std::size_t count) {
  return {static_cast<std::byte*>(const_cast<void*>(data)), {1, 1, count}};
}

template <class T>
heddle::view<T, 3> rows_at(const void* data, std::size_t pitch, std::size_t width, std::size_t height) {
  if (width > pitch) throw_error(errc::invalid, "the rows of this copy or fill are wider than their pitch");
  return {static_cast<T*>(const_cast<void*>(data)), {1, height, width}, {1, height, pitch}};
}

template <class T>
concept buffer_accessor = requires { T::mode; };

template <class T>
concept device_variable = requires(const T& variable) { variable.bytes_at(0, 0); };

/// The copies to and from a device_global, for a queue or a handler. `after` is a queue's events to wait for.
template <class Self>
class variable_copies {
  template <class Variable>
  using unit = std::remove_all_extents_t<typename Variable::element_type>;

public:
  template <device_variable To, class... After>
  auto memcpy(To& to, const void* from, std::size_t bytes = sizeof(To), std::size_t offset = 0, const After&... after) {
    return static_cast<Self&>(*this).memcpy(to.bytes_at(offset, bytes), from, bytes, after...);
  }
  template <device_variable From, class... After>
  auto memcpy(void* to, const From& from, std::size_t bytes = sizeof(From), std::size_t offset = 0,
              const After&... after) {
    return static_cast<Self&>(*this).memcpy(to, static_cast<const void*>(from.bytes_at(offset, bytes)), bytes,
                                            after...);
  }
  template <device_variable To, class... After>
  auto copy(const unit<To>* from, To& to, std::size_t count = sizeof(To) / sizeof(unit<To>), std::size_t first = 0,
            const After&... after) {
    return memcpy(to, from, count * sizeof *from, first * sizeof *from, after...);
  }
  template <device_variable From, class... After>
  auto copy(const From& from, std::remove_const_t<unit<From>>* to,
            std::size_t count = sizeof(From) / sizeof(unit<From>), std::size_t first = 0, const After&... after) {
    return memcpy(to, from, count * sizeof *to, first * sizeof *to, after...);
  }
};

template <std::size_t Bytes>
struct pattern {
  std::byte bytes[Bytes];
};

}  // namespace detail

class handler : public detail::variable_copies<handler> {
public:
  handler(const handler&) = delete;
  handler& operator=(const handler&) = delete;
  ~handler() = default;

  void depends_on(const event& earlier);
  void depends_on(const std::vector<event>& earlier);

  template <detail::buffer_accessor Accessor>
  void require(const Accessor& accessor) {
    detail::require_buffer(*this, detail::inside::of(accessor).buffer, Accessor::mode != access_mode::read);
  }

  template <auto& Id>
  void set_specialization_constant(const detail::constant_type<Id>& value) {
    set_constant(&Id, std::make_shared<detail::constant_type<Id>>(value));
  }
  template <auto& Id>
  detail::constant_type<Id> get_specialization_constant() const {
    return constants().get_specialization_constant<Id>();
  }

  /// A program's kernels are all part of it, so this changes nothing.
  template <bundle_state State>
  void use_kernel_bundle(const kernel_bundle<State>&) {}

  template <class Name = void, class Kernel>
  void single_task(const Kernel& kernel) {
    static_assert(detail::kernel_taking<Kernel>, "heddle: a single task is not mutable, and takes no item");
    const auto once = [kernel](id<1>, [[maybe_unused]] kernel_handler constants) HEDDLE_DETAIL_FLATTEN {
      if constexpr (std::is_invocable_v<const Kernel&>) kernel();
      else if constexpr (detail::kernel_taking<Kernel>) kernel(constants);
    };
    parallel_for<detail::name_or<Name, Kernel>>(range<1>{1}, once);
  }
  template <class Name = void, class... Values, class Kernel>
  void single_task(const ext::oneapi::experimental::properties<Values...>&, const Kernel& kernel) {
    single_task<Name>(kernel);
  }

  // `rest` is a list of properties, if any, then any number of reductions, and then the kernel. Three overloads let a
  // number or braces stand for a range.
  template <class Name = void, class... Rest>
  void parallel_for(range<1> items, const Rest&... rest) {
    launch<Name>(items, rest...);
  }
  template <class Name = void, class... Rest>
  void parallel_for(range<2> items, const Rest&... rest) {
    launch<Name>(items, rest...);
  }
  template <class Name = void, class... Rest>
  void parallel_for(range<3> items, const Rest&... rest) {
    launch<Name>(items, rest...);
  }
  template <class Name = void, int N, class... Rest>
  void parallel_for(nd_range<N> items, const Rest&... rest) {
    launch<Name>(items, rest...);
  }

  template <class Name = void, class Kernel, int N>
  void parallel_for_work_group(range<N> groups, std::type_identity_t<range<N>> size, const Kernel& kernel) {
    const nd_range<N> items{groups * size, size};
    const detail::kernel_resources resources = prepare(items, detail::native_width);
    const detail::hierarchical_kernel<N, Kernel> body{
        on_device(kernel), detail::native_shape<N>{detail::tuple_cast<heddle::range<N>>(size)}, resources};
    set_command([=](const heddle::queue& q) { detail::launch_hierarchical<Name>(q, items, body); });
  }
  /// Its groups have one item.
  template <class Name = void, class Kernel, int N>
  void parallel_for_work_group(range<N> groups, const Kernel& kernel) {
    parallel_for_work_group<Name>(groups, range<N>{} + 1, kernel);
  }

  template <class F>
  void host_task(F&& f) {
    static_assert(std::is_invocable_v<F>, "heddle: interop_handle is not supported: a host task takes no argument");
    if constexpr (std::is_invocable_v<F>) set_host_task(heddle::detail::make_task(static_cast<F&&>(f)));
  }

  using variable_copies::copy;
  using variable_copies::memcpy;
  void memcpy(void* destination, const void* source, std::size_t bytes);
  void memset(void* destination, int value, std::size_t bytes);
  void prefetch(const void*, std::size_t) { memcpy(nullptr, nullptr, 0); }
  void mem_advise(const void*, std::size_t, int) { memcpy(nullptr, nullptr, 0); }

  template <class T>
  void copy(const T* source, T* destination, std::size_t count) {
    memcpy(destination, source, count * sizeof(T));
  }
  template <class T>
  void fill(void* destination, const T& value, std::size_t count) {
    using bits = detail::pattern<sizeof(T)>;
    fill_view(heddle::view{static_cast<bits*>(destination), count}, *reinterpret_cast<const bits*>(&value));
  }

  template <detail::buffer_accessor From, detail::buffer_accessor To>
  void copy(const From& source, const To& destination) {
    copy_bytes(bytes_of(destination), bytes_of(source), nullptr);
  }
  template <detail::buffer_accessor From>
  void copy(const From& source, void* destination) {
    copy_bytes(detail::bytes_at(destination, source.byte_size()), bytes_of(source), nullptr);
  }
  template <detail::buffer_accessor To>
  void copy(const void* source, const To& destination) {
    copy_bytes(bytes_of(destination), detail::bytes_at(source, destination.byte_size()), nullptr);
  }
  template <detail::buffer_accessor From, class T>
  void copy(const From& source, std::shared_ptr<T> destination) {
    copy_bytes(detail::bytes_at(destination.get(), source.byte_size()), bytes_of(source), destination);
  }
  template <class T, detail::buffer_accessor To>
  void copy(std::shared_ptr<T> source, const To& destination) {
    copy_bytes(bytes_of(destination), detail::bytes_at(source.get(), destination.byte_size()), source);
  }
  template <detail::buffer_accessor To>
  void fill(const To& destination, const typename To::value_type& value) {
    require(destination);
    fill_view(detail::inside::of(destination).elements, value);
  }
  template <detail::buffer_accessor Accessor>
  void update_host(const Accessor& accessor) {
    update_host(detail::inside::of(accessor).buffer);
  }

  // Rows of `width` elements, which lie a pitch of elements apart.
  template <class T>
  void ext_oneapi_copy2d(const T* source, std::size_t source_pitch, T* destination, std::size_t destination_pitch,
                         std::size_t width, std::size_t height) {
    ext_oneapi_memcpy2d(destination, destination_pitch * sizeof(T), source, source_pitch * sizeof(T), width * sizeof(T),
                        height);
  }
  template <class T>
  void ext_oneapi_fill2d(void* destination, std::size_t pitch, const T& value, std::size_t width, std::size_t height) {
    using bits = detail::pattern<sizeof(T)>;
    fill_view(detail::rows_at<bits>(destination, pitch, width, height), *reinterpret_cast<const bits*>(&value));
  }
  void ext_oneapi_memcpy2d(void* destination, std::size_t destination_pitch, const void* source,
                           std::size_t source_pitch, std::size_t width, std::size_t height);
  void ext_oneapi_memset2d(void* destination, std::size_t pitch, int value, std::size_t width, std::size_t height);

  void ext_oneapi_graph(const detail::handle<const detail::executable_graph>& graph);

  /// Later commands of the queue wait for all earlier ones.
  void ext_oneapi_barrier();
  /// Later commands of the queue wait for `earlier`.
  void ext_oneapi_barrier(const std::vector<event>& earlier);

private:
  friend detail::inside;
  explicit handler(detail::command_group& group) : impl_{group} {}

  template <class Name, int N, class Kernel>
  void launch(const range<N>& items, const Kernel& kernel) {
    launch_flat<Name>(detail::range_kernel<N, Kernel>{on_device(kernel), items});
  }
  template <class Name, int N, class Kernel>
  void launch(const range<N>& items, const id<N>& offset, const Kernel& kernel) {
    launch_flat<Name>(detail::range_kernel<N, Kernel, true>{on_device(kernel), items, offset});
  }
  template <class Name, int N, class Kernel, bool HasOffset>
  void launch_flat(const detail::range_kernel<N, Kernel, HasOffset>& body) {
    require_no_local_memory();
    set_command([body](const heddle::queue& q) {
      q.parallel_for(detail::tuple_cast<heddle::range<N>>(body.extents), detail::with_name<Name, Kernel>(body));
    });
  }

  template <class Name, int N, class Kernel>
  void launch(const nd_range<N>& items, const Kernel& kernel) {
    set_command([items, body = bind(items, kernel)](const heddle::queue& q) {
      q.parallel_for(detail::grid_of(items, detail::uses_root_sync<Kernel>), detail::with_name<Name, Kernel>(body),
                     detail::local_memory_for(body.resources));
    });
  }

  /// Brings the kernel ahead of the options, so that they can be deduced.
  template <class Name, class Items, class... Rest>
    requires(sizeof...(Rest) > 1)
  void launch(const Items& items, const Rest&... rest) {
    const std::tuple<const Rest&...> all{rest...};
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      launch_with<Name>(items, std::get<sizeof...(I)>(all), std::get<I>(all)...);
    }(std::make_index_sequence<sizeof...(Rest) - 1>{});
  }

  template <class Name, class Items, class Kernel, class... Values, class... Variables>
  void launch_with(const Items& items, const Kernel& kernel, const ext::oneapi::experimental::properties<Values...>&,
                   const Variables&... variables) {
    using described = detail::with_kernel_properties<Kernel, ext::oneapi::experimental::properties<Values...>>;
    launch<detail::name_or<Name, Kernel>>(items, variables..., described{kernel});
  }

  template <class Name, class Items, class Kernel, class... Variables>
  void launch_with(const Items& items, const Kernel& kernel, const Variables&... variables) {
    const detail::reduction_set<std::index_sequence_for<Variables...>, Variables...> set{{variables}...};
    if constexpr (detail::index_tuple<Items>) {
      require_no_local_memory();
      const detail::range_kernel<Items::dimensions, Kernel> body{on_device(kernel), items};
      set_command([=](const heddle::queue& q) { detail::launch_reducing<Name>(q, body, set); });
    } else {
      const auto body = bind<typename Variables::reducer_type...>(items, kernel);
      set_command([=](const heddle::queue& q) { detail::launch_reducing<Name>(q, items, body, set); });
    }
  }

  template <class Kernel>
  detail::device_kernel<Kernel> on_device(const Kernel& kernel) const {
    return {detail::bitwise_copy<Kernel>{kernel}, constants()};
  }

  template <class... Reducers, int N, class Kernel>
  auto bind(const nd_range<N>& items, const Kernel& kernel) {
    auto width = detail::required_width<Kernel, nd_item<N>, Reducers...>();
    const detail::kernel_resources resources = prepare(items, width);
    if constexpr (detail::uses_root_sync<Kernel>) detail::require_root_groups(items.get_group_range().size());
    return detail::nd_range_kernel<N, Kernel, decltype(width)>{on_device(kernel), items.get_offset(), resources, width};
  }

  template <int N>
  detail::kernel_resources prepare(const nd_range<N>& items, std::uint32_t width) {
    return prepare(detail::tuple_cast<heddle::range<N>>(items.get_global_range()),
                   detail::tuple_cast<heddle::range<N>>(items.get_local_range()), width);
  }

  template <class View, class T>
  void fill_view(const View& elements, const T& value) {
    set_command([elements, value](const heddle::queue& q) { q.fill(elements, value); });
  }

  template <class Accessor>
  detail::byte_view bytes_of(const Accessor& accessor) {
    require(accessor);
    return detail::inside::of(accessor).bytes();
  }

  template <class F>
  void set_command(F f) {
    adopt_command(new detail::command_of<F>{std::move(f)});
  }

  /// Throws unless the device can run such a kernel.
  detail::kernel_resources prepare(const heddle::detail::any_range& global, const heddle::detail::any_range& local,
                                   std::uint32_t width);
  void require_no_local_memory() const;
  void set_constant(const void* id, const std::shared_ptr<const void>& value);
  kernel_handler constants() const;
  void update_host(detail::buffer_state* buffer);
  void copy_bytes(const detail::byte_view& to, const detail::byte_view& from, std::shared_ptr<const void> keep_alive);
  void adopt_command(detail::command* command);
  void set_host_task(std::unique_ptr<heddle::detail::task> task);

  detail::command_group& impl_;
};

}  // namespace sycl
