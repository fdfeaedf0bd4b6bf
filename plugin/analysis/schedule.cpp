#include "analysis/schedule.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace heddle::pass {

void canonicalise_loops(Function& f, optimiser optimise) {
  EliminateUnreachableBlocks(f);
  optimise(f, "lower-switch,fix-irreducible,loop-simplify,lcssa");
}

schedule::schedule(Function& f) : dominators_{f}, loops_{dominators_} {
  unsigned rank = 0;
  for (const BasicBlock* block : ReversePostOrderTraversal<Function*>{&f}) topological_rank_[block] = rank++;
  SmallVector<BasicBlock*> no_exits;
  add_steps(&f.getEntryBlock(), nullptr, no_exits);
  steps_.push_back({nullptr, false, {}});
  for (step& s : steps_) s.waiting.resize(steps_.size());
}

// The blocks of a loop stay together, and so do those that a block dominates. The second keeps every definition ahead
// of its uses, whichever steps are skipped.
void schedule::add_steps(BasicBlock* block, const Loop* loop, SmallVectorImpl<BasicBlock*>& exits) {
  step_of_[block] = steps_.size();
  steps_.push_back({block, false, {}});
  SmallVector<BasicBlock*> children;
  for (const DomTreeNode* child : *dominators_.getNode(block)) {
    if (child->getBlock() != dead_end_of(block)) children.push_back(child->getBlock());
  }
  if (!loops_.isLoopHeader(block)) return add_in_order(children, loop, exits);

  SmallVector<BasicBlock*> own_exits;
  add_in_order(children, loops_.getLoopFor(block), own_exits);
  repeat_of_[block] = steps_.size();
  steps_.push_back({block, true, {}});
  add_in_order(own_exits, loop, exits);
}

void schedule::add_in_order(MutableArrayRef<BasicBlock*> blocks, const Loop* loop,
                            SmallVectorImpl<BasicBlock*>& exits) {
  sort(blocks, [&](const BasicBlock* a, const BasicBlock* b) { return topological_rank_[a] < topological_rank_[b]; });
  for (BasicBlock* block : blocks) {
    if (loop == nullptr || loop->contains(block)) add_steps(block, loop, exits);
    else exits.push_back(block);
  }
}

BasicBlock* schedule::dead_end_of(const BasicBlock* block) {
  const Instruction* branch = block->getTerminator();
  if (branch->getNumSuccessors() != 2) return nullptr;
  for (const unsigned side : {0, 1}) {
    BasicBlock* next = branch->getSuccessor(side);
    if (isa<UnreachableInst>(next->getTerminator()) && next->getSinglePredecessor() != nullptr) return next;
  }
  return nullptr;
}

SmallVector<BasicBlock*, 2> schedule::ways_on(BasicBlock* block) const {
  if (isa<ReturnInst>(block->getTerminator())) return {nullptr};
  SmallVector<BasicBlock*, 2> ways;
  for (BasicBlock* next : successors(block)) {
    if (next != dead_end_of(block) && !is_contained(ways, next)) ways.push_back(next);
  }
  return ways;
}

unsigned schedule::step_after(const BasicBlock* from, const BasicBlock* to) const {
  if (to == nullptr) return steps_.size() - 1;
  return step_of(to) <= step_of(from) ? repeat_of_.lookup(to) : step_of(to);
}

bool schedule::is_join(const BasicBlock* block) const {
  return step_of_.contains(block) && any_of(predecessors(block), [&](const BasicBlock* from) {
           return steps_[step_of(from)].waiting.test(step_after(from, block));
         });
}

BitVector schedule::steps_from(BitVector starts) const {
  for (int index = starts.find_first(); index >= 0; index = starts.find_next(index)) {
    const step& s = steps_[index];
    if (s.block == nullptr || s.repeats) continue;
    for (const BasicBlock* to : ways_on(s.block)) starts.set(step_after(s.block, to));
  }
  return starts;
}

bool schedule::update(function_ref<bool(const Value*)> is_divergent) {
  bool grew = false, grows = true;
  const auto extend = [&](unsigned index, const BitVector& more) {
    if (!more.test(steps_[index].waiting)) return;  // no bit that the set lacks
    steps_[index].waiting |= more;
    grew = grows = true;
  };
  const auto run_first_of = [&](BitVector pending) {
    if (const int first = pending.find_first(); first >= 0) extend(first, pending.reset(first));
  };
  while (std::exchange(grows, false)) {
    for (const step& s : drop_end(steps_)) {
      run_first_of(s.waiting);  // the step is skipped
      if (s.repeats) {
        extend(step_of(s.block), s.waiting);
        continue;
      }
      const auto ways = ways_on(s.block);
      const bool parts = ways.size() == 2 && is_divergent(cast<BranchInst>(s.block->getTerminator())->getCondition());
      BitVector all = s.waiting;
      for (const BasicBlock* to : ways) {
        all.set(step_after(s.block, to));
        if (!parts) run_first_of(BitVector{s.waiting}.set(step_after(s.block, to)));
      }
      if (parts) run_first_of(all);
    }
  }
  return grew;
}

}  // namespace heddle::pass
