// No CPU divides vectors of integers. The quotient of two 32-bit numbers in doubles is near enough to truncate.
//
//     %q = udiv i32 %a, %b      %q = fptoui (fdiv (uitofp %a), (uitofp %b)), on vectors of doubles
#include "widen/instructions.hpp"

namespace heddle::pass {

Value* widen_division(lanes& wide, BinaryOperator& division) {
  Type* const type = division.getType();
  const Instruction::BinaryOps op = division.getOpcode();
  const bool is_signed = op == Instruction::SDiv || op == Instruction::SRem;
  Value* const dividend = wide.CreateFreeze(wide.vector_of(division.getOperand(0)));
  if (const auto* constant = dyn_cast<ConstantInt>(division.getOperand(1)); constant && !constant->isMinusOne()) {
    return wide.CreateBinOp(op, dividend, wide.vector_of(division.getOperand(1)));  // LLVM multiplies instead
  }
  Value* const divisor = wide.vector_of(division.getOperand(1));
  const auto in_doubles = [&](Value* a, Value* b, bool as_signed) {
    Type* const doubles = wide.wide_type(wide.getDoubleTy());
    const auto convert = [&](Value* v) {
      return as_signed ? wide.CreateSIToFP(v, doubles) : wide.CreateUIToFP(v, doubles);
    };
    Value* ratio = nullptr;
    if (wide.shapes.is_uniform(division.getOperand(1))) {
      // A half more keeps the product with the reciprocal from rounding to just under a whole number.
      Value* const half = ConstantFP::get(doubles, 0.5);
      Value* const nudge = as_signed ? wide.CreateBinaryIntrinsic(Intrinsic::copysign, half, convert(a)) : half;
      Value* const reciprocal = wide.CreateFDiv(ConstantFP::get(doubles, 1), convert(b));
      ratio = wide.CreateFMul(wide.CreateFAdd(convert(a), nudge), reciprocal);
    } else {
      ratio = wide.CreateFDiv(convert(a), convert(b));
    }
    Value* const quotient = as_signed ? wide.CreateFPToSI(ratio, a->getType()) : wide.CreateFPToUI(ratio, a->getType());
    return op == Instruction::SDiv || op == Instruction::UDiv ? quotient
                                                              : wide.CreateSub(a, wide.CreateMul(quotient, b));
  };
  if (type->getIntegerBitWidth() <= 32) return in_doubles(dividend, divisor, is_signed);

  // Most 64-bit numbers are indices, and small.
  Value* const limit = ConstantInt::get(dividend->getType(), INT32_MAX);
  Value* const large = wide.running_where(wide.CreateICmpUGT(wide.CreateOr(dividend, divisor), limit));
  const auto in_32_bits = [&] {
    Type* const narrow = wide.wide_type(wide.getInt32Ty());
    Value* const result = in_doubles(wide.CreateTrunc(dividend, narrow), wide.CreateTrunc(divisor, narrow), true);
    return wide.CreateZExt(result, dividend->getType());
  };
  return wide.choose(wide.CreateIsNull(large), in_32_bits, [&] { return replicate(wide, division); });
}

}  // namespace heddle::pass
