#include "backend/check/variables.hpp"

#include <heddle/backend/check/front.hpp>
#include <heddle/core/check_hooks.hpp>

#include "backend/check/host_order.hpp"
#include "backend/check/kernel_run.hpp"

namespace heddle::detail::check {
namespace {

struct global_variables {
  static global_variables& get() {
    static auto* const instance = new global_variables;
    return *instance;
  }

  std::mutex mutex;
  std::map<std::uintptr_t, block*> by_end;
};

std::atomic<bool> has_global_variables{false};

}  // namespace

block* global_variable_at(std::uintptr_t address) {
  if (!has_global_variables) return nullptr;
  global_variables& all = global_variables::get();
  const std::lock_guard lock{all.mutex};
  const auto found = all.by_end.upper_bound(address);
  return found != all.by_end.end() && found->second->contents <= address ? found->second : nullptr;
}

// Kernels and host code may both call these.

void add_global_variable(const void* address, std::size_t bytes, const char* name, bool is_read_only) {
  const auto outside_kernel = checker_code();
  const checker_scope scope;
  global_variables& all = global_variables::get();
  const std::lock_guard lock{all.mutex};
  if (all.by_end.contains(address_of(address) + bytes)) return;
  block& shadow = arena::get().allocate(bytes);
  shadow.contents = address_of(address);
  shadow.name = name;
  shadow.is_read_only = is_read_only;
  all.by_end.emplace(shadow.contents + bytes, &shadow);
  has_global_variables = true;
}

void remove_global_variable(const void* address) {
  const auto outside_kernel = checker_code();
  const checker_scope scope;
  global_variables& all = global_variables::get();
  const std::lock_guard lock{all.mutex};
  const auto found = all.by_end.upper_bound(address_of(address));
  if (found == all.by_end.end() || found->second->contents != address_of(address)) return;
  arena::get().release(*found->second);
  all.by_end.erase(found);
}

void name_allocation(const void* address, const char* name, bool is_read_only) {
  if (!arena::contains(address_of(address))) return;
  block& b = *arena::owner(address_of(address));
  b.name = name;
  b.is_read_only = is_read_only;
}

bool is_local(const void* address) {
  const block* const b = arena::contains(address_of(address)) ? arena::owner(address_of(address)) : nullptr;
  return b != nullptr && b->is_local;
}

bool is_device_memory(const void* address) {
  const block* const b = arena::contains(address_of(address)) ? arena::owner(address_of(address)) : nullptr;
  return b != nullptr && b->kind == memory_kind::device;
}

void allow_races_on(const volatile void* first, std::size_t bytes) {
  const auto outside_kernel = checker_code();
  const checker_scope scope;
  const std::uintptr_t address = address_of(first);
  block* const b = arena::contains(address) ? arena::owner(address) : global_variable_at(address);
  if (b != nullptr) b->allow_races({address - b->contents + b->begin, bytes});
}

}  // namespace heddle::detail::check
