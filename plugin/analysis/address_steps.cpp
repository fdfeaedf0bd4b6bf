#include "analysis/address_steps.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>

#include "analysis/addresses.hpp"
#include "analysis/shapes.hpp"

namespace heddle::pass {
namespace {

constexpr unsigned deepest_guess = 12;

std::optional<address_step> times(std::optional<address_step> step, std::int64_t factor) {
  return step && !MulOverflow(step->bytes, factor, step->bytes) ? step : std::nullopt;
}

std::optional<address_step> sum(std::optional<address_step> a, const std::optional<address_step>& b) {
  if (!a || !b) return std::nullopt;
  if (a->bytes == 0 || b->bytes == 0) return a->bytes == 0 ? b : a;
  return a->factors == b->factors && !AddOverflow(a->bytes, b->bytes, a->bytes) ? a : std::nullopt;
}

std::optional<address_step> step_of_address(GetElementPtrInst& address,
                                            function_ref<std::optional<address_step>(Value*)> of) {
  std::optional<address_step> step = of(address.getPointerOperand());
  for (auto index = gep_type_begin(address); index != gep_type_end(address); ++index) {
    if (index.isStruct()) continue;
    step = sum(step,
               times(of(index.getOperand()), index.getSequentialElementStride(address.getModule()->getDataLayout())));
  }
  return step;
}

class step_guesser {
public:
  explicit step_guesser(const Loop& loop) : loop_{loop} {}

  /// With a `counter`, the result is not the change of `value`, but by how much it exceeds that counter.
  std::optional<address_step> of(Value* value, const PHINode* counter = nullptr, unsigned depth = 0) const {
    if (value == counter) return address_step{};
    if (loop_.isLoopInvariant(value)) return counter != nullptr ? amount(value) : address_step{};
    auto& i = cast<Instruction>(*value);
    const auto operand = [&](unsigned k) { return of(i.getOperand(k), counter, depth + 1); };
    if (depth == deepest_guess) return std::nullopt;
    if (auto* phi = dyn_cast<PHINode>(&i)) {
      if (counter != nullptr || phi->getParent() != loop_.getHeader()) return std::nullopt;
      return of(phi->getIncomingValueForBlock(loop_.getLoopLatch()), phi, depth + 1);
    }
    if (isa<SExtInst, ZExtInst, TruncInst>(i)) return operand(0);
    if (i.getOpcode() == Instruction::Add || is_disjoint_or(i)) return sum(operand(0), operand(1));
    if (i.getOpcode() == Instruction::Sub) return sum(operand(0), times(operand(1), -1));
    if (auto* address = dyn_cast<GetElementPtrInst>(&i)) {
      return step_of_address(*address, [&](Value* part) { return of(part, counter, depth + 1); });
    }
    if (counter != nullptr) return std::nullopt;
    if (const auto factor = constant_factor(i)) return times(operand(0), *factor);
    if (i.getOpcode() != Instruction::Mul) return std::nullopt;
    const unsigned fixed = loop_.isLoopInvariant(i.getOperand(0)) ? 0 : 1;
    std::optional<address_step> step = loop_.isLoopInvariant(i.getOperand(fixed)) ? operand(1 - fixed) : std::nullopt;
    if (step) step->factors.push_back(i.getOperand(fixed));
    return step;
  }

private:
  static std::optional<address_step> amount(Value* value) {
    if (!value->getType()->isIntegerTy()) return std::nullopt;
    const auto* constant = dyn_cast<ConstantInt>(value);
    return constant != nullptr && constant->getValue().isSignedIntN(32) ? address_step{constant->getSExtValue(), {}}
                                                                        : address_step{1, {value}};
  }

  const Loop& loop_;
};

}  // namespace

std::optional<address_step> guess_step(Value* address, const Loop& loop) { return step_guesser{loop}.of(address); }

std::optional<address_step> guess_step(Value* value, function_ref<bool(const Value*)> is_counter, unsigned depth) {
  if (is_counter(value)) return address_step{1, {}};
  auto* const i = dyn_cast<Instruction>(value);
  if (i == nullptr || depth == deepest_guess) return address_step{};
  const auto of = [&](Value* operand) { return guess_step(operand, is_counter, depth + 1); };
  if (auto* address = dyn_cast<GetElementPtrInst>(i)) return step_of_address(*address, of);
  if (isa<SExtInst, ZExtInst, TruncInst>(i) || i->getOpcode() == Instruction::And) return of(i->getOperand(0));
  if (i->getOpcode() == Instruction::Add || is_disjoint_or(*i)) return sum(of(i->getOperand(0)), of(i->getOperand(1)));
  if (const auto factor = constant_factor(*i)) return times(of(i->getOperand(0)), *factor);
  if (i->getOpcode() != Instruction::Mul) return address_step{};
  for (const unsigned k : {0, 1}) {
    std::optional<address_step> step = of(i->getOperand(k));
    if (step && step->bytes == 0) continue;
    if (step) step->factors.push_back(i->getOperand(1 - k));
    return step;
  }
  return address_step{};
}

}  // namespace heddle::pass
