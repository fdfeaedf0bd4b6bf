// The functions that instrumented code calls for plain accesses and calls: those that compilers emit, and heddle's own.
#include <cstdlib>
#include <cstring>
#include <heddle/backend/check/front.hpp>
#include <heddle/core/check_hooks.hpp>

#include "backend/check/device.hpp"
#include "backend/check/host_copies.hpp"
#include "backend/check/kernel_run.hpp"
#include "backend/check/thread_hooks.hpp"
#include "host/backend.hpp"

namespace heddle::detail::check {
namespace {

enum class access_form { aligned, unaligned, bulk };

[[gnu::noinline]] void touch_slowly(std::uintptr_t address, std::size_t bytes, access_kind kind, std::uintptr_t caller,
                                    access_form form) {
  const auto run = checker_code();
  if (form == access_form::aligned) run->check_alignment(address, bytes, kind, caller);
  run->touch(address, bytes, kind, caller, form == access_form::bulk);
}

[[gnu::noinline]] void enter_slowly(std::uintptr_t caller) { checker_code()->enter_function(caller); }

[[gnu::noinline]] void touch_on_host(address_range range, access_kind kind, std::uintptr_t caller) {
  if (inside_checker) return;
  if (arena::contains(range.begin)) return check_host_access(range, kind, host_access::plain, caller);
  if (host_copies::may_hold(range)) host_copies::check(range, kind, caller);
  if (kind.writes() && running_task_writes != nullptr) running_task_writes->sample(range, caller);
}

/// Apart from `on_access`, so that the many accesses to an item's own variables save no registers.
template <std::size_t Bytes, bool Writes, access_form Form>
[[gnu::noinline, gnu::flatten]] void touch_arena(kernel_run& run, std::uintptr_t address, std::size_t size,
                                                 std::uintptr_t caller) {
  constexpr std::size_t alignment = Form == access_form::aligned && Bytes > word_bytes ? 8 : word_bytes;
  const std::size_t bytes = Bytes != 0 ? Bytes : size;
  const bool is_whole_words = address % alignment == 0 && bytes % word_bytes == 0 && bytes <= PTRDIFF_MAX;
  if (is_whole_words && run.touch_quickly<Writes>(address, bytes, Form == access_form::bulk, caller)) return;
  touch_slowly(address, bytes, {Writes}, caller, Form);
}

/// `Bytes` is 0 unless the size is a constant.
template <std::size_t Bytes, bool Writes, access_form Form>
[[gnu::always_inline]] inline void on_access(const volatile void* pointer, std::uintptr_t caller,
                                             std::size_t bytes = Bytes) {
  const std::uintptr_t address = address_of(pointer);
  kernel_run* const run = running;
  if (bytes == 0) return;
  if (arena::contains(address)) [[unlikely]] {
    if (run != nullptr) touch_arena<Bytes, Writes, Form>(*run, address, bytes, caller);
    else touch_on_host({address, bytes}, {Writes}, caller);
  } else if (run == nullptr) {
    if (host_copies::may_hold({address, bytes}) || (Writes && running_task_writes != nullptr)) [[unlikely]]
      touch_on_host({address, bytes}, {Writes}, caller);
  } else if (!run->is_private(address, address_of(__builtin_dwarf_cfa()), Writes)) [[unlikely]] {
    touch_slowly(address, bytes, {Writes}, caller, Form);
  }
}

/// In a kernel a volatile access is a plain one. On the host it may be a flag that a running kernel polls or sets.
template <std::size_t Bytes, bool Writes, access_form Form>
[[gnu::always_inline]] inline void on_volatile_access(const volatile void* pointer, std::uintptr_t caller) {
  const std::uintptr_t address = address_of(pointer);
  if (running != nullptr || inside_checker || !arena::contains(address)) {
    return on_access<Bytes, Writes, Form>(pointer, caller);
  }
  on_volatile_host_access({address, Bytes}, {Writes}, caller);
}

/// What -fsanitize=bounds tells its handler.
struct array_index {
  struct type {
    std::uint16_t kind;
    std::uint16_t is_signed : 1, log_bits : 15;
    char name[1];
  };

  const char* file;
  std::uint32_t line, column;
  const type *array, *index;

  std::string text_of(std::uintptr_t bits) const {
    if (index->log_bits > 6) return "of 128 bits";
    const int unused = 64 - (1 << index->log_bits);
    return index->is_signed ? std::to_string(static_cast<std::int64_t>(bits << unused) >> unused)
                            : std::to_string(bits);
  }
};

void at_exit(int status, void*) {
  const bool is_in_host_code = !inside_checker;
  const checker_scope scope;
  if (is_in_host_code && is_reporting()) check_logged_accesses_soon();  // `exit` skips the last wait of a local queue
  // glibc lets a handler call exit, and goes on with the remaining ones.
  if (const int wanted = finish_reporting(status); wanted != status) std::exit(wanted);
}

}  // namespace

// Views, private memory and racy code also work on the host.

void note_outside_view(const void* element, std::size_t bytes, std::size_t index, std::size_t extent) {
  if (running != nullptr) checker_code()->note_outside_view({address_of(element), bytes}, index, extent);
}
void private_object(const void* object, std::size_t bytes) {
  if (running != nullptr) checker_code()->note_private({address_of(object), bytes});
}
void change_racy_depth(int by) {
  if (running != nullptr) checker_code()->change_racy_depth(by);
  else host_racy_depth += by;
}

void note_uniform(const char* what, std::uint64_t bits) { checker_code()->note_uniform(what, bits); }
std::byte* local_argument(std::size_t offset, std::size_t bytes) { return local_variable(offset, bytes, nullptr); }
void arrive(const cpu::collective_call& call, void* record, bool of_group, std::uint64_t lanes) {
  kernel_run& run = *running;
  running = nullptr;
  run.arrive(call, record, of_group, lanes, HEDDLE_CALLER);
}
void resume() { running = &kernel_run::resume_after_arrival(); }
void root_primitives::wait_for_groups(const char* name) { checker_code()->wait_for_groups(name); }
void* root_primitives::root_values() { return checker_code()->root_values(); }
std::uint64_t active_lanes(call_site site) { return checker_code()->active_lanes(site); }
[[gnu::flatten]] void read_operand(const void* operand, std::size_t bytes) {
  on_access<0, false, access_form::unaligned>(operand, HEDDLE_CALLER, bytes);
}
void require_between_loops(bool of_group, const char* operation) {
  checker_code()->require_between_loops(of_group, operation, HEDDLE_CALLER);
}
void run_nested(nesting body, void (*f)(const void*), const void* argument) {
  checker_code()->run_nested(body, f, argument, HEDDLE_CALLER);
}
pending_copy start_copy(const group_copy& copy) { return checker_code()->start_copy(copy, HEDDLE_CALLER); }
void wait_for_copies(std::uint32_t ticket) { checker_code()->wait_for_copies(ticket, HEDDLE_CALLER); }
void sort(const sort_request& request) { checker_code()->sort(request, HEDDLE_CALLER); }

void use_cuda_rules() { running->use_cuda_rules(); }
void yield() { checker_code()->yield(); }
std::byte* local_variable(std::size_t offset, std::size_t bytes, const char* name) {
  return checker_code()->local_argument(offset, bytes, name);
}
void report_misaligned(const void* address, std::size_t alignment, bool writes) {
  checker_code()->report_misaligned(address_of(address), alignment, {writes}, HEDDLE_CALLER);
}
void report_outside_variable(std::ptrdiff_t offset, std::size_t bytes) {
  checker_code()->report_outside_variable(offset, bytes, HEDDLE_CALLER);
}
void report_failed_call(const char* text, const void* caller) {
  const checker_scope scope;
  if (is_reporting()) report({&rules::failed_call, {{text, {address_of(caller)}}}}, {{"host code"}, "", {}});
}
void run_as_items(std::uint32_t count, void (*f)(const void*, std::uint32_t), const void* argument) {
  checker_code()->run_as_items(count, f, argument, HEDDLE_CALLER);
}

extern "C" {

/// Every instrumented file calls it before any constructor of the program runs, so `at_exit` follows the destructors.
void __tsan_init() {
  if (sole_device == checked_device) return;
  sole_device = checked_device;
  follow_this_thread();
  on_exit(at_exit, nullptr);
}

[[gnu::flatten]] void __tsan_func_entry(void* caller) {
  if (running != nullptr && !running->enter_function_quickly(address_of(caller))) enter_slowly(address_of(caller));
}
[[gnu::flatten]] void __tsan_func_exit() {
  if (running != nullptr) running->leave_function();
}

#define PLAIN_HOOKS(prefix, handler, form, bytes)                \
  [[gnu::flatten]] void __tsan_##prefix##read##bytes(void* p) {  \
    handler<bytes, false, access_form::form>(p, HEDDLE_CALLER);  \
  }                                                              \
  [[gnu::flatten]] void __tsan_##prefix##write##bytes(void* p) { \
    handler<bytes, true, access_form::form>(p, HEDDLE_CALLER);   \
  }
#define SIZED_HOOKS(bytes)                                   \
  PLAIN_HOOKS(, on_access, aligned, bytes)                   \
  PLAIN_HOOKS(unaligned_, on_access, unaligned, bytes)       \
  PLAIN_HOOKS(volatile_, on_volatile_access, aligned, bytes) \
  PLAIN_HOOKS(unaligned_volatile_, on_volatile_access, unaligned, bytes)
SIZED_HOOKS(1)
SIZED_HOOKS(2)
SIZED_HOOKS(4)
SIZED_HOOKS(8)
SIZED_HOOKS(16)

[[gnu::flatten]] void __tsan_read_range(void* p, std::size_t bytes) {
  on_access<0, false, access_form::bulk>(p, HEDDLE_CALLER, bytes);
}
[[gnu::flatten]] void __tsan_write_range(void* p, std::size_t bytes) {
  on_access<0, true, access_form::bulk>(p, HEDDLE_CALLER, bytes);
}
void __tsan_vptr_read(void** p) { on_access<sizeof *p, false, access_form::unaligned>(p, HEDDLE_CALLER); }
void __tsan_vptr_update(void** p, void*) { on_access<sizeof *p, true, access_form::unaligned>(p, HEDDLE_CALLER); }

void* __tsan_memmove(void* to, const void* from, std::size_t bytes) {
  on_access<0, false, access_form::bulk>(from, HEDDLE_CALLER, bytes);
  on_access<0, true, access_form::bulk>(to, HEDDLE_CALLER, bytes);
  return std::memmove(to, from, bytes);
}
[[gnu::alias("__tsan_memmove")]] void* __tsan_memcpy(void* to, const void* from, std::size_t bytes);
void* __tsan_memset(void* to, int value, std::size_t bytes) {
  on_access<0, true, access_form::bulk>(to, HEDDLE_CALLER, bytes);
  return std::memset(to, value, bytes);
}

/// Host code is left to the host's own tools, whose handler replaces this one.
[[gnu::weak]] void __ubsan_handle_out_of_bounds(void* description, void* index) {
  if (running == nullptr) return;
  const auto run = checker_code();
  const auto& where = *static_cast<const array_index*>(description);
  run->report_outside_array(where.text_of(address_of(index)), where.array->name, HEDDLE_CALLER);
}

}  // extern "C"

}  // namespace heddle::detail::check

// Containers free their memory through this form, which counts as a write. Like the standard library's, it leaves the
// work to the form without a size, so the program may still replace either.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wsized-deallocation"
#endif
[[gnu::weak]] void operator delete(void* memory, std::size_t bytes) noexcept {  // NOLINT(misc-new-delete-overloads)
  using namespace heddle::detail::check;
  const address_range freed{address_of(memory), bytes};
  if (!inside_checker && bytes != 0 && host_copies::may_hold(freed)) {
    host_copies::check(freed, plain_write, HEDDLE_CALLER, "deallocation");
  }
  operator delete(memory);
}
#pragma GCC diagnostic pop
