#include "widen/chosen_loads.hpp"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "analysis/shapes.hpp"

namespace heddle::pass {
namespace {

bool has_chosen_address(const LoadInst& load) {
  return load.isSimple() && isa<SelectInst, PHINode>(load.getPointerOperand());
}

/// Whether `load` could as well be made on the ways into its block.
bool can_move_before(const LoadInst& load, const PHINode& address, const LoopInfo& loops) {
  const BasicBlock* const block = load.getParent();
  return address.getParent() == block && !loops.isLoopHeader(block) && !block->isEHPad() &&
         all_of(address.blocks(),
                [&](const BasicBlock* from) {
                  return isa<BranchInst>(from->getTerminator()) && loops.getLoopFor(from) == loops.getLoopFor(block) &&
                         count(address.blocks(), from) == 1;
                }) &&
         none_of(make_range(block->begin(), load.getIterator()), std::mem_fn(&Instruction::mayHaveSideEffects));
}

bool is_better_split(const LoadInst& load, const shapes& shapes) {
  const auto& address = cast<Instruction>(*load.getPointerOperand());
  const auto* phi = dyn_cast<PHINode>(&address);
  const auto is_strided = [&](const Value* v) { return shapes.of(v).is_strided(); };
  return !is_strided(&address) && all_of(drop_begin(address.operands(), phi != nullptr ? 0 : 1), is_strided) &&
         (phi == nullptr || can_move_before(load, *phi, shapes.schedule().loops()));
}

/// Each arm is an address, and the end of the block that is to load from it.
void load_in_arms(LoadInst& load, ArrayRef<std::pair<Value*, Instruction*>> arms) {
  PHINode* const result = IRBuilder<>{&load.getParent()->front()}.CreatePHI(load.getType(), arms.size());
  for (const auto& [address, end] : arms) {
    Instruction* const own = load.clone();
    own->setOperand(0, address);
    own->insertInto(end->getParent(), end->getIterator());
    result->addIncoming(own, end->getParent());
  }
  replace(load, result);
}

void split_at_phi(LoadInst& load, PHINode& address) {
  SmallVector<std::pair<Value*, Instruction*>> arms;
  for (const unsigned k : seq(address.getNumIncomingValues())) {
    BasicBlock* from = address.getIncomingBlock(k);
    if (from->getSingleSuccessor() == nullptr) from = SplitEdge(from, load.getParent());
    arms.emplace_back(address.getIncomingValue(k), from->getTerminator());
  }
  load_in_arms(load, arms);
}

void split_at_select(LoadInst& load, SelectInst& address) {
  Instruction *if_true = nullptr, *if_false = nullptr;
  SplitBlockAndInsertIfThenElse(address.getCondition(), load.getIterator(), &if_true, &if_false);
  load_in_arms(load, {{address.getTrueValue(), if_true}, {address.getFalseValue(), if_false}});
}

}  // namespace

void split_chosen_loads(Function& f, const Argument& lane, unsigned lanes, optimiser optimise) {
  SmallVector<LoadInst*> loads = all_of_type<LoadInst>(f);
  erase_if(loads, [](const LoadInst* load) { return !has_chosen_address(*load); });
  if (loads.empty()) return;
  {
    const shapes between_lanes{f, lane, lanes};
    erase_if(loads, [&](const LoadInst* load) { return !is_better_split(*load, between_lanes); });
  }
  if (loads.empty()) return;
  // A select comes last, as it cuts its block in two.
  std::ranges::stable_partition(loads, [](const LoadInst* load) { return isa<PHINode>(load->getPointerOperand()); });
  for (LoadInst* load : loads) {
    if (auto* phi = dyn_cast<PHINode>(load->getPointerOperand())) split_at_phi(*load, *phi);
    else split_at_select(*load, cast<SelectInst>(*load->getPointerOperand()));
  }
  optimise(f, "dce");
  canonicalise_loops(f, optimise);
}

}  // namespace heddle::pass
