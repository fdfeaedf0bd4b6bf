// For AVX-512, LLVM selects a constant of 8 or 16 bits by a masked load from a copy that the function has to itself.
// While no lane takes the constant, as with the NaN of a conversion to `half`, nothing maps that copy's page, and each
// load walks the page tables: about 200 ns on Zen 5. So such a constant is made in a register, at the function's entry.
#pragma once

#include "ir.hpp"

namespace heddle::pass {

/// For widened functions, after all optimisation. Says whether it changed anything.
bool hide_blended_constants(Module& m);

}  // namespace heddle::pass
