// Guesses whether vector code beats a loop over the items. The unit is one simple scalar instruction.
#include <cmath>

#include "widen/instructions.hpp"
#include "widen/widen.hpp"

namespace heddle::pass {
namespace {

// For each lane. A gather or a scatter takes about a cycle for each.
constexpr double gather_cost = 4, scatter_cost = 5, replication_cost = 4;
// For one item.
constexpr double division_cost = 16, call_cost = 40, uncertain_branch_cost = 4;
/// An item that goes round its loop alone uses one element of each cache line that its neighbours share.
constexpr double cache_miss_cost = 6;
constexpr double turns_of_a_loop = 8;
constexpr double locked_cost = 60;

double scalar_cost(const Instruction& i, const shapes& shapes) {
  if (isa<PHINode, GetElementPtrInst, AllocaInst, SExtInst, ZExtInst, TruncInst, BitCastInst, FreezeInst>(i)) return 0;
  if (i.isTerminator()) return shapes.is_uniform(&i) ? 0.5 : uncertain_branch_cost;
  if (const auto* call = dyn_cast<CallBase>(&i)) {
    if (call->getIntrinsicID() == Intrinsic::sqrt) return division_cost;
    if (!isa<IntrinsicInst>(i) || !libmvec_name_of(*call).empty()) return call_cost;
  }
  const bool divides = i.isIntDivRem() ? !isa<Constant>(i.getOperand(1)) : i.getOpcode() == Instruction::FDiv;
  return divides ? division_cost : 1;
}

/// Side by side, one lane succeeds in each turn, so a lane takes half as many turns as there are lanes. Alone it takes
/// one.
bool retries_on_one_address(const Instruction& i, const shapes& shapes) {
  const Loop* const loop = shapes.schedule().loops().getLoopFor(i.getParent());
  const auto* swap = dyn_cast<AtomicCmpXchgInst>(&i);
  return swap != nullptr && loop != nullptr && shapes.is_uniform(swap->getPointerOperand()) &&
         !shapes.is_uniform(swap->getCompareOperand());
}

}  // namespace

double widener::scattered_accesses() const {
  double total = 0;
  for (const Instruction& i : instructions(scalar_)) {
    if (!isa<LoadInst, StoreInst>(i) || kind_of_access(i, shapes_, target_) != access_kind::indexed) continue;
    total += std::pow(turns_of_a_loop, shapes_.schedule().loops().getLoopDepth(i.getParent()));
  }
  return total;
}

std::optional<obstacle> widener::find_slowdown() const {
  const DataLayout& layout = scalar_.getParent()->getDataLayout();
  const auto wide_cost = [&](const Instruction& i, double scalar) {
    Type* const type = isa<StoreInst, CmpInst>(i) ? i.getOperand(0)->getType() : i.getType();
    const double bits = type->isSized() ? layout.getTypeSizeInBits(type).getFixedValue() : 32;
    const double vector = scalar * std::max(1.0 / lanes_, bits / target_.bits());
    if (isa<LoadInst, StoreInst>(i)) {
      const access_kind kind = kind_of_access(i, shapes_, target_);
      if (kind == access_kind::indexed) {
        const double alone = isa<LoadInst>(i) ? gather_cost : scatter_cost;
        if (const neighbours* record = records_.of(i)) return alone / record->used();
        const Value* const address = getLoadStorePointerOperand(&i);
        return shapes_.of(address).is_strided() || depends_on_data(address, shapes_) ? alone : alone / 2;
      }
      if (kind == access_kind::replicated) return replication_cost;
      return kind == access_kind::interleaved ? 4 * vector : vector;
    }
    if (retries_on_one_address(i, shapes_)) return scalar + locked_cost * (lanes_ / 2.0) / turns_of_a_loop;
    if (shapes_.of(&i).is_strided()) return scalar / lanes_;
    const auto* call = dyn_cast<CallBase>(&i);
    const bool is_replicated = call != nullptr ? !has_vector_form(*call, shapes_, target_) : i.mayWriteToMemory();
    return is_replicated ? scalar + replication_cost / 2 : vector;
  };

  double saving = 0, worst_loss = 0;
  const Instruction* worst = nullptr;
  const schedule& order = shapes_.schedule();
  for (const schedule::step& step : drop_end(order.steps())) {
    if (step.repeats) continue;
    const double weight = std::pow(turns_of_a_loop, order.loops().getLoopDepth(step.block));
    for (const Instruction& i : *step.block) {
      const bool is_in_loop = order.loops().getLoopFor(step.block) != nullptr;
      const bool is_coalesced =
          isa<LoadInst, StoreInst>(i) && kind_of_access(i, shapes_, target_) == access_kind::consecutive;
      const double scalar = scalar_cost(i, shapes_);
      if (is_in_loop && is_coalesced) saving += weight * cache_miss_cost;
      // A loop over the items would not repeat what is the same for all.
      const bool is_hoisted = shapes_.is_uniform(&i) && !is_in_loop;
      const double loss = is_hoisted ? 0 : weight * (wide_cost(i, scalar) - scalar);
      saving -= loss;
      if (loss > worst_loss) worst_loss = loss, worst = &i;
    }
  }
  if (saving >= 0) return std::nullopt;
  return obstacle{
      isa<LoadInst, StoreInst>(worst) ? "the lanes' addresses are scattered here" : "the lanes must take turns here",
      worst->getDebugLoc()};
}

}  // namespace heddle::pass
