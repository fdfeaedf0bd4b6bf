#include "kernel/live_values.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include "kernel/signature.hpp"

namespace heddle::pass {
namespace {

/// The most instructions that are worth repeating for one value.
constexpr unsigned most_recomputed = 24;

constexpr const char* save_tag = "heddle.save";

/// The blocks at whose start `value` is live.
SmallPtrSet<const BasicBlock*, 16> live_blocks(const Instruction& value) {
  SmallVector<const BasicBlock*> pending;
  for (const Use& use : value.uses()) {
    const auto* phi = dyn_cast<PHINode>(use.getUser());
    pending.push_back(phi != nullptr ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
  }
  SmallPtrSet<const BasicBlock*, 16> live;
  while (!pending.empty()) {
    const BasicBlock* block = pending.pop_back_val();
    if (block != value.getParent() && live.insert(block).second) append_range(pending, predecessors(block));
  }
  return live;
}

class carrier {
public:
  carrier(Function& kernel, ArrayRef<barrier_edge> barriers, const shapes* in_group, unsigned width,
          group_memory& memory)
      : kernel_{kernel}, barriers_{barriers}, in_group_{in_group}, width_{width}, memory_{memory} {}

  void run() {
    for (Instruction& value : instructions(kernel_)) {
      if (isa<AllocaInst>(value)) continue;  // those that are left serve one region at a time
      const auto live = live_blocks(value);
      BitVector crossed(barriers_.size());
      for (const auto& [number, barrier] : enumerate(barriers_)) crossed[number] = live.contains(barrier.after);
      if (crossed.any()) crossed_[&value] = crossed;
    }
    share_arrays_around_loops();
    for (const auto& [value, crossed] : crossed_) {
      for (const unsigned number : crossed.set_bits()) restore(value, barriers_[number]);
    }
    for (const auto& [value, copies] : restored_) rewrite_uses(*value, copies);
  }

private:
  bool is_shared(const Value* value) const { return in_group_ != nullptr && in_group_->is_uniform(value); }

  /// A ballot or a broadcast is saved once for each sub-group, and so stays a scalar.
  bool is_shared_by_sub_group(const Value* value) const {
    return in_group_ != nullptr &&
           (marker_of(*value) == marker::ballot ||
            (marker_of(*value) == marker::shuffle && is_shared(cast<CallBase>(value)->getArgOperand(1))));
  }

  /// How many instructions compute `value` again; more than `most_recomputed` if it must be saved.
  unsigned cost_of(const Instruction& value) {
    if (const auto known = costs_.find(&value); known != costs_.end()) return known->second;
    const auto* intrinsic = dyn_cast<IntrinsicInst>(&value);
    const bool is_pure = isa<CastInst, CmpInst, SelectInst, GetElementPtrInst, FreezeInst, MinMaxIntrinsic>(value) ||
                         (value.isBinaryOp() && (!value.isIntDivRem() || isa<Constant>(value.getOperand(1)))) ||
                         (intrinsic != nullptr && is_contained({Intrinsic::threadlocal_address, Intrinsic::ctpop},
                                                               intrinsic->getIntrinsicID()));
    unsigned cost = is_invariant_load(value) || (is_pure && value.getType()->isIntOrPtrTy()) ? 1 : most_recomputed + 1;
    for (const Value* operand : value.operands()) {
      if (!isa<Instruction>(operand) || cost > most_recomputed) continue;
      const unsigned own = cost_of(*cast<Instruction>(operand));
      cost += own > most_recomputed && (is_shared(operand) || is_shared_by_sub_group(operand)) ? 1 : own;
    }
    return costs_[&value] = cost;
  }

  /// A loop's phi takes the array of its next value, so that nothing is copied from turn to turn.
  void share_arrays_around_loops() {
    DenseSet<const Instruction*> taken;
    for (const auto& [value, crossed] : crossed_) {
      const auto* phi = dyn_cast<PHINode>(value);
      if (phi == nullptr || is_shared(phi) || !taken.insert(phi).second) continue;
      BitVector barriers = crossed;
      for (Value* incoming : phi->incoming_values()) {
        auto* const source = dyn_cast<Instruction>(incoming);
        if (!crossed_.contains(source) || is_shared(source) || is_shared_by_sub_group(source) || taken.contains(source))
          continue;
        if (crossed_.find(source)->second.anyCommon(barriers)) continue;
        barriers |= crossed_.find(source)->second;
        taken.insert(source);
        owners_[source] = phi;
      }
    }
  }

  Value* restore(Value* any, const barrier_edge& barrier) {
    auto* const value = dyn_cast<Instruction>(any);
    if (value == nullptr) return any;
    if (Value* const known = restored_[value].lookup(barrier.after)) return known;
    Value* copy = nullptr;
    if (cost_of(*value) > most_recomputed) {
      copy = save_and_load(*value, barrier);
    } else {
      Instruction* const again = value->clone();
      for (Use& operand : again->operands()) operand.set(restore(operand, barrier));
      again->insertInto(barrier.after, barrier.after->getTerminator()->getIterator());
      copy = again;
    }
    copy->setName(value->getName());
    return restored_[value][barrier.after] = copy;
  }

  Value* save_and_load(Instruction& value, const barrier_edge& barrier) {
    IRBuilder<> before{barrier.before()->getTerminator()}, after{barrier.after->getTerminator()};
    const DataLayout& layout = kernel_.getParent()->getDataLayout();
    const bool shared = is_shared(&value);
    // Each element of an item's vector has an array of its own, and a boolean takes a byte.
    auto* const vector = shared ? nullptr : dyn_cast<FixedVectorType>(value.getType());
    Type* const part = vector != nullptr ? vector->getElementType() : value.getType();
    Type* const stored = part->isIntegerTy() ? before.getIntNTy(layout.getTypeAllocSizeInBits(part)) : part;
    const unsigned parts = vector != nullptr ? vector->getNumElements() : 1;
    const std::uint64_t bytes = layout.getTypeAllocSize(stored) * (shared ? 1 : memory_.pitch);

    const auto [place, is_new] = offsets_.try_emplace(owners_.contains(&value) ? owners_.lookup(&value) : &value);
    if (is_new)
      place->second = shared ? memory_.saved.add(bytes, layout.getABITypeAlign(stored))
                             : memory_.frame.add(parts * bytes, Align{64});
    const auto address = [&](IRBuilder<>& builder, parameter if_shared, unsigned k) {
      Value* const start = builder.CreateConstInBoundsGEP1_64(
          builder.getInt8Ty(), get(kernel_, shared ? if_shared : parameter::frame), place->second + k * bytes);
      if (shared) return start;
      Value* index = get(kernel_, parameter::linear);
      if (is_shared_by_sub_group(&value)) index = builder.CreateLShr(index, Log2_32(width_));
      return builder.CreateInBoundsGEP(stored, start, builder.CreateZExt(index, builder.getInt64Ty()));
    };

    Value* loaded = PoisonValue::get(value.getType());
    for (const unsigned k : seq(parts)) {
      Value* const element = vector != nullptr ? before.CreateExtractElement(&value, k) : &value;
      before.CreateStore(before.CreateZExtOrBitCast(element, stored), address(before, parameter::saved_after, k))
          ->setMetadata(save_tag, MDNode::get(kernel_.getContext(), {}));
      Value* const again =
          after.CreateTruncOrBitCast(after.CreateLoad(stored, address(after, parameter::saved_before, k)), part);
      loaded = vector != nullptr ? after.CreateInsertElement(loaded, again, k) : again;
    }
    return loaded;
  }

  static void rewrite_uses(Instruction& value, const MapVector<BasicBlock*, Value*>& copies) {
    SSAUpdater updater;
    updater.Initialize(value.getType(), value.getName());
    updater.AddAvailableValue(value.getParent(), &value);
    for (const auto& [block, copy] : copies) updater.AddAvailableValue(block, copy);
    for (Use* use : to_vector(make_pointer_range(value.uses()))) {
      const auto* user = cast<Instruction>(use->getUser());
      if (isa<PHINode>(user) || user->getParent() != value.getParent()) updater.RewriteUse(*use);
    }
  }

  Function& kernel_;
  ArrayRef<barrier_edge> barriers_;
  const shapes* in_group_;
  unsigned width_;
  group_memory& memory_;

  MapVector<Instruction*, BitVector> crossed_;
  MapVector<Instruction*, MapVector<BasicBlock*, Value*>> restored_;
  DenseMap<const Instruction*, unsigned> costs_;
  DenseMap<const Instruction*, const Instruction*> owners_;
  DenseMap<const Instruction*, std::uint64_t> offsets_;
};

}  // namespace

void carry_live_values(Function& kernel, ArrayRef<barrier_edge> barriers, const shapes* in_group, unsigned width,
                       group_memory& memory) {
  carrier{kernel, barriers, in_group, width, memory}.run();
}

// Nothing but the save at a region's end writes to a value's array.
void drop_unchanged_saves(Function& region) {
  using namespace PatternMatch;
  for (StoreInst* save : all_of_type<StoreInst>(region)) {
    const auto restored = m_Load(m_Specific(save->getPointerOperand()));
    if (save->hasMetadata(save_tag) &&
        match(save->getValueOperand(), m_CombineOr(restored, m_ZExt(m_Trunc(restored))))) {
      save->eraseFromParent();
    }
  }
}

}  // namespace heddle::pass
