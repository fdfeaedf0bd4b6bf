// Runs an instruction that has no vector form once for each running lane.
//
//     %r = call i32 @f(i32 %v)      store <8 x i32> %v, ptr %in
//                                   for each set bit l of the mask:  out[l] = call i32 @f(i32 in[l])
//                                   %r = load <8 x i32>, ptr %out
//
// A loop keeps the code small. Extracting a lane by a variable index would store the whole vector in every turn.
#include "widen/instructions.hpp"

namespace heddle::pass {
namespace {

/// A wide value in memory, as an array for each of its vectors.
class lane_array {
public:
  lane_array(lanes& wide, Type* type, unsigned& arrays_used) : wide_{wide}, type_{type} {
    for (Type* part : parts_of(type)) parts_.emplace_back(wide, part, arrays_used);
    if (!is_scalar()) return;
    const unsigned bits = wide.layout.getTypeAllocSizeInBits(type);
    element_ = type->isIntegerTy() ? wide.getIntNTy(bits) : type;  // a vector of booleans would be packed
    memory_ = wide.scratch(element_, arrays_used++);
  }

  void write_all(Value* value) const {
    for (const auto& [k, part] : enumerate(parts_)) part.write_all(wide_.CreateExtractValue(value, k));
    if (!is_scalar()) return;
    wide_.CreateAlignedStore(wide_.CreateZExtOrBitCast(value, wide_.wide_type(element_)), memory_, Align{64});
  }

  Value* read_all() const {
    Type* const type = wide_.wide_type(type_);
    Value* value = PoisonValue::get(type);
    for (const auto& [k, part] : enumerate(parts_)) value = wide_.CreateInsertValue(value, part.read_all(), k);
    if (!is_scalar()) return value;
    return wide_.CreateTruncOrBitCast(wide_.CreateAlignedLoad(wide_.wide_type(element_), memory_, Align{64}), type);
  }

  void write(Value* lane, Value* value) const {
    for (const auto& [k, part] : enumerate(parts_)) {
      part.write(lane, type_->isVectorTy() ? wide_.CreateExtractElement(value, k) : wide_.CreateExtractValue(value, k));
    }
    if (is_scalar()) wide_.CreateStore(wide_.CreateZExtOrBitCast(value, element_), address_of(lane));
  }

  Value* read(Value* lane) const {
    if (is_scalar()) return wide_.CreateTruncOrBitCast(wide_.CreateLoad(element_, address_of(lane)), type_);
    Value* value = PoisonValue::get(type_);
    for (const auto& [k, part] : enumerate(parts_)) {
      value = type_->isVectorTy() ? wide_.CreateInsertElement(value, part.read(lane), k)
                                  : wide_.CreateInsertValue(value, part.read(lane), k);
    }
    return value;
  }

private:
  bool is_scalar() const { return !type_->isAggregateType() && !type_->isVectorTy(); }
  Value* address_of(Value* lane) const { return wide_.CreateInBoundsGEP(element_, memory_, lane); }

  lanes& wide_;
  Type* type_;
  Type* element_ = nullptr;
  Value* memory_ = nullptr;
  std::vector<lane_array> parts_;
};

/// Gives one lane's operands. Address arithmetic is done again in scalars, which is cheaper than in 64-bit vectors.
class lane_operands {
public:
  lane_operands(lanes& wide, ArrayRef<Value*> operands) : wide_{wide} {
    for (Value* operand : operands) spill(operand);
  }

  Value* read(Value* value, Value* lane) const {
    const shape s = wide_.shapes.of(value);
    if (s.is_uniform()) return wide_.scalar_of(value);
    if (s.is_exact()) return wide_.advance(wide_.scalar_of(value), lane, s.stride);
    if (!is_recomputed(value)) return spilled_.at(value).read(lane);
    return wide_.copy(cast<Instruction>(*value), [&](Value* operand) { return read(operand, lane); });
  }

  unsigned arrays_used = 0;

private:
  bool is_recomputed(const Value* value) const {
    return wide_.shapes.of(value).guarded || isa<GetElementPtrInst, SExtInst, ZExtInst>(value);
  }

  void spill(Value* value) {
    if (wide_.shapes.of(value).is_exact() || spilled_.contains(value)) return;
    if (is_recomputed(value)) {
      for (Value* operand : cast<Instruction>(value)->operands()) spill(operand);
    } else {
      spilled_.try_emplace(value, wide_, value->getType(), arrays_used).first->second.write_all(wide_.vector_of(value));
    }
  }

  lanes& wide_;
  DenseMap<const Value*, lane_array> spilled_;
};

/// A body that `is_short` is unrolled a little.
void loop_over_lanes(lanes& wide, bool is_short, function_ref<void(Value*)> run_lane) {
  if (wide.all_run()) {
    keep_rolled(emit_loop(wide, wide.getInt64(wide.count), run_lane), is_short && wide.count > 8 ? 4 : 1);
  } else {
    Value* const running = wide.CreateZExt(wide.mask, wide.getInt64Ty());
    BasicBlock* const before = wide.GetInsertBlock();
    BasicBlock *const loop = wide.new_block("lane"), *const after = wide.new_block("after");
    wide.CreateBr(loop);
    wide.SetInsertPoint(loop);
    PHINode* const left = wide.CreatePHI(wide.getInt64Ty(), 2);
    run_lane(wide.CreateBinaryIntrinsic(Intrinsic::cttz, left, wide.getTrue()));
    Value* const rest = wide.CreateAnd(left, wide.CreateSub(left, wide.getInt64(1)));
    left->addIncoming(running, before);
    left->addIncoming(rest, loop);
    keep_rolled(wide.CreateCondBr(wide.CreateIsNotNull(rest), loop, after));
    wide.SetInsertPoint(after);
  }
}

}  // namespace

void for_each_lane(lanes& wide, Value* value, function_ref<void(Value*, Value*)> body) {
  const lane_operands operands{wide, value};
  loop_over_lanes(wide, true, [&](Value* lane) { body(lane, operands.read(value, lane)); });
}

Value* replicate(lanes& wide, Instruction& i) {
  lane_operands operands{wide, SmallVector<Value*>{i.operand_values()}};
  std::optional<lane_array> results;
  if (!i.use_empty()) results.emplace(wide, i.getType(), operands.arrays_used);
  const auto run_lane = [&](Value* lane) {
    Value* const result = wide.copy(i, [&](Value* operand) { return operands.read(operand, lane); });
    if (results) results->write(lane, result);
  };
  loop_over_lanes(wide, !i.isAtomic() && (!isa<CallBase>(i) || i.mayWriteToMemory()), run_lane);
  return results ? results->read_all() : nullptr;
}

}  // namespace heddle::pass
