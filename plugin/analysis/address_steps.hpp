// Guesses how far an address moves from one turn of a loop, or one group, to the next.
//
//     for (k = 0; k < n; ++k) x += a[k * pitch + id];      4 * pitch bytes
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include "ir.hpp"

namespace heddle::pass {

/// How far an address moves at a time: `bytes` times all of `factors`, which stay the same.
struct address_step {
  std::int64_t bytes = 0;
  SmallVector<Value*, 2> factors;
};

/// From one turn of `loop` to the next. It is only a guess, as it takes no account of overflow.
std::optional<address_step> guess_step(Value* address, const Loop& loop);
/// The same, for when the values that `is_counter` picks grow by one.
std::optional<address_step> guess_step(Value* value, function_ref<bool(const Value*)> is_counter, unsigned depth = 0);

}  // namespace heddle::pass
