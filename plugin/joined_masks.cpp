#include "joined_masks.hpp"

#include <llvm/IR/PatternMatch.h>

#include "target.hpp"

namespace heddle::pass {
namespace {

/// The integer that `value` makes a mask of in `block`, or null. The code generator sees one block at a time.
Value* bits_of_mask(const Value* value, const BasicBlock* block) {
  const auto* cast = dyn_cast<BitCastInst>(value);
  const bool makes_mask = cast != nullptr && cast->getParent() == block && cast->getDestTy()->isIntOrIntVectorTy(1) &&
                          cast->getSrcTy()->isIntegerTy() && cast->getSrcTy()->getIntegerBitWidth() >= 8;
  return makes_mask ? cast->getOperand(0) : nullptr;
}

bool joins_two_masks(const Value* bits, const BasicBlock* block, unsigned depth = 0) {
  const auto* logic = dyn_cast<BinaryOperator>(bits);
  if (logic == nullptr || logic->getParent() != block || !logic->isBitwiseLogicOp() || depth == 6) return false;
  const auto is_mask = [&](const Value* operand) {
    return isa<Instruction, Argument>(operand) &&
           any_of(operand->users(), [&](const User* user) { return bits_of_mask(user, block) != nullptr; });
  };
  return all_of(logic->operands(), is_mask) ||
         any_of(logic->operands(), [&](const Value* operand) { return joins_two_masks(operand, block, depth + 1); });
}

/// Gives the bitcast that replaces `i`, if that joins two masks as vectors; otherwise `i`.
Instruction& joined_as_integers(Instruction& i) {
  using namespace PatternMatch;
  Value *a = nullptr, *b = nullptr;
  Instruction::BinaryOps op = Instruction::Xor;
  if (match(&i, m_LogicalAnd(m_Value(a), m_Value(b)))) op = Instruction::And;
  else if (match(&i, m_LogicalOr(m_Value(a), m_Value(b)))) op = Instruction::Or;
  else if (!match(&i, m_Xor(m_Value(a), m_Value(b)))) return i;
  a = bits_of_mask(a, i.getParent()), b = bits_of_mask(b, i.getParent());
  if (a == nullptr || b == nullptr) return i;
  IRBuilder<> builder{&i};
  Instruction* const mask = builder.Insert(new BitCastInst{builder.CreateBinOp(op, a, b), i.getType()});
  replace(i, mask);
  return *mask;
}

}  // namespace

bool hide_joined_masks(Module& m) {
  bool changed = false;
  for (Function& f : m) {
    if (!is_widened_for_avx512(f)) continue;
    for (Instruction* each : all_of_type<Instruction>(f)) {
      Instruction& i = joined_as_integers(*each);
      Value* const bits = bits_of_mask(&i, i.getParent());
      if (bits == nullptr || !joins_two_masks(bits, i.getParent())) continue;
      IRBuilder<> builder{&i};
      i.setOperand(0, hide_origin(builder, bits));
      changed = true;
    }
  }
  return changed;
}

}  // namespace heddle::pass
