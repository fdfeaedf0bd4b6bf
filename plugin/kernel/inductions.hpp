// Splits a loop's counter into the item's start and a count that all items share. Only the count then changes from turn
// to turn, or needs saving at a barrier, and the counter keeps its start's stride.
//
//     for (i = id; i < n; i += step)      for (k = 0; i = id + k, i < n; k += step)
#pragma once

#include "ir.hpp"

namespace heddle::pass {

/// For before LLVM's own passes, which would make a counter of 64 bits that is cut to 32 in each turn.
///
///     for (int i = id; i < n; i += size_t_step)      for (int i = id; i < n; i += int(size_t_step))
void keep_counters_narrow(Function& kernel);

void split_inductions(Function& kernel, optimiser optimise);

}  // namespace heddle::pass
