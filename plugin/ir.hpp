// What every part of the plug-in needs of LLVM.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <optional>
#include <string>

namespace heddle::pass {

using namespace llvm;  // NOLINT(google-build-using-namespace): as in LLVM's own passes

/// Runs some of LLVM's passes, named as for `opt -passes`.
using optimiser = function_ref<void(Function&, const Twine& passes)>;

/// Why code was left alone, for a remark.
struct obstacle {
  std::string reason;
  DebugLoc where;
};

/// The instructions of type `T`, as a list that changes to the function leave alone.
template <class T>
SmallVector<T*> all_of_type(Function& f) {
  SmallVector<T*> found;
  for (Instruction& i : instructions(f)) {
    if (auto* match = dyn_cast<T>(&i)) found.push_back(match);
  }
  return found;
}

/// What a load or a store moves.
Type* accessed_type(const Instruction& access);
std::int64_t accessed_bytes(const Instruction& access);

/// Replaces the uses of `old`, if it has any, and erases it.
void replace(Instruction& old, Value* value);

/// An integer, passed through empty assembly so that LLVM knows nothing of it.
Value* hide_origin(IRBuilderBase& builder, Value* value);

void inline_call(CallBase& call);

/// A new variable of `f`.
AllocaInst* new_variable(Function& f, Type* type, Align alignment = {});

/// Emits `body(0)` to `body(count - 1)`; `count` is not 0. `builder` must stand at the end of its block. Gives the
/// loop's branch, or null if there is a single turn.
BranchInst* emit_loop(IRBuilderBase& builder, Value* count, function_ref<void(Value* index)> body);

/// Keeps LLVM from vectorising the loop that ends in `branch`, and from unrolling it more than `times`.
void keep_rolled(Instruction* branch, unsigned times = 1);

}  // namespace heddle::pass
