#include "markers.hpp"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/Transforms/Utils/Local.h>

namespace heddle::pass {

marker marker_of(const Value& value) {
  const auto* call = dyn_cast<CallBase>(&value);
  const Function* f = call != nullptr ? call->getCalledFunction() : dyn_cast<Function>(&value);
  if (f == nullptr || f->isIntrinsic()) return marker::none;
  return StringSwitch<marker>{f->getName()}
      .Case("heddle_row_multiple", marker::row_multiple)
      .Case("heddle_run_group", marker::run_group)
      .Case("heddle_is_widened", marker::is_widened)
      .Case("heddle_has_cuda_rules", marker::has_cuda_rules)
      .Case("heddle_group_barrier", marker::group_barrier)
      .Case("heddle_group_scratch", marker::group_scratch)
      .Case("heddle_arrive", marker::arrive)
      .Case("heddle_ballot", marker::ballot)
      .Case("heddle_shuffle", marker::shuffle)
      .Case("heddle_item_states", marker::item_states)
      .Case("heddle_one_lane_at_a_time", marker::one_lane_at_a_time)
      .StartsWith("_ZN6heddle6detail3cpu16set_item_contextE", marker::set_item_context)
      .StartsWith("_ZN6heddle6detail3cpu12item_contextE", marker::item_context)
      .StartsWith("_ZN6heddle6detail3cpu14use_cuda_rulesE", marker::use_cuda_rules)
      .Default(marker::none);
}

SmallVector<CallBase*> calls_of(marker which, Function& f) {
  SmallVector<CallBase*> calls = all_of_type<CallBase>(f);
  erase_if(calls, [&](const CallBase* call) { return marker_of(*call) != which; });
  return calls;
}

SmallVector<CallBase*> calls_of(marker which, Module& m) {
  SmallVector<CallBase*> calls;
  for (Function& f : m) {
    if (marker_of(f) != which) continue;
    for (User* user : f.users()) calls.push_back(cast<CallBase>(user));
  }
  std::reverse(calls.begin(), calls.end());  // into the order of the source
  return calls;
}

bool is_lane_collective(const Instruction& i) {
  return is_contained({marker::arrive, marker::ballot, marker::shuffle}, marker_of(i));
}

void describe_markers(Module& m) {
  for (Function& f : m) {
    const marker which = marker_of(f);
    if (which < marker::group_barrier || which > marker::shuffle) continue;
    for (const auto kind : {Attribute::Convergent, Attribute::NoMerge, Attribute::WillReturn}) f.addFnAttr(kind);
    if (which != marker::group_barrier && which != marker::arrive) f.setOnlyAccessesInaccessibleMemory();
  }
}

void remove_markers(Module& m) {
  for (Function& f : make_early_inc_range(m)) {
    if (const marker which = marker_of(f); which == marker::none || which >= marker::set_item_context) continue;
    while (!f.use_empty()) {
      auto* call = cast<CallBase>(f.user_back());
      if (auto* invoke = dyn_cast<InvokeInst>(call)) call = changeToCall(invoke);
      replace(*call, call->getType()->isVoidTy() ? nullptr : Constant::getNullValue(call->getType()));
    }
    f.eraseFromParent();
  }
}

kernel_description read_description(Value& pointer) {
  const Constant* fields = cast<GlobalVariable>(pointer).getInitializer();
  const auto field = [&](unsigned i) {
    return static_cast<std::uint32_t>(cast<ConstantInt>(fields->getAggregateElement(i))->getZExtValue());
  };
  return {field(0), field(1), field(2), field(3), field(4), field(5)};
}

}  // namespace heddle::pass
