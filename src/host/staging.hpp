// Large copies between a GPU and pageable memory.
//
// A GPU reads and writes only pinned memory, so a vendor passes such a copy through a pinned buffer, on one thread.
// Here all of the CPU's threads fill or drain one pinned chunk while the GPU moves another.
#pragma once

#include "host/queue_impl.hpp"

namespace heddle::detail {

/// Whether a copy is long enough to repay waking the threads.
bool is_worth_staging(const block_size& size);

// Each waits for the queue's earlier work, and is done with the pageable side when it returns. It gives false, having
// copied nothing, if there is no pinned memory to be had.
bool stage_to_device(queue_impl& q, const pitched_memory& to, const pitched_memory& from, const block_size& size);
bool stage_to_host(queue_impl& q, const pitched_memory& to, const pitched_memory& from, const block_size& size);

}  // namespace heddle::detail
