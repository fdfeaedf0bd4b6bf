// LLVM's analysis of how values change in loops, for a function that no pass manager knows.
#pragma once

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/TargetParser/Triple.h>

#include "ir.hpp"

namespace heddle::pass {

class evolution {
public:
  evolution(Function& f, DominatorTree& dominators, LoopInfo& loops)
      : library_{Triple{f.getParent()->getTargetTriple()}},
        library_info_{library_},
        assumptions_{f},
        evolution_{f, library_info_, assumptions_, dominators, loops} {}

  ScalarEvolution& get() { return evolution_; }

private:
  TargetLibraryInfoImpl library_;
  TargetLibraryInfo library_info_;
  AssumptionCache assumptions_;
  ScalarEvolution evolution_;
};

}  // namespace heddle::pass
