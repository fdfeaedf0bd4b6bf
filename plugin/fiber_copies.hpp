// Saves the compiler's time on a large kernel's copy for fibers, whose own time goes into switching. LLVM's SLP
// vectoriser and its usual instruction selector are quadratic in the length of a block: thousands of unrolled shuffles
// take minutes.
#pragma once

#include "ir.hpp"

namespace heddle::pass {

/// Keeps the vectorisers from the user's functions under `item` that wait for other fibers.
void keep_scalar_on_fibers(Function& item);

/// After all optimisation, gives the quick selector those of them that have a very long block. Says whether any has.
bool select_quickly_on_fibers(Module& m);

}  // namespace heddle::pass
