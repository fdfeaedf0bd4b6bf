// The rules for what an item of a running kernel may touch.
#include "backend/check/kernel_run.hpp"
#include "backend/check/variables.hpp"
#include "host/text.hpp"

namespace heddle::detail::check {
namespace {

bool any_holds(const std::vector<address_range>& ranges, std::uintptr_t address) {
  return std::ranges::any_of(ranges, [&](const address_range& r) { return r.holds(address); });
}

note memory_at(const memory_access& a) {
  const block* const owner = arena::contains(a.address) ? arena::owner(a.address) : nullptr;
  if (owner != nullptr) return owner->describe(a.address, a.bytes);
  return {concat(a.bytes, " bytes at address 0x", std::hex, a.address, ", outside all buffers")};
}

}  // namespace

verdict kernel_run::report(const rule& broken, const memory_access& a) {
  return monitor_.report(broken, a, [&] { return memory_at(a); });
}

void kernel_run::touch(std::uintptr_t address, std::size_t bytes, access_kind kind, std::uintptr_t caller,
                       bool is_bulk) {
  const memory_access a = access_by_item(address, bytes, kind, caller);
  const bool found_unwritten = check(a);
  if (arena::contains(address)) unwritten_.after(a, is_bulk, found_unwritten);
  update_what_is_usual();
}

bool kernel_run::check(const memory_access& a) {
  if (stray_.accesses_left > 0) check_stray(a);
  if (a.kind.writes() && monitor_.awaits_stored_value()) monitor_.compare_stored_value();
  if (!arena::contains(a.address)) {
    check_outside_arena(a);
    return false;
  }
  if (unwritten_.is_active()) unwritten_.before(a);
  if (reads_operands_) return false;

  if (a.kind.writes()) {
    if (!a.kind.is_group_copy() && is_between_loops()) stop_if(report(rules::write_between_loops, a));
    if (!a.kind.is_atomic()) polls_ = 0;
  }
  const monitor::outcome result = monitor_.check(a);
  if (result == monitor::outcome::refused) stop();
  return result == monitor::outcome::found_unwritten;
}

void kernel_run::check_stray(const memory_access& a) {
  if (--stray_.accesses_left == 0 || !stray_.element.holds(a.address)) return;
  stop_if(monitor_.report(rules::outside_view, a, [&] {
    note memory = memory_at(a);
    memory.text = concat("index ", static_cast<std::ptrdiff_t>(stray_.index), " where the view's extent is ",
                         stray_.extent, "; ", memory.text);
    return memory;
  }));
}

void kernel_run::check_outside_arena(const memory_access& a) {
  const std::uintptr_t frame = address_of(__builtin_frame_address(0));
  if (is_private(a.address, frame, a.kind.writes())) return;
  if (a.address >= frame && a.address < item_->frames) {
    if (!any_holds(item_->privates, a.address)) monitor_.report(rules::shared_variable, a, [] { return note{}; });
    return;
  }
  const bool is_groups =
      group_variables_ != nullptr && a.address - group_variables_->contents < group_variables_->bytes;
  if (const block* const variable = is_groups ? group_variables_ : global_variable_at(a.address)) {
    memory_access in_shadow = a;
    in_shadow.address += variable->begin - variable->contents;
    if (monitor_.check(in_shadow) == monitor::outcome::refused) stop();
    if (a.kind.writes() && !a.kind.is_atomic()) polls_ = 0;
    return;
  }
  // A GPU compiler would copy constants to its device.
  if (constants_.empty()) constants_ = read_only_segments();
  const bool is_constant = any_holds(constants_, a.address);
  if (is_constant && !a.kind.writes()) return;

  polls_ = 0;
  constexpr std::uintptr_t smallest_page = 4096;
  const bool is_null = a.address < smallest_page;
  if (const auto [entry, is_new] = host_accesses_.try_emplace({a.instruction, a.path}); is_new) {
    entry->second = {&rules::host_memory, {monitor_.describe(a)}, memory_at(a), is_null ? "The pointer is null." : ""};
  }
  // A CUDA program runs on after a report, and may have freed that memory by now.
  const bool must_not_write = a.kind.writes() && (is_constant || has_cuda_rules_);
  if (must_not_write || is_null || (a.address / smallest_page != mapped_page_ && !is_mapped(a.address))) stop();
  mapped_page_ = a.address / smallest_page;
}

void kernel_run::check_alignment(std::uintptr_t address, std::size_t bytes, access_kind kind, std::uintptr_t caller) {
  if ((address & (std::min<std::size_t>(bytes, 8) - 1)) != 0) report_misaligned(address, bytes, kind, caller);
}

void kernel_run::report_misaligned(std::uintptr_t address, std::size_t bytes, access_kind kind, std::uintptr_t caller) {
  if (arena::contains(address)) stop_if(report(rules::misaligned, access_by_item(address, bytes, kind, caller)));
}

void kernel_run::note_outside_view(address_range element, std::size_t index, std::size_t extent) {
  constexpr int few = 8;
  stray_ = {element, index, extent, few};
  update_what_is_usual();
}

void kernel_run::report_outside_array(const std::string& index, const char* type, std::uintptr_t caller) {
  const note indexing = describe(*item_, "indexes an array", paths_.number({caller, item_->path, 0}));
  stop_if(monitor_.report({&rules::outside_memory,
                           {indexing},
                           {concat("index ", index, " in an array of type ", type)},
                           "Each index must be less than its own extent, even where the address is in the next row."}));
}

void kernel_run::report_outside_variable(std::ptrdiff_t offset, std::size_t bytes, std::uintptr_t caller) {
  const note indexing = describe(*item_, "indexes an array", paths_.number({caller, item_->path, 0}));
  stop_if(monitor_.report({&rules::outside_memory,
                           {indexing},
                           {concat("offset ", offset, " of its own variable of ", bytes, " bytes")},
                           "Check the index."}));
}

void kernel_run::note_private(address_range object) {
  if (object.begin >= item_->loop_frames && !any_holds(item_->privates, object.begin))
    item_->privates.push_back(object);
}

void kernel_run::change_racy_depth(int by) {
  item_->racy_depth += by;
  update_what_is_usual();
}

std::byte* kernel_run::local_argument(std::size_t offset, std::size_t bytes, const char* name) {
  for (const auto& [its_offset, memory] : local_arguments_) {
    if (its_offset == offset && memory->bytes == bytes) return pointer_to(memory->begin);
  }
  block& memory = arena::get().allocate(bytes);
  memory.is_local = true;
  memory.name = name;
  local_arguments_.emplace_back(offset, &memory);
  return pointer_to(memory.begin);
}

}  // namespace heddle::detail::check
