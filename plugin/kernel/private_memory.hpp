// Gives each item its own copy of a variable that stayed in memory. Where it can, it interleaves the copies, so that
// items which use the same element make one vector access.
//
//     float own[8];  own[k] = x;      float all[8][count];  all[k][item] = x;
#pragma once

#include "ir.hpp"

namespace heddle::pass {

std::uint64_t bytes_for_copies(const AllocaInst& variable, unsigned count);

/// Replaces `variable` with copy number `index` of `count` in `storage`. Both values dominate all of its uses.
void spread_over_items(AllocaInst& variable, Value* storage, Value* index, unsigned count);

/// The instructions that use `variable` or a pointer into it. Says whether those are all that can reach it.
bool find_uses(AllocaInst& variable, SmallVectorImpl<Instruction*>& uses);

/// Asks for the short loops that index a variable to be unrolled, as a GPU's compiler does, so that it can live in
/// registers. Says whether there are any.
bool unroll_loops_over_arrays(Function& f);

/// Turns copies and fills of a few words into loads and stores, which can be widened.
void expand_block_copies(Function& f);

}  // namespace heddle::pass
