// Spares a region the items that would do nothing in it, as most do in the steps of a reduction.
//
//     for (id = 0; id < size; ++id) if (id < half) a[id] += a[id + half];      for (id = 0; id < half; ++id) ...
#pragma once

#include "kernel/regions.hpp"

namespace heddle::pass {

/// Sets `is_for_leader` or `is_bounded`. All items must end `r` at the same barrier.
void find_idle_items(region& r);

}  // namespace heddle::pass
