#include "analysis/spin_loops.hpp"

#include <llvm/ADT/SetVector.h>

#include "kernel/signature.hpp"

namespace heddle::pass {
namespace {

/// Whether `i` may see another item's write. A call stands for the atomics of a group's scope.
bool synchronises(const Instruction& i) {
  if (const auto* update = dyn_cast<AtomicRMWInst>(&i)) {
    return update->getOperation() != AtomicRMWInst::Add || !isa<Constant>(update->getValOperand()) ||
           cast<Constant>(update->getValOperand())->isNullValue();  // drawing tickets is not waiting
  }
  if (isa<CallBase>(i)) return i.mayWriteToMemory() && !isa<IntrinsicInst>(i) && marker_of(i) == marker::none;
  return i.isAtomic() || i.isVolatile();
}

bool decides_a_branch(const Instruction& value, const Loop& loop) {
  SetVector<const Instruction*> affected;
  affected.insert(&value);
  for (std::size_t k = 0; k < affected.size(); ++k) {
    for (const User* user : affected[k]->users()) {
      if (loop.contains(cast<Instruction>(user))) affected.insert(cast<Instruction>(user));
    }
  }
  return any_of(affected, [](const Instruction* i) { return i->isTerminator(); });
}

/// A compare-exchange of a value that changes from turn to turn. Some lane succeeds in each.
bool is_lock_free(const Loop& loop) {
  return any_of(loop.blocks(), [&](const BasicBlock* block) {
    return any_of(*block, [&](const Instruction& i) {
      const auto* swap = dyn_cast<AtomicCmpXchgInst>(&i);
      return swap != nullptr && !loop.isLoopInvariant(swap->getNewValOperand());
    });
  });
}

}  // namespace

SmallVector<const Instruction*> find_polls(const schedule& order) {
  SmallVector<const Instruction*> polls;
  for (const Loop* loop : order.loops().getLoopsInPreorder()) {
    if (order.steps()[order.step_of(loop->getHeader())].waiting.none() || is_lock_free(*loop)) continue;
    for (const BasicBlock* block : loop->blocks()) {
      for (const Instruction& i : *block) {
        if (synchronises(i) && loop->hasLoopInvariantOperands(&i) && decides_a_branch(i, *loop)) polls.push_back(&i);
      }
    }
  }
  return polls;
}

SmallVector<const Instruction*> find_reads_after_polls(const schedule& order) {
  SmallVector<const Instruction*> reads, pending = find_polls(order);
  SmallPtrSet<const BasicBlock*, 16> seen;
  while (!pending.empty()) {
    const Instruction* i = pending.pop_back_val();
    for (; !i->isTerminator() && marker_of(*i) != marker::group_barrier; i = i->getNextNode()) {
      if (i->mayReadFromMemory() && marker_of(*i) == marker::none && !is_invariant_load(*i)) reads.push_back(i);
    }
    if (!i->isTerminator()) continue;
    for (const BasicBlock* next : successors(i)) {
      if (seen.insert(next).second) pending.push_back(&next->front());
    }
  }
  return reads;
}

}  // namespace heddle::pass
