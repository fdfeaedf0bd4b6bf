// A workaround for LLVM 19, whose code generator for AVX-512 may never finish with a mask that is made of two others
// which are in use too. It moves the operation between the integers and the vectors, back and forth (LLVM issue
// 123333). Empty assembly hides where such a mask comes from.
//
//     %m = or <16 x i1> %a.vector, %b.vector      %bits = call i16 asm "", "=r,0"(or i16 %a, %b)
//                                                 %m = bitcast i16 %bits to <16 x i1>
#pragma once

#include "ir.hpp"

namespace heddle::pass {

/// For widened functions, after all optimisation. Says whether it changed anything.
bool hide_joined_masks(Module& m);

}  // namespace heddle::pass
