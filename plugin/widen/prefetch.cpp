// Prefetches what a later group, or a later turn of a loop, will access.
//
//     x = a[id];      prefetch(&a[id] + 2 KiB);  x = a[id];
#include <llvm/Analysis/ValueTracking.h>

#include "analysis/address_steps.hpp"
#include "kernel/signature.hpp"
#include "widen/instructions.hpp"

namespace heddle::pass {
namespace {

constexpr std::int64_t prefetch_distance = 2048, prefetched_turns = 4, shortest_prefetched_step = 256;

/// Null unless all lanes agree on it.
Value* bytes_of(lanes& wide, const address_step& step) {
  if (!all_of(step.factors, [&](const Value* factor) { return wide.shapes.is_uniform(factor); })) return nullptr;
  Value* bytes = wide.getInt64(step.bytes);
  for (Value* factor : step.factors) {
    bytes = wide.CreateMul(wide.CreateSExtOrTrunc(wide.scalar_of(factor), wide.getInt64Ty()), bytes);
  }
  return bytes;
}

/// The address of the id in which one group differs from the next, if that is not the first; otherwise null.
const Value* last_group_id(Function& f) {
  const Value* last = nullptr;
  std::int64_t highest = 0;
  for (const User* id : get(f, parameter::group)->users()) {
    std::int64_t offset = 0;
    if (isa<GetElementPtrInst>(id)) GetPointerBaseWithConstantOffset(id, offset, f.getParent()->getDataLayout());
    if (offset > highest) highest = offset, last = id;
  }
  return last;
}

/// Later groups mostly go on where this one's accesses end. In a transposition they go on some rows further down.
Value* distance_to_later_group(lanes& wide, Instruction& access) {
  const Value* const id = last_group_id(*access.getFunction());
  const std::optional<address_step> step = guess_step(getLoadStorePointerOperand(&access), [&](const Value* value) {
    return isa<LoadInst>(value) && getLoadStorePointerOperand(value) == id;
  });
  Value* const bytes = step ? bytes_of(wide, *step) : nullptr;
  Value* const usual = wide.getInt64(prefetch_distance);
  return bytes != nullptr ? wide.CreateSelect(wide.CreateICmpSGT(bytes, usual), bytes, usual) : usual;
}

/// How far from `access` the next ones will be, or null if the processor finds that out as well by itself. It falls
/// behind accesses that come in bursts between the barriers, and behind a loop that takes long steps.
Value* distance_to_prefetch(lanes& wide, Instruction& access) {
  Value* const address = getLoadStorePointerOperand(&access);
  if (!isa<LoadInst>(getUnderlyingObject(address))) return nullptr;  // the group's own memory
  const Loop* const loop = wide.shapes.schedule().loops().getLoopFor(access.getParent());
  if (loop == nullptr) return distance_to_later_group(wide, access);

  const std::optional<address_step> step = guess_step(address, *loop);
  if (!step || (step->factors.empty() && std::abs(step->bytes) < shortest_prefetched_step)) return nullptr;
  Value* const bytes = bytes_of(wide, *step);
  if (bytes == nullptr) return nullptr;
  // A loop over a grid's stride often has a single turn, so the first counts as none.
  AllocaInst* const next = new_variable(*wide.GetInsertBlock()->getParent(), wide.getInt64Ty());
  IRBuilder<>{next->getParent(), std::next(next->getIterator())}.CreateStore(wide.getInt64(prefetch_distance), next);
  Value* const current = wide.CreateLoad(wide.getInt64Ty(), next);
  wide.CreateStore(wide.CreateMul(bytes, wide.getInt64(prefetched_turns)), next);
  return current;
}

}  // namespace

void prefetch_ahead(lanes& wide, Instruction& access, Value* first, std::int64_t bytes) {
  Value* const distance = distance_to_prefetch(wide, access);
  if (distance == nullptr) return;
  Value* const ahead = wide.CreateGEP(wide.getInt8Ty(), first, distance);
  for (std::int64_t line = 0; line < bytes; line += 64) {
    Value* const address = wide.CreateConstGEP1_64(wide.getInt8Ty(), ahead, line);
    wide.CreateIntrinsic(wide.getVoidTy(), Intrinsic::prefetch,
                         {address, wide.getInt32(0), wide.getInt32(3), wide.getInt32(1)});
  }
}

}  // namespace heddle::pass
