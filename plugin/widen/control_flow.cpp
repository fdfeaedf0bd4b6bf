#include "widen/control_flow.hpp"

#include "widen/instructions.hpp"

namespace heddle::pass {
namespace {

/// Whether a step is better run with no lanes than skipped by a branch that may be mispredicted.
bool is_speculated(const schedule::step& step) {
  constexpr std::size_t most_instructions = 20;
  if (step.block == nullptr || step.repeats || step.waiting.none()) return false;
  // Most other instructions may need a lane that runs.
  const auto is_arithmetic = [](const Instruction& i) {
    const auto* intrinsic = dyn_cast<IntrinsicInst>(&i);
    return intrinsic != nullptr
               ? intrinsic->getIntrinsicID() == Intrinsic::fmuladd
               : isa<SelectInst, CmpInst, UnaryOperator>(i) ||
                     (i.isBinaryOp() && i.getType()->isFloatingPointTy() && i.getOpcode() != Instruction::FRem);
  };
  return step.block->getSingleSuccessor() != nullptr && step.block->size() > 1 &&
         step.block->size() <= most_instructions && all_of(drop_end(*step.block), [&](const Instruction& i) {
           return is_arithmetic(i) && parts_of(i.getType()).empty();
         });
}

StringRef name_of(const schedule::step& step) {
  if (step.block == nullptr) return "return";
  return step.repeats ? "repeat" : step.block->getName();
}

class linearisation {
public:
  linearisation(lanes& wide, const schedule& order, const records& sets)
      : wide_{wide}, order_{order}, records_{sets}, function_{*wide.GetInsertBlock()->getParent()} {
    for (const schedule::step& step : order.steps()) {
      const StringRef name = name_of(step);
      entries_.push_back({step.waiting.any() ? wide.new_block(name + ".test") : nullptr, wide.new_block(name),
                          new_variable(function_, wide.mask->getType())});
    }
    // Variables come first, so that they stay in the entry block.
    for (Instruction& i : *order.steps().front().block) {
      if (isa<AllocaInst>(i)) widen_operation(wide, i);
    }
    wide.CreateBr(entries_.front().run);
  }

  void emit() {
    for (const auto& [index, step] : enumerate(order_.steps())) {
      const entry& own = entries_[index];
      wide_.mask = wide_.all_lanes();
      if (own.test != nullptr) {
        BasicBlock* const skip = wide_.new_block("skip");
        wide_.SetInsertPoint(own.test);
        wide_.CreateCondBr(is_speculated(step) ? wide_.getTrue() : wide_.CreateIsNotNull(load_mask(index)), own.run,
                           skip);
        wide_.SetInsertPoint(skip);
        go_to_first_of(step.waiting);
      }
      wide_.SetInsertPoint(own.run);
      if (own.test != nullptr) wide_.mask = load_mask(index);
      if (step.block == nullptr) wide_.CreateRetVoid();
      else if (step.repeats) repeat(step);
      else emit_block(*step.block), emit_branch(step);
    }
  }

private:
  struct entry {
    BasicBlock* test;  ///< for a step that may have no lanes; null if all lanes run it
    BasicBlock* run;
    AllocaInst* mask;  ///< the lanes that wait at the step
  };

  Value* load_mask(unsigned step) { return wide_.CreateLoad(wide_.mask->getType(), entries_[step].mask); }

  bool is_scalar(const PHINode& phi) const { return wide_.shapes.of(&phi).is_strided(); }

  AllocaInst* variable_of(const PHINode& phi) {
    AllocaInst*& variable = phis_[&phi];
    if (variable == nullptr)
      variable = new_variable(function_, is_scalar(phi) ? phi.getType() : wide_.wide_type(phi.getType()));
    return variable;
  }

  Value* load_variable(const PHINode& phi) {
    return wide_.CreateLoad(variable_of(phi)->getAllocatedType(), variable_of(phi), phi.getName());
  }

  void emit_block(BasicBlock& block) {
    for (Instruction& i : drop_end(block)) {
      wide_.SetCurrentDebugLocation(i.getDebugLoc());
      if (const auto* phi = dyn_cast<PHINode>(&i)) {
        is_scalar(*phi) ? wide_.set_scalar(phi, load_variable(*phi)) : wide_.set_vector(phi, load_variable(*phi));
      } else if (isa<LoadInst, StoreInst>(i)) {
        records_.of(i) != nullptr ? records_.widen(wide_, i) : widen_access(wide_, i);
      } else if (!isa<AllocaInst>(i)) {
        widen_operation(wide_, i);
      }
    }
    wide_.SetCurrentDebugLocation(block.getTerminator()->getDebugLoc());
  }

  /// The running lanes that go from `branch` to `to`.
  Value* lanes_to(const BranchInst& branch, const BasicBlock* to) {
    Value* const taken = wide_.running_where(wide_.vector_of(branch.getCondition()));
    return branch.getSuccessor(0) == to ? taken : wide_.CreateXor(wide_.mask, taken);
  }

  void emit_branch(const schedule::step& step) {
    const auto* branch = dyn_cast<BranchInst>(step.block->getTerminator());
    if (BasicBlock* const dead_end = schedule::dead_end_of(step.block)) emit_dead_end(*branch, *dead_end);

    const auto ways = order_.ways_on(step.block);
    const auto take_with_all = [&](BasicBlock* to) {
      const unsigned next = send(step, to, wide_.mask);
      go_to_first_of(BitVector{step.waiting}.set(next), is_speculated(step) ? std::nullopt : std::optional{next});
    };
    if (ways.empty()) {
      wide_.CreateUnreachable();
    } else if (ways.size() == 1) {
      take_with_all(ways[0]);
    } else if (wide_.shapes.is_uniform(branch->getCondition())) {
      BasicBlock* const edges[] = {wide_.new_block("then"), wide_.new_block("else")};
      wide_.CreateCondBr(wide_.scalar_of(branch->getCondition()), edges[0], edges[1])
          ->copyMetadata(*branch, LLVMContext::MD_prof);
      for (const auto& [edge, to] : zip(edges, ways)) wide_.SetInsertPoint(edge), take_with_all(to);
    } else {
      Value* const taken = lanes_to(*branch, ways[0]);
      BitVector pending = step.waiting;
      pending.set(send(step, ways[0], taken));
      pending.set(send(step, ways[1], wide_.CreateXor(wide_.mask, taken)));
      go_to_first_of(pending);
    }
  }

  void emit_dead_end(const BranchInst& branch, BasicBlock& dead_end) {
    Value* const running = wide_.mask;
    BasicBlock *const fail = wide_.new_block("dead_end"), *const go_on = wide_.new_block("go_on");
    if (wide_.shapes.is_uniform(branch.getCondition())) {
      Value* const condition = wide_.scalar_of(branch.getCondition());
      wide_.CreateCondBr(branch.getSuccessor(0) == &dead_end ? condition : wide_.CreateNot(condition), fail, go_on);
    } else {
      wide_.mask = lanes_to(branch, &dead_end);
      wide_.CreateCondBr(wide_.CreateIsNotNull(wide_.mask), fail, go_on);
    }
    wide_.SetInsertPoint(fail);
    set_phis(branch.getParent(), dead_end, nullptr);
    emit_block(dead_end);
    wide_.CreateUnreachable();
    wide_.SetInsertPoint(go_on);
    wide_.mask = running;
  }

  /// Gives the phis of `to` their values from `from`: in the lanes of `only`, or in all if that is null.
  void set_phis(const BasicBlock* from, BasicBlock& to, Value* only) {
    for (const PHINode& phi : to.phis()) {
      Value* const incoming = phi.getIncomingValueForBlock(from);
      Value* const value = is_scalar(phi) ? wide_.scalar_of(incoming) : wide_.vector_of(incoming);
      wide_.CreateStore(only != nullptr ? wide_.blend(only, value, load_variable(phi)) : value, variable_of(phi));
    }
  }

  /// Makes the lanes of `mask` wait for `to`, and gives the step where they do.
  unsigned send(const schedule::step& from, BasicBlock* to, Value* mask) {
    const unsigned next = order_.step_after(from.block, to);
    const bool others_wait = from.waiting.test(next);
    if (to != nullptr) set_phis(from.block, *to, others_wait ? mask : nullptr);
    wide_.CreateStore(others_wait ? wide_.CreateOr(load_mask(next), mask) : mask, entries_[next].mask);
    return next;
  }

  void repeat(const schedule::step& step) {
    const unsigned header = order_.step_of(step.block);
    wide_.CreateStore(wide_.mask, entries_[header].mask);
    // Each loop that was worth unrolling has been. What is left already does the work of many turns at once.
    keep_rolled(go_to_first_of(BitVector{step.waiting}.set(header), header));
  }

  /// Goes to the earliest of the `pending` steps, of which `has_lanes` is known not to be empty.
  Instruction* go_to_first_of(const BitVector& pending, std::optional<unsigned> has_lanes = {}) {
    const unsigned next = pending.find_first();
    for (const unsigned unused : order_.steps()[next].waiting.set_bits()) {
      if (pending.test(unused)) continue;
      wide_.CreateStore(Constant::getNullValue(wide_.mask->getType()), entries_[unused].mask);
      const schedule::step& step = order_.steps()[unused];
      if (step.block == nullptr || step.repeats) continue;
      for (const PHINode& phi : step.block->phis()) {  // or an earlier turn's values would be kept alive
        wide_.CreateStore(UndefValue::get(variable_of(phi)->getAllocatedType()), variable_of(phi));
      }
    }
    const entry& to = entries_[next];
    return wide_.CreateBr(next == has_lanes || to.test == nullptr ? to.run : to.test);
  }

  lanes& wide_;
  const schedule& order_;
  const records& records_;
  Function& function_;
  std::vector<entry> entries_;
  DenseMap<const PHINode*, AllocaInst*> phis_;
};

}  // namespace

void widen_control_flow(lanes& wide, const records& sets) { linearisation{wide, wide.shapes.schedule(), sets}.emit(); }

}  // namespace heddle::pass
