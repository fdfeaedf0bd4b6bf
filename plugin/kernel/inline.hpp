// Inlines a whole kernel into one function. This comes before LLVM's own passes: they would widen the ids to 64 bits,
// and move code in ways that are right for one item but hide what its neighbours do.
#pragma once

#include "ir.hpp"

namespace heddle::pass {

class inliner {
public:
  explicit inliner(Module& m);

  /// Inlines all that `kernel` calls, as far as it can, and drops the code for fibers. Exceptions then leave the kernel
  /// without running its destructors.
  void flatten(Function& kernel, optimiser optimise);

private:
  bool may_inline(Function& callee);

  DenseSet<const Function*> recursive_;
  DenseMap<const Function*, bool> inlinable_;
};

/// What a call that was left may do, from the least to the worst.
enum class reach {
  harmless,
  unknown_code,  ///< which may wait for other items, or ask for the running one
  item_context,
  fibers,
};
reach reach_of(const CallBase& first);

}  // namespace heddle::pass
