// A GPU's queue: a stream of its vendor's runtime.
#pragma once

#include <bit>
#include <heddle/collective/simt/root_memory.hpp>

#include "backend/gpu/event.hpp"
#include "backend/gpu/fill.hpp"
#include "backend/gpu/graph.hpp"
#include "backend/gpu/grid_parts.hpp"
#include "backend/gpu/kernel.hpp"
#include "backend/gpu/kernel_queue.hpp"
#include "host/callback.hpp"
#include "host/profile.hpp"
#include "host/scratch.hpp"
#include "host/staging.hpp"

namespace heddle::detail::HEDDLE_GPU_NAMESPACE {

// Both hold for all queues, as events carry order, and a capture, from one to another.
inline std::atomic<long> host_tasks_pending{0};
inline std::atomic<bool> user_has_a_stream{false};

class gpu_queue final : public gpu::kernel_queue {
public:
  explicit gpu_queue(gpu_device& d) : kernel_queue{d}, gpu_{d}, is_adopted_{false} {
    if (!has_one_device && !gpu_.index.own_context()) {
      throw error{errc::backend_failure,
                  concat(gpu_.info.id, " cannot be used: it is full, or another process has it alone")};
    }
    stream_ = gpu_.streams.take([&](auto* stream) {
      const device_scope scope{gpu_.index};
      check(HEDDLE_GPU(StreamCreateWithFlags)(stream, HEDDLE_GPU(StreamNonBlocking)), "cannot make a queue");
      gpu_.reader.load();
    });
  }
  gpu_queue(gpu_device& d, HEDDLE_GPU(Stream_t) users) : kernel_queue{d}, gpu_{d}, is_adopted_{true}, stream_{users} {
    user_has_a_stream = true;
  }
  ~gpu_queue() override {
    const device_scope scope{gpu_.index};
    if (gpu_queue::is_capturing()) {  // a wait would spoil the capture, and the stream is not idle
      if (!is_adopted_) ignore(HEDDLE_GPU(StreamDestroy)(stream_));
      return;
    }
    const relaxed_capture relaxed;
    const status s = HEDDLE_GPU(StreamSynchronize)(stream_);
    if (!ignore(s) && is_kernel_fault(s) && !gpu_.fault_is_known.exchange(true)) faults->add(lost_device(s));
    if (!is_adopted_) gpu_.streams.give_back(stream_);
  }

  void* allocate(std::size_t bytes, memory_kind kind) override {
    const device_scope scope{gpu_.index};
    const relaxed_capture relaxed;
    void* data = nullptr;
    status s{};
    if (allocates_in_order(kind)) s = HEDDLE_GPU(MallocFromPoolAsync)(&data, bytes, gpu_.vendor_pool(), stream_);
    else if (kind == memory_kind::device) s = HEDDLE_GPU(Malloc)(&data, bytes);
    else if (gpu_.pins(kind)) s = allocate_pinned(&data, bytes);
    else s = HEDDLE_GPU(MallocManaged)(&data, bytes, HEDDLE_GPU(MemAttachGlobal));
    if (s == out_of_memory) {
      ignore(s);
      return nullptr;
    }
    check(s, "cannot allocate");
    return data;
  }

  bool allocates_in_order(memory_kind kind) const override { return kind == memory_kind::device && gpu_.has_pools; }

  bool release_in_order(void* data, memory_kind kind) noexcept override {
    if (!allocates_in_order(kind) || is_capturing()) return false;
    free_in_stream(data);
    return true;
  }

  void copy(const pitched_memory& to, const pitched_memory& from, const block_size& size) override {
    const device_scope scope{gpu_.index};
    if (is_worth_staging(size) && !is_capturing()) {
      const gpu::location destination = locate(to.data), source = locate(from.data);
      if (source.is_pageable && destination.device >= 0 && stage_to_device(*this, to, from, size)) return;
      if (destination.is_pageable && source.device >= 0 && stage_to_host(*this, to, from, size)) return;
    }
    // The runtime may read pageable memory at the call, before an earlier host task has written it.
    if (host_tasks_pending != 0 && !is_capturing() && locate(from.data).is_pageable) finish();
    const profile::span span{*this, "copy"};
    constexpr auto any_direction = HEDDLE_GPU(MemcpyDefault);
    for (std::size_t plane = 0; plane < size.planes; ++plane) {
      if (size.rows == 1) {
        check(HEDDLE_GPU(MemcpyAsync)(to.row(plane, 0), from.row(plane, 0), size.row_bytes, any_direction, stream_),
              "copy");
      } else {
        check(HEDDLE_GPU(Memcpy2DAsync)(to.row(plane, 0), to.row_pitch, from.row(plane, 0), from.row_pitch,
                                        size.row_bytes, size.rows, any_direction, stream_),
              "copy");
      }
    }
  }

  /// HIP 5 has no peer copy of a block, so each row is a call. Many short ones pass through the host faster.
  bool copy_between(device_impl& to_holder, const pitched_memory& to, device_impl& from_holder,
                    const pitched_memory& from, const block_size& size) override {
    constexpr std::size_t few_rows = 16, long_row = 32 << 10;
    if (size.rows * size.planes > few_rows && size.row_bytes < long_row) return false;
    const device_scope scope{gpu_.index};
    const profile::span span{*this, "copy"};
    const int to_index = static_cast<gpu_device&>(to_holder).index;
    const int from_index = static_cast<gpu_device&>(from_holder).index;
    for (std::size_t plane = 0; plane < size.planes; ++plane) {
      for (std::size_t row = 0; row < size.rows; ++row) {
        check(HEDDLE_GPU(MemcpyPeerAsync)(to.row(plane, row), to_index, from.row(plane, row), from_index,
                                          size.row_bytes, stream_),
              "copy");
      }
    }
    return true;
  }

  void fill(const pitched_memory& to, const block_size& size, const void* value, std::size_t value_bytes) override {
    const device_scope scope{gpu_.index};
    const profile::span span{*this, "fill"};
    fill_block(stream_, to, size, static_cast<const std::byte*>(value), value_bytes);
  }

  void launch(const launch_info& info, gpu::entry_point& entry, std::span<void*> arguments) override {
    const device_scope scope{gpu_.index};
    gpu_kernel& kernel = gpu_kernel::on(gpu_, entry);
    kernel.admit(info);
    if (info.is_cooperative) return launch_cooperative(info, kernel, arguments);
    const profile::span span{*this, info.signature};
    const std::size_t threads = info.group_size.extents.size();
    const auto& [x, y, z] = gpu_.limits.groups;
    const std::array most{std::bit_floor(std::min(x, gpu_.limits.items_along_x / threads)), std::bit_floor(y),
                          std::bit_floor(z)};
    gpu::for_each_part(info.groups.extents, most, [&](gpu::grid_part part, const std::array<std::size_t, 3>& count) {
      arguments[0] = &part;
      const dim3 groups(static_cast<unsigned>(count[0]), static_cast<unsigned>(count[1]),
                        static_cast<unsigned>(count[2]));
      check(kernel.launch(groups, dim3(static_cast<unsigned>(threads)), arguments.data(), info.local_bytes, stream_),
            "cannot launch a kernel");
    });
  }

  kernel_limits limits(const launch_info& info, gpu::entry_point& entry) override {
    const device_scope scope{gpu_.index};
    return gpu_kernel::on(gpu_, entry).limits(info);
  }

  gpu::kernel_needs needs(gpu::entry_point& entry) override {
    const device_scope scope{gpu_.index};
    return gpu_kernel::on(gpu_, entry).needs();
  }

  void with_stream(const char* name, gpu::stream_call call, const void* context) override {
    const device_scope scope{gpu_.index};
    const profile::span span{*this, name};
    // A library such as CUB would take an error that the program has already handled for its own.
    static_cast<void>(HEDDLE_GPU(GetLastError)());
    check(static_cast<status>(call(context, stream_)), "a call of the vendor's library failed");
  }

  std::shared_ptr<event_impl> record() override { return record(false); }
  std::shared_ptr<event_impl> record_time() override { return record(true); }
  std::shared_ptr<event_impl> fence() override {
    if (is_capturing()) return std::make_shared<whole_device_event>(gpu_.index, mark());
    const device_scope scope{gpu_.index};
    auto event = std::make_shared<gpu_event>(gpu_, stream_, false);
    ignore(HEDDLE_GPU(EventRecord)(event->native, stream_));  // a fault is for the user's own calls to throw
    return event;
  }

  void wait_for(const std::shared_ptr<event_impl>& event) override {
    if (const auto* const own = dynamic_cast<gpu_event*>(event.get())) {
      const device_scope scope{gpu_.index};
      return check(HEDDLE_GPU(StreamWaitEvent)(stream_, own->native, 0), "cannot wait for an event");
    }
    if (!event->is_complete()) push(make_task([event] { event->wait_idly(); }));
  }

  void finish() override {
    const device_scope scope{gpu_.index};  // for the null stream, which is the current device's
    const relaxed_capture relaxed;
    check(HEDDLE_GPU(StreamSynchronize)(stream_), "wait");
  }

  bool read_and_finish(void* to, const void* from, std::size_t bytes) override {
    if (track) return false;  // a profile shows the copy
    const device_scope scope{gpu_.index};
    const relaxed_capture relaxed;
    return gpu_.reader.read(to, from, bytes, stream_, [&] { finish(); });
  }

  void* native() override {
    user_has_a_stream = true;
    return stream_;
  }

  bool is_capturing() override {
    if (has_open_graph()) return true;
    if (!user_has_a_stream.load(std::memory_order_relaxed) || inside_callback()) return false;
    const device_scope scope{gpu_.index};
    HEDDLE_GPU(StreamCaptureStatus) state{};
    return ignore(HEDDLE_GPU(StreamIsCapturing)(stream_, &state)) && state != HEDDLE_GPU(StreamCaptureStatusNone);
  }

  void* allocate_in_graph(std::size_t bytes) override {
    if (!gpu_.has_pools) require_not_capturing("an algorithm's scratch memory on this device");
    const device_scope scope{gpu_.index};
    void* data = nullptr;
    check(HEDDLE_GPU(MallocAsync)(&data, bytes, stream_), "cannot add an allocation to the graph");
    return data;
  }
  void release_in_graph(void* data) noexcept override { free_in_stream(data); }

private:
  struct host_call {
    std::unique_ptr<task> work;
    std::shared_ptr<fault_log> faults;

    static void run(void* self) {
      const std::unique_ptr<host_call> call{static_cast<host_call*>(self)};
      run_as_callback(*call->faults, std::move(call->work));
      --host_tasks_pending;
    }
  };

  void launch_cooperative(const launch_info& info, const gpu_kernel& kernel, std::span<void*> arguments) {
    if (!gpu_.captures_cooperative_launches) require_not_capturing("a cooperative launch on this device");
    const range<3>& count = info.groups.extents;
    const scratch_block shared{*this, root_memory::bytes_for(count.size())};
    const profile::span span{*this, info.signature};
    check(HEDDLE_GPU(MemsetAsync)(shared.data(), 0, root_memory::counter_bytes, stream_), "cannot launch a kernel");
    gpu::grid_part whole{{}, {count[2], count[1], count[0]}, shared.data()};
    arguments[0] = &whole;
    const dim3 groups(static_cast<unsigned>(count[2]), static_cast<unsigned>(count[1]),
                      static_cast<unsigned>(count[0]));
    const dim3 items(static_cast<unsigned>(info.group_size.extents.size()));
    check(kernel.launch_cooperative(groups, items, arguments.data(), info.local_bytes, stream_),
          "cannot launch a kernel");
  }

  bool records_itself() const override { return true; }
  void begin_capture() override {
    const device_scope scope{gpu_.index};
    gpu_graph::begin_capture(stream_);
  }
  graph_step end_capture() override {
    const device_scope scope{gpu_.index};
    return [graph = std::make_shared<gpu_graph>(gpu_, stream_)](queue_impl& q) {
      static_cast<gpu_queue&>(q).replay(*graph);
    };
  }
  void replay(const gpu_graph& graph) {
    const device_scope scope{gpu_.index};
    const profile::span span{*this, "graph"};
    check(graph.launch(stream_), "cannot launch a graph");
  }

  void push(std::unique_ptr<task> work) override {
    require_not_capturing("a host task, or a wait for the CPU's event,");  // a graph would run it more than once
    const device_scope scope{gpu_.index};
    auto call = std::make_unique<host_call>(host_call{std::move(work), faults});
    ++host_tasks_pending;  // first, or a task that ran at once could cancel the count of one that still waits
    const status queued = call_on_host<host_call::run>(stream_, call.get());
    if (queued != HEDDLE_GPU(Success)) --host_tasks_pending;
    check(queued, "cannot queue a host task");
    static_cast<void>(call.release());  // NOLINT(bugprone-unused-return-value): `host_call::run` owns it now
  }

  std::shared_ptr<event_impl> record(bool timed) {
    const device_scope scope{gpu_.index};
    auto event = std::make_shared<gpu_event>(gpu_, stream_, timed);
    check(HEDDLE_GPU(EventRecord)(event->native, stream_), "cannot record an event");
    event->is_captured = is_capturing();
    return event;
  }

  void check(status s, const char* action) {
    if (is_kernel_fault(s)) gpu_.fault_is_known = true;
    HEDDLE_GPU_NAMESPACE::check(s, action);
  }

  void free_in_stream(void* data) noexcept {
    const device_scope scope{gpu_.index};
    const relaxed_capture relaxed;
    ignore(HEDDLE_GPU(FreeAsync)(data, stream_));
  }

  gpu_device& gpu_;
  bool is_adopted_;
  HEDDLE_GPU(Stream_t) stream_ {};
};

inline std::unique_ptr<queue_impl> gpu_device::make_queue() { return std::make_unique<gpu_queue>(*this); }

inline std::unique_ptr<queue_impl> gpu_device::adopt(void* stream) {
  if (stream == HEDDLE_GPU(StreamPerThread)) {
    throw error{errc::invalid_argument, "the per-thread stream cannot be a queue, as each thread would have its own"};
  }
  int current = 0;
  check(HEDDLE_GPU(GetDevice)(&current), "cannot tell the current device");
  if (current != index) return nullptr;
  return std::make_unique<gpu_queue>(*this, static_cast<HEDDLE_GPU(Stream_t)>(stream));
}

}  // namespace heddle::detail::HEDDLE_GPU_NAMESPACE
