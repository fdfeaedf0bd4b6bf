// Finds loops that wait for memory to change. In lockstep, the lane that would change it may be waiting for the loop
// to end.
//
//     while (lock.exchange(1) != 0) {}      // the lane that got the lock waits here for those that did not
//     lock.store(0);
#pragma once

#include "analysis/schedule.hpp"

namespace heddle::pass {

/// The accesses by which a loop polls one place while other lanes stand still.
SmallVector<const Instruction*> find_polls(const schedule& order);

/// The reads between a poll and the next barrier. Items that take turns under a lock each see another value there.
SmallVector<const Instruction*> find_reads_after_polls(const schedule& order);

}  // namespace heddle::pass
