// One launch as it runs: its groups one after another on one thread, their items as the CPU back end's fibers.
#pragma once

#include <heddle/backend/check/runtime.hpp>
#include <random>

#include "backend/check/unwritten.hpp"
#include "backend/cpu/threads/worker.hpp"

namespace heddle::detail::check {

/// All members but `run` act for the running item. `caller` is a return address in its code.
///
/// The checker shares inline functions of the standard library with the instrumented program, so hooks clear `running`
/// before they come here. The inline members call nothing, and need not.
class kernel_run : cpu::item_group_state {
public:
  kernel_run(const kernel& launch, operation& op);

  void run();

  // Memory, in accesses.cpp.

  /// Whether an access outside the arena needs no check. `frame` lies below the item's frames.
  [[gnu::always_inline]] bool is_private(std::uintptr_t address, std::uintptr_t frame, bool writes) const {
    if (address >= frame && address < (writes ? item_->loop_frames : item_->frames)) [[likely]]
      return true;
    return (!writes && (arguments_.holds(address) || sort_keys_.holds(address))) || computes_for_all_;
  }
  /// Checks an aligned access to whole words of the arena, if all is usual. Otherwise `touch` must follow.
  template <bool Writes>
  [[gnu::always_inline]] bool touch_quickly(std::uintptr_t address, std::size_t bytes, bool is_bulk,
                                            std::uintptr_t caller) {
    if (!is_usual_[Writes] || !monitor_.passes_quickly<Writes>(address, bytes, caller, item_->path, item_->id))
      return false;
    unwritten_.log(address, bytes, Writes, is_bulk, caller);
    if (Writes) polls_ = 0;
    return true;
  }
  void touch(std::uintptr_t address, std::size_t bytes, access_kind kind, std::uintptr_t caller, bool is_bulk = false);
  void check_alignment(std::uintptr_t address, std::size_t bytes, access_kind kind, std::uintptr_t caller);
  void report_misaligned(std::uintptr_t address, std::size_t bytes, access_kind kind, std::uintptr_t caller);
  void note_outside_view(address_range element, std::size_t index, std::size_t extent);
  void report_outside_array(const std::string& index, const char* type, std::uintptr_t caller);
  void report_outside_variable(std::ptrdiff_t offset, std::size_t bytes, std::uintptr_t caller);
  void note_private(address_range object);
  /// Enters or leaves code that races on purpose.
  void change_racy_depth(int by);
  std::byte* local_argument(std::size_t offset, std::size_t bytes, const char* name);

  // In atomics.cpp.

  /// Comes before the operation, which reads, writes or does both.
  void begin_atomic(std::uintptr_t address, std::size_t bytes, memory_order order, bool reads, bool writes,
                    std::uintptr_t caller);
  /// Ends one that left its object as it was, or `changed` it.
  void end_atomic(std::uintptr_t address, std::size_t bytes, bool changed, std::uintptr_t caller) {
    polls_ = changed ? 0 : polls_ + 1;
    if (polls_ % polls_between_looks == polls_between_looks - 1) look_for_endless_spin(address, bytes, caller);
    scope_ = memory_scope::system;
  }
  void scope_next_atomic(memory_scope scope) { scope_ = scope; }
  void fence(memory_order order, memory_scope scope) { monitor_.order.fence(item_->id, order, scope); }

  // Work that the checker does for the kernel, in transfers.cpp.

  pending_copy start_copy(const group_copy& copy, std::uintptr_t caller);
  void wait_for_copies(std::uint32_t ticket, std::uintptr_t caller);
  void sort(const sort_request& request, std::uintptr_t caller);

  // Control, in collectives.cpp.

  /// Where the checker calls the kernel from is no part of a path.
  bool enter_function_quickly(std::uintptr_t caller) {
    const std::uint32_t path = paths_.recent_number({item_->path != 0 ? caller : 0, item_->path, 0});
    if (path != 0) item_->path = path;
    return path != 0;
  }
  void enter_function(std::uintptr_t caller) {
    item_->path = paths_.number({item_->path != 0 ? caller : 0, item_->path, 0});
  }
  void leave_function() { item_->path = paths_[item_->path].caller; }
  void note_uniform(const char* what, std::uint64_t bits) { item_->uniforms.emplace_back(what, bits); }
  void arrive(const cpu::collective_call& call, void* record, bool of_group, std::uint64_t lanes,
              std::uintptr_t caller);
  /// Goes on with the item that `arrive` has just returned to, and gives its run.
  static kernel_run& resume_after_arrival();
  std::uint64_t active_lanes(call_site site);
  void yield();
  void use_cuda_rules() { has_cuda_rules_ = true; }
  void require_between_loops(bool of_group, const char* operation, std::uintptr_t caller) {
    if (form_ == kernel_form::group && item_->inside != (of_group ? nesting::group : nesting::sub_group))
      report_misplaced(of_group, operation, caller);
  }
  void run_nested(nesting body, void (*f)(const void*), const void* argument, std::uintptr_t caller);
  void run_as_items(std::uint32_t count, void (*f)(const void*, std::uint32_t), const void* argument,
                    std::uintptr_t caller);

  // Cooperative launches, in root_group.cpp.

  void wait_for_groups(const char* name);
  void* root_values();

private:
  static constexpr std::uint32_t polls_between_looks = 1U << 20;

  /// An item's part in a barrier or collective.
  struct arrival {
    void* record;
    bool of_group;
    std::uint64_t lanes;  ///< the members, unless they are the whole group
  };

  struct item_state {
    std::uint32_t id = 0;
    std::uint32_t path = 0;
    std::uintptr_t frames = 0;       ///< its stack frames lie below this,
    std::uintptr_t loop_frames = 0;  ///< and those of the loop body that it is in below this
    nesting inside = nesting::group;
    int racy_depth = 0;
    std::uint32_t slot = 0;  ///< its place in the order of starting, which is what the scheduler knows it by
    std::uint32_t copies = 0;
    std::vector<address_range> privates;  ///< outside that body, but its to write

    // Copies, as a report may come when the item's stack is gone.
    bool is_waiting = false;
    arrival waits_at{};
    cpu::collective_call call{}, call_to_schedule{};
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

  struct resident_group;

  std::optional<cpu::kernel_failure> run_in_phases(cpu::worker& runner, cpu::worker::job job);
  resident_group& cooperating_group();
  void swap_state(resident_group& other);
  bool have_met(const resident_group& one, const resident_group& other);

  void run_groups();
  void run_group(std::size_t group);
  void start_group(std::size_t group);
  static void run_slot(cpu::item_group_state& self, std::uint32_t slot);
  static void run_slots(const cpu::assignment& next);
  /// Decides what waited for the item's next steps. It comes before the item stops, waits or changes its id.
  void pause() {
    if (monitor_.awaits_stored_value()) monitor_.compare_stored_value();
    unwritten_.conclude();
  }
  void resume(item_state& item) {
    item_ = &item;
    stray_.accesses_left = 0;
    polls_ = 0;
    update_what_is_usual();
  }
  void update_what_is_usual() {
    is_usual_[0] = !unwritten_.is_active() && stray_.accesses_left == 0 && item_->racy_depth == 0 && !reads_operands_;
    is_usual_[1] = is_usual_[0] && !monitor_.awaits_stored_value() && !is_between_loops();
  }
  bool is_between_loops() const {
    return form_ == kernel_form::group && item_->inside != nesting::item && !computes_for_all_;
  }
  /// Abandons the kernel, as a fault on a GPU does, after a report.
  [[noreturn]] void stop();
  void stop_if(verdict given) {
    if (given == verdict::reported) stop();
  }

  memory_access access_by_item(std::uintptr_t address, std::size_t bytes, access_kind kind,
                               std::uintptr_t caller) const {
    return {address, bytes, kind, caller, item_->path, item_->id, item_->racy_depth != 0};
  }
  verdict report(const rule& broken, const memory_access& a);
  /// Checks any access. True if it is in the arena, and some of its bytes held no value.
  bool check(const memory_access& a);
  void check_outside_arena(const memory_access& a);
  void check_stray(const memory_access& a);
  [[gnu::noinline]] void look_for_endless_spin(std::uintptr_t address, std::size_t bytes, std::uintptr_t caller);
  void signal_host(block& b, bool reads, bool writes);

  static void finish_call(const void* member, void* const*, std::uint32_t);
  /// The items that `item` has called on, by rank.
  const std::vector<item_state*>& members_with(const item_state& item);
  void leave_out_absent_members(const item_state& present);
  std::uint64_t slots_of_lanes(const item_state& item);
  void check_agreement(const item_state& one, const item_state& other);
  void synchronise(const item_state& member);
  note describe(const item_state& item, const std::string& did, std::uint32_t path) const;
  note describe_waiting(const item_state& item) const;
  void report_stuck_items();
  void report_misplaced(bool of_group, const char* operation, std::uintptr_t caller);

  static inline kernel_run* current = nullptr;  ///< one runs at a time

  item_state* item_ = nullptr;
  bool is_usual_[2] = {};          ///< for reads and for writes: nothing calls for a closer look
  bool computes_for_all_ = false;  ///< the item is computing a collective, from the stacks of all members
  bool reads_operands_ = false;    ///< that collective is no barrier, and its operands were read as each member arrived
  bool has_cuda_rules_ = false;
  bool stopped_ = false;
  memory_scope scope_ = memory_scope::system;
  std::uint32_t polls_ = 0;  ///< atomics since the item last changed anything

  const kernel& kernel_;
  const kernel_form form_ = kernel_.work.form;
  const address_range arguments_{address_of(&kernel_), kernel_.work.bytes};
  address_range sort_keys_;
  operation& op_;
  path_table& paths_ = kernel_paths();
  monitor monitor_;
  unwritten_tracker unwritten_{monitor_};
  std::optional<std::mt19937_64> shuffler_;

  std::vector<item_state> items_;
  std::vector<std::uint32_t> item_in_slot_;
  const item_state* first_at_group_ = nullptr;
  bool group_needs_a_look_ = false;  ///< its call is more than one plain barrier
  std::vector<item_state*> members_;
  std::vector<void*> records_;

  std::vector<std::pair<std::size_t, block*>> local_arguments_;  ///< by offset
  block* group_variables_ = nullptr;                             ///< their shadow, during `run_as_items`
  std::vector<started_copy> copies_;
  std::vector<std::byte> sort_storage_;  ///< here, as a stopped kernel's frames are not unwound
  std::vector<std::size_t> sort_order_;
  stray_element stray_;
  std::size_t spinning_stack_ = 0;                      ///< its hash, at the last look
  std::map<const block*, std::uint64_t> host_signals_;  ///< how many of each block's it has received
  std::set<const block*> signalled_;
  /// Held back to the end, because a kernel that throws touches the heap on its way out.
  std::map<std::pair<std::uintptr_t, std::uint32_t>, finding> host_accesses_;
  std::vector<address_range> constants_;
  std::uintptr_t mapped_page_ = 0;
};

/// The launch whose own code this thread is in. Null in host code, and in the checker.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local kernel_run* running = nullptr;

/// Sets `running` for its life.
class running_as {
public:
  explicit running_as(kernel_run* run) : before_{running} { running = run; }
  running_as(const running_as&) = delete;
  running_as& operator=(const running_as&) = delete;
  ~running_as() { running = before_; }

  kernel_run* operator->() const { return before_; }

private:
  kernel_run* before_;
};

/// Leaves the kernel's code for the checker's. The run is behind the result's `->`.
inline running_as checker_code() { return running_as{nullptr}; }

}  // namespace heddle::detail::check

/// In a hook, the return address in the instrumented code.
#define HEDDLE_CALLER heddle::detail::check::address_of(__builtin_return_address(0))
