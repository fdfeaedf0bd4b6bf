// Exponentials, logarithms and powers as straight code for AVX-512, within 1 ulp, or 2 for powers.
//
// glibc's vector functions make their caller spill every register, and call the scalar function for each lane whose
// base is not positive or whose result is tiny. Their pow also gathers from tables, and takes four times as long.
#pragma once

#include "ir.hpp"

namespace heddle::pass {

/// `name` is the C name of the function's `double` form.
bool has_elementary_form(StringRef name);

/// Each argument is one register of floats or doubles.
Value* emit_elementary(IRBuilder<>& builder, StringRef name, ArrayRef<Value*> arguments);

}  // namespace heddle::pass
