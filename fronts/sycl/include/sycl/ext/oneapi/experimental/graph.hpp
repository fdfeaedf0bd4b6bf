// sycl_ext_oneapi_graph: command groups that are described once, and submitted together any number of times.
#pragma once

#include <sycl/host/queue.hpp>

#define SYCL_EXT_ONEAPI_GRAPH 1

namespace sycl::detail {
struct graph_builder;
}

namespace sycl::ext::oneapi::experimental {

enum class graph_state { modifiable, executable };

class node : public sycl::detail::handle<sycl::detail::submission> {
  friend sycl::detail::inside;
  explicit node(std::shared_ptr<sycl::detail::submission> command) : handle{std::move(command)} {}
};

namespace property {
namespace graph {
// These promise what holds here anyway.
struct no_cycle_check : sycl::detail::flag_property<12> {};
struct assume_buffer_outlives_graph : sycl::detail::flag_property<13> {};
}  // namespace graph

namespace node {
struct depends_on {
  template <std::same_as<experimental::node>... Nodes>
  depends_on(const Nodes&... earlier) : nodes{earlier...} {}
  depends_on(std::vector<experimental::node> earlier) : nodes{std::move(earlier)} {}

  std::vector<experimental::node> nodes;
};
}  // namespace node
}  // namespace property

template <graph_state State = graph_state::modifiable>
class command_graph;

template <>
class command_graph<graph_state::executable> : public sycl::detail::handle<const sycl::detail::executable_graph> {
  friend sycl::detail::inside;
  explicit command_graph(std::shared_ptr<const sycl::detail::executable_graph> graph) : handle{std::move(graph)} {}
};

template <>
class command_graph<graph_state::modifiable> : public sycl::detail::handle<sycl::detail::graph_builder> {
public:
  command_graph(const context&, const device&, const property_list& = {});
  explicit command_graph(const queue& q, const property_list& = {}) : command_graph{q.get_context(), device{}} {}

  template <std::invocable<handler&> F>
  node add(F describe, const property::node::depends_on& after = {}) {
    return add_erased([](void* f, handler& cgh) { (*static_cast<F*>(f))(cgh); }, &describe, after.nodes);
  }
  node add(const property::node::depends_on& after = {}) {
    return add([](handler&) {}, after);
  }
  void make_edge(const node& first, const node& second);

  /// Until `end_recording`, what is submitted to the queue becomes a node, after all that were recorded before it.
  void begin_recording(const queue& q, const property_list& = {});
  void begin_recording(const std::vector<queue>& queues, const property_list& = {});
  void end_recording(const queue& q);
  void end_recording(const std::vector<queue>& queues);
  void end_recording();

  /// Throws errc::invalid if the edges form a cycle.
  command_graph<graph_state::executable> finalize(const property_list& = {}) const;

private:
  node add_erased(void (*call)(void*, handler&), void* describe, const std::vector<node>& after);
};

command_graph(const context&, const device&, const property_list& = {}) -> command_graph<>;
command_graph(const queue&, const property_list& = {}) -> command_graph<>;

}  // namespace sycl::ext::oneapi::experimental
