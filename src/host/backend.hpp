// What a back end's compiled runtime supplies: its devices, queues and events.
#pragma once

#include <chrono>
#include <heddle/host/launch_info.hpp>
#include <optional>

#include "host/fault_log.hpp"
#include "host/milestone.hpp"
#include "host/pool.hpp"

namespace heddle::detail {

namespace profile {
struct track;
}

/// Every allocation is aligned to this.
inline constexpr std::size_t allocation_alignment = 256;

class device_impl {
public:
  device_impl(backend_kind kind, device_info info) : kind{kind}, info{std::move(info)} {}
  virtual ~device_impl() = default;

  virtual std::unique_ptr<queue_impl> make_queue() = 0;
  /// A queue on a user's stream, or null if that is not this device's.
  virtual std::unique_ptr<queue_impl> adopt(void* native);
  /// Whether a GPU back end reaches the host's own cores through it, which the CPU back end does better.
  virtual bool is_host_processor() const { return false; }

  /// Frees memory from `queue_impl::allocate` that no queued work uses any more.
  virtual void free(void* data, memory_kind kind) noexcept = 0;
  /// The bytes of that kind that could still be allocated, as far as is known.
  virtual std::size_t free_memory(memory_kind kind);
  /// Whether `address` is in this device's own memory, which the host cannot touch.
  virtual bool holds(const void* /*address*/) { return false; }

  // The vendor's pool for `memory_kind::device`, if `queue_impl::release_in_order` uses one.
  virtual std::size_t vendor_cache() { return 0; }
  virtual void limit_vendor_cache(std::size_t /*bytes*/) {}
  virtual void trim_vendor_cache() {}

  pool& pool_of(memory_kind memory) { return pools_[static_cast<int>(memory)]; }
  std::span<pool> pools() { return pools_; }

  const backend_kind kind;
  const device_info info;

private:
  pool pools_[3]{{*this, memory_kind::device}, {*this, memory_kind::pinned}, {*this, memory_kind::managed}};
};

class event_impl {
public:
  virtual ~event_impl() = default;

  virtual void wait() = 0;
  virtual bool is_complete() = 0;
  /// `wait` for a thread that belongs to a vendor's runtime, and so must not run queued work meanwhile.
  virtual void wait_idly() { wait(); }
  /// For two complete events from `record_time` on one device.
  virtual double seconds_since(event_impl& start) {
    return std::chrono::duration<double>{*host_time - *start.host_time}.count();
  }

  /// For a CPU's event, the GPUs' events that come before it.
  std::vector<std::shared_ptr<event_impl>> gpu_prerequisites;
  const device_impl* timed_on = nullptr;
  std::shared_ptr<std::chrono::steady_clock::time_point> host_time;  ///< unless the device has a clock of its own
};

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

  /// The end of the work submitted so far, as cheaply as it can be marked. Null if that work is known to be done.
  std::shared_ptr<milestone> mark();
  // `record` or `record_time`, and `finish`, which also settle the marks.
  std::shared_ptr<event_impl> record_and_note(bool timed);
  void finish_and_note();

  /// The stream, or a pointer to the sycl::queue.
  virtual void* native() { return nullptr; }
  /// Whether work is now recorded into a graph, and not run.
  virtual bool is_capturing() { return false; }
  /// Throws errc::invalid_operation then.
  void require_not_capturing(const char* operation);
  /// Meanwhile, device memory that the graph allocates and frees each time it runs.
  virtual void* allocate_in_graph(std::size_t /*bytes*/) { return nullptr; }
  virtual void release_in_graph(void* /*data*/) noexcept {}

  device_impl& device;
  const std::uint64_t id;  ///< from 1, and never used again
  const std::shared_ptr<fault_log> faults = std::make_shared<fault_log>();
  const std::shared_ptr<queue_link> link = std::make_shared<queue_link>(*this);
  std::shared_ptr<profile::track> track;  ///< null unless a profiler listens

protected:
  /// The back end's part of `submit`. It runs the task through `faults->run`.
  virtual void push(std::unique_ptr<task> work) = 0;

private:
  next_milestone next_milestone_;
};

/// Makes a back end's queue one that users may hold: known to the profile, and safe to let go anywhere.
std::shared_ptr<queue_impl> open_queue(std::unique_ptr<queue_impl> q);

/// The GPU whose own memory holds `address`, or null for host memory. It asks only those that have had a queue,
/// and not `except`.
device_impl* holder_of(const void* address, const device_impl* except = nullptr);
std::size_t physical_host_memory();

/// The product of `extents` and `unit`, unless it is beyond what a pointer difference holds.
inline std::optional<std::size_t> checked_size(const any_range& extents, std::size_t unit = 1) {
  bool overflow = false;
  for (int d = 0; d < 3; ++d) {
    if (extents.extents[d] == 0) return 0;
    overflow = __builtin_mul_overflow(unit, extents.extents[d], &unit) || overflow;
  }
  return overflow || unit > PTRDIFF_MAX ? std::nullopt : std::optional{unit};
}

/// Throws errc::out_of_memory if the size of that buffer or table overflows.
std::size_t bytes_to_allocate(const char* what, const any_range& extents, std::size_t element_size);

// Each back end's devices, which are never destroyed: static objects may use them at exit. A missing driver gives none.
device_impl& cpu_device();
std::vector<device_impl*> cuda_devices();
std::vector<device_impl*> hip_devices();
std::vector<device_impl*> sycl_devices();

/// heddle::check sets this before the program starts, to offer its own device in place of all others.
inline device_impl& (*sole_device)() = nullptr;

}  // namespace heddle::detail
