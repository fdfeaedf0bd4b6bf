#include "kernel/inductions.hpp"

#include <llvm/IR/PatternMatch.h>

#include "analysis/shapes.hpp"
#include "kernel/signature.hpp"

namespace heddle::pass {
namespace {

/// What `next` adds to `counter`, or null.
Value* step_of(const PHINode& counter, const Instruction& next) {
  if (next.getNumOperands() != 2) return nullptr;
  if (next.getOpcode() == Instruction::Add && next.getOperand(1) == &counter) return next.getOperand(0);
  const bool adds = next.getOpcode() == Instruction::Add ||
                    (isa<GetElementPtrInst>(next) && next.getOperand(1)->getType()->isIntegerTy(64));
  return adds && next.getOperand(0) == &counter ? next.getOperand(1) : nullptr;
}

void split(PHINode& counter, Instruction& next, Value* step, const Loop& loop) {
  IRBuilder<> builder{&counter};
  PHINode* const count = builder.CreatePHI(step->getType(), 2, "count");
  count->addIncoming(Constant::getNullValue(step->getType()), loop.getLoopPreheader());
  count->addIncoming(IRBuilder<>{&next}.CreateAdd(count, step), loop.getLoopLatch());

  builder.SetInsertPoint(loop.getHeader(), loop.getHeader()->getFirstInsertionPt());
  Value* const start = counter.getIncomingValueForBlock(loop.getLoopPreheader());
  const auto* address = dyn_cast<GetElementPtrInst>(&next);
  replace(counter, address != nullptr ? builder.CreateGEP(address->getSourceElementType(), start, count)
                                      : builder.CreateAdd(start, count));
}

}  // namespace

void keep_counters_narrow(Function& kernel) {
  using namespace PatternMatch;
  for (TruncInst* next : all_of_type<TruncInst>(kernel)) {
    Value *counter = nullptr, *step = nullptr;
    if (!match(next->getOperand(0), m_Add(m_ZExtOrSExt(m_Value(counter)), m_Value(step)))) continue;
    if (!isa<PHINode>(counter) || counter->getType() != next->getType()) continue;
    IRBuilder<> builder{next};
    replace(*next, builder.CreateAdd(counter, builder.CreateTrunc(step, next->getType())));
  }
}

void split_inductions(Function& kernel, optimiser optimise) {
  canonicalise_loops(kernel, optimise);
  const shapes in_group{kernel, ids_of(kernel)};
  SmallVector<std::pair<PHINode*, const Loop*>> counters;
  const auto next_of = [](const PHINode& counter, const Loop& loop) {
    return dyn_cast<Instruction>(counter.getIncomingValueForBlock(loop.getLoopLatch()));
  };
  for (const Loop* loop : in_group.schedule().loops().getLoopsInPreorder()) {
    for (PHINode& counter : loop->getHeader()->phis()) {
      const Instruction* next = next_of(counter, *loop);
      const Value* step = next != nullptr && counter.getType()->isIntOrPtrTy() ? step_of(counter, *next) : nullptr;
      if (step != nullptr && in_group.is_uniform(step) && !in_group.is_uniform(&counter))
        counters.emplace_back(&counter, loop);
    }
  }
  for (const auto& [counter, loop] : counters) {
    Instruction& next = *next_of(*counter, *loop);
    split(*counter, next, step_of(*counter, next), *loop);
  }
}

}  // namespace heddle::pass
