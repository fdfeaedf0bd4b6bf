#include "widen/widen.hpp"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "analysis/spin_loops.hpp"
#include "kernel/private_memory.hpp"
#include "markers.hpp"
#include "widen/chosen_loads.hpp"
#include "widen/control_flow.hpp"
#include "widen/lanes.hpp"
#include "widen/longer_accesses.hpp"

namespace heddle::pass {
namespace {

constexpr std::uint64_t most_private_bytes = 8 << 20;

Argument& lane_of(Function& f) { return *f.getArg(f.arg_size() - 1); }

/// Leaves only scalars, and gives each lane its own variables.
Function& prepared(Function& f, unsigned lanes, optimiser optimise) {
  for (AllocaInst* variable : all_of_type<AllocaInst>(f)) {
    const Align alignment = std::max(variable->getAlign(), Align{64});
    Type* const copies = ArrayType::get(Type::getInt8Ty(f.getContext()), bytes_for_copies(*variable, lanes));
    spread_over_items(*variable, new_variable(f, copies, alignment), &lane_of(f), lanes);
  }
  expand_block_copies(f);
  optimise(f, "heddle-scalarise,early-cse,instcombine<no-verify-fixpoint>,adce,simplifycfg");
  canonicalise_loops(f, optimise);
  unroll_walks_along_rows(f, lane_of(f), lanes, optimise);
  merge_into_words(f, lane_of(f), lanes);
  split_chosen_loads(f, lane_of(f), lanes, optimise);

  // What `__restrict__` promises holds for each lane alone.
  for (Instruction* i : all_of_type<Instruction>(f)) {
    for (const auto kind : {LLVMContext::MD_alias_scope, LLVMContext::MD_noalias}) i->setMetadata(kind, nullptr);
    if (isa<NoAliasScopeDeclInst>(i)) i->eraseFromParent();
  }
  return f;
}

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

widener::widener(Function& scalar, unsigned lanes, target processor, optimiser optimise)
    : scalar_{prepared(scalar, lanes, optimise)},
      lanes_{lanes},
      target_{processor},
      optimise_{optimise},
      shapes_{scalar, lane_of(scalar), lanes},
      records_{scalar, shapes_, processor} {}

std::optional<obstacle> widener::find_obstacle() const {
  std::uint64_t private_bytes = 0;
  for (const Instruction& i : instructions(scalar_)) {
    if (const auto* variable = dyn_cast<AllocaInst>(&i)) private_bytes += bytes_for_copies(*variable, 1);
    if (private_bytes > most_private_bytes) return obstacle{"the lanes' arrays take more than 8 MiB", {}};
    if (!shapes_.is_uniform(&i) && !lanes::can_hold(i.getType())) {
      return obstacle{"this type does not fit in a vector", i.getDebugLoc()};
    }
  }
  // A sub-group that polls by loads waits for another group, as in a decoupled look-back.
  const bool acts_as_sub_group = any_of(instructions(scalar_), is_lane_collective);
  for (const Instruction* poll : find_polls(shapes_.schedule())) {
    if (acts_as_sub_group && isa<LoadInst>(poll)) continue;
    return obstacle{"this loop may wait for another lane", poll->getDebugLoc()};
  }
  return std::nullopt;
}

std::optional<obstacle> widener::find_meeting_of_arms() const {
  const schedule& order = shapes_.schedule();
  const auto arrivals = calls_of(marker::arrive, scalar_);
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
    if (members == nullptr || members->getValue().countr_one() < lanes_) continue;
    const BranchInst* const branch = branch_by_lane(arrival->getParent(), shapes_);
    if (branch == nullptr) continue;
    const Loop* const loop = order.loops().getLoopFor(branch->getParent());
    if ((earlier != nullptr && earlier != branch) ||
        (loop != nullptr && !loop->isLoopInvariant(branch->getCondition())))
      return obstacle{"the lanes come to this collective at different times", arrival->getDebugLoc()};
    earlier = branch;
  }
  return std::nullopt;
}

Function* widener::widen() {
  Function* const wide = Function::Create(scalar_.getFunctionType(), GlobalValue::InternalLinkage,
                                          scalar_.getName() + ".wide", scalar_.getParent());
  wide->setAttributes(scalar_.getAttributes());
  lanes builder{*wide, shapes_, lanes_, target_};
  for (Argument& parameter : scalar_.args()) builder.set_scalar(&parameter, wide->getArg(parameter.getArgNo()));
  builder.set_scalar(&lane_of(scalar_), builder.getInt32(0));
  builder.on_missed_meeting = scalar_.getParent()->getFunction("heddle_fail_missed_meeting");
  if (builder.on_missed_meeting != nullptr) {
    builder.awaited = new_variable(*wide, builder.mask->getType());
    builder.CreateStore(Constant::getNullValue(builder.mask->getType()), builder.awaited);
  }
  widen_control_flow(builder, records_);
  EliminateUnreachableBlocks(*wide);
  optimise_(*wide, "mem2reg,instsimplify,adce");
  return wide;
}

}  // namespace heddle::pass
