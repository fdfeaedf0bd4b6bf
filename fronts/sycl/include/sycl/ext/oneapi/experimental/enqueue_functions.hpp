// sycl_ext_oneapi_enqueue_functions: the commands of a queue or a handler as free functions, which give no event.
#pragma once

#include <sycl/host/queue.hpp>

#define SYCL_EXT_ONEAPI_ENQUEUE_FUNCTIONS 1

namespace sycl::detail {
template <class T>
concept command_sink = std::same_as<std::remove_cvref_t<T>, queue> || std::same_as<T, handler&>;
}

namespace sycl::ext::oneapi::experimental {

template <class Range, class Properties = empty_properties_t>
struct launch_config {
  launch_config(Range items, Properties properties = {}) : items{items}, properties{properties} {}

  Range items;
  Properties properties;
};

template <std::invocable<handler&> F>
event submit_with_event(const queue& q, F describe) {
  return q.submit(describe);
}
template <std::invocable<handler&> F>
void submit(const queue& q, F describe) {
  q.submit(describe);
}

template <class Name = void, class Kernel>
void single_task(sycl::detail::command_sink auto&& sink, const Kernel& kernel) {
  sink.template single_task<Name>(kernel);
}

// Here the reductions follow the kernel.
#define HEDDLE_DETAIL_LAUNCH(name, Range)                                                              \
  template <class Name = void, int N, class Properties, class Kernel, class... Reductions>             \
  void name(sycl::detail::command_sink auto&& sink, const launch_config<Range<N>, Properties>& config, \
            const Kernel& kernel, const Reductions&... reductions) {                                   \
    sink.template parallel_for<Name>(config.items, config.properties, reductions..., kernel);          \
  }                                                                                                    \
  template <class Name = void, int N, class Kernel, class... Reductions>                               \
  void name(sycl::detail::command_sink auto&& sink, Range<N> items, const Kernel& kernel,              \
            const Reductions&... reductions) {                                                         \
    sink.template parallel_for<Name>(items, reductions..., kernel);                                    \
  }
HEDDLE_DETAIL_LAUNCH(parallel_for, range)
HEDDLE_DETAIL_LAUNCH(nd_launch, nd_range)
#undef HEDDLE_DETAIL_LAUNCH

#define HEDDLE_DETAIL_COMMAND(name, member) \
  void name(sycl::detail::command_sink auto&& sink, const auto&... args) { sink.member(args...); }
HEDDLE_DETAIL_COMMAND(memcpy, memcpy)
HEDDLE_DETAIL_COMMAND(memset, memset)
HEDDLE_DETAIL_COMMAND(copy, copy)
HEDDLE_DETAIL_COMMAND(prefetch, prefetch)
HEDDLE_DETAIL_COMMAND(mem_advise, mem_advise)
HEDDLE_DETAIL_COMMAND(execute_graph, ext_oneapi_graph)
#undef HEDDLE_DETAIL_COMMAND

template <class T>
void fill(sycl::detail::command_sink auto&& sink, T* destination, const std::type_identity_t<T>& value,
          std::size_t count) {
  sink.fill(destination, value, count);
}

inline void barrier(const queue& q) { q.ext_oneapi_submit_barrier(); }
inline void barrier(handler& cgh) { cgh.ext_oneapi_barrier(); }
inline void partial_barrier(const queue& q, const std::vector<event>& earlier) { q.ext_oneapi_submit_barrier(earlier); }
inline void partial_barrier(handler& cgh, const std::vector<event>& earlier) { cgh.ext_oneapi_barrier(earlier); }

}  // namespace sycl::ext::oneapi::experimental
