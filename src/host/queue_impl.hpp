// A back end's queue.
#pragma once

#include <functional>
#include <heddle/host/launch_info.hpp>

#include "host/device_impl.hpp"
#include "host/event_impl.hpp"
#include "host/fault_log.hpp"
#include "host/milestone.hpp"
#include "host/overflow_log.hpp"

namespace heddle::detail {

namespace profile {
struct track;
}

/// The size of one or both sides of a copy or fill. It is never empty, and dense memory is a single row.
struct block_size {
  std::size_t row_bytes, rows, planes;

  std::size_t bytes() const { return row_bytes * rows * planes; }
};

struct pitched_memory {
  std::byte* data;
  std::size_t row_pitch, plane_pitch;

  std::byte* row(std::size_t plane, std::size_t row) const { return data + plane * plane_pitch + row * row_pitch; }
};

/// A part of a graph, which queues itself on any queue of the graph's device.
using graph_step = std::function<void(queue_impl&)>;

/// A hold on a queue that does not keep it open.
class queue_link {
public:
  explicit queue_link(queue_impl& q) : queue_{&q} {}

  /// An event after all the queue's work so far, whether it is still open or not. Null if the device is lost.
  std::shared_ptr<event_impl> fence() noexcept;
  /// Whether the queue is closed and its work done.
  bool has_ended();
  /// Calls `f(queue)`, which keeps the queue from closing meanwhile.
  template <class F>
  void if_open(const F& f) {
    const std::lock_guard lock{mutex_};
    if (queue_ != nullptr) f(*queue_);
  }
  void close() noexcept;

private:
  std::mutex mutex_;
  queue_impl* queue_;
  std::shared_ptr<event_impl> end_;
};

/// All members may be called from any thread. The destructor waits for the queued work.
class queue_impl {
public:
  explicit queue_impl(device_impl& device);
  virtual ~queue_impl() = default;

  /// Memory that later work in this queue may use, or null when it has run out. The pool calls it, and caches.
  virtual void* allocate(std::size_t bytes, memory_kind kind) = 0;
  /// Whether that may be memory that earlier work in this queue still uses, as a vendor's pool gives.
  virtual bool allocates_in_order(memory_kind /*kind*/) const { return false; }
  /// Frees memory after the work already queued, if the back end has its own way to; and says whether it has.
  virtual bool release_in_order(void* /*data*/, memory_kind /*kind*/) noexcept { return false; }

  virtual void copy(const pitched_memory& to, const pitched_memory& from, const block_size& size) = 0;
  /// Queues a copy between the memories of two GPUs, if the back end has a way to; and says whether it has.
  virtual bool copy_between(device_impl& /*to_holder*/, const pitched_memory& /*to*/, device_impl& /*from_holder*/,
                            const pitched_memory& /*from*/, const block_size&) {
    return false;
  }
  /// Is done with `value` when it returns.
  virtual void fill(const pitched_memory& to, const block_size& size, const void* value, std::size_t value_bytes) = 0;
  /// Queues host work.
  void submit(std::unique_ptr<task> work);

  virtual std::shared_ptr<event_impl> record() = 0;
  /// An event that knows when it completed. By default a host task reads the clock.
  virtual std::shared_ptr<event_impl> record_time();
  /// An event for the pool, which asks it later whether a block is idle.
  virtual std::shared_ptr<event_impl> fence() { return record(); }
  virtual void wait_for(const std::shared_ptr<event_impl>& event) = 0;
  /// Blocks until the work submitted so far has run.
  virtual void finish() = 0;
  /// A copy to the host and `finish`, if the back end has a faster way for so few bytes; and says whether it has.
  virtual bool read_and_finish(void* /*to*/, const void* /*from*/, std::size_t /*bytes*/) { return false; }
  /// What a user's wait does once the work has run: it tidies up, and throws the faults.
  void conclude_wait();

  /// The end of the work submitted so far, as cheaply as it can be marked. Null if that work is known to be done.
  std::shared_ptr<milestone> mark();
  // `record` or `record_time`, and `finish`, which also settle the marks.
  std::shared_ptr<event_impl> record_and_note(bool timed);
  void finish_and_note();

  /// The stream, or a pointer to the sycl::queue.
  virtual void* native() { return nullptr; }

  /// Records into `graph` what `submit_work` submits.
  void capture(const std::shared_ptr<graph_impl>& graph, task& submit_work);
  /// The graph of that call while it lasts, and otherwise null.
  std::shared_ptr<graph_impl> open_graph();
  bool has_open_graph() const { return has_open_graph_.load(std::memory_order_relaxed); }
  /// The same if the back end does not record for itself. It then adds each launch to the graph as a step.
  std::shared_ptr<graph_impl> open_step_list() {
    return has_open_graph() && !records_itself() ? open_graph() : nullptr;
  }

  /// Whether work is now recorded and not run: by `capture`, or because the user captures the native stream.
  virtual bool is_capturing() { return has_open_graph(); }
  /// Throws errc::invalid_operation then.
  void require_not_capturing(const char* operation);
  /// While the user captures the stream, device memory that the graph allocates and frees each time it runs.
  virtual void* allocate_in_graph(std::size_t /*bytes*/) { return nullptr; }
  virtual void release_in_graph(void* /*data*/) noexcept {}

  device_impl& device;
  const std::uint64_t id;  ///< from 1, and never used again
  const std::shared_ptr<fault_log> faults = std::make_shared<fault_log>();
  overflow_log overflows{device, *faults};
  const std::shared_ptr<queue_link> link = std::make_shared<queue_link>(*this);
  std::shared_ptr<profile::track> track;  ///< null unless a profiler listens

protected:
  /// The back end's part of `submit`. It runs the task through `faults->run`.
  virtual void push(std::unique_ptr<task> work) = 0;

  // A back end with a faster way to replay than step by step records for itself, and gives all of it as one step.
  virtual bool records_itself() const { return false; }
  virtual void begin_capture() {}
  virtual graph_step end_capture() { return {}; }

private:
  next_milestone next_milestone_;
  std::atomic<bool> has_open_graph_{false};
  std::mutex graph_mutex_;
  std::shared_ptr<graph_impl> open_graph_;
};

/// Makes a back end's queue one that users may hold: known to the profile, and safe to let go anywhere.
std::shared_ptr<queue_impl> open_queue(std::unique_ptr<queue_impl> q);

}  // namespace heddle::detail
