// One launch as it runs: its groups one after another on one thread, their items as the CPU back end's fibers.
#pragma once

#include <heddle/backend/check/runtime.hpp>
#include <optional>
#include <random>

#include "backend/check/monitor.hpp"

namespace heddle::detail::check {

class kernel_run;

/// The launch whose own code this thread is in. Null in host code, and in the checker, which shares inline functions
/// of the standard library with the instrumented program.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local kernel_run* running = nullptr;

/// Sets `running` for its life.
class running_as {
public:
  explicit running_as(kernel_run* run) : before_{std::exchange(running, run)} {}
  running_as(const running_as&) = delete;
  running_as& operator=(const running_as&) = delete;
  ~running_as() { running = before_; }

  kernel_run* operator->() const { return before_; }

private:
  kernel_run* before_;
};

struct address_range {
  std::uintptr_t begin = 0;
  std::size_t bytes = 0;

  bool holds(std::uintptr_t address) const { return address - begin < bytes; }
};

/// All members but `run` act for the running item. `caller` is a return address in its code.
class kernel_run : cpu::item_group_state {
public:
  kernel_run(const kernel& launch, operation& op, fault_log& faults);

  void run();

  // Memory, in accesses.cpp.

  /// Whether an address is in a stack frame that the item may read, or write. `frame` is the hook's own.
  bool is_own(std::uintptr_t address, std::uintptr_t frame, bool writes) const {
    return address >= frame && address < (writes ? item_->loop_frames : item_->frames);
  }
  void touch(std::uintptr_t address, std::size_t bytes, access_kind kind, std::uintptr_t caller);
  void check_alignment(std::uintptr_t address, std::size_t bytes, access_kind kind, std::uintptr_t caller);
  /// An atomic operation is a read, a write, or the one and then the other.
  void atomic_read(std::uintptr_t address, std::size_t bytes, memory_order order, std::uintptr_t caller);
  void atomic_write(std::uintptr_t address, std::size_t bytes, memory_order order, bool has_read,
                    std::uintptr_t caller);
  /// Ends an atomic operation that left its object as it was, or `changed` it.
  void end_atomic(std::uintptr_t address, bool changed, std::uintptr_t caller);
  void scope_next_atomic(memory_scope scope) { scope_ = std::min(scope, memory_scope::device); }
  void fence(memory_order order, memory_scope scope) { monitor_.order.fence(item_->id, order, scope); }
  void note_outside_view(address_range element, std::size_t index, std::size_t extent);
  void note_private(address_range object);
  std::byte* local_argument(std::size_t offset, std::size_t bytes);
  pending_copy start_copy(const group_copy& copy, std::uintptr_t caller);

  // Control, in meetings.cpp.

  /// Where the checker calls the kernel from is no part of a path.
  void enter_function(std::uintptr_t caller) {
    item_->path = paths_.number({item_->path != 0 ? caller : 0, item_->path, 0});
  }
  void leave_function() { item_->path = paths_[item_->path].caller; }
  void note_uniform(const char* what, std::uint64_t bits) { item_->uniforms.emplace_back(what, bits); }
  void attend(const attendance& at, std::uintptr_t caller);
  void wait_for_copies(std::uint32_t ticket, std::uintptr_t caller);
  std::uint64_t active_lanes(call_site site);
  void require_between_loops(bool of_group, const char* operation, std::uintptr_t caller);
  void run_nested(nesting body, void (*f)(const void*), const void* argument, std::uintptr_t caller);

private:
  struct item_state {
    std::uint32_t id = 0;
    std::uint32_t slot = 0;  ///< its place in the order of starting, which is what the scheduler knows it by
    std::uint32_t path = 0;
    std::uintptr_t frames = 0;       ///< its stack frames lie below this,
    std::uintptr_t loop_frames = 0;  ///< and those of the loop body that it is in below this
    nesting inside = nesting::group;
    std::vector<address_range> privates;  ///< outside that body, but its to write
    std::uint32_t copies = 0;

    // Copies, as a report may come when the item's stack is gone.
    std::optional<attendance> waits_at;
    cpu::collective_call meeting{};
    std::uint32_t waiting_path = 0;
    std::vector<std::pair<const char*, std::uint64_t>> uniforms;
  };

  /// An element that was indexed outside its view, for the item's next few accesses.
  struct stray_element {
    address_range element;
    std::size_t index = 0, extent = 0;
    int accesses_left = 0;
  };

  struct started_copy {
    group_copy arguments;
    tick time;
    std::uint32_t item, path;
  };

  void run_groups();
  void start_group(std::size_t group);
  static void run_slot(cpu::item_group_state& self, std::uint32_t slot);
  static void run_slots(const cpu::assignment& next);
  void switch_to(item_state& item);
  /// Abandons the kernel, as a fault on a GPU does, after a report.
  [[noreturn]] void stop();

  memory_access access_by_item(std::uintptr_t address, std::size_t bytes, access_kind kind,
                               std::uintptr_t caller) const;
  void touch_outside_arena(const memory_access& a);

  static void finish_meeting(const void* self, void* const*, std::uint32_t);
  /// The members of the meeting that `item` is at, by rank.
  const std::vector<item_state*>& members_with(const item_state& item);
  void check_agreement(const item_state& one, const item_state& other);
  void synchronise(const item_state& member);
  note describe(const item_state& item, const std::string& did, std::uint32_t path) const;
  note describe_waiting(const item_state& item) const;
  void report_stuck_items();

  const kernel& kernel_;
  operation& op_;
  fault_log& faults_;
  monitor monitor_;
  path_table& paths_ = kernel_paths();
  std::optional<std::mt19937_64> shuffler_;
  bool stopped_ = false;

  std::vector<item_state> items_;
  std::vector<std::uint32_t> item_in_slot_;
  item_state* item_ = nullptr;
  bool computes_for_all_ = false;  ///< the item is computing a collective, from the stacks of all members
  std::vector<item_state*> members_;
  std::vector<void*> records_;

  std::vector<std::pair<std::size_t, block*>> local_arguments_;  ///< by offset
  std::vector<started_copy> copies_;
  stray_element stray_;
  memory_scope scope_ = memory_scope::device;
  std::uintptr_t polled_ = 0;
  std::uint32_t polls_ = 0;
  /// Held back to the end, because a kernel that throws touches the heap on its way out.
  std::vector<finding> host_accesses_;
  std::vector<address_range> constants_;
  std::uintptr_t mapped_page_ = 0;
};

}  // namespace heddle::detail::check
