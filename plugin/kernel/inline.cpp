#include "kernel/inline.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/Local.h>

#include "markers.hpp"

namespace heddle::pass {
namespace {

/// Past this many instructions, calls stay calls.
constexpr unsigned most_inlined = 100'000;

bool calls(const Function& f, function_ref<bool(const Function&)> test) {
  return any_of(instructions(f), [&](const Instruction& i) {
    const auto* call = dyn_cast<CallBase>(&i);
    return call != nullptr && call->getCalledFunction() != nullptr && test(*call->getCalledFunction());
  });
}

bool has_features_of(const Function& caller, const Function& callee) {
  const auto features = [](const Function& f) {
    return split(f.getFnAttribute("target-features").getValueAsString(), ',');
  };
  return all_of(features(callee), [&](StringRef name) { return name.empty() || is_contained(features(caller), name); });
}

void drop_unused_paths(Function& kernel) {
  for (InvokeInst* invoke : all_of_type<InvokeInst>(kernel)) changeToCall(invoke);
  for (CallBase* call : calls_of(marker::is_widened, kernel)) replace(*call, ConstantInt::getTrue(call->getType()));
  removeUnreachableBlocks(kernel);
}

/// Only a shuffle's source need have set its value. LLVM would take the other lanes' path for one that cannot happen.
void allow_unset_arguments(Function& kernel) {
  for (CallBase* call : all_of_type<CallBase>(kernel)) {
    for (const unsigned k : seq(call->arg_size())) {
      call->removeParamAttr(k, Attribute::NoUndef);
      Function* const callee = call->getCalledFunction();
      if (callee != nullptr && k < callee->arg_size()) callee->removeParamAttr(k, Attribute::NoUndef);
    }
  }
}

/// A call that is yet to be inlined may hold a barrier or a collective. Unless told so, LLVM would copy one that
/// stands between two tests of one condition, and the items would no longer meet there.
void forbid_copies_of_calls(Function& kernel, ArrayRef<CallBase*> to_inline) {
  for (CallBase* call : all_of_type<CallBase>(kernel)) {
    if (call->isIndirectCall()) call->setConvergent();
  }
  for (CallBase* call : to_inline) call->setConvergent();
}

/// `callee` is null for a call through a pointer.
reach reach_of_unseen(const Function* callee, const TargetLibraryInfoImpl& library) {
  if (callee == nullptr) return reach::unknown_code;
  if (marker_of(*callee) == marker::item_context) return reach::item_context;
  if (callee->getName().starts_with("_ZN6heddle6detail3cpu")) {
    return callee->getName().contains("item_group_state") ? reach::fibers : reach::harmless;
  }
  const bool is_complex_arithmetic = is_contained({"__mulsc3", "__muldc3", "__divsc3", "__divdc3"}, callee->getName());
  if (is_complex_arithmetic) return reach::harmless;
  LibFunc which{};
  const bool is_known =
      callee->isIntrinsic() || marker_of(*callee) != marker::none || library.getLibFunc(*callee, which);
  return is_known ? reach::harmless : reach::unknown_code;
}

}  // namespace

inliner::inliner(Module& m) {
  CallGraph graph{m};
  for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
    if (!component.hasCycle()) continue;
    for (const CallGraphNode* node : *component) recursive_.insert(node->getFunction());
  }
}

bool inliner::may_inline(Function& callee) {
  const auto [known, is_new] = inlinable_.try_emplace(&callee, false);
  if (!is_new || callee.isDeclaration() || callee.isInterposable() || callee.isVarArg()) return known->second;
  const auto must_stay_whole = [](const Function& f) {
    return marker_of(f) == marker::one_lane_at_a_time || f.getName() == "__cxa_begin_catch";
  };
  return known->second = marker_of(callee) == marker::none && !recursive_.contains(&callee) &&
                         !calls(callee, must_stay_whole) && isInlineViable(callee).isSuccess();
}

void inliner::flatten(Function& kernel, optimiser optimise) {
  for (unsigned depth = 1;; ++depth) {
    const auto inlinable = [&] {
      SmallVector<CallBase*> found = all_of_type<CallBase>(kernel);
      erase_if(found, [&](const CallBase* call) {
        Function* const callee = call->getCalledFunction();
        return callee == nullptr || !may_inline(*callee) || !has_features_of(kernel, *callee);
      });
      return found;
    };
    SmallVector<CallBase*> calls = inlinable();
    // Simplifying keeps the function small, and may turn a call through a pointer into a direct one.
    if (calls.empty() || depth % 6 == 0) {
      forbid_copies_of_calls(kernel, calls);
      optimise(kernel, "sroa<modify-cfg>,early-cse,simplifycfg");
      calls = inlinable();
      if (calls.empty() || kernel.getInstructionCount() > most_inlined) return;
    }
    for (CallBase* call : calls) inline_call(*call);
    drop_unused_paths(kernel);
    allow_unset_arguments(kernel);
  }
}

reach reach_of(const CallBase& first) {
  const TargetLibraryInfoImpl library{Triple{first.getModule()->getTargetTriple()}};
  reach worst = reach::harmless;
  SmallPtrSet<const Function*, 8> seen;
  for (SmallVector<const CallBase*> pending{&first}; !pending.empty();) {
    const CallBase& call = *pending.pop_back_val();
    const Function* callee = call.getCalledFunction();
    if (call.isInlineAsm() || call.doesNotAccessMemory() || call.doesNotReturn()) continue;
    if (callee == nullptr || callee->isDeclaration() || marker_of(*callee) != marker::none) {
      worst = std::max(worst, reach_of_unseen(callee, library));
    } else if (seen.insert(callee).second) {
      for (const Instruction& i : instructions(*callee)) {
        if (const auto* inner = dyn_cast<CallBase>(&i)) pending.push_back(inner);
      }
    }
  }
  return worst;
}

}  // namespace heddle::pass
