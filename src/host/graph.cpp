// Graphs: their capture, their memory and their launch.
#include <algorithm>
#include <exception>

#include "host/callback.hpp"
#include "host/graph_impl.hpp"
#include "host/text.hpp"

namespace heddle {
namespace detail {
namespace {

/// Returns a block to its pool when the graph and the buffer have both let go of it.
struct shared_block {
  shared_block(std::shared_ptr<queue_impl> q, memory_block block, memory_kind kind)
      : q{std::move(q)}, block{std::move(block)}, kind{kind} {}
  shared_block(const shared_block&) = delete;
  shared_block& operator=(const shared_block&) = delete;
  ~shared_block() {
    outside_callback([q = q, block = block, kind = kind] { q->device.pool_of(kind).release(*q, block); });
  }

  std::shared_ptr<queue_impl> q;
  memory_block block;
  memory_kind kind;
};

}  // namespace

graph_impl::~graph_impl() {
  outside_callback([home = home_, end = end_elsewhere_, steps = std::move(steps_), memory = std::move(memory_)] {
    if (!end || memory.empty()) return;
    try {  // the memory is released in the order of `home`
      if (!home->is_capturing()) home->wait_for(end);
      else if (!inside_task()) end->wait();
    } catch (const error&) {  // NOLINT(bugprone-empty-catch): the device is lost, and its memory with it
    }
  });
}

void graph_impl::add(graph_step step) {
  const std::lock_guard lock{mutex_};
  steps_.push_back(std::move(step));
}

memory_block graph_impl::allocate(std::size_t bytes, memory_kind kind) {
  pool& memory = home_->device.pool_of(kind);
  memory_block block;
  if (home_->allocates_in_order(kind)) {  // the vendor would record the allocation, and not make it
    const std::unique_ptr<queue_impl> aside = home_->device.make_queue();
    block = memory.allocate(*aside, bytes);
    block.earlier_use = nullptr;  // `aside` waits for that as it goes
  } else {
    block = memory.allocate(*home_, bytes);
  }
  keep(block, kind);
  return block;
}

void graph_impl::keep(memory_block& block, memory_kind kind) {
  if (!block.keeper) block.keeper = std::make_shared<shared_block>(home_, block, kind);
  const std::lock_guard lock{mutex_};
  if (std::ranges::find(memory_, block.keeper) == memory_.end()) memory_.push_back(block.keeper);
}

memory_block graph_impl::take_scratch(std::size_t bytes) {
  std::unique_lock lock{mutex_};
  const auto fit = std::ranges::lower_bound(idle_scratch_, bytes, {}, &memory_block::bytes);
  if (fit == idle_scratch_.end()) {
    lock.unlock();
    return allocate(bytes, memory_kind::device);
  }
  memory_block block = std::move(*fit);
  idle_scratch_.erase(fit);
  return block;
}

void graph_impl::return_scratch(const memory_block& block) {
  const std::lock_guard lock{mutex_};
  idle_scratch_.insert(std::ranges::lower_bound(idle_scratch_, block.bytes, {}, &memory_block::bytes), block);
}

void graph_impl::launch(const std::shared_ptr<queue_impl>& q) {
  if (&q->device != &home_->device) {
    throw error{errc::wrong_device,
                concat("a graph that was captured on ", home_->device.info.id, " is launched on ", q->device.info.id)};
  }
  const std::lock_guard lock{mutex_};
  idle_scratch_.clear();
  if (end_elsewhere_) {
    q->wait_for(end_elsewhere_);
  } else if (q != home_) {
    home_->require_not_capturing("the launch of this queue's graph on another");
    q->wait_for(home_->record());
  }
  for (const graph_step& step : steps_) step(*q);
  end_elsewhere_ = q != home_ ? q->record() : nullptr;
}

std::shared_ptr<graph_impl> queue_impl::open_graph() {
  if (!has_open_graph_.load(std::memory_order_relaxed)) return nullptr;
  const std::lock_guard lock{graph_mutex_};
  return open_graph_;
}

void queue_impl::capture(const std::shared_ptr<graph_impl>& graph, task& submit_work) {
  const auto set_open = [&](std::shared_ptr<graph_impl> open) {
    const std::lock_guard lock{graph_mutex_};
    has_open_graph_ = open != nullptr;
    open_graph_ = std::move(open);
  };
  require_not_capturing("another capture");
  // A capturing queue cannot wait for a copy between GPUs. It leaves their list, and catches up as it joins again.
  if (device.traits.has_own_memory) device.queues.remove(*this);
  set_open(graph);  // for longer than the vendor's capture, as other threads go by it
  std::exception_ptr failure;
  const auto note_failure = [&] {
    if (!failure) failure = std::current_exception();  // the first says most
  };
  try {
    begin_capture();
    try {
      submit_work.run();
    } catch (...) {
      note_failure();
    }
    if (graph_step all = end_capture()) graph->add(std::move(all));
  } catch (...) {
    note_failure();
  }
  set_open(nullptr);
  if (device.traits.has_own_memory) device.queues.add(*this);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace detail

graph::graph(std::shared_ptr<detail::graph_impl> impl) : impl_{std::move(impl)} {}

graph queue::capture_work(detail::task& submit_work) const {
  detail::require_outside_task("capture()");
  auto recorded = std::make_shared<detail::graph_impl>(impl_);
  impl_->capture(recorded, submit_work);
  return detail::access::make<graph>(std::move(recorded));
}

void queue::launch(const graph& g) const {
  impl_->require_not_capturing("the launch of a graph");
  if (const auto& recorded = detail::access::impl(g)) recorded->launch(impl_);
}

}  // namespace heddle
