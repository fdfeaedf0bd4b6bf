#include "analysis/split_collectives.hpp"

#include <llvm/IR/PatternMatch.h>

#include "markers.hpp"

namespace heddle::pass {
namespace {

/// Whether two masks may name the same lanes. A ballot inside an arm names only that arm's.
bool may_be_same(const Value* a, const Value* b) {
  using namespace PatternMatch;
  const auto narrow = [](const Value* mask) {
    return match(mask, m_ZExt(m_Value())) || match(mask, m_And(m_Value(), m_SpecificInt(UINT32_MAX)))
               ? cast<User>(mask)->getOperand(0)
               : mask;
  };
  a = narrow(a), b = narrow(b);
  const auto is_fresh = [](const Value* mask) {
    return marker_of(*(isa<TruncInst>(mask) ? cast<User>(mask)->getOperand(0) : mask)) == marker::ballot;
  };
  return a == b || !((isa<Constant>(a) && isa<Constant>(b)) || is_fresh(a) || is_fresh(b) ||
                     match(a, m_Not(m_Specific(b))) || match(b, m_Not(m_Specific(a))));
}

/// Whether `value` comes from the low bits of the lane's number, as `id % 2 == turn` does. A test of bounds does not
/// count, nor one of data: whole sub-groups usually agree on those.
bool tells_lanes_apart(const Value* value, const shapes& shapes, unsigned depth = 0) {
  using namespace PatternMatch;
  const auto* i = dyn_cast<Instruction>(value);
  if (const shape s = shapes.of(value); s.is_strided() || i == nullptr) return s.stride % 32 != 0;
  const APInt* kept = nullptr;
  if (depth == 6 || (match(i, m_And(m_Value(), m_APInt(kept))) && kept->countr_zero() >= 5)) return false;
  const bool keeps_low_bits =
      isa<CastInst>(i) || i->isBitwiseLogicOp() || (isa<ICmpInst>(i) && cast<ICmpInst>(i)->isEquality()) ||
      is_contained({Instruction::Add, Instruction::Sub, Instruction::URem, Instruction::SRem}, i->getOpcode());
  return keeps_low_bits &&
         any_of(i->operands(), [&](const Value* operand) { return tells_lanes_apart(operand, shapes, depth + 1); });
}

/// The branch that lets some lanes come to `block` by their numbers, while the others go on in the same loop; or null.
const BranchInst* branch_by_lane(const BasicBlock* block, const shapes& shapes) {
  const schedule& order = shapes.schedule();
  for (const DomTreeNode* node = order.dominators().getNode(block); node->getIDom() != nullptr;
       node = node->getIDom()) {
    const BasicBlock* const before = node->getBlock()->getSinglePredecessor();
    const auto* branch = before != nullptr ? dyn_cast<BranchInst>(before->getTerminator()) : nullptr;
    if (branch == nullptr || !branch->isConditional() || schedule::dead_end_of(before) != nullptr) continue;
    const Loop* const loop = order.loops().getLoopFor(before);
    if ((loop == nullptr || !loop->isLoopExiting(before)) && tells_lanes_apart(branch->getCondition(), shapes))
      return branch;
  }
  return nullptr;
}

}  // namespace

std::optional<obstacle> find_split_collective(Function& f, const shapes& shapes) {
  const schedule& order = shapes.schedule();
  const auto arrivals = calls_of(marker::arrive, f);
  for (const CallBase* first : arrivals) {
    const unsigned step = order.step_of(first->getParent());
    if (order.steps()[step].waiting.none()) continue;
    const BitVector own = order.steps_from(BitVector(order.steps().size()).set(step));
    const BitVector others = order.steps_from(order.steps()[step].waiting);
    for (const CallBase* second : arrivals) {
      const unsigned other = order.step_of(second->getParent());
      if (others.test(other) && !own.test(other) && may_be_same(first->getArgOperand(0), second->getArgOperand(0))) {
        return obstacle{"the same lanes meet from both arms of a branch", first->getDebugLoc()};
      }
    }
  }

  // Vectors cannot wait for a later branch or turn either. `widen_arrival` catches the cases that are not plain here.
  const BranchInst* earlier = nullptr;
  for (const CallBase* arrival : arrivals) {
    const auto* members = dyn_cast<ConstantInt>(arrival->getArgOperand(0));
    if (members == nullptr || members->getValue().countr_one() < shapes.lanes()) continue;
    const BranchInst* const branch = branch_by_lane(arrival->getParent(), shapes);
    if (branch == nullptr) continue;
    const Loop* const loop = order.loops().getLoopFor(branch->getParent());
    if ((earlier != nullptr && earlier != branch) ||
        (loop != nullptr && !loop->isLoopInvariant(branch->getCondition())))
      return obstacle{"the lanes come to this collective at different times", arrival->getDebugLoc()};
    earlier = branch;
  }
  return std::nullopt;
}

}  // namespace heddle::pass
