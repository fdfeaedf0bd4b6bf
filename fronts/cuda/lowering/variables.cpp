// The variables that differ by thread or block. Each function that uses one asks for it on entry:
//
//     load i32, ptr @threadIdx    ->    call void @heddle_cuda_read_built_in(i32 0, ptr %threadIdx) ... load i32
//     store i32 1, ptr @tile      ->    %tile = call ptr @heddle_cuda_shared(i64 128, i64 1024, "tile") ... store
#include <heddle_cuda/primitives.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/ReplaceConstant.h>

#include "lowering.hpp"

namespace heddle::cuda_lowering {
namespace {

/// Afterwards only instructions use the variable.
SetVector<Function*> functions_using(GlobalVariable* variable) {
  SetVector<Function*> users;
  if (variable == nullptr) return users;
  convertUsersOfConstantsToInstructions({variable});
  for (User* user : variable->users()) {
    if (auto* const i = dyn_cast<Instruction>(user)) users.insert(i->getFunction());
  }
  return users;
}

void replace_in(const Function& f, GlobalVariable& variable, Value* own) {
  variable.replaceUsesWithIf(own, [&](const Use& use) {
    const auto* const i = dyn_cast<Instruction>(use.getUser());
    return i != nullptr && i->getFunction() == &f;
  });
}

void start_of(Function& f, IRBuilder<>& at) {
  at.SetInsertPointPastAllocas(&f);
  at.SetCurrentDebugLocation({});
}

/// How many fields of threadIdx are read through `address`, which lies `offset` bytes into it.
std::uint32_t fields_read(const User& user, const DataLayout& layout, std::uint64_t offset = 0) {
  if (isa<LoadInst>(user)) return divideCeil(offset + layout.getTypeStoreSize(user.getType()), 4);
  const auto* const field = dyn_cast<GetElementPtrInst>(&user);
  APInt more{64, 0};
  if (field == nullptr || !field->accumulateConstantOffset(layout, more)) return 3;
  std::uint32_t fields = 1;
  for (const User* next : field->users())
    fields = std::max(fields, fields_read(*next, layout, offset + more.getZExtValue()));
  return fields;
}

void count_dimensions(unit& file) {
  GlobalVariable* const index = file.device->getGlobalVariable("threadIdx");
  if (functions_using(index).empty() && !file.is_relocatable) return;
  for (kernel& k : file.kernels) {
    const SetVector<Function*> code = reachable_from(*k.function);
    if (any_of(code, [](Function* f) { return f->isDeclaration() && f->getName().ends_with(".device"); }))
      k.dimensions = 3;
    for (User* user : index != nullptr ? to_vector(index->users()) : SmallVector<User*>{}) {
      if (!isa<Instruction>(user) || !code.contains(cast<Instruction>(user)->getFunction())) continue;
      k.dimensions = std::clamp(fields_read(*user, file.device->getDataLayout()), k.dimensions, 3U);
    }
  }
}

bool is_for_debugger(const Function& f) {
  return f.hasOptNone() && f.getSubprogram() != nullptr &&
         f.getSubprogram()->getUnit()->getEmissionKind() == DICompileUnit::FullDebug;
}

void show_to_debugger(AllocaInst& copy, StringRef name) {
  DISubprogram* const scope = copy.getFunction()->getSubprogram();
  DIBuilder describe{*copy.getModule(), false, scope->getUnit()};
  DIType* const number = describe.createBasicType("unsigned int", 32, dwarf::DW_ATE_unsigned);
  SmallVector<Metadata*> fields;
  for (const char* field : {"x", "y", "z"}) {
    fields.push_back(describe.createMemberType(nullptr, field, scope->getFile(), 0, 32, 0, 32 * fields.size(),
                                               DINode::FlagZero, number));
  }
  DIType* const type = describe.createStructType(nullptr, "uint3", scope->getFile(), 0, 96, 0, DINode::FlagZero,
                                                 nullptr, describe.getOrCreateArray(fields));
  describe.insertDeclare(&copy, describe.createAutoVariable(scope, name, scope->getFile(), scope->getLine(), type),
                         describe.createExpression(), DILocation::get(copy.getContext(), scope->getLine(), 0, scope),
                         copy.getParent());
}

/// Spares an atomic the test of its address at run time, where it is plain which memory that is in.
void settle_scopes_of_atomics(const unit& file, Function& f) {
  using detail::cuda_front::scope;
  const bool is_kernel = any_of(file.kernels, [&](const kernel& k) { return k.function == &f; });
  for (CallInst* atomic : all_in<CallInst>(f)) {
    if (!calls_primitive(*atomic, "atomic_fetch") && !calls_primitive(*atomic, "atomic_swap_if")) continue;
    Use& within = atomic->getArgOperandUse(atomic->arg_size() - 1);
    const auto as_value = [&](scope s) { return ConstantInt::get(within->getType(), static_cast<int>(s)); };
    if (within != as_value(scope::any)) continue;
    Value* const object = getUnderlyingObject(atomic->getArgOperand(0));
    if (auto* const variable = dyn_cast<GlobalVariable>(object)) {
      within = as_value(file.shared_variables.contains(variable) ? scope::block : scope::device);
    } else if ((is_kernel && isa<Argument>(object)) || (file.shared_variables.empty() && !file.is_relocatable)) {
      within = as_value(scope::device);
    }
  }
}

}  // namespace

void lower_built_ins(unit& file) {
  count_dimensions(file);
  unsigned which = 0;
  for (const char* name : {"threadIdx", "blockIdx", "blockDim", "gridDim"}) {
    GlobalVariable* const variable = file.device->getGlobalVariable(name);
    const SetVector<Function*> users = functions_using(variable);
    for (Function& f : *file.device) {
      if (!users.contains(&f) && !is_for_debugger(f)) continue;
      IRBuilder<> at{f.getContext()};
      start_of(f, at);
      AllocaInst* const copy = at.CreateAlloca(ArrayType::get(at.getInt32Ty(), 3), nullptr, name);
      call(at, "heddle_cuda_read_built_in", at.getVoidTy(), {at.getInt32(which), copy});
      if (variable != nullptr) replace_in(f, *variable, copy);
      if (is_for_debugger(f)) show_to_debugger(*copy, name);
    }
    if (variable != nullptr && variable->use_empty()) variable->eraseFromParent();
    ++which;
  }
}

/// A variable gets one offset in the block's memory, past those of all the kernels that use it.
void lower_shared_memory(unit& file) {
  Module& device = *file.device;
  for (Function& f : device) settle_scopes_of_atomics(file, f);

  std::vector<SetVector<Function*>> code_of_kernel;
  code_of_kernel.reserve(file.kernels.size());
  for (const kernel& k : file.kernels) code_of_kernel.push_back(reachable_from(*k.function));
  SetVector<Function*> exported;
  for (Function& f : device) {
    const bool is_kernel = any_of(file.kernels, [&](const kernel& k) { return k.function == &f; });
    if (!f.isDeclaration() && !f.hasLocalLinkage() && !is_kernel) exported.set_union(reachable_from(f));
  }

  for (GlobalVariable* variable : file.shared_variables) {
    const SetVector<Function*> users = functions_using(variable);
    const auto is_user = [&](Function* f) { return users.contains(f); };
    const std::uint64_t bytes = device.getDataLayout().getTypeAllocSize(variable->getValueType());
    const Align alignment = std::max(variable->getAlign().valueOrOne(), Align{bytes >= 128 ? 64U : 16U});

    SmallVector<kernel*> kernels;
    std::uint64_t offset = 0;
    for (auto [k, code] : zip(file.kernels, code_of_kernel)) {
      if (variable->isDeclaration() || none_of(code, is_user)) continue;
      kernels.push_back(&k);
      offset = std::max(offset, alignTo(k.shared_bytes, alignment));
    }
    for (kernel* k : kernels) k->shared_bytes = offset + bytes;

    // No offset suits the kernels of other files, and a debugger can show only a variable that stays one. A block never
    // leaves its thread, so a variable for each thread serves.
    const bool stays = !variable->isDeclaration() &&
                       (any_of(exported, is_user) || any_of(users, [](Function* f) { return is_for_debugger(*f); }));
    if (stays) variable->setInitializer(Constant::getNullValue(variable->getValueType()));
    variable->setThreadLocal(stays && !file.is_checked);

    for (Function* f : users) {
      IRBuilder<> at{f->getContext()};
      start_of(*f, at);
      if (variable->isThreadLocal()) break;
      Constant* const name = text_constant(device, source_name(variable->getName()));
      if (variable->isDeclaration()) {
        replace_in(*f, *variable, call(at, "heddle_cuda_dynamic_shared", at.getPtrTy(), {name}));
        continue;
      }
      CallInst* const own =
          call(at, "heddle_cuda_shared", at.getPtrTy(), {at.getInt64(offset), at.getInt64(bytes), name});
      replace_in(*f, *variable, own);
      if (stays) own->setArgOperand(0, ConstantExpr::getPtrToInt(variable, at.getInt64Ty()));  // to the checker, a key
    }
  }
  file.shared_variables.remove_if([](GlobalVariable* v) { return v->use_empty() && (v->eraseFromParent(), true); });
  for (kernel& k : file.kernels) k.shared_bytes = alignTo(k.shared_bytes, 128);  // dynamic shared memory follows
}

}  // namespace heddle::cuda_lowering
