// The whole transformation of a module.
#pragma once

#include "ir.hpp"

namespace heddle::pass {

/// Answers every marker in `m`. Says whether there was one.
bool widen_kernels(Module& m, optimiser optimise);

}  // namespace heddle::pass
