// Splits a loop's counter into the item's start and a count that all items share. Only the count then changes from turn
// to turn, or needs saving at a barrier, and the counter keeps its start's stride.
//
//     for (i = id; i < n; i += step)      for (k = 0; i = id + k, i < n; k += step)
#pragma once

#include "ir.hpp"

namespace heddle::pass {

void split_inductions(Function& kernel, optimiser optimise);

}  // namespace heddle::pass
