// Finds collectives whose lanes come from different branches or turns of a loop, as CUDA lets them. Vectors run those
// in turn, so the lanes would miss each other.
//
//     if (id % 2 == 0) y = __shfl_xor_sync(~0, a, 1); else y = __shfl_xor_sync(~0, b, 1);
#pragma once

#include "analysis/shapes.hpp"

namespace heddle::pass {

std::optional<obstacle> find_split_collective(Function& f, const shapes& shapes);

}  // namespace heddle::pass
