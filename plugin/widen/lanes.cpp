#include "widen/lanes.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/MDBuilder.h>

namespace heddle::pass {

SmallVector<Type*> parts_of(Type* type) {
  if (const auto* array = dyn_cast<ArrayType>(type))
    return SmallVector<Type*>(array->getNumElements(), array->getElementType());
  if (const auto* vector = dyn_cast<FixedVectorType>(type)) {
    return SmallVector<Type*>(vector->getNumElements(), vector->getElementType());
  }
  return SmallVector<Type*>{type->subtypes()};
}

lanes::lanes(Function& wide, const pass::shapes& analysis, unsigned lane_count, pass::target processor)
    : IRBuilder<>{BasicBlock::Create(wide.getContext(), "entry", &wide)},
      shapes{analysis},
      count{lane_count},
      target{processor},
      layout{wide.getParent()->getDataLayout()},
      mask{all_lanes()} {}

bool lanes::can_hold(Type* type) {
  if (type->isAggregateType() || isa<FixedVectorType>(type)) return all_of(parts_of(type), can_hold);
  return type->isVoidTy() || type->isIntOrPtrTy() || (type->isFloatingPointTy() && type->getScalarSizeInBits() <= 64);
}

Type* lanes::wide_type(Type* type) const {
  if (type->isSingleValueType() && !type->isVectorTy()) return FixedVectorType::get(type, count);
  return StructType::get(Context, to_vector(map_range(parts_of(type), [&](Type* part) { return wide_type(part); })));
}

Constant* lanes::steps(Type* type, std::int64_t step) const {
  SmallVector<Constant*> values;
  for (const std::uint64_t lane : seq(count)) {
    values.push_back(ConstantInt::get(type, APInt{64, lane * step}.sextOrTrunc(type->getIntegerBitWidth())));
  }
  return ConstantVector::get(values);
}

Value* lanes::advance(Value* value, Value* lane, std::int64_t stride) {
  Type* const scalar = value->getType()->getScalarType();
  Type* const type = lane->getType()->getWithNewType(scalar->isPointerTy() ? getInt64Ty() : scalar);
  const APInt step = APInt{64, static_cast<std::uint64_t>(stride)}.sextOrTrunc(type->getScalarSizeInBits());
  Value* const offset = CreateMul(CreateZExtOrTrunc(lane, type), ConstantInt::get(type, step));
  if (scalar->isPointerTy()) return CreateGEP(getInt8Ty(), value, offset);
  return CreateAdd(type->isVectorTy() ? splat(value) : value, offset);
}

Value* lanes::scalar_of(Value* value) const { return isa<Instruction, Argument>(value) ? scalars_.at(value) : value; }

Value* lanes::vector_of(Value* value) {
  const shape s = shapes.of(value);
  if (s.is_uniform()) return splat(scalar_of(value));
  return s.is_exact() ? advance(scalar_of(value), steps(getInt32Ty()), s.stride) : vectors_.at(value);
}

Value* lanes::guard_of(const Value* value) { return shapes.of(value).guarded ? guards_.at(value) : getTrue(); }

Value* lanes::splat(Value* scalar) {
  Type* const type = wide_type(scalar->getType());
  if (type->isVectorTy()) return CreateVectorSplat(count, scalar);
  Value* wide = PoisonValue::get(type);
  for (const unsigned k : seq(type->getStructNumElements())) {
    Value* const part =
        scalar->getType()->isVectorTy() ? CreateExtractElement(scalar, k) : CreateExtractValue(scalar, k);
    wide = CreateInsertValue(wide, splat(part), k);
  }
  return wide;
}

Value* lanes::running_where(Value* truths) {
  // As an integer, poison in a lane that is off would spread to all.
  Value* const bits = CreateBitCast(isa<ConstantDataVector>(truths) ? truths : CreateFreeze(truths), mask->getType());
  return all_run() ? bits : CreateAnd(bits, mask);
}

Value* lanes::first_running() {
  if (all_run()) return getInt32(0);
  return CreateZExtOrTrunc(CreateBinaryIntrinsic(Intrinsic::cttz, mask, getTrue()), getInt32Ty());
}

Value* lanes::last_running() {
  if (all_run()) return getInt32(count - 1);
  Value* const above = CreateZExtOrTrunc(CreateBinaryIntrinsic(Intrinsic::ctlz, mask, getTrue()), getInt32Ty());
  return CreateSub(getInt32(count - 1), above);
}

Value* lanes::blend(Value* bits, Value* chosen, Value* other) {
  if (bits == all_lanes()) return chosen;
  return map_vectors(chosen, other, [&](Value* a, Value* b) { return CreateSelect(as_vector(bits), a, b); });
}

Value* lanes::pad(Value* vector, Constant* filler) { return blend(mask, vector, splat(filler)); }

Value* lanes::map_vectors(Value* a, Value* b, function_ref<Value*(Value*, Value*)> f) {
  if (a->getType()->isVectorTy()) return f(a, b);
  Value* result = PoisonValue::get(a->getType());
  for (const unsigned k : seq(a->getType()->getStructNumElements())) {
    Value* const part_of_a = CreateExtractValue(a, k);
    result = CreateInsertValue(result, map_vectors(part_of_a, CreateExtractValue(b, k), f), k);
  }
  return result;
}

Value* lanes::map_parts(unsigned size, ArrayRef<Value*> vectors, function_ref<Value*(ArrayRef<Value*>)> f) {
  SmallVector<Value*> results;
  for (unsigned first = 0; first < count; first += size) {
    SmallVector<int> part;
    for (const unsigned k : seq(size)) part.push_back((first + k) % count);  // too few lanes are repeated
    results.push_back(f(to_vector(map_range(vectors, [&](Value* v) { return CreateShuffleVector(v, part); }))));
  }
  if (results.size() > 1) return concatenateVectors(*this, results);
  return CreateShuffleVector(results[0], createSequentialMask(0, count, 0));
}

BasicBlock* lanes::new_block(const Twine& name) { return BasicBlock::Create(Context, name, BB->getParent()); }

Value* lanes::choose(Value* condition, function_ref<Value*()> likely, function_ref<Value*()> otherwise) {
  if (const auto* known = dyn_cast<ConstantInt>(condition)) return known->isOne() ? likely() : otherwise();
  BasicBlock *yes = new_block("likely"), *no = new_block("otherwise");
  BasicBlock* const joined = new_block("chosen");
  CreateCondBr(condition, yes, no, MDBuilder{Context}.createBranchWeights(16, 1));
  const auto emit = [&](BasicBlock*& block, function_ref<Value*()> body) {
    SetInsertPoint(block);
    Value* const result = body();
    block = CreateBr(joined)->getParent();
    return result;
  };
  Value* const if_yes = emit(yes, likely);
  Value* const if_no = emit(no, otherwise);
  SetInsertPoint(joined);
  if (if_yes == nullptr || if_no == nullptr || if_yes->getType()->isVoidTy()) return nullptr;
  PHINode* const result = CreatePHI(if_yes->getType(), 2);
  result->addIncoming(if_yes, yes);
  result->addIncoming(if_no, no);
  return result;
}

Instruction* lanes::copy(const Instruction& i, function_ref<Value*(Value*)> operand_for) {
  Instruction* const result = i.clone();
  for (Use& operand : result->operands()) operand.set(operand_for(operand));
  return Insert(result, i.getName());
}

Value* lanes::folded(Instruction* fresh) {
  Value* const simpler = ConstantFoldInstruction(fresh, layout);
  if (simpler == nullptr) return fresh;
  fresh->eraseFromParent();
  return simpler;
}

Value* lanes::scratch(Type* type, unsigned number) {
  Value*& memory = scratch_[{type, number}];
  if (memory == nullptr) memory = new_variable(*BB->getParent(), ArrayType::get(type, count), Align{64});
  return memory;
}

}  // namespace heddle::pass
