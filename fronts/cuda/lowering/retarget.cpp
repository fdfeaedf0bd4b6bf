// Makes the device half the host's code. A function that exists in both halves keeps its name on the host:
//
//     define void @_Z1fv() "target-cpu"="sm_70"    ->    define internal void @_Z1fv.device()
//     @v = addrspace(1) global i32 0               ->    @v = global i32 0
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/Passes/PassBuilder.h>

#include "lowering.hpp"

namespace heddle::cuda_lowering {
namespace {

constexpr unsigned shared_space = 3, constant_space = 4;

/// clang gives a file's static kernels and variables external linkage, for the host to find them by.
bool is_static_in_source(StringRef symbol) {
  if (symbol.starts_with("_ZL") || symbol.contains("_GLOBAL__N")) return true;
  if (!symbol.consume_front("_ZN")) return false;
  for (std::size_t length = 0; !symbol.consumeInteger(10, length);) symbol = symbol.substr(length);  // its namespaces
  return symbol.starts_with("L");
}

/// Whether a name is that of the user's device function, and not of the host's libraries or heddle's primitives.
bool is_users(StringRef symbol) {
  const auto starts = [&](StringRef prefix) { return symbol.starts_with(prefix); };
  return starts("_Z") && none_of(std::array{"_ZSt", "_ZNSt", "_Zn", "_Zd", "_ZN6heddle6detail10cuda_front"}, starts);
}

void read_launch_bounds(kernel& k) {
  k.function->getFnAttribute("nvvm.maxntid").getValueAsString().getAsInteger(10, k.max_threads);
  const NamedMDNode* const notes = k.function->getParent()->getNamedMetadata("nvvm.annotations");  // before LLVM 21
  for (unsigned i = 0; notes != nullptr && i < notes->getNumOperands(); ++i) {
    const MDNode& note = *notes->getOperand(i);
    if (mdconst::dyn_extract_or_null<Function>(note.getOperand(0)) == k.function &&
        note.getOperand(1).equalsStr("maxntidx")) {
      k.max_threads = mdconst::extract<ConstantInt>(note.getOperand(2))->getZExtValue();
    }
  }
}

/// Whether `f` may come to see what other threads write, or let them see its own writes.
bool meets_other_threads(Function* f) {
  if (!f->isDeclaration()) {
    return any_of(instructions(*f), [](const Instruction& i) { return i.isVolatile() || i.isAtomic(); });
  }
  const StringRef name = f->getName();
  const auto is = [&](StringRef primitive) { return name.contains(primitive); };
  return name.starts_with("_Z") && none_of(std::array{"thread_rank", "_float16", "7rounded", "fail_assertion"}, is);
}

/// `__restrict__` speaks of one thread. Others write through the same pointer, and a barrier must show that.
void weaken_restrict(Function& f) {
  if (none_of(f.args(), std::mem_fn(&Argument::hasNoAliasAttr)) || none_of(reachable_from(f), meets_other_threads))
    return;
  for (Argument& parameter : f.args()) parameter.removeAttr(Attribute::NoAlias);
}

void retarget_function(const unit& file, Function& f) {
  for (const char* gpus : {"target-cpu", "target-features", "uniform-work-group-size"}) f.removeFnAttr(gpus);
  f.setCallingConv(CallingConv::C);
  f.setComdat(nullptr);
  if (f.isIntrinsic()) return;

  // A fault unwinds the kernel. Only the C library is sure to raise none.
  const auto may_fail = [](const Function* callee) {
    return callee == nullptr || !callee->isDeclaration() || callee->getName().starts_with("_Z");
  };
  if (may_fail(&f)) f.removeFnAttr(Attribute::NoUnwind);
  for (CallBase* site : all_in<CallBase>(f)) {
    if (may_fail(site->getCalledFunction())) site->removeFnAttr(Attribute::NoUnwind);
  }

  if (f.isDeclaration()) {
    f.setDSOLocal(false);
    if (is_users(f.getName())) f.setName(f.getName() + ".device");
    return;
  }
  f.setUWTableKind(UWTableKind::Default);
  f.addFnAttr("probe-stack", "inline-asm");
  if (!f.hasOptNone()) f.removeFnAttr("frame-pointer");
  if (file.is_checked) f.addFnAttr(Attribute::SanitizeThread);

  const bool is_mangled = f.getName().starts_with("_Z");
  if (!file.is_relocatable || f.isDiscardableIfUnused() || (!is_mangled && file.host.getFunction(f.getName()))) {
    f.setLinkage(GlobalValue::InternalLinkage);
  }
  if (is_mangled || f.hasLocalLinkage()) f.setName(f.getName() + ".device");
}

GlobalVariable& in_host_memory(GlobalVariable& old) {
  if (old.getAddressSpace() == 0) return old;
  auto& moved = *new GlobalVariable{*old.getParent(), old.getValueType(), old.isConstant(), old.getLinkage(),
                                    old.hasInitializer() ? old.getInitializer() : nullptr};
  moved.copyAttributesFrom(&old);
  moved.takeName(&old);
  SmallVector<DIGlobalVariableExpression*> descriptions;
  old.getDebugInfo(descriptions);
  for (const auto* described : descriptions) {  // without the address space that its expression names
    LLVMContext& context = old.getContext();
    moved.addDebugInfo(
        DIGlobalVariableExpression::get(context, described->getVariable(), DIExpression::get(context, {})));
  }
  old.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(&moved, old.getType()));
  old.eraseFromParent();
  return moved;
}

void retarget_variable(unit& file, GlobalVariable& old) {
  const unsigned space = old.getAddressSpace();
  GlobalVariable& v = in_host_memory(old);
  v.setComdat(nullptr);
  if (space == shared_space) file.shared_variables.insert(&v);
  if (space == constant_space) file.constant_variables.insert(&v);
  if (v.isDeclaration()) return v.setDSOLocal(false);

  const bool host_names_it =
      any_of(file.host_shadows, [&](const GlobalVariable* shadow) { return shadow->getName() == v.getName(); });
  if (!host_names_it) return v.setLinkage(GlobalValue::InternalLinkage);
  v.setConstant(false);
  v.setExternallyInitialized(false);
  v.setAlignment(std::max(v.getAlign().valueOrOne(), Align{64}));  // the host's half assumes its own ABI's
  if (file.is_relocatable && !is_static_in_source(v.getName())) {
    if (v.hasLinkOnceLinkage()) v.setLinkage(GlobalValue::WeakODRLinkage);
  } else {
    v.setLinkage(GlobalValue::ExternalLinkage);
    file.private_symbols.push_back(v.getName().str());
  }
}

/// vprintf(format, a struct of the arguments) -> printf(format, arguments...)
void lower_printf(CallInst& packed) {
  IRBuilder<> at{&packed};
  SmallVector<Value*> arguments{packed.getArgOperand(0)};
  if (auto* const fields = dyn_cast<AllocaInst>(packed.getArgOperand(1)->stripPointerCasts())) {
    Type* const type = fields->getAllocatedType();
    for (unsigned i = 0; i < type->getStructNumElements(); ++i) {
      arguments.push_back(at.CreateLoad(type->getStructElementType(i), at.CreateStructGEP(type, fields, i)));
    }
  }
  FunctionType* const type = FunctionType::get(at.getInt32Ty(), {at.getPtrTy()}, true);
  packed.replaceAllUsesWith(at.CreateCall(packed.getModule()->getOrInsertFunction("printf", type), arguments));
  packed.eraseFromParent();
}

/// On a GPU an integer divided by zero is some number, and no fault.
void guard_division(BinaryOperator& division) {
  Value* const divisor = division.getOperand(1);
  if (isa<Constant>(divisor)) return;
  IRBuilder<> at{&division};
  Constant* const one = ConstantInt::get(divisor->getType(), 1);
  division.setOperand(1, at.CreateBinaryIntrinsic(Intrinsic::umax, divisor, one));
}

/// On a GPU a shift by the whole width or more leaves nothing but the sign, which `(1U << n) - 1` often counts on.
void guard_shift(BinaryOperator& shift) {
  Value* const distance = shift.getOperand(1);
  if (isa<Constant>(distance)) return;
  Constant* const most = ConstantInt::get(shift.getType(), shift.getType()->getScalarSizeInBits() - 1);
  IRBuilder<> at{&shift};
  if (shift.getOpcode() == Instruction::AShr) {
    return shift.setOperand(1, at.CreateBinaryIntrinsic(Intrinsic::umin, distance, most));
  }
  Value* const fits = at.CreateICmpULE(distance, most);
  shift.replaceAllUsesWith(at.CreateSelect(fits, at.Insert(shift.clone()), Constant::getNullValue(shift.getType())));
  shift.eraseFromParent();
}

/// Programs read a thread's own array as float4s, which is harmless where it lies in a GPU's registers.
void align_for_vectors(AllocaInst& variable) {
  const std::optional<TypeSize> bytes = variable.getAllocationSize(variable.getModule()->getDataLayout());
  if (bytes && *bytes % 16 == 0) variable.setAlignment(std::max(variable.getAlign(), Align{16}));
}

Constant* new_call_site(Module& m) {
  Constant* const zero = ConstantInt::get(Type::getInt8Ty(m.getContext()), 0);
  return new GlobalVariable{m, zero->getType(), true, GlobalValue::InternalLinkage, zero, "call_site"};
}

/// A lane that a constant mask leaves out breaks CUDA's rule by calling, but a GPU lets it take part.
void admit_all_callers(CallInst& collective) {
  const auto* const mask = dyn_cast<ConstantInt>(collective.getArgOperand(0));
  if (mask == nullptr || mask->isMinusOne()) return;
  IRBuilder<> at{&collective};
  collective.setArgOperand(0, call(at, "heddle_cuda_with_callers", mask->getType(),
                                   {collective.getArgOperand(0), new_call_site(*collective.getModule())}));
}

void lower_call(unit& file, CallInst& site) {
  const StringRef callee = site.getCalledOperand()->getName();
  if (const auto* const text = dyn_cast<InlineAsm>(site.getCalledOperand())) {
    const StringRef code = StringRef{text->getAsmString()}.trim();
    if (code.empty() && site.arg_empty() && site.getType()->isVoidTy()) return;  // only a fence for the compiler
    file.fail("heddle's CUDA front leaves out inline PTX: " + code.split('\n').first, &site);
  } else if (callee.starts_with("llvm.nvvm.")) {
    file.fail("heddle's CUDA front leaves out the GPU's own built-in functions: " + callee, &site);
  } else if (callee == "vprintf") {
    lower_printf(site);
  } else if (file.is_checked && (callee == "malloc" || callee == "free")) {
    site.setCalledFunction(file.device->getOrInsertFunction(("heddle_cuda_" + callee).str(), site.getFunctionType()));
  } else if (calls_primitive(site, "warp_active")) {
    site.setArgOperand(0, new_call_site(*file.device));
  } else if (!file.is_checked && any_of(std::array{"warp_shuffle", "warp_ballot", "warp_barrier"},
                                        [&](StringRef name) { return calls_primitive(site, name); })) {
    admit_all_callers(site);
  }
}

}  // namespace

void retarget(unit& file) {
  Module& device = *file.device;
  for (kernel& k : file.kernels) {
    k.function = device.getFunction(k.symbol);
    if (k.function == nullptr || k.function->isDeclaration()) {
      return file.fail("kernel " + source_name(k.symbol) + " is missing where __CUDA_ARCH__ is defined");
    }
    read_launch_bounds(k);
    k.wants_own_launcher = !k.function->hasFnAttribute(Attribute::NoInline);
  }

  device.setTargetTriple(file.host.getTargetTriple());
  device.setDataLayout(file.host.getDataLayout());
  if (NamedMDNode* const notes = device.getNamedMetadata("nvvm.annotations")) notes->eraseFromParent();
  for (GlobalVariable* v : to_vector(make_pointer_range(device.globals()))) {
    if (v->getName().starts_with("llvm.")) v->eraseFromParent();
    else retarget_variable(file, *v);
  }
  for (Function& f : device) weaken_restrict(f);
  for (Function& f : device) retarget_function(file, f);
  for (GlobalAlias& alias : device.aliases()) alias.setLinkage(GlobalValue::InternalLinkage);
  for (const kernel& k : file.kernels) k.function->setLinkage(GlobalValue::ExternalLinkage);  // until it has a caller
}

/// Inlines the headers' wrappers and puts variables into registers, so that the later steps can see what a call is
/// passed. It also drops what no kernel uses, which may then hold anything.
void simplify(unit& file) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder;
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);

  const bool is_for_debugging = any_of(*file.device, [](const Function& f) { return f.hasOptNone(); });
  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(passes, is_for_debugging
                                                 ? "always-inline,globaldce"
                                                 : "always-inline,globaldce,function(sroa),cgscc(function-attrs)"));
  passes.run(*file.device, modules);

  SmallPtrSet<GlobalVariable*, 32> left;
  for (GlobalVariable& v : file.device->globals()) left.insert(&v);
  for (auto* list : {&file.shared_variables, &file.constant_variables}) {
    list->remove_if([&](GlobalVariable* v) { return !left.contains(v); });
  }
}

void lower_instructions(unit& file) {
  for (Function& f : *file.device) {
    for (CallInst* site : all_in<CallInst>(f)) lower_call(file, *site);
    for (AllocaInst* variable : all_in<AllocaInst>(f)) align_for_vectors(*variable);
    for (BinaryOperator* operation : all_in<BinaryOperator>(f)) {
      if (operation->isIntDivRem()) guard_division(*operation);
      else if (operation->isShift()) guard_shift(*operation);
    }
  }
}

}  // namespace heddle::cuda_lowering
