#include "analysis/scalar_loops.hpp"

#include <llvm/Analysis/CFG.h>

#include "widen/instructions.hpp"

namespace heddle::pass {

bool calls_math_library(const Function& body) {
  return any_of(instructions(body),
                [](const Instruction& i) { return isa<CallBase>(i) && !libmvec_name_of(cast<CallBase>(i)).empty(); });
}

bool defeats_loop_vectoriser(const Function& body) {
  SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
  FindFunctionBackedges(body, back_edges);
  const auto divides = [](const Instruction& i) { return i.isIntDivRem() && !isa<Constant>(i.getOperand(1)); };
  const auto branches =
      count_if(body, [](const BasicBlock& block) { return block.getTerminator()->getNumSuccessors() > 1; });
  return !back_edges.empty() || branches > 1 || calls_math_library(body) || any_of(instructions(body), divides);
}

}  // namespace heddle::pass
