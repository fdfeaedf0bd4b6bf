// The rules for what an item of a running kernel may touch.
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "backend/check/kernel_run.hpp"
#include "host/text.hpp"

namespace heddle::detail::check {
namespace {

/// No other group runs meanwhile, so an item that finds an atomic unchanged this often in a row would go on for ever.
constexpr std::uint32_t endless_polls = 1U << 22;

/// The program's constants, which a GPU compiler would copy to its device.
std::vector<address_range> read_only_segments() {
  std::vector<address_range> found;
  const auto add = [](dl_phdr_info* module, std::size_t, void* result) {
    for (int i = 0; i < module->dlpi_phnum; ++i) {
      const auto& segment = module->dlpi_phdr[i];
      if (segment.p_type == PT_GNU_RELRO || (segment.p_type == PT_LOAD && (segment.p_flags & PF_W) == 0)) {
        static_cast<decltype(found)*>(result)->push_back({module->dlpi_addr + segment.p_vaddr, segment.p_memsz});
      }
    }
    return 0;
  };
  dl_iterate_phdr(add, &found);
  return found;
}

bool any_holds(const std::vector<address_range>& ranges, std::uintptr_t address) {
  return std::ranges::any_of(ranges, [&](const address_range& r) { return r.holds(address); });
}

note memory_at(const memory_access& a) {
  const block* const owner = arena::contains(a.address) ? arena::owner(a.address) : nullptr;
  if (owner != nullptr) return owner->describe(a.address, a.bytes);
  return {concat(a.bytes, " bytes at address 0x", std::hex, a.address, ", outside all buffers"), {}};
}

}  // namespace

memory_access kernel_run::access_by_item(std::uintptr_t address, std::size_t bytes, access_kind kind,
                                         std::uintptr_t caller) const {
  return {address, bytes, kind, caller, item_->path, item_->id};
}

void kernel_run::touch(std::uintptr_t address, std::size_t bytes, access_kind kind, std::uintptr_t caller) {
  const memory_access a = access_by_item(address, bytes, kind, caller);
  stray_.accesses_left = std::max(stray_.accesses_left - 1, 0);
  if (stray_.accesses_left > 0 && stray_.element.holds(address)) {
    note memory = memory_at(a);
    memory.did = concat("index ", static_cast<std::ptrdiff_t>(stray_.index), " where the view's extent is ",
                        stray_.extent, "; ", memory.did);
    monitor_.report(rules::outside_view, a, memory);
    stop();
  }
  if (!arena::contains(address)) return touch_outside_arena(a);
  // The operands of a collective that is no barrier were read as each member arrived.
  if (computes_for_all_ && !item_->waits_at->of_group && !item_->waits_at->what->orders_memory) return;

  if (kind.writes && !kind.is_group_copy && kernel_.work.form == kernel_form::group && item_->inside != nesting::item &&
      !computes_for_all_) {
    monitor_.report(rules::write_between_loops, a, memory_at(a));
    stop();
  }
  if (kind.writes && !kind.is_atomic) polls_ = 0;
  if (!monitor_.check(a)) stop();
}

void kernel_run::touch_outside_arena(const memory_access& a) {
  if (computes_for_all_) return;
  if (is_own(a.address, address_of(__builtin_frame_address(0)), false)) {
    if (a.kind.writes && a.address >= item_->loop_frames && !any_holds(item_->privates, a.address)) {
      monitor_.report(rules::shared_variable, a, {});
    }
    return;
  }
  const bool is_argument = address_range{address_of(&kernel_), kernel_.work.bytes}.holds(a.address);
  if (is_argument && !a.kind.writes) return;
  if (constants_.empty()) constants_ = read_only_segments();
  const bool is_constant = any_holds(constants_, a.address);
  if (is_constant && !a.kind.writes) return;

  if (monitor_.is_new(rules::host_memory, a.instruction, a.path)) {
    host_accesses_.push_back({&rules::host_memory, {monitor_.describe(a)}, memory_at(a)});
  }
  static const auto page_bytes = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
  const std::uintptr_t page = a.address & ~(page_bytes - 1);
  if (is_constant || page == 0 || (page != mapped_page_ && msync(pointer_to(page), 1, MS_ASYNC) != 0)) stop();
  mapped_page_ = page;
}

void kernel_run::check_alignment(std::uintptr_t address, std::size_t bytes, access_kind kind, std::uintptr_t caller) {
  if (address % std::min<std::size_t>(bytes, 8) == 0 || !arena::contains(address)) return;
  const memory_access a = access_by_item(address, bytes, kind, caller);
  monitor_.report(rules::misaligned, a, memory_at(a));
  stop();
}

void kernel_run::atomic_read(std::uintptr_t address, std::size_t bytes, memory_order order, std::uintptr_t caller) {
  const access_kind kind{.is_atomic = true, .scope = scope_};
  check_alignment(address, bytes, kind, caller);
  monitor_.order.atomic_read(item_->id, address, order, scope_);
  touch(address, bytes, kind, caller);
}

void kernel_run::atomic_write(std::uintptr_t address, std::size_t bytes, memory_order order, bool has_read,
                              std::uintptr_t caller) {
  const access_kind kind{.writes = true, .is_atomic = true, .scope = scope_};
  check_alignment(address, bytes, kind, caller);
  touch(address, bytes, kind, caller);
  monitor_.order.atomic_write(item_->id, address, order, scope_, has_read);
}

void kernel_run::end_atomic(std::uintptr_t address, bool changed, std::uintptr_t caller) {
  const access_kind kind{.is_atomic = true, .scope = std::exchange(scope_, memory_scope::device)};
  polls_ = std::exchange(polled_, address) == address && !changed ? polls_ + 1 : 0;
  // The host may yet write what is not device memory.
  if (polls_ != endless_polls || !arena::contains(address) || arena::owner(address)->kind != memory_kind::device)
    return;
  const memory_access a = access_by_item(address, 1, kind, caller);
  monitor_.report(rules::endless_spin, a, memory_at(a));
  stop();
}

void kernel_run::note_outside_view(address_range element, std::size_t index, std::size_t extent) {
  constexpr int few = 8;
  stray_ = {element, index, extent, few};
}

void kernel_run::note_private(address_range object) {
  if (object.begin >= item_->loop_frames && !any_holds(item_->privates, object.begin))
    item_->privates.push_back(object);
}

std::byte* kernel_run::local_argument(std::size_t offset, std::size_t bytes) {
  for (const auto& [its_offset, memory] : local_arguments_) {
    if (its_offset == offset && memory->bytes == bytes) return pointer_to(memory->begin);
  }
  block* const memory = arena::get().allocate(bytes);
  if (memory == nullptr) throw error{errc::out_of_memory, "the checked build has no addresses left for local memory"};
  memory->is_local = true;
  local_arguments_.emplace_back(offset, memory);
  return pointer_to(memory->begin);
}

/// The first item to get here copies everything. Its accesses count as those of any item, until the wait.
pending_copy kernel_run::start_copy(const group_copy& copy, std::uintptr_t caller) {
  require_between_loops(true, "async_work_group_copy", caller);
  const std::uint32_t path = paths_.number({caller, item_->path, 0});
  const std::uint32_t index = item_->copies++;
  if (index < copies_.size()) {
    const started_copy& first = copies_[index];
    if (first.arguments != copy) {
      monitor_.report({&rules::not_uniform,
                       {describe(items_[first.item], "starts async_work_group_copy", first.path),
                        describe(*item_, "gives it other arguments", path)}});
      stop();
    }
    return {this, index + 1};
  }

  copies_.push_back({copy, timeline::get().advance(), item_->id, path});
  const std::uintptr_t to = address_of(copy.destination);
  const bool inward = arena::contains(to) && arena::owner(to) != nullptr && arena::owner(to)->is_local;
  for (std::size_t i = 0; i < copy.count; ++i) {
    const std::size_t dense = i * copy.element_bytes;
    const std::uintptr_t source = address_of(copy.source) + (inward ? dense * copy.stride : dense);
    const std::uintptr_t destination = to + (inward ? dense : dense * copy.stride);
    touch(source, copy.element_bytes, {.is_group_copy = true}, caller);
    touch(destination, copy.element_bytes, {.writes = true, .is_group_copy = true}, caller);
    std::memmove(pointer_to(destination), pointer_to(source), copy.element_bytes);
  }
  return {this, index + 1};
}

}  // namespace heddle::detail::check
