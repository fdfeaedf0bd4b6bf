// Loads of a whole cache line, of which only a part need belong to the object that the lanes read.
//
// LLVM takes it that a load cannot see the stores to any variable that is shorter than it, whatever its address. It
// makes no such claim for a masked load, which is a little slower.
#pragma once

#include "ir.hpp"

namespace heddle::pass {

/// The 16 words at `line`, which is aligned.
Value* load_line(IRBuilderBase& builder, Value* line);

/// Masks those loads if `f`, which holds a whole kernel, names a short global variable. Its own variables fill lines.
void protect_line_loads(Function& f);

}  // namespace heddle::pass
