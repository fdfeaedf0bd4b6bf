// The checked device. Its queues are the CPU's, with a record of what is ordered after what.
#include "backend/check/device.hpp"

#include "backend/check/host_copies.hpp"
#include "backend/check/kernel_run.hpp"
#include "backend/check/settings.hpp"
#include "backend/cpu/queue/transfers.hpp"
#include "host/backend.hpp"
#include "host/graph_impl.hpp"

namespace heddle::detail::check {
namespace {

class checked_event final : public event_impl {
public:
  checked_event(std::shared_ptr<event_impl> inner, clock done) : inner{std::move(inner)}, done{std::move(done)} {}

  void wait() override {
    const checker_scope scope;
    inner->wait();
    note_complete();
    check_logged_accesses_soon();
  }
  bool is_complete() override {
    const checker_scope scope;
    const bool complete = inner->is_complete();
    if (complete) note_complete();
    return complete;
  }

  const std::shared_ptr<event_impl> inner;
  const clock done;

private:
  void note_complete() {
    host_order::get().has_waited(done);
    host_copies::get().forget_settled();
  }
};

/// One side of a copy or fill.
struct transfer_side {
  pitched_memory memory;
  block_size size;
  access_kind kind;
  std::shared_ptr<host_copies::use> on_host = {};

  std::size_t rows() const { return size.rows * size.planes; }
  std::uintptr_t row(std::size_t index) const { return address_of(memory.row(index / size.rows, index % size.rows)); }

  bool is_allowed(monitor& watch) const {
    for (std::size_t i = 0; i < rows() && !on_host; ++i) {
      if (watch.check({row(i), size.row_bytes, kind}) == monitor::outcome::refused) return false;
    }
    return true;
  }
};

/// Runs a host task as an agent of its own, whichever thread it is on.
[[gnu::noinline]] void run_host_task(std::unique_ptr<task> work, operation& op, fault_log& faults) {
  const checker_scope scope;
  host_agent agent{{}, std::nullopt, HEDDLE_CALLER};
  host_order::get().start_task(agent, op);
  host_agent* const thread = std::exchange(this_agent, &agent);
  task_writes writes;
  task_writes* const outer_writes = std::exchange(running_task_writes, &writes);
  {
    const checker_scope program{false};
    faults.run(std::move(work));
  }
  running_task_writes = outer_writes;
  this_agent = thread;
  host_order::get().end_task(agent, op);
}

class checked_queue final : public queue_impl {
public:
  using queue_impl::queue_impl;
  ~checked_queue() override {
    const checker_scope scope;
    if (!inside_task()) checked_queue::finish();
    inner_.reset();
  }

  void* allocate(std::size_t bytes, memory_kind kind) override {
    const checker_scope scope;
    block* const b = arena::get().try_allocate(bytes);
    if (b == nullptr) return nullptr;
    b->kind = kind;
    b->made_at = host_trace();
    b->faults = faults;
    return pointer_to(b->begin);
  }

  bool release_in_order(void* data, memory_kind) noexcept override {
    try {
      transfer("release", {}, [b = arena::owner(address_of(data))](const operation& op, monitor& watch) {
        watch.check_release(*b);
        b->released_at = op.submitted_at;
        arena::get().release(*b);
      });
    } catch (const error&) {  // NOLINT(bugprone-empty-catch): a forked child can queue nothing, so its memory stays
    }
    return true;
  }

  void copy(const pitched_memory& to, const pitched_memory& from, const block_size& size) override {
    const transfer_side source{from, size, plain_read}, destination{to, size, plain_write};
    transfer("copy", {source, destination}, [=](const operation&, monitor&) {
      for (std::size_t i = 0; i < source.rows(); ++i)
        arena::copy_written(destination.row(i), source.row(i), size.row_bytes);
      cpu::make_copy(to, from, size)->run();
    });
  }

  void fill(const pitched_memory& to, const block_size& size, const void* value, std::size_t value_bytes) override {
    transfer("fill", {{to, size, plain_write}},
             [work = cpu::make_fill(to, size, value, value_bytes)](const operation&, monitor&) { work->run(); });
  }

  void launch(std::shared_ptr<const kernel> k) {
    const checker_scope scope;
    const std::lock_guard lock{mutex_};
    const bool is_flat = k->work.form == kernel_form::flat;
    operation op = next(k->work.signature, is_flat ? operation::actors::flat_items : operation::actors::groups, true);
    enqueue(std::move(op), [k = std::move(k)](operation& started) { kernel_run{*k, started}.run(); });
  }

  std::shared_ptr<event_impl> record() override {
    const checker_scope scope;
    const std::lock_guard lock{mutex_};
    return std::make_shared<checked_event>(inner_->record(), follows_);
  }

  void wait_for(const std::shared_ptr<event_impl>& event) override {
    const auto& checked = static_cast<const checked_event&>(*event);
    const checker_scope scope;
    const std::lock_guard lock{mutex_};
    follows_ |= checked.done;
    inner_->wait_for(checked.inner);
  }

  void finish() override { record()->wait(); }

private:
  /// The checker's own tasks come here from `enqueue`, and all others are the program's.
  void push(std::unique_ptr<task> work) override {
    if (inside_checker) {
      return inner_->submit(make_task([log = faults, work = std::move(work)]() mutable {
        const checker_scope scope;
        log->run(std::move(work));
      }));
    }
    const checker_scope scope;
    const std::lock_guard lock{mutex_};
    inner_->submit(
        make_task([log = faults, work = std::move(work), op = next("", operation::actors::host, false)]() mutable {
          run_host_task(std::move(work), op, *log);
        }));
  }

  /// An operation with its place in the order. `mutex_` is held until it is queued.
  operation next(const char* name, operation::actors done_by, bool may_race_with_host) {
    operation op;
    op.name = name;
    op.done_by = done_by;
    if (done_by != operation::actors::host) op.submitted_at = host_access_trace();
    op.faults = faults;
    op.at = {id, ++submitted_};
    host_order::get().submit(op, follows_, may_race_with_host);
    return op;
  }

  /// Has `f(operation)` run while no other operation does.
  template <class F>
  void enqueue(operation op, F f) {
    const char* const name = op.name;
    auto work = [log = faults, op = std::move(op), f = std::move(f)]() mutable {
      timeline& time = timeline::get();
      const std::lock_guard alone{time.mutex};
      try {
        const bool is_last = host_order::get().start(op);
        check_logged_accesses();
        f(time.begin(std::move(op), is_last));
        check_logged_accesses();
      } catch (...) {
        log->add({errc::backend_failure, current_exception_text()});
      }
    };
    submit(make_task(std::move(work), name));
  }

  /// Work of the queue's own, which counts as one item. `f(operation, monitor)` runs if its `sides` are in order.
  template <class F>
  void transfer(const char* name, std::vector<transfer_side> sides, F f) {
    const checker_scope scope;
    const std::lock_guard lock{mutex_};
    operation op = next(name, operation::actors::queue, !sides.empty());
    for (transfer_side& side : sides) side.on_host = host_copies::get().add(op, side.memory, side.size, side.kind);
    enqueue(std::move(op), [sides = std::move(sides), f = std::move(f)](operation& started) {
      monitor watch{started};
      watch.order.start_group(1);
      if (std::ranges::all_of(sides, [&](const transfer_side& side) { return side.is_allowed(watch); }))
        f(started, watch);
      for (const transfer_side& side : sides) host_copies::get().finish(started, side.on_host);
    });
  }

  std::mutex mutex_;
  std::unique_ptr<queue_impl> inner_ = cpu_device().make_queue();
  std::uint64_t submitted_ = 0;
  clock follows_;
};

device_info checked_info() {
  device_info info = cpu_device().info;
  info.name += " (checked)";
  info.default_sub_group_size = settings::get().width;
  return info;
}

std::uintptr_t the_checker = 0;

class checker final : public device_impl {
public:
  checker() : device_impl{{.name = "check", .may_cache_blocks = false}, checked_info()} {
    start_reporting();
    __atomic_store_n(&the_checker, address_of(this), __ATOMIC_RELAXED);
  }

  std::unique_ptr<queue_impl> make_queue() override {
    const checker_scope scope;
    return std::make_unique<checked_queue>(*this);
  }
  void free(void* data, memory_kind kind) noexcept override { checked_queue{*this}.release_in_order(data, kind); }
};

}  // namespace

device_impl& checked_device() {
  static auto* const instance = new checker;
  return *instance;
}

bool is_allocators(const volatile void* lock) {
  return address_of(lock) - __atomic_load_n(&the_checker, __ATOMIC_RELAXED) < sizeof(checker);
}

void submit(const queue& q, std::unique_ptr<kernel> launch) {
  const auto step = [k = std::shared_ptr<const kernel>{std::move(launch)}](queue_impl& on) {
    static_cast<checked_queue&>(on).launch(k);
  };
  if (const auto graph = access::impl(q)->open_step_list()) graph->add(step);
  else step(*access::impl(q));
}

std::uint32_t default_width() { return settings::get().width; }

}  // namespace heddle::detail::check
