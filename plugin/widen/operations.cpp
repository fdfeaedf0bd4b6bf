// Widens arithmetic. A uniform instruction stays as it is, a strided one is computed for lane 0, and any other becomes
// the same instruction on vectors.
//
//     %n = add i32 %size, 1         %n = add i32 %size, 1
//     %i = add i32 %lane, %n        %i = add i32 0, %n
//     %f = uitofp i32 %i to float   %f = uitofp <4 x i32> (splat(%i) + <0, 1, 2, 3>) to <4 x float>
#include "markers.hpp"
#include "widen/instructions.hpp"

namespace heddle::pass {
namespace {

/// `i` for one lane. That lane may be off, and its value then be anything, so no flag may make it poison.
Value* copy_for_lane(lanes& wide, const Instruction& i, function_ref<Value*(Value*)> operand_for) {
  if (is_disjoint_or(i)) return wide.CreateAdd(operand_for(i.getOperand(0)), operand_for(i.getOperand(1)));
  if (isa<ZExtInst>(i) && i.hasNonNeg()) return wide.CreateSExt(operand_for(i.getOperand(0)), i.getType());
  Instruction* const result = wide.copy(i, operand_for);
  const bool keeps_nsw = isa<OverflowingBinaryOperator>(i) && i.isBinaryOp() && i.hasNoSignedWrap() &&
                         i.getType()->getScalarSizeInBits() >= 32 && wide.all_run();
  result->dropPoisonGeneratingFlags();
  if (keeps_nsw) result->setHasNoSignedWrap();  // LLVM needs it to step addresses through a loop
  return wide.folded(result);
}

void widen_strided(lanes& wide, Instruction& i) {
  Value* guard = wide.getTrue();
  for (const Value* operand : i.operands()) {
    if (Value* const own = wide.guard_of(operand); own != wide.getTrue()) {
      guard = guard == wide.getTrue() ? own : wide.CreateAnd(guard, own);
    }
  }
  const auto in_lane = [&](Value* lane) {
    return copy_for_lane(wide, i, [&](Value* operand) {
      const std::int64_t stride = wide.shapes.of(operand).stride;
      return stride == 0 || lane == nullptr ? wide.scalar_of(operand)
                                            : wide.advance(wide.scalar_of(operand), lane, stride);
    });
  };
  if (shapes::is_wrap_sensitive(i) && wide.shapes.needs_test(i)) {
    // Lanes under the first that runs often wrap, as in `if (t >= d) x[t - d]`, so the stride is counted from there.
    const std::int64_t stride = wide.shapes.of(&i).stride;
    Value *const first = wide.first_running(), *const last = wide.getInt32(wide.count - 1);
    Value* const base = wide.advance(in_lane(first), first, -stride);
    Value* const holds = wide.CreateICmpEQ(in_lane(last), wide.advance(base, last, stride));
    guard = wide.CreateAnd(wide.CreateFreeze(holds), guard);
    wide.set_scalar(&i, base);
  } else {
    wide.set_scalar(&i, in_lane(nullptr));
  }
  wide.set_guard(&i, guard);
}

/// Between a vector and a scalar, or vectors of different lengths.
Value* widen_reshaping_cast(lanes& wide, const BitCastInst& cast) {
  Type* const whole = wide.wide_type(wide.getIntNTy(cast.getType()->getPrimitiveSizeInBits()));
  const auto integers_like = [&](Type* type) { return wide.wide_type(wide.getIntNTy(type->getScalarSizeInBits())); };
  Value* const source = wide.vector_of(cast.getOperand(0));
  Value* bits = cast.getSrcTy()->isVectorTy() ? Constant::getNullValue(whole) : wide.CreateBitCast(source, whole);
  for (const auto& [k, part] : enumerate(parts_of(cast.getSrcTy()))) {
    Value* const element =
        wide.CreateBitCast(wide.CreateFreeze(wide.CreateExtractValue(source, k)), integers_like(part));
    bits = wide.CreateOr(wide.CreateShl(wide.CreateZExt(element, whole), k * part->getScalarSizeInBits()), bits);
  }
  if (!cast.getType()->isVectorTy()) return wide.CreateBitCast(bits, wide.wide_type(cast.getType()));
  Value* result = PoisonValue::get(wide.wide_type(cast.getType()));
  for (const auto& [k, part] : enumerate(parts_of(cast.getType()))) {
    Value* const element =
        wide.CreateTrunc(wide.CreateLShr(bits, k * part->getScalarSizeInBits()), integers_like(part));
    result = wide.CreateInsertValue(result, wide.CreateBitCast(element, wide.wide_type(part)), k);
  }
  return result;
}

/// Takes apart or builds a struct or a vector. Null if `i` does neither.
Value* widen_aggregate(lanes& wide, Instruction& i) {
  const auto operand = [&](unsigned n) { return wide.vector_of(i.getOperand(n)); };
  if (const auto* get = dyn_cast<ExtractValueInst>(&i)) return wide.CreateExtractValue(operand(0), get->getIndices());
  if (const auto* set = dyn_cast<InsertValueInst>(&i)) {
    return wide.CreateInsertValue(operand(0), operand(1), set->getIndices());
  }
  if (!isa<ExtractElementInst, InsertElementInst>(i)) return nullptr;
  const auto* index = dyn_cast<ConstantInt>(i.getOperand(i.getNumOperands() - 1));
  if (index == nullptr || index->uge(parts_of(i.getOperand(0)->getType()).size())) return nullptr;
  const unsigned k = index->getZExtValue();
  return isa<InsertElementInst>(i) ? wide.CreateInsertValue(operand(0), operand(1), k)
                                   : wide.CreateExtractValue(operand(0), k);
}

Value* widen_varying(lanes& wide, Instruction& i) {
  const auto is_scalar = [](const Value* v) { return parts_of(v->getType()).empty(); };
  if (Value* const result = widen_aggregate(wide, i)) return result;
  if (!is_scalar(&i) || !all_of(i.operands(), is_scalar)) {
    const bool reshapes = isa<BitCastInst>(i) && i.getType()->getPrimitiveSizeInBits() <= 64;
    return reshapes ? widen_reshaping_cast(wide, cast<BitCastInst>(i)) : replicate(wide, i);
  }
  if (auto* call = dyn_cast<CallBase>(&i)) {
    return has_vector_form(*call, wide.shapes, wide.target) ? widen_math(wide, *call) : replicate(wide, i);
  }
  if (auto* atomic = dyn_cast<AtomicRMWInst>(&i)) return widen_atomic(wide, *atomic);
  if (i.isIntDivRem()) return widen_division(wide, cast<BinaryOperator>(i));
  if (i.mayReadOrWriteMemory() || i.getOpcode() == Instruction::FRem) return replicate(wide, i);

  // An address may mix scalars with vectors, and a select may have one condition for all.
  Instruction* const result = i.clone();
  for (Use& operand : result->operands()) {
    const bool may_stay = isa<GetElementPtrInst>(i) || (isa<SelectInst>(i) && operand.getOperandNo() == 0);
    operand.set(may_stay && wide.shapes.is_uniform(operand) ? wide.scalar_of(operand) : wide.vector_of(operand));
  }
  result->mutateType(wide.wide_type(i.getType()));
  result->dropUnknownNonDebugMetadata();
  return wide.folded(wide.Insert(result, i.getName()));
}

}  // namespace

void widen_operation(lanes& wide, Instruction& i) {
  const shape s = wide.shapes.of(&i);
  const auto is_uniform = [&](const Value* v) { return wide.shapes.is_uniform(v); };
  if (isa<AssumeInst>(i)) return;
  if (marker_of(i) == marker::arrive) return widen_arrival(wide, cast<CallBase>(i));

  if (is_lane_collective(i)) {
    Value* const result = widen_collective(wide, cast<CallBase>(i));
    s.is_uniform() ? wide.set_scalar(&i, result) : wide.set_vector(&i, result);
  } else if (s.is_uniform() && all_of(i.operands(), is_uniform)) {
    wide.set_scalar(&i, wide.copy(i, [&](Value* operand) { return wide.scalar_of(operand); }));
  } else {
    if (s.is_strided()) widen_strided(wide, i);
    if (!s.is_exact()) wide.set_vector(&i, widen_varying(wide, i));
  }
}

}  // namespace heddle::pass
