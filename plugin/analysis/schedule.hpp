// The order in which lanes that take different branches run a function's blocks, and where they wait meanwhile.
//
// The blocks are put in one line, and the earliest block that has lanes always runs next. So lanes that part meet again
// at the first block that both reach. A branch on which all lanes agree stays a branch. This is the partial
// linearisation of Moll and Hack (PLDI 2018).
//
//     if (id < n) { A; if (flag) B; } else C;  D;
//
//     step      A       B       C     D
//     waiting   {C}     {C, D}  {D}   {}
#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "ir.hpp"

namespace heddle::pass {

/// The function has only two-way branches, and reducible loops in LLVM's simplified and loop-closed forms.
class schedule {
public:
  struct step {
    /// Null for the last step, where lanes wait once they have returned.
    BasicBlock* block;
    /// The step follows the loop that `block` heads, and sends the lanes that want another turn back there.
    bool repeats;
    /// The later steps where other lanes may wait while this one runs. If there are none, all lanes run it.
    BitVector waiting;
  };

  explicit schedule(Function& f);

  ArrayRef<step> steps() const { return steps_; }
  unsigned step_of(const BasicBlock* block) const { return step_of_.lookup(block); }
  /// The step that lanes wait at once they have taken that edge; `to` is null for a return.
  unsigned step_after(const BasicBlock* from, const BasicBlock* to) const;
  /// Where lanes go from `block`, without its dead end. A return gives null.
  SmallVector<BasicBlock*, 2> ways_on(BasicBlock* block) const;

  /// The successor of `block` that never comes back, such as a failed assertion, or null. It has no step: it runs at
  /// once, so no lane waits for it.
  static BasicBlock* dead_end_of(const BasicBlock* block);

  /// Whether lanes may come to `block` at different times, so that its phis differ between them.
  bool is_join(const BasicBlock* block) const;

  /// Those steps, and all that lanes may go on to from there without another turn of a loop.
  BitVector steps_from(BitVector starts) const;

  /// Extends the waiting sets for these branches, and says whether they grew.
  bool update(function_ref<bool(const Value* condition)> is_divergent);

  DominatorTree& dominators() { return dominators_; }
  const DominatorTree& dominators() const { return dominators_; }
  LoopInfo& loops() { return loops_; }
  const LoopInfo& loops() const { return loops_; }

private:
  void add_steps(BasicBlock* block, const Loop* loop, SmallVectorImpl<BasicBlock*>& exits);
  void add_in_order(MutableArrayRef<BasicBlock*> blocks, const Loop* loop, SmallVectorImpl<BasicBlock*>& exits);

  DominatorTree dominators_;
  LoopInfo loops_;
  DenseMap<const BasicBlock*, unsigned> topological_rank_, step_of_, repeat_of_;
  std::vector<step> steps_;
};

/// Puts `f` in the form that a schedule needs.
void canonicalise_loops(Function& f, optimiser optimise);

}  // namespace heddle::pass
