// Lanes that update one address do so with one locked instruction between them.
//
//     %old = atomicrmw add ptr %p, i32 %v      %first = atomicrmw add ptr %p, i32 sum(%v)
//                                              %old = splat(%first) + exclusive_scan(%v)
//
// On several addresses they take turns, and those that would change nothing are left out.
#include <llvm/Support/SaveAndRestore.h>

#include "widen/instructions.hpp"

namespace heddle::pass {
namespace {

Value* running_sums(lanes& wide, Value* values) {
  for (unsigned delta = 1; delta < wide.count; delta *= 2) {
    SmallVector<int> lower;
    for (const unsigned lane : seq(wide.count)) lower.push_back(lane >= delta ? lane - delta : wide.count);
    values = wide.CreateAdd(values, wide.CreateShuffleVector(values, Constant::getNullValue(values->getType()), lower));
  }
  return values;
}

/// Adds in the order of the lanes, so that it rounds as their own atomics would.
void add_floats(lanes& wide, AtomicRMWInst& atomic) {
  Type* const type = atomic.getType();
  Type* const bits = wide.getIntNTy(type->getScalarSizeInBits());
  Value* const address = wide.scalar_of(atomic.getPointerOperand());
  Value* const terms = wide.pad(wide.vector_of(atomic.getValOperand()), ConstantFP::getNegativeZero(type));
  BasicBlock *const attempt = wide.new_block("attempt"), *const after = wide.new_block("after");
  wide.CreateBr(attempt);
  wide.SetInsertPoint(attempt);
  LoadInst* const old = wide.CreateAlignedLoad(bits, address, atomic.getAlign());
  old->setAtomic(AtomicOrdering::Monotonic);
  Value* const sum = wide.CreateBitCast(wide.CreateFAddReduce(wide.CreateBitCast(old, type), terms), bits);
  Value* const outcome =
      wide.CreateAtomicCmpXchg(address, old, sum, atomic.getAlign(), atomic.getOrdering(), AtomicOrdering::Monotonic);
  wide.CreateCondBr(wide.CreateExtractValue(outcome, 1), after, attempt);
  wide.SetInsertPoint(after);
}

/// Most bins of a group's histogram are often empty when it is added to the total.
Value* take_turns(lanes& wide, AtomicRMWInst& atomic) {
  using enum AtomicRMWInst::BinOp;
  const bool zero_does_nothing = is_contained({Add, Sub, Or, Xor}, atomic.getOperation()) && atomic.use_empty() &&
                                 atomic.getOrdering() == AtomicOrdering::Monotonic && !atomic.isVolatile();
  if (!zero_does_nothing || isa<Constant>(atomic.getValOperand())) return replicate(wide, atomic);
  const SaveAndRestore nonzero{wide.mask,
                               wide.running_where(wide.CreateIsNotNull(wide.vector_of(atomic.getValOperand())))};
  return wide.choose(wide.CreateIsNotNull(wide.mask), [&] { return replicate(wide, atomic); }, [] { return nullptr; });
}

}  // namespace

Value* widen_atomic(lanes& wide, AtomicRMWInst& atomic) {
  if (!wide.shapes.is_uniform(atomic.getPointerOperand())) return take_turns(wide, atomic);
  const AtomicRMWInst::BinOp op = atomic.getOperation();
  Constant* const zero = Constant::getNullValue(atomic.getType());
  const auto operands = [&](Constant* neutral) { return wide.pad(wide.vector_of(atomic.getValOperand()), neutral); };
  const auto apply = [&](Value* total) {
    Instruction* const once = wide.Insert(atomic.clone());
    once->setOperand(0, wide.scalar_of(atomic.getPointerOperand()));
    once->setOperand(1, total);
    return once;
  };

  if (op == AtomicRMWInst::Add && !atomic.use_empty()) {
    Value* const own = operands(zero);
    Value* const through = running_sums(wide, own);
    Value* const first = apply(wide.CreateExtractElement(through, wide.count - 1));
    return wide.CreateAdd(wide.CreateVectorSplat(wide.count, first), wide.CreateSub(through, own));
  }
  if (!atomic.use_empty()) return replicate(wide, atomic);
  switch (op) {
    case AtomicRMWInst::Add:
    case AtomicRMWInst::Sub: apply(wide.CreateAddReduce(operands(zero))); break;
    case AtomicRMWInst::Or: apply(wide.CreateOrReduce(operands(zero))); break;
    case AtomicRMWInst::Xor: apply(wide.CreateXorReduce(operands(zero))); break;
    case AtomicRMWInst::And: apply(wide.CreateAndReduce(operands(Constant::getAllOnesValue(atomic.getType())))); break;
    case AtomicRMWInst::FAdd: add_floats(wide, atomic); break;
    default: replicate(wide, atomic);
  }
  return nullptr;
}

}  // namespace heddle::pass
