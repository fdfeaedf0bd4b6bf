#include "kernel/simplify.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InlineAsm.h>

#include "analysis/scalar_loops.hpp"
#include "kernel/inductions.hpp"
#include "kernel/private_memory.hpp"
#include "kernel/signature.hpp"
#include "widen/instructions.hpp"

namespace heddle::pass {
namespace {

// None of these threads jumps or duplicates code, which would keep lanes apart where they could run together.
constexpr const char* scalar_passes =
    "lower-expect,lower-constant-intrinsics,sroa<modify-cfg>,early-cse<memssa>,sccp,instcombine<no-verify-fixpoint>,"
    "simplifycfg,loop-mssa(loop-instsimplify,loop-simplifycfg,loop-rotate,licm),simplifycfg,"
    "instcombine<no-verify-fixpoint>,loop(indvars,loop-deletion,loop-unroll-full),sroa<modify-cfg>,early-cse<memssa>,"
    "instcombine<no-verify-fixpoint>,dse,adce,simplifycfg,loop-mssa(licm),instcombine<no-verify-fixpoint>,simplifycfg";

constexpr const char* unrolling_passes =
    "loop(loop-unroll-full),sroa<modify-cfg>,early-cse<memssa>,instcombine<no-verify-fixpoint>,adce,simplifycfg";

/// The fronts' slot for the running item becomes a variable. Says whether the kernel has one.
bool fold_item_context(Function& f) {
  const auto reads = calls_of(marker::item_context, f), writes = calls_of(marker::set_item_context, f);
  if (writes.empty()) return false;
  AllocaInst* const slot = new_variable(f, PointerType::getUnqual(f.getContext()));
  for (CallBase* read : reads) replace(*read, IRBuilder<>{read}.CreateLoad(read->getType(), slot));
  for (CallBase* write : writes) replace(*write, IRBuilder<>{write}.CreateStore(write->getArgOperand(0), slot));
  return true;
}

bool fold_cuda_rules(Function& f) {
  const auto requests = calls_of(marker::use_cuda_rules, f);
  for (CallBase* request : requests) request->eraseFromParent();
  for (CallBase* query : calls_of(marker::has_cuda_rules, f)) {
    replace(*query, ConstantInt::getBool(f.getContext(), !requests.empty()));
  }
  return !requests.empty();
}

/// Empty assembly only steers a compiler's handling of scalars. What hides a float keeps it from being fused.
void drop_optimiser_hint(CallInst& call) {
  const auto* assembly = dyn_cast<InlineAsm>(call.getCalledOperand());
  if (assembly == nullptr || !StringRef{assembly->getAsmString()}.empty()) return;
  if (call.use_empty()) return replace(call, nullptr);
  if (call.arg_size() != 1 || call.getArgOperand(0)->getType() != call.getType()) return;
  Value* const value = call.getArgOperand(0);
  replace(call, call.getType()->isFloatingPointTy() ? IRBuilder<>{&call}.CreateArithmeticFence(value, call.getType())
                                                    : value);
}

/// Its results go through memory, which would keep it from becoming a vector function.
void split_sincos(CallInst& call) {
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || !is_contained({"sincos", "sincosf"}, callee->getName())) return;
  IRBuilder<> builder{&call};
  builder.CreateStore(builder.CreateUnaryIntrinsic(Intrinsic::sin, call.getArgOperand(0)), call.getArgOperand(1));
  builder.CreateStore(builder.CreateUnaryIntrinsic(Intrinsic::cos, call.getArgOperand(0)), call.getArgOperand(2));
  call.eraseFromParent();
}

/// The absolute value of a complex number is `hypot`, which has a vector form. Gives the call that is left.
CallInst& respell_cabs(CallInst& call) {
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || !is_contained({"cabs", "cabsf"}, callee->getName())) return call;
  IRBuilder<> builder{&call};
  SmallVector<Value*, 2> parts{call.args()};
  if (parts.size() == 1 && parts[0]->getType()->isVectorTy()) {
    parts = {builder.CreateExtractElement(parts[0], builder.getInt32(0)), builder.CreateExtractElement(parts[0], 1)};
  }
  if (parts.size() != 2 || !call.doesNotAccessMemory()) return call;
  Type* const type = call.getType();
  CallInst* const hypot = builder.CreateCall(
      call.getModule()->getOrInsertFunction(type->isFloatTy() ? "hypotf" : "hypot", type, type, type), parts);
  hypot->setDoesNotAccessMemory();
  replace(call, hypot);
  return *hypot;
}

void clean_up(Function& f) {
  for (Instruction* i : all_of_type<Instruction>(f)) {
    i->dropDbgRecords();  // a variable will have no one place
    if (isa<DbgInfoIntrinsic>(i) || i->isLifetimeStartOrEnd()) {
      i->eraseFromParent();
    } else if (marker_of(*i) != marker::none) {
      // Behind a barrier, other items change even what `__restrict__` points to.
      i->setMetadata(LLVMContext::MD_noalias, nullptr);
    } else if (auto* call = dyn_cast<CallInst>(i)) {
      call = &respell_cabs(*call);
      // So that a call which does not change from turn to turn leaves its loop, even from inside a branch.
      if (!libmvec_name_of(*call).empty() && !isa<IntrinsicInst>(call)) {
        for (const auto kind : {Attribute::Speculatable, Attribute::WillReturn, Attribute::NoUnwind})
          call->getCalledFunction()->addFnAttr(kind);
      }
      call->isInlineAsm() ? drop_optimiser_hint(*call) : split_sincos(*call);
    }
  }
}

/// Kernels reuse local memory for another type behind a barrier. Once the barrier is gone, LLVM would take it that the
/// accesses on its two sides are independent. Those to the launch's buffers keep their types, which helps plain loops.
void forget_types_in_local_memory(Function& f) {
  if (calls_of(marker::group_barrier, f).empty() && calls_of(marker::arrive, f).empty()) return;
  const auto is_buffer = [](const Value* object) {
    return isa<Instruction>(object) && is_invariant_load(*cast<Instruction>(object));
  };
  for (Instruction& i : instructions(f)) {
    SmallVector<const Value*> objects;
    if (const Value* address = getLoadStorePointerOperand(&i)) getUnderlyingObjects(address, objects);
    if (!objects.empty() && all_of(objects, is_buffer)) continue;
    for (const auto kind : {LLVMContext::MD_tbaa, LLVMContext::MD_tbaa_struct}) i.setMetadata(kind, nullptr);
  }
}

std::optional<obstacle> find_obstacle(Function& f, bool has_item_context) {
  // An item that is still in memory holds the fibers' state, and unknown code may have its address.
  const bool item_may_escape = has_item_context || !get(f, parameter::fibers)->use_empty();
  for (const Instruction& i : instructions(f)) {
    const auto because = [&](const char* reason) { return obstacle{reason, i.getDebugLoc()}; };
    if (isa<AllocaInst>(i) && !cast<AllocaInst>(i).isStaticAlloca())
      return because("this array's size is not a constant");
    if (isa<CallBrInst>(i)) return because("this assembly jumps");
    const auto* call = dyn_cast<CallBase>(&i);
    if (call == nullptr || isa<IntrinsicInst>(call)) continue;
    const reach worst = reach_of(*call);
    if (worst == reach::fibers) {
      return because(call->getCalledFunction()->isDeclaration()
                         ? "this waits for another item"
                         : "this call has a barrier or a collective, and cannot be inlined");
    }
    if (worst == reach::item_context || (worst == reach::unknown_code && item_may_escape)) {
      return because("this call may use the item, and cannot be inlined");
    }
  }
  return std::nullopt;
}

}  // namespace

whole_kernel simplify_kernel(Function& item, const kernel_description& kernel, inliner& inliner, optimiser optimise) {
  Function& body = *new_function(item, Type::getVoidTy(item.getContext()), "heddle.kernel");
  describe_parameters(body, item, kernel);
  IRBuilder<> builder{&body.getEntryBlock()};
  CallInst* const call = arguments{body}.call(builder, item);
  builder.CreateRetVoid();
  if (item.hasFnAttribute(Attribute::SanitizeAddress) || item.hasFnAttribute(Attribute::SanitizeThread)) {
    return {&body, false, obstacle{"a sanitizer must see each item's accesses", call->getDebugLoc()}};
  }

  inliner.flatten(body, optimise);
  const bool has_item_context = fold_item_context(body);
  const bool has_cuda_rules = fold_cuda_rules(body);
  if (has_item_context) inliner.flatten(body, optimise);
  for (CallBase* query : calls_of(marker::item_states, body)) replace(*query, get(body, parameter::states));
  clean_up(body);
  keep_counters_narrow(body);
  optimise(body, scalar_passes);
  for (int depth = 0; depth < 3 && unroll_loops_over_arrays(body); ++depth) optimise(body, unrolling_passes);
  if (kernel.width == 0 && !defeats_loop_vectoriser(body)) return {&body, false, obstacle{"clang vectorises it", {}}};
  forget_types_in_local_memory(body);
  return {&body, has_cuda_rules, find_obstacle(body, has_item_context)};
}

}  // namespace heddle::pass
