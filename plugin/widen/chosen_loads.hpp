// Gives each arm of a choice its own load again, where LLVM has merged the two. The merged one would be a gather.
//
//     x = *(id < n ? &a[id] : &b[id]);      if (id < n) x = a[id]; else x = b[id];
#pragma once

#include "ir.hpp"

namespace heddle::pass {

/// Nothing may run instcombine afterwards.
void split_chosen_loads(Function& f, const Argument& lane, unsigned lanes, optimiser optimise);

}  // namespace heddle::pass
