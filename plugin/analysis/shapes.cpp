#include "analysis/shapes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/Support/KnownBits.h>

#include "analysis/spin_loops.hpp"
#include "markers.hpp"

namespace heddle::pass {
namespace {

unsigned bits_of(const Type* type) { return type->isPointerTy() ? 64 : type->getScalarSizeInBits(); }

/// What holds for a value that may be either.
shape meet(const shape& a, const shape& b) {
  if (a.is == shape::kind::unknown) return b;
  if (b.is == shape::kind::unknown) return a;
  if (!a.is_strided() || !b.is_strided() || a.stride != b.stride) return shape::varying();
  return {a.is, a.stride, std::min(a.zeros, b.zeros), a.guarded || b.guarded, a.no_signed_wrap && b.no_signed_wrap};
}

/// `a + factor * b`
shape add_multiple(const shape& a, const shape& b, std::uint64_t factor) {
  if (!a.is_strided() || !b.is_strided()) return shape::varying();
  return {a.is, static_cast<std::int64_t>(a.stride + factor * b.stride),
          std::min<unsigned>(a.zeros, b.zeros + countr_zero(factor)), a.guarded || b.guarded,
          a.no_signed_wrap && b.no_signed_wrap};
}

constexpr shape zero_shape{shape::kind::strided, 0, 64, false, true};

}  // namespace

shapes::shapes(Function& f, const Argument& lane, unsigned lanes)
    : layout_{f.getParent()->getDataLayout()}, lanes_{lanes}, schedule_{f} {
  shapes_[&lane] = {shape::kind::strided, 1, 64, false, true};
  solve();
}

shapes::shapes(Function& f, ArrayRef<const Argument*> ids) : layout_{f.getParent()->getDataLayout()}, schedule_{f} {
  for (const Argument* id : ids) shapes_[id] = shape::varying();
  solve();
  const auto reads = find_reads_after_polls(schedule_);
  for (const Instruction* read : reads) shapes_[read] = shape::varying();
  if (!reads.empty()) solve();
}

shape shapes::of(const Value* value) const {
  const auto found = shapes_.find(value);
  if (found != shapes_.end()) return found->second;
  return isa<Instruction>(value) ? shape{} : shape::uniform();
}

// Optimistic: a loop's phi is as good as its first value until a later one says otherwise.
void shapes::solve() {
  const auto is_divergent = [&](const Value* condition) { return !is_uniform(condition); };
  for (bool changed = true; changed;) {
    changed = false;
    for (const schedule::step& step : drop_end(schedule_.steps())) {
      if (step.repeats) continue;
      for (const BasicBlock* block : {step.block, schedule::dead_end_of(step.block)}) {
        if (block == nullptr) continue;
        for (const Instruction& i : *block) {
          const shape old = of(&i);
          if (old == shape::varying()) continue;
          shapes_[&i] = meet(old, compute(i));
          changed |= shapes_[&i] != old;
        }
      }
    }
    changed |= schedule_.update(is_divergent);
  }
}

shape shapes::compute(const Instruction& i) const {
  if (const auto* phi = dyn_cast<PHINode>(&i)) return of_phi(*phi);
  if (const auto* call = dyn_cast<CallBase>(&i)) return of_call(*call);
  if (isa<AtomicRMWInst, AtomicCmpXchgInst, VAArgInst>(i)) return shape::varying();
  // Lanes in lockstep read at one instant, but another item may write between two items' atomic reads.
  if (!in_lockstep() && (isa<AllocaInst>(i) || (isa<LoadInst>(i) && !cast<LoadInst>(i).isSimple()))) {
    return shape::varying();
  }
  if (all_of(i.operands(), [&](const Value* operand) { return is_uniform(operand); })) return shape::uniform();
  if (!i.getType()->isIntOrPtrTy() || bits_of(i.getType()) > 64) return shape::varying();
  if (any_of(i.operands(), [&](const Value* operand) { return !of(operand).is_strided(); })) return shape::varying();

  shape result = of_arithmetic(i);
  if (!result.is_strided()) return result;
  result.stride = SignExtend64(result.stride, bits_of(i.getType()));
  if (result.stride == 0) return result.guarded ? shape::varying() : shape::uniform();
  if (i.getType()->isIntegerTy(1)) return shape::varying();
  result.no_signed_wrap |= is_aligned(result, i.getType());
  return result;
}

shape shapes::of_phi(const PHINode& phi) const {
  if (schedule_.is_join(phi.getParent())) return shape::varying();
  shape result;
  for (const Value* incoming : phi.incoming_values()) result = meet(result, of(incoming));
  return result.guarded ? shape::varying() : result;
}

shape shapes::of_call(const CallBase& call) const {
  const auto uniform_if = [](bool uniform) { return uniform ? shape::uniform() : shape::varying(); };
  switch (marker_of(call)) {
    case marker::group_scratch: return shape::uniform();
    case marker::ballot:
    case marker::arrive: return uniform_if(in_lockstep());
    case marker::shuffle:
      return uniform_if(in_lockstep() && (is_uniform(call.getArgOperand(0)) || is_uniform(call.getArgOperand(1))));
    default:
      // Doing any of these once is as good as doing it in every lane.
      const bool idempotent = call.onlyReadsMemory() || isa<MemSetInst, MemCpyInst>(call) || call.doesNotReturn();
      return uniform_if(idempotent && all_of(call.operands(), [&](const Value* v) { return is_uniform(v); }));
  }
}

shape shapes::of_arithmetic(const Instruction& i) const {
  if (const auto* address = dyn_cast<GetElementPtrInst>(&i)) return of_address(*address);
  if (const auto* compare = dyn_cast<ICmpInst>(&i)) return of_comparison(*compare);
  if (is_wrap_sensitive(i)) return of_wrap_sensitive(i);

  const auto operand = [&](unsigned n) { return with_zeros(i.getOperand(n)); };
  const auto* constant = i.isBinaryOp() ? dyn_cast<ConstantInt>(i.getOperand(1)) : nullptr;
  const auto wrapping_unless = [](bool no_wrap, shape s) {
    s.no_signed_wrap &= no_wrap;
    return s;
  };
  switch (i.getOpcode()) {
    case Instruction::Add: return wrapping_unless(i.hasNoSignedWrap(), add_multiple(operand(0), operand(1), 1));
    case Instruction::Sub: return wrapping_unless(i.hasNoSignedWrap(), add_multiple(operand(0), operand(1), -1));
    case Instruction::Or:
    case Instruction::Xor: {
      if (i.getOpcode() == Instruction::Xor && constant && constant->isMinusOne())
        return add_multiple(operand(1), operand(0), -1);
      // They add, as far as the lanes' differences go, if the uniform operand has none of those bits.
      const shape sum = add_multiple(operand(0), operand(1), 1);
      const bool has_uniform = is_uniform(i.getOperand(0)) || is_uniform(i.getOperand(1));
      return is_disjoint_or(i) || (has_uniform && is_aligned(sum, i.getType())) ? sum : shape::varying();
    }
    case Instruction::Mul:
    case Instruction::Shl: {
      if (constant == nullptr) return shape::varying();
      const std::uint64_t factor =
          i.isShift() ? std::uint64_t{1} << constant->getLimitedValue(63) : constant->getSExtValue();
      return wrapping_unless(i.hasNoSignedWrap(), add_multiple(zero_shape, operand(0), factor));
    }
    case Instruction::Trunc: return wrapping_unless(i.hasNoSignedWrap(), operand(0));
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
      return bits_of(i.getType()) == bits_of(i.getOperand(0)->getType()) ? operand(0) : shape::varying();
    case Instruction::Freeze: return operand(0);
    case Instruction::Select: return is_uniform(i.getOperand(0)) ? meet(operand(1), operand(2)) : shape::varying();
    default: return shape::varying();
  }
}

shape shapes::of_address(const GetElementPtrInst& address) const {
  shape result = of(address.getPointerOperand());
  for (auto index = gep_type_begin(address); index != gep_type_end(address); ++index) {
    if (is_uniform(index.getOperand())) continue;
    if (!index.getOperand()->getType()->isIntegerTy(64)) return shape::varying();
    result = add_multiple(result, of(index.getOperand()), index.getSequentialElementStride(layout_));
  }
  result.zeros = 0;
  result.no_signed_wrap = false;
  return result;
}

bool shapes::is_wrap_sensitive(const Instruction& i) {
  const bool narrows =
      is_contained({Instruction::LShr, Instruction::AShr}, i.getOpcode()) || i.getOpcode() == Instruction::And;
  return isa<SExtInst, ZExtInst>(i) || (narrows && isa<ConstantInt>(i.getOperand(1)));
}

shape shapes::of_wrap_sensitive(const Instruction& i) const {
  shape s = of(i.getOperand(0));
  const bool aligned = is_aligned(s, i.getOperand(0)->getType());
  const unsigned span = span_bits(s);
  // The result keeps the operand's bits from `low` to just under `high`.
  unsigned low = 0, high = bits_of(i.getOperand(0)->getType());
  if (i.isBinaryOp()) {
    const APInt& constant = cast<ConstantInt>(i.getOperand(1))->getValue();
    low = i.isShift() ? constant.getLimitedValue(63) : constant.countr_zero();
    if (aligned && low >= span) return shape::uniform();
    if (!i.isShift() && !constant.isShiftedMask()) return shape::varying();
    if (!i.isShift()) high = constant.getActiveBits();
  }
  const bool is_exact = aligned && span <= high;
  if (static_cast<unsigned>(countr_zero<std::uint64_t>(s.stride)) < low || (!is_exact && span >= high)) {
    return shape::varying();
  }
  if (i.isShift()) s.stride >>= low, s.zeros -= std::min(s.zeros, low);
  s.guarded = !is_exact;
  s.no_signed_wrap = true;
  return s;
}

// Signed overflow is undefined. If it happens in a lane that is off, the others' indices are near -2^31, so no access
// can follow.
bool shapes::needs_test(const Instruction& i) const {
  const bool is_signed = isa<SExtInst>(i) || (isa<ZExtInst>(i) && i.hasNonNeg());
  const Value* operand = i.getOperand(0);
  return of(&i).guarded && !(is_signed && of(operand).no_signed_wrap && bits_of(operand->getType()) >= 32);
}

/// `id < 64` is the same in all of 32 lanes.
shape shapes::of_comparison(const ICmpInst& compare) const {
  const shape s = of(compare.getOperand(0));
  const Value* bound = compare.getOperand(1);
  if (compare.isEquality() || !is_uniform(bound) || !is_aligned(s, bound->getType())) return shape::varying();
  const KnownBits bits = computeKnownBits(bound, layout_);
  const bool is_below = ICmpInst::isLT(compare.getPredicate()) || ICmpInst::isGE(compare.getPredicate());
  const unsigned boundary = is_below ? bits.countMinTrailingZeros() : bits.countMinTrailingOnes();
  return boundary >= span_bits(s) ? shape::uniform() : shape::varying();
}

shape shapes::with_zeros(const Value* value) const {
  shape s = of(value);
  if (s.is_uniform()) s.zeros = computeKnownBits(value, layout_).countMinTrailingZeros();
  return s;
}

unsigned shapes::span_bits(const shape& s) const {
  return Log2_64_Ceil(APInt{64, static_cast<std::uint64_t>(s.stride)}.abs().getZExtValue()) + Log2_32(lanes_);
}

bool shapes::is_aligned(const shape& s, const Type* type) const {
  return s.is_exact() && s.stride > 0 && span_bits(s) <= s.zeros && span_bits(s) < bits_of(type);
}

}  // namespace heddle::pass
