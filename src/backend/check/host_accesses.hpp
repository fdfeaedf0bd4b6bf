// Accesses by host code and host tasks to buffers.
//
// They cannot wait for the shadow, as the kernel that holds it may be waiting for them. So they are logged, and checked
// as operations of their own between those of the queues.
#pragma once

#include "backend/check/access.hpp"

namespace heddle::detail::check {

/// How host code touches memory. Atomics and volatile accesses may be signals to a kernel, and never race.
enum class host_access { plain, signal };

/// Checks an access to the arena.
void check_host_access(address_range range, access_kind kind, host_access how, std::uintptr_t caller);

/// After an atomic read of the arena: learns of the kernels that have written an atomic in the same buffer.
void receive_host_signal(std::uintptr_t address);
/// A volatile access is a signal too. Its hook comes before the read, so what that sees is learnt at the next access.
void on_volatile_host_access(address_range range, access_kind kind, std::uintptr_t caller);

/// Checks the accesses that are logged. The caller holds the timeline's mutex.
void check_logged_accesses();
/// The same for a caller who does not. It gives up if a kernel keeps that for long, which then does it as it ends.
void check_logged_accesses_soon();

/// Whether this thread is in host code that races on purpose.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local int host_racy_depth = 0;

/// "host code" or "a host task", and its stack.
const char* host_actor();
trace host_access_trace();

}  // namespace heddle::detail::check
