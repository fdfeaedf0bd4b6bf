// The checked device. Its queues are the CPU's, with a record of what is ordered after what.
#include "backend/check/device.hpp"

#include <atomic>

#include "backend/check/kernel_run.hpp"
#include "backend/check/settings.hpp"
#include "backend/cpu/queue/transfers.hpp"
#include "host/text.hpp"

namespace heddle::detail::check {
namespace {

/// Whether this thread's accesses to the arena are the checker's own.
constinit thread_local bool inside_operation = false;

/// What all queues share.
struct shared_state {
  static shared_state& get() {
    static auto* const instance = new shared_state;
    return *instance;
  }

  /// A wait in any thread counts for all, as the checker does not see how threads synchronise.
  void host_has_seen(const clock& done) {
    const std::lock_guard lock{submitting};
    seen_by_host |= done;
  }

  std::mutex submitting;  ///< guards the clocks, of queues too
  clock seen_by_host;
  std::atomic<std::uint64_t> queues{0};
  std::atomic<std::size_t> waiting_operations{0};
  std::mutex executing;  ///< guards the timeline and the shadow
};

class checked_event final : public event_impl {
public:
  checked_event(std::shared_ptr<event_impl> inner, clock done) : inner{std::move(inner)}, done{std::move(done)} {}

  void wait() override {
    inner->wait();
    shared_state::get().host_has_seen(done);
  }
  bool is_complete() override {
    const bool complete = inner->is_complete();
    if (complete) shared_state::get().host_has_seen(done);
    return complete;
  }

  const std::shared_ptr<event_impl> inner;
  const clock done;
};

/// Checks each row of one side of a copy or fill, unless it is the host's.
bool check_rows(monitor& watch, const pitched_memory& side, const block_size& size, access_kind kind) {
  for (std::size_t row = 0; row < size.rows * size.planes && arena::contains(address_of(side.data)); ++row) {
    const std::uintptr_t address = address_of(side.row(row / size.rows, row % size.rows));
    if (!watch.check({.address = address, .bytes = size.row_bytes, .kind = kind, .may_be_unwritten = true}))
      return false;
  }
  return true;
}

/// What was uninitialised at the source of a copy is so at its destination.
void copy_unwritten(const pitched_memory& to, const pitched_memory& from, const block_size& size) {
  if (!arena::contains(address_of(to.data)) || !arena::contains(address_of(from.data))) return;
  if (arena::owner(address_of(from.data))->kind != memory_kind::device) return;
  for (std::size_t row = 0; row < size.rows * size.planes; ++row) {
    const std::uintptr_t source = address_of(from.row(row / size.rows, row % size.rows));
    const std::uintptr_t destination = address_of(to.row(row / size.rows, row % size.rows));
    for (std::size_t i = 0; i < size.row_bytes; ++i) {
      if ((arena::state(source + i).written >> (source + i) % arena::word_bytes & 1) != 0) continue;
      arena::state(destination + i).written &= ~(1U << (destination + i) % arena::word_bytes) & 0xFU;
    }
  }
}

class checked_queue final : public queue_impl {
public:
  using queue_impl::queue_impl;
  ~checked_queue() override {
    if (!inside_task()) checked_queue::finish();
  }

  void* allocate(std::size_t bytes, memory_kind kind) override {
    block* const b = arena::get().allocate(bytes);
    if (b == nullptr) return nullptr;
    b->kind = kind;
    b->made_at = host_trace();
    b->faults = faults;
    return pointer_to(b->begin);
  }

  bool release_in_order(void* data, memory_kind) noexcept override {
    try {
      transfer("release", [b = arena::owner(address_of(data)), where = host_trace()](monitor& watch) {
        watch.check_release(*b);
        b->released_at = where;
        arena::get().release(*b);
      });
    } catch (const error&) {  // NOLINT(bugprone-empty-catch): a forked child can queue nothing, so its memory stays
    }
    return true;
  }

  void copy(const pitched_memory& to, const pitched_memory& from, const block_size& size) override {
    transfer("copy", [=](monitor& watch) {
      if (!check_rows(watch, from, size, plain_read) || !check_rows(watch, to, size, plain_write)) return;
      copy_unwritten(to, from, size);
      cpu::make_copy(to, from, size)->run();
    });
  }

  void fill(const pitched_memory& to, const block_size& size, const void* value, std::size_t value_bytes) override {
    transfer("fill", [=, work = cpu::make_fill(to, size, value, value_bytes)](monitor& watch) {
      if (check_rows(watch, to, size, plain_write)) work->run();
    });
  }

  void launch(std::unique_ptr<kernel> k) {
    const kernel::plan work = k->work;
    enqueue(work.signature, work.form == kernel_form::flat ? operation::actors::flat_items : operation::actors::groups,
            [k = std::move(k)](operation& op, fault_log& log) { kernel_run{*k, op, log}.run(); });
  }

  std::shared_ptr<event_impl> record() override {
    const std::lock_guard lock{shared_.submitting};
    return std::make_shared<checked_event>(inner_->record(), follows_);
  }

  void wait_for(const std::shared_ptr<event_impl>& event) override {
    const auto& checked = static_cast<const checked_event&>(*event);
    const std::lock_guard lock{shared_.submitting};
    follows_ |= checked.done;
    inner_->wait_for(checked.inner);
  }

  void finish() override { record()->wait(); }

private:
  void push(std::unique_ptr<task> work) override {
    inner_->submit(make_task([log = faults, work = std::move(work)]() mutable { log->run(std::move(work)); }));
  }

  /// Gives `f(operation, fault log)` its place in the order, and has it run while no other operation does.
  template <class F>
  void enqueue(const char* name, operation::actors done_by, F f) {
    operation op;
    op.name = name;
    op.done_by = done_by;
    op.submitted_at = host_trace();
    op.queue = id_;
    const std::lock_guard lock{shared_.submitting};
    op.number = ++submitted_;
    op.host_had_seen = shared_.seen_by_host;
    op.follows = (follows_ |= shared_.seen_by_host) |= {id_, op.number};
    ++shared_.waiting_operations;
    auto work = [&shared = shared_, log = faults, op = std::move(op), f = std::move(f)]() mutable {
      const std::lock_guard alone{shared.executing};
      inside_operation = true;
      try {
        f(timeline::get().begin(std::move(op), --shared.waiting_operations == 0), *log);
      } catch (...) {
        log->add({errc::backend_failure, current_exception_text()});
      }
      inside_operation = false;
    };
    submit(make_task(std::move(work), name));
  }

  /// Work of the queue's own, which counts as one item.
  template <class F>
  void transfer(const char* name, F f) {
    enqueue(name, operation::actors::queue, [f = std::move(f)](operation& op, fault_log& log) {
      monitor watch{op, log};
      watch.order.start_group(1);
      f(watch);
    });
  }

  shared_state& shared_ = shared_state::get();
  std::unique_ptr<queue_impl> inner_ = cpu_device().make_queue();
  std::uint64_t id_ = shared_.queues++;
  std::uint64_t submitted_ = 0;
  clock follows_;
};

device_info checked_info() {
  device_info info = cpu_device().info;
  info.name += " (checked)";
  info.default_sub_group_size = settings::get().width;
  return info;
}

class checker final : public device_impl {
public:
  checker() : device_impl{{.name = "check", .may_cache_blocks = false}, checked_info()} {}

  std::unique_ptr<queue_impl> make_queue() override { return std::make_unique<checked_queue>(*this); }
  void free(void* data, memory_kind kind) noexcept override { checked_queue{*this}.release_in_order(data, kind); }
};

}  // namespace

device_impl& checked_device() {
  static auto* const instance = new checker;
  return *instance;
}

void check_host_access(std::uintptr_t address, std::size_t bytes, access_kind kind, std::uintptr_t caller) {
  if (inside_operation) return;
  const block* const b = arena::owner(address);
  if (b == nullptr) return;
  const rule* const broken = !b->holds(address, bytes)        ? &rules::outside_memory
                             : b->is_released                 ? &rules::released
                             : b->kind == memory_kind::device ? &rules::device_memory
                                                              : nullptr;
  // A loop over a buffer is one fault, and not one for each element.
  constinit thread_local std::pair<const block*, std::uintptr_t> last_reported{};
  if (broken == nullptr || std::exchange(last_reported, {b, caller}) == std::pair{b, caller}) return;
  const error fault = report({broken, {{kind.name(), host_trace()}}, b->describe(address, bytes)}, {"host code", {}});
  if (const auto log = b->faults.lock()) log->add(fault);
}

void submit(const queue& q, std::unique_ptr<kernel> launch) {
  static_cast<checked_queue&>(*access::impl(q)).launch(std::move(launch));
}

std::uint32_t default_width() { return settings::get().width; }

}  // namespace heddle::detail::check
