// Ballots become the bits of a comparison, and shuffles a permutation of registers.
//
//     %y = call i32 @heddle_shuffle(i32 %x, i32 %lane_xor_1)      %y = shufflevector <4 x i32> %x, <1, 0, 3, 2>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

#include "markers.hpp"
#include "widen/instructions.hpp"

namespace heddle::pass {
namespace {

/// Each lane's `table[indices[lane]]`, for indices that are known only at run time.
Value* permute(lanes& wide, Value* table, Value* indices) {
  if (wide.target.level == target::vectors::bits128) {
    Value* result = table;
    for (const unsigned lane : seq(wide.count)) {
      Value* const index = wide.CreateExtractElement(indices, lane);
      result = wide.CreateInsertElement(result, wide.CreateExtractElement(table, index), lane);
    }
    return result;
  }
  // One instruction picks from two registers with AVX-512, and from one with AVX2.
  const unsigned size = wide.target.bits() / 32, reach = wide.target.is_avx512() ? 2 * size : size;
  const auto registers = [&](unsigned first) {
    SmallVector<int> part;
    for (const unsigned k : seq(size)) part.push_back((first + k) % wide.count);
    return wide.CreateShuffleVector(table, part);
  };
  return wide.map_parts(size, indices, [&](ArrayRef<Value*> part) {
    Value *const index = part[0], *result = nullptr;
    for (unsigned first = 0; first < wide.count; first += reach) {
      Value* const picked =
          wide.target.is_avx512()
              ? wide.CreateIntrinsic(index->getType(), Intrinsic::x86_avx512_vpermi2var_d_512,
                                     {registers(first), index, registers(first + size)})
              : wide.CreateIntrinsic(index->getType(), Intrinsic::x86_avx2_permd, {registers(first), index});
      Value* const is_earlier = wide.CreateICmpSLT(index, ConstantInt::get(index->getType(), first));
      result = result == nullptr ? picked : wide.CreateSelect(is_earlier, result, picked);
    }
    return result;
  });
}

Value* widen_shuffle(lanes& wide, Value* word, Value* source) {
  if (wide.shapes.is_uniform(word)) return wide.scalar_of(word);
  Value* const table = wide.CreateFreeze(wide.vector_of(word));  // a lane that is off gives any value, but not poison
  if (wide.shapes.is_uniform(source)) {
    return wide.CreateExtractElement(table, wide.CreateAnd(wide.scalar_of(source), wide.count - 1));
  }
  Value* const indices = wide.CreateAnd(wide.vector_of(source), wide.count - 1);
  if (!isa<ConstantDataVector, ConstantAggregateZero>(indices)) return permute(wide, table, wide.CreateFreeze(indices));
  return wide.CreateShuffleVector(table, PoisonValue::get(table->getType()), indices);
}

}  // namespace

void widen_arrival(lanes& wide, CallBase& call) {
  if (wide.awaited == nullptr) return;
  Type* const bits = wide.mask->getType();
  Value* const named = call.getArgOperand(0);
  Value* const members =
      wide.shapes.is_uniform(named)
          ? wide.CreateTrunc(wide.scalar_of(named), bits)
          : wide.CreateOrReduce(
                wide.pad(wide.CreateTrunc(wide.vector_of(named), wide.wide_type(bits)), Constant::getNullValue(bits)));
  const auto without = [&](Value* some, Value* others) { return wide.CreateAnd(some, wide.CreateNot(others)); };
  Value* const awaited = wide.CreateLoad(bits, wide.awaited);
  Value* const absent = without(members, wide.mask);
  wide.CreateStore(wide.CreateOr(without(awaited, members), absent), wide.awaited);
  if (wide.all_run()) return;

  Value* const late = wide.CreateAnd({awaited, members, wide.mask});
  BasicBlock *const missed = wide.new_block("missed"), *const met = wide.new_block("met");
  wide.CreateCondBr(wide.CreateAnd(wide.CreateIsNotNull(late), wide.CreateIsNotNull(without(absent, awaited))), missed,
                    met);
  wide.SetInsertPoint(missed);
  wide.CreateCall(wide.on_missed_meeting);
  wide.CreateUnreachable();
  wide.SetInsertPoint(met);
}

Value* widen_collective(lanes& wide, CallBase& call) {
  Value* const operand = call.getArgOperand(0);
  if (marker_of(call) == marker::shuffle) return widen_shuffle(wide, operand, call.getArgOperand(1));
  return wide.CreateZExt(operand == wide.getTrue() ? wide.mask : wide.running_where(wide.vector_of(operand)),
                         call.getType());
}

}  // namespace heddle::pass
