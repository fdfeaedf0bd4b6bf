#include "fiber_copies.hpp"

#include <llvm/ADT/SetVector.h>

#include "kernel/inline.hpp"

namespace heddle::pass {
namespace {

constexpr std::size_t longest_block = 2000;
/// Unoptimised, variables do not share their places on a fiber's small stack.
constexpr std::size_t most_variables = 32;

}  // namespace

void keep_scalar_on_fibers(Function& item) {
  SetVector<Function*> waiting;
  waiting.insert(&item);
  for (std::size_t k = 0; k < waiting.size(); ++k) {
    Function& f = *waiting[k];
    // Callers inherit the attribute, and the group form shares some of heddle's functions.
    if (!f.getName().starts_with("_ZN6heddle") && !f.getName().starts_with("_ZNK6heddle")) {
      f.addFnAttr(Attribute::NoImplicitFloat);
    }
    for (CallBase* call : all_of_type<CallBase>(f)) {
      Function* const callee = call->getCalledFunction();
      if (callee == nullptr || callee->isDeclaration() || waiting.contains(callee)) continue;
      if (reach_of(*call) == reach::fibers) waiting.insert(callee);
    }
  }
}

bool select_quickly_on_fibers(Module& m) {
  bool changed = false;
  for (Function& f : m) {
    if (!f.hasFnAttribute(Attribute::NoImplicitFloat) || all_of_type<AllocaInst>(f).size() > most_variables) continue;
    if (none_of(f, [](const BasicBlock& block) { return block.size() > longest_block; })) continue;
    for (const auto kind : {Attribute::AlwaysInline, Attribute::OptimizeForSize, Attribute::MinSize})
      f.removeFnAttr(kind);
    for (const auto kind : {Attribute::NoInline, Attribute::OptimizeNone}) f.addFnAttr(kind);
    changed = true;
  }
  return changed;
}

}  // namespace heddle::pass
