#include "analysis/addresses.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>

#include "analysis/shapes.hpp"

namespace heddle::pass {
namespace {

constexpr unsigned deepest_address = 12;

}  // namespace

std::optional<std::int64_t> constant_factor(const Instruction& i) {
  const auto* constant = i.isBinaryOp() ? dyn_cast<ConstantInt>(i.getOperand(1)) : nullptr;
  if (constant == nullptr || !constant->getValue().isSignedIntN(32)) return std::nullopt;
  if (i.getOpcode() == Instruction::Mul) return constant->getSExtValue();
  if (i.getOpcode() == Instruction::Shl && constant->getValue().ult(31)) return 1 << constant->getZExtValue();
  return std::nullopt;
}

linear_address::linear_address(Instruction& access) : layout_{&access.getModule()->getDataLayout()} {
  add(getLoadStorePointerOperand(&access), extension::none, 1, 0);
}

std::optional<std::int64_t> linear_address::distance_from(const linear_address& other) const {
  const auto bytes = static_cast<std::int64_t>(constant_ - other.constant_);
  return terms_ == other.terms_ && isInt<32>(bytes) ? std::optional{bytes} : std::nullopt;
}

/// Adds `factor` times `value`, which is extended to 64 bits as `how` says.
void linear_address::add(Value* value, extension how, std::uint64_t factor, unsigned depth) {
  using enum extension;
  if (const auto* constant = dyn_cast<ConstantInt>(value); constant != nullptr && constant->getBitWidth() <= 64) {
    constant_ += factor * (how == zero ? constant->getZExtValue() : constant->getSExtValue());
    return;
  }
  if (auto* address = dyn_cast<GEPOperator>(value); address != nullptr && depth < deepest_address) {
    for (auto index = gep_type_begin(address); index != gep_type_end(address); ++index) {
      if (StructType* record = index.getStructTypeOrNull()) {
        const unsigned field = cast<ConstantInt>(index.getOperand())->getZExtValue();
        constant_ += layout_->getStructLayout(record)->getElementOffset(field);
      } else {
        const bool is_narrow = index.getOperand()->getType()->getScalarSizeInBits() < 64;
        add(index.getOperand(), is_narrow ? sign : none, index.getSequentialElementStride(*layout_), depth + 1);
      }
    }
    return add(address->getPointerOperand(), none, 1, depth + 1);
  }
  if (auto* i = dyn_cast<Instruction>(value); i != nullptr && depth < deepest_address) {
    const auto add_operand = [&](unsigned k, extension as, std::uint64_t times) {
      add(i->getOperand(k), as, factor * times, depth + 1);
    };
    if (isa<ZExtInst>(i)) return add_operand(0, i->hasNonNeg() ? sign : zero, 1);
    if (isa<SExtInst>(i) && how != zero) return add_operand(0, sign, 1);
    const bool is_exact =
        is_disjoint_or(*i) || (isa<OverflowingBinaryOperator, TruncInst>(i) &&
                               (how == none || (how == sign ? i->hasNoSignedWrap() : i->hasNoUnsignedWrap())));
    const auto multiple = is_exact ? constant_factor(*i) : std::nullopt;
    if (multiple && (*multiple > 0 || how != zero)) return add_operand(0, how, *multiple);
    if (is_exact && isa<TruncInst>(i) && how != none && i->getOperand(0)->getType()->isIntegerTy(64)) {
      return add_operand(0, none, 1);
    }
    if (is_exact && is_contained({Instruction::Add, Instruction::Sub, Instruction::Or}, i->getOpcode())) {
      add_operand(0, how, 1);
      return add_operand(1, how, i->getOpcode() == Instruction::Sub ? -1 : 1);
    }
  }
  terms_[{value, how}] += factor;
}

}  // namespace heddle::pass
