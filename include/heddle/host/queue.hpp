#pragma once

#include <heddle/core/grid.hpp>
#include <heddle/core/registry.hpp>
#include <heddle/host/error.hpp>
#include <heddle/host/event.hpp>
#include <heddle/host/graph.hpp>
#include <heddle/host/region.hpp>
#include <heddle/host/room_for.hpp>
#include <heddle/host/task.hpp>

namespace heddle {

/// What one kernel can have on one device.
struct kernel_limits {
  std::uint32_t max_group_size = 0;  ///< items, as its registers and any `fixed<>` size allow
  /// How many groups of the size asked about the whole device runs at once: the size for a persistent grid. It is 0 if
  /// the kernel cannot have such a group, and no promise that they all start together. For a `cooperative` grid it is
  /// the most groups that a launch may have.
  std::size_t resident_groups = 0;
};

class device_size;

namespace detail {

/// launch/ specialises it, so that files which launch nothing can do with this header.
template <class Backends, kernel_form Form, class = void>
struct launcher {
  static_assert(never<Backends>, "heddle: a file that launches kernels must include <heddle/heddle.hpp>");
  static void launch(const auto&...);
  static kernel_limits limits(const auto&...);
};

/// The same for algorithm/.
template <class Backends, class = void>
struct reducer {
  static_assert(never<Backends>, "heddle: a file that calls parallel_reduce must include <heddle/algorithm.hpp>");
  static void launch(const auto&...);
};

/// It comes with `device_size`.
template <class Backends>
struct counted_launcher;

/// A container other than a buffer specialises it, with the `download` and the `copy` that it offers.
template <class Container>
struct transfer_traits {};

/// Parameters that catch what is written in place of a grid. `{4, 64}` is no grid: to `parallel_for` it is a range.
struct not_a_grid {
  template <class... Parts>
  not_a_grid(const Parts&...) {
    static_assert(never<Parts...>,
                  "heddle: this launch takes a grid: write heddle::grid{group_count, group_size}, or "
                  "heddle::cover(extent, group_size)");
  }
};
struct braced_grid : not_a_grid {
  template <class Count, std::size_t... Extents, class... Options>
  braced_grid(const Count& count, fixed_size<Extents...>, Options...) : not_a_grid{count} {}
};

}  // namespace detail

/// Runs work on one device, in order and asynchronously. Copies share the queue, and any thread may submit.
class queue {
public:
  /// A new queue on the best device present, or on the one that HEDDLE_DEVICE names.
  queue();
  explicit queue(const device& d);
  // Moving copies, so that no queue is ever empty.
  queue(const queue&) = default;
  queue& operator=(const queue&) = default;
  ~queue();

  device get_device() const;
  bool operator==(const queue&) const = default;

  /// Blocks until all work submitted so far has run, then throws its faults, if any. The queue stays usable.
  void wait() const;
  /// Marks the end of the work submitted so far.
  event record() const;
  event record(detail::timed_tag) const;
  /// Holds later work back until `e`, from any queue, is complete.
  void wait_for(const event& e) const;

  /// Records the launches, copies, fills and algorithms that `f()` submits to this queue, and runs none of them.
  /// Buffers that `f` makes live as long as the graph. A wait, an event or a host task throws errc::invalid_operation
  /// there.
  template <std::invocable F>
  [[nodiscard]] graph capture(F&& f) const {
    detail::function_task submit_work{[&f] { f(); }, nullptr};
    return capture_work(submit_work);
  }
  /// Queues the work of a graph of this device, after its last launch on any queue.
  void launch(const graph& g) const;

  /// Runs `f()` on the host in its turn. It may own buffers, but must not use a queue or a GPU's runtime.
  template <std::invocable F>
  void host_task(F f) const {
    submit(detail::make_task(std::move(f), "host task"));
  }

  /// The flat form: `kernel(id, args...)` for each position of `extent`: a number, a range or `{rows, columns}`.
  template <class Backends = detail::compiled_backends, class Kernel, class... Args>
  void parallel_for(const range<1>& extent, const Kernel& kernel, Args&&... args) const {
    detail::launcher<Backends, detail::kernel_form::flat>::launch(*this, extent, kernel, args...);
  }
  template <class Backends = detail::compiled_backends, class Kernel, class... Args>
  void parallel_for(const range<2>& extent, const Kernel& kernel, Args&&... args) const {
    detail::launcher<Backends, detail::kernel_form::flat>::launch(*this, extent, kernel, args...);
  }
  template <class Backends = detail::compiled_backends, class Kernel, class... Args>
  void parallel_for(const range<3>& extent, const Kernel& kernel, Args&&... args) const {
    detail::launcher<Backends, detail::kernel_form::flat>::launch(*this, extent, kernel, args...);
  }

  template <class Backends = detail::compiled_backends, std::same_as<device_size> Size, class Kernel, class... Args>
  void parallel_for(const Size& extent, const Kernel& kernel, Args&&... args) const {
    detail::counted_launcher<Backends>::launch(*this, extent, kernel, args...);
  }

  /// The flat form for a kernel that returns a value. Sets `out[0]` to `init` and all those values combined, in
  /// row-major order. `op` need only be associative, and `heddle::reproducible` may follow the kernel's arguments.
#define HEDDLE_DETAIL_REDUCE_OVER(Extent, ...)                                                              \
  template <class Backends = detail::compiled_backends, __VA_ARGS__, class Op, class Kernel, class... Args> \
  void parallel_reduce(const Extent& extent, Out&& out, const detail::value_of<Out>& init, const Op& op,    \
                       const Kernel& kernel, Args&&... args) const {                                        \
    detail::reducer<Backends>::launch(*this, extent, out, init, op, kernel, args...);                       \
  }
  HEDDLE_DETAIL_REDUCE_OVER(range<1>, detail::memory Out)
  HEDDLE_DETAIL_REDUCE_OVER(range<2>, detail::memory Out)
  HEDDLE_DETAIL_REDUCE_OVER(range<3>, detail::memory Out)
  HEDDLE_DETAIL_REDUCE_OVER(Size, std::same_as<device_size> Size, detail::memory Out)
#undef HEDDLE_DETAIL_REDUCE_OVER

  /// The item form: `kernel(item, args...)` for each item of each group.
  template <class Backends = detail::compiled_backends, class... Shape, class Kernel, class... Args>
  void parallel_for(const grid<Shape...>& groups, const Kernel& kernel, Args&&... args) const {
    detail::launcher<Backends, detail::kernel_form::item>::launch(*this, groups, kernel, args...);
  }

  /// The group form: `kernel(group, args...)` for each group.
  template <class Backends = detail::compiled_backends, class... Shape, class Kernel, class... Args>
  void parallel_for_work_group(const grid<Shape...>& groups, const Kernel& kernel, Args&&... args) const {
    detail::launcher<Backends, detail::kernel_form::group>::launch(*this, groups, kernel, args...);
  }

  template <class Out, class... Rest>
    requires(!detail::memory<Out>)
  void parallel_reduce(const auto&, Out&&, const Rest&...) const {
    static_assert(detail::never<Out>,
                  "heddle: parallel_reduce leaves its result on the device: give it a buffer of one element after the "
                  "range, and download that");
  }

  // These two only refuse what is not a grid.
  template <class... Rest>
  void parallel_for(detail::braced_grid, const Rest&...) const {}
  template <class... Rest>
  void parallel_for_work_group(detail::not_a_grid, const Rest&...) const {}

  /// The limits of the kernel that `parallel_for` would launch for these arguments. The count of groups is ignored.
  template <class Backends = detail::compiled_backends, class... Shape, class Kernel, class... Args>
  kernel_limits limits_for(const grid<Shape...>& groups, const Kernel& kernel, Args&&... args) const {
    return detail::launcher<Backends, detail::kernel_form::item>::limits(*this, groups, kernel, args...);
  }

  /// The same for `parallel_for_work_group`.
  template <class Backends = detail::compiled_backends, class... Shape, class Kernel, class... Args>
  kernel_limits limits_for_work_group(const grid<Shape...>& groups, const Kernel& kernel, Args&&... args) const {
    return detail::launcher<Backends, detail::kernel_form::group>::limits(*this, groups, kernel, args...);
  }

  /// Queues a copy between buffers, views and host ranges of matching extents, on any devices. They must not overlap.
  /// A host range matches any extents of its size, and must live until the copy has run. For a temporary
  /// container as the source, the call therefore waits as `upload` does.
  template <detail::memory Destination, detail::memory Source>
  void copy(Destination&& destination, Source&& source) const {
    static_assert(detail::writable_memory<Destination>,
                  "heddle: copy cannot write to const memory: the destination comes first");
    static_assert(std::same_as<detail::value_of<Destination>, detail::value_of<Source>>,
                  "heddle: copy needs the same element type on both sides");
    static_assert(concepts::device_copyable<detail::value_of<Destination>>,
                  "heddle: copy needs trivially copyable elements");
    static_assert(!detail::temporary_container<Destination>, "heddle: the destination of copy is a temporary");
    const detail::region to = detail::region_of(destination), from = detail::region_of(source);
    if constexpr (detail::temporary_container<Source>) upload_region(to, from);
    else copy_region(to, from);
  }

  template <class Container>
    requires requires { &detail::transfer_traits<Container>::copy; }
  void copy(Container& destination, const Container& source) const {
    detail::transfer_traits<Container>::copy(*this, destination, source);
  }

  /// Queues setting every element to `value`.
  template <detail::writable_memory Destination>
    requires concepts::device_copyable<detail::value_of<Destination>>
  void fill(Destination&& destination, const detail::value_of<Destination>& value) const {
    static_assert(!detail::temporary_container<Destination>, "heddle: the destination of fill is a temporary");
    if constexpr (detail::host_range<Destination>) {
#ifdef HEDDLE_DETAIL_CHECKED  // which finds host code's races with a fill, but not with a host task
      if (const detail::region to = detail::region_of(destination); !detail::check::is_device_memory(to.data))
        return fill_region(to, &value);
#endif
      host_task([elements = detail::view_of(destination), value] {
        for (auto& element : elements) element = value;
      });
    } else {
      fill_region(detail::region_of(destination), &value);
    }
  }

  /// A new buffer that holds `source`, which the caller may change as soon as this returns. It waits for the queue's
  /// earlier work, but leaves the faults for `wait()`.
  template <detail::memory Source>
  auto upload(const Source& source) const {
    const auto from = detail::view_of(source);
    buffer<detail::value_of<const Source>, from.dimensions> result{*this, from.extents()};
    upload_region(detail::region_of(result), detail::region_of(source));
    return result;
  }

  /// The same for a range that is not contiguous, by way of a copy on the host.
  template <class Source>
    requires detail::scattered_range<const Source>
  auto upload(const Source& source) const {
    using T = typename std::iterator_traits<decltype(std::begin(source))>::value_type;  // see without_cv
    const auto gathered = std::make_unique<T[]>(std::size(source));
    T* next = gathered.get();
    for (const auto& element : source) *next++ = element;
    return upload(view{gathered.get(), std::size(source)});
  }

  template <class T>
  auto upload(std::initializer_list<T> elements) const {
    static_assert(!(std::is_class_v<T> && std::input_iterator<T>),
                  "heddle: upload takes no pair of iterators: pass std::span{first, last}");
    return upload(view{elements.begin(), elements.size()});
  }

  /// Waits as `wait()` does, and gives the elements in row-major order.
  template <detail::buffer_or_view Source>
  auto download(const Source& source) const {
    using T = detail::value_of<const Source>;
    if constexpr (std::same_as<T, bool>) {  // std::vector<bool> has no array to copy into
      const auto flags = std::make_unique<bool[]>(source.size());
      download_region(flags.get(), detail::region_of(source));
      return std::vector<bool>(flags.get(), flags.get() + source.size());
    } else {
      std::vector<T> result = detail::room_for<T>(source.size());
      download_region(result.data(), detail::region_of(source));
      return result;
    }
  }

  template <class Container>
    requires requires { &detail::transfer_traits<Container>::download; }
  auto download(const Container& source) const {
    return detail::transfer_traits<Container>::download(*this, source);
  }

  /// Lends a host range or a view to this queue's kernels until the result is destroyed: in place where the device
  /// reaches that memory, and otherwise as a copy, which goes back at the end unless the elements are const.
  template <class Memory>
    requires detail::host_range<Memory> || detail::is_view<std::remove_cvref_t<Memory>>
  [[nodiscard]] auto borrow(Memory&& memory) const {
    static_assert(!detail::temporary_container<Memory>, "heddle: a temporary would not outlive its loan: q.upload it");
    return lend(detail::view_of(memory));
  }

private:
  /// It deduces the view's type, as nvcc 12.0 garbles a `decltype` of it.
  template <class T, int N>
  borrowed<T, N> lend(view<T, N> memory) const {
    return borrowed<T, N>{*this, memory};
  }

  friend detail::access;
  explicit queue(std::shared_ptr<detail::queue_impl> impl);

  void submit(std::unique_ptr<detail::task> work) const;
  graph capture_work(detail::task& submit_work) const;
  void copy_region(const detail::region& destination, const detail::region& source) const;
  void fill_region(const detail::region& destination, const void* value) const;
  void upload_region(const detail::region& destination, const detail::region& source) const;
  void download_region(void* destination, const detail::region& source) const;

  std::shared_ptr<detail::queue_impl> impl_;
};

}  // namespace heddle
