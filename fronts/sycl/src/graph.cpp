// A graph's nodes are submissions that are never scheduled. Their `after` lists are its edges.
#include <set>
#include <sycl/ext/oneapi/experimental/graph.hpp>

#include "scheduler.hpp"

namespace sycl::detail {

struct graph_builder {
  graph_builder() = default;
  graph_builder(const graph_builder&) = delete;
  graph_builder& operator=(const graph_builder&) = delete;
  /// The edges may form a cycle, or a chain too long for the stack to destroy.
  ~graph_builder() {
    for (const command_group& node : nodes) node.command->after.clear();
  }

  void add(const command_group& group);

  std::vector<command_group> nodes;
  /// Queues refer to this weakly, so its end is that of all recording.
  std::shared_ptr<graph_recording> recording;
};

struct graph_recording {
  graph_builder* graph;
  std::shared_ptr<submission> last;
};

namespace {

bool conflict(const command_group& a, const command_group& b) {
  for (const auto& [buffer, writes] : a.buffers) {
    for (const auto& [other, other_writes] : b.buffers) {
      if (buffer == other && (writes || other_writes)) return true;
    }
  }
  return false;
}

}  // namespace

void graph_builder::add(const command_group& group) {
  for (const auto& earlier : group.command->after) {
    if (!earlier->is_node)
      throw_error(errc::invalid, "a graph's node cannot depend on an event from outside the graph");
  }
  for (std::size_t i = 0; !group.buffers.empty() && i < nodes.size(); ++i) {
    if (conflict(nodes[i], group)) group.command->after.push_back(nodes[i].command);
  }
  group.command->is_node = group.command->is_dispatched = true;
  nodes.push_back(group);
}

bool record(queue_state& queue, const command_group& group) {
  for (const auto& earlier : group.command->after) {  // such a dependency draws its queue into the recording
    if (!earlier->recording.expired()) queue.recording = earlier->recording;
  }
  const auto recording = queue.recording.lock();
  if (!recording) return false;
  if (recording->last) group.command->after.push_back(recording->last);
  recording->graph->add(group);
  recording->last = group.command;
  group.command->recording = recording;
  return true;
}

}  // namespace sycl::detail

namespace sycl::ext::oneapi::experimental {

using sycl::detail::inside;

command_graph<>::command_graph(const context&, const device&, const property_list&)
    : handle{std::make_shared<sycl::detail::graph_builder>()} {}

node command_graph<>::add_erased(void (*call)(void*, handler&), void* describe, const std::vector<node>& after) {
  sycl::detail::command_group group;
  auto cgh = inside::make<handler>(group);
  call(describe, cgh);
  for (const node& earlier : after) group.command->after.push_back(inside::of(earlier));
  impl_->add(group);
  return inside::make<node>(group.command);
}

void command_graph<>::make_edge(const node& first, const node& second) {
  inside::of(second)->after.push_back(inside::of(first));
}

void command_graph<>::begin_recording(const queue& q, const property_list&) {
  if (!impl_->recording) {
    const auto last = impl_->nodes.empty() ? nullptr : impl_->nodes.back().command;
    impl_->recording =
        std::make_shared<sycl::detail::graph_recording>(sycl::detail::graph_recording{impl_.get(), last});
  }
  const auto current = inside::of(q)->recording.lock();
  if (current && current != impl_->recording)
    sycl::detail::throw_error(errc::invalid, "this queue records another graph");
  inside::of(q)->recording = impl_->recording;
}

void command_graph<>::begin_recording(const std::vector<queue>& queues, const property_list&) {
  for (const queue& q : queues) begin_recording(q);
}

void command_graph<>::end_recording(const queue& q) { inside::of(q)->recording.reset(); }

void command_graph<>::end_recording(const std::vector<queue>& queues) {
  for (const queue& q : queues) end_recording(q);
}

void command_graph<>::end_recording() { impl_->recording.reset(); }

/// Each round takes the nodes whose predecessors are all in place. Unless `make_edge` led backwards, one is enough.
command_graph<graph_state::executable> command_graph<>::finalize(const property_list&) const {
  const auto graph = std::make_shared<sycl::detail::executable_graph>();
  std::set<std::shared_ptr<sycl::detail::submission>> placed;
  const auto is_placed = [&](const auto& command) { return placed.contains(command); };
  while (placed.size() < impl_->nodes.size()) {
    const std::size_t before = placed.size();
    for (const sycl::detail::command_group& node : impl_->nodes) {
      if (is_placed(node.command) || !std::ranges::all_of(node.command->after, is_placed)) continue;
      placed.insert(node.command);
      graph->nodes.push_back(node.command);
      graph->buffers.insert(graph->buffers.end(), node.buffers.begin(), node.buffers.end());
    }
    if (placed.size() == before) {
      sycl::detail::throw_error(errc::invalid, "this graph has a cycle, or an edge from another graph's node");
    }
  }
  return inside::make<command_graph<graph_state::executable>>(graph);
}

}  // namespace sycl::ext::oneapi::experimental
