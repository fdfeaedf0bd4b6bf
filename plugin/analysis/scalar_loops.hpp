// What keeps LLVM's own vectoriser from a loop over items. Where nothing does, a loop with no barriers is left to it.
#pragma once

#include "ir.hpp"

namespace heddle::pass {

bool calls_math_library(const Function& body);

/// Whether `body` has a loop, more branches than one guard, a division or a call of the math library.
bool defeats_loop_vectoriser(const Function& body);

}  // namespace heddle::pass
