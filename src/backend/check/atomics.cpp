// A running kernel's atomic operations: what they order, and spins that cannot end.
#include <string_view>

#include "backend/check/host_order.hpp"
#include "backend/check/kernel_run.hpp"

namespace heddle::detail::check {
namespace {

/// Hashes the stack from this call up to `top`. All registers that outlast a call are saved on it first.
[[gnu::noinline]] std::size_t hash_of_stack(std::uintptr_t top) {
  const auto from_own_frame = [](std::uintptr_t end) __attribute__((noinline)) {
    const std::uintptr_t begin = address_of(__builtin_frame_address(0));
    return std::hash<std::string_view>{}({reinterpret_cast<const char*>(pointer_to(begin)), end - begin});
  };
  __builtin_unwind_init();
  return from_own_frame(top) | 1;  // no tail call, which would restore them
}

}  // namespace

void kernel_run::begin_atomic(std::uintptr_t address, std::size_t bytes, memory_order order, bool reads, bool writes,
                              std::uintptr_t caller) {
  const memory_scope scope = std::min(scope_, memory_scope::device);
  const memory_access a = access_by_item(address, bytes, access_kind::atomic(writes, scope), caller);
  check_alignment(address, bytes, a.kind, caller);
  // CUDA programs fence only on the writing side, and count on their reads to stay in order.
  if (reads) monitor_.order.atomic_read(a.item, address, has_cuda_rules_ ? memory_order::acquire : order, scope);
  const bool is_unwritten = check(a) && reads && (writes || arena::count_written(a.range()) == 0);
  if (is_unwritten) report(rules::unwritten, a);
  if (writes) monitor_.order.atomic_write(a.item, address, order, scope, reads);

  block* const b = arena::contains(address) ? arena::owner(address) : nullptr;
  if (b != nullptr && b->kind != memory_kind::device && (scope_ == memory_scope::system || has_cuda_rules_)) {
    polls_ = 0;  // the host may yet write it
    signal_host(*b, reads, writes);
  }
  update_what_is_usual();
}

/// A flag between a kernel and the host orders all of the kernel, since the host's accesses are not compared item by
/// item.
void kernel_run::signal_host(block& b, bool reads, bool writes) {
  if (writes && signalled_.insert(&b).second) host_order::get().signal_host(op_, b);
  const std::uint64_t signals = b.host_signals;
  if (reads && signals != 0 && std::exchange(host_signals_[&b], signals) != signals) {
    host_order::get().receive_from_host(op_, b);
  }
}

/// No other item runs meanwhile. So one that changes no memory, and comes back to the same state, would go on for ever.
/// One that counts its turns cannot be told from a loop that ends, and gets a generous number of them.
void kernel_run::look_for_endless_spin(std::uintptr_t address, std::size_t bytes, std::uintptr_t caller) {
  constexpr std::uint32_t fewest_polls = (1U << 22) - 1, most_polls = (1U << 28) - 1;
  const std::size_t now = hash_of_stack(item_->frames);
  const bool repeats = std::exchange(spinning_stack_, now) == now;
  if (polls_ < (repeats ? fewest_polls : most_polls)) return;
  const access_kind kind = access_kind::atomic(false, std::min(scope_, memory_scope::device));
  report(rules::endless_spin, access_by_item(address, bytes, kind, caller));
  stop();
}

}  // namespace heddle::detail::check
