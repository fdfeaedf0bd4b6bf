#include "ir.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace heddle::pass {

Type* accessed_type(const Instruction& access) {
  return isa<LoadInst>(access) ? access.getType() : access.getOperand(0)->getType();
}

std::int64_t accessed_bytes(const Instruction& access) {
  return access.getModule()->getDataLayout().getTypeStoreSize(accessed_type(access));
}

void replace(Instruction& old, Value* value) {
  if (!old.use_empty()) old.replaceAllUsesWith(value);
  old.eraseFromParent();
}

Value* hide_origin(IRBuilderBase& builder, Value* value) {
  FunctionType* const type = FunctionType::get(value->getType(), {value->getType()}, false);
  CallInst* const hidden = builder.CreateCall(InlineAsm::get(type, "", "=r,0", false), value);
  hidden->setDoesNotAccessMemory();
  hidden->setDoesNotThrow();
  hidden->addFnAttr(Attribute::WillReturn);
  return hidden;
}

void inline_call(CallBase& call) {
  InlineFunctionInfo info;
  InlineFunction(call, info, /*MergeAttributes=*/false, /*CalleeAAR=*/nullptr, /*InsertLifetime=*/false);
}

AllocaInst* new_variable(Function& f, Type* type, Align alignment) {
  IRBuilder<> builder{&f.getEntryBlock(), f.getEntryBlock().begin()};
  AllocaInst* variable = builder.CreateAlloca(type);
  variable->setAlignment(std::max(alignment, std::min(variable->getAlign(), Align{64})));
  return variable;
}

BranchInst* emit_loop(IRBuilderBase& builder, Value* count, function_ref<void(Value*)> body) {
  Constant* const zero = ConstantInt::get(count->getType(), 0);
  Constant* const one = ConstantInt::get(count->getType(), 1);
  if (count == one) {
    body(zero);
    return nullptr;
  }

  BasicBlock* const before = builder.GetInsertBlock();
  BasicBlock* const loop = BasicBlock::Create(builder.getContext(), "loop", before->getParent());
  builder.CreateBr(loop);
  builder.SetInsertPoint(loop);
  PHINode* const index = builder.CreatePHI(count->getType(), 2);
  index->addIncoming(zero, before);
  body(index);
  Value* const next = builder.CreateAdd(index, one, "", /*HasNUW=*/true, /*HasNSW=*/true);
  index->addIncoming(next, builder.GetInsertBlock());
  BasicBlock* const after = BasicBlock::Create(builder.getContext(), "after", before->getParent());
  BranchInst* const branch = builder.CreateCondBr(builder.CreateICmpULT(next, count), loop, after);
  builder.SetInsertPoint(after);
  return branch;
}

void keep_rolled(Instruction* branch, unsigned times) {
  if (branch == nullptr) return;
  LLVMContext& context = branch->getContext();
  const auto option = [&](StringRef name, unsigned value) {
    return MDNode::get(context, {MDString::get(context, name),
                                 ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), value))});
  };
  MDNode* const unrolling = times > 1 ? option("llvm.loop.unroll.count", times)
                                      : MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable"));
  MDNode* const loop = MDNode::getDistinct(context, {nullptr, unrolling, option("llvm.loop.isvectorized", 1)});
  loop->replaceOperandWith(0, loop);
  branch->setMetadata(LLVMContext::MD_loop, loop);
}

}  // namespace heddle::pass
