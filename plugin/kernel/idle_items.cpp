#include "kernel/idle_items.hpp"

#include <llvm/IR/PatternMatch.h>

#include "analysis/shapes.hpp"
#include "kernel/signature.hpp"

namespace heddle::pass {
namespace {

/// A branch whose one side only the items under `bound` take.
struct guard {
  BranchInst* branch;
  Value* bound;
  BasicBlock* idle_side;
};

std::optional<guard> guard_in(BasicBlock& block, const shapes& in_group) {
  using namespace PatternMatch;
  auto* const branch = dyn_cast<BranchInst>(block.getTerminator());
  auto* const test =
      branch != nullptr && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
  if (test == nullptr) return std::nullopt;
  const bool id_is_second = in_group.is_uniform(test->getOperand(0));
  Value* const bound = test->getOperand(id_is_second ? 0 : 1);
  const auto id = m_ZExtOrSelf(m_Specific(get(*block.getParent(), parameter::linear)));
  if (!in_group.is_uniform(bound) || !match(test->getOperand(id_is_second ? 1 : 0), id)) return std::nullopt;

  const ICmpInst::Predicate predicate = id_is_second ? test->getSwappedPredicate() : test->getPredicate();
  if (test->isEquality() && match(bound, m_Zero())) {
    return guard{branch, ConstantInt::get(bound->getType(), 1), branch->getSuccessor(predicate == ICmpInst::ICMP_EQ)};
  }
  if (!ICmpInst::isLT(predicate) && !ICmpInst::isGE(predicate)) return std::nullopt;
  return guard{branch, bound,
               branch->getSuccessor(ICmpInst::isLT(predicate))};  // a negative bound reads as a large one
}

/// Whether an item that fails `g` has no effect. The values that it would save for all, the first item saves too.
bool leaves_others_idle(Function& body, const guard& g) {
  SmallVector<const BasicBlock*> pending{&body.getEntryBlock()};
  SmallPtrSet<const BasicBlock*, 8> seen;
  while (!pending.empty()) {
    const BasicBlock* block = pending.pop_back_val();
    if (!seen.insert(block).second) continue;
    for (const Instruction& i : *block) {
      const bool saves =
          isa<StoreInst>(i) && i.getOperand(1)->stripInBoundsOffsets() == get(body, parameter::saved_after);
      if (i.mayHaveSideEffects() && !saves && !isa<AssumeInst, NoAliasScopeDeclInst>(i)) return false;
    }
    if (block == g.branch->getParent()) pending.push_back(g.idle_side);
    else append_range(pending, successors(block));
  }
  return true;
}

}  // namespace

void find_idle_items(region& r) {
  Function& body = *r.body;
  if (r.is_masked) return;  // the first item may be gone
  const shapes in_group{body, ids_of(body)};
  for (BasicBlock& block : body) {
    const std::optional<guard> g = guard_in(block, in_group);
    if (!g || in_group.schedule().loops().getLoopFor(&block) != nullptr || !leaves_others_idle(body, *g)) continue;
    r.is_for_leader = !r.has_lane_collectives && PatternMatch::match(g->bound, PatternMatch::m_One());
    r.is_bounded = !r.is_for_leader;
    if (!r.is_bounded) return;
    IRBuilder<> builder{g->branch};
    Value* const bound = builder.CreateZExt(g->bound, builder.getInt64Ty());
    Value* const small = builder.CreateBinaryIntrinsic(Intrinsic::umin, bound, builder.getInt64(INT32_MAX));
    builder.CreateStore(builder.CreateTrunc(small, builder.getInt32Ty()),
                        builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), get(body, parameter::saved_after),
                                                           offsetof(region_outcome, bound)));
    return;
  }
}

}  // namespace heddle::pass
