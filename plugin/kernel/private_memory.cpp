#include "kernel/private_memory.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "analysis/evolution.hpp"

namespace heddle::pass {
namespace {

/// A longer copy becomes a loop.
constexpr std::uint64_t most_unrolled = 16;

/// In instructions.
constexpr std::uint64_t most_unrolled_for_arrays = 1000;

std::optional<std::uint64_t> constant_length(const Instruction& i) {
  if (!isa<MemSetInst, MemCpyInst>(i)) return std::nullopt;
  const auto* length = dyn_cast<ConstantInt>(cast<MemIntrinsic>(i).getLength());
  return length != nullptr ? std::optional{length->getZExtValue()} : std::nullopt;
}

/// The largest word, up to 8 bytes, that the length and the alignments of `copy` allow.
std::uint64_t widest_word(const MemIntrinsic& copy) {
  Align alignment = std::min(copy.getDestAlign().valueOrOne(), Align{8});
  if (const auto* transfer = dyn_cast<MemCpyInst>(&copy))
    alignment = std::min(alignment, transfer->getSourceAlign().valueOrOne());
  return commonAlignment(alignment, *constant_length(copy)).value();
}

void expand(MemIntrinsic& copy, std::uint64_t word_bytes) {
  const std::uint64_t words = *constant_length(copy) / word_bytes;
  IRBuilder<> builder{&copy};
  Type* const word = builder.getIntNTy(8 * word_bytes);
  const auto read = [&](Value* k) -> Value* {
    if (auto* transfer = dyn_cast<MemCpyInst>(&copy)) {
      return builder.CreateAlignedLoad(word, builder.CreateGEP(word, transfer->getRawSource(), k), Align{word_bytes});
    }
    Value* const byte = builder.CreateZExt(cast<MemSetInst>(copy).getValue(), word);
    return builder.CreateMul(byte, builder.getInt(APInt::getSplat(8 * word_bytes, APInt{8, 1})));
  };
  const auto write = [&](Value* k, Value* value) {
    builder.CreateAlignedStore(value, builder.CreateGEP(word, copy.getRawDest(), k), Align{word_bytes});
  };
  if (words <= most_unrolled) {
    const auto values = to_vector(map_range(seq(words), [&](std::uint64_t k) { return read(builder.getInt64(k)); }));
    for (const auto& [k, value] : enumerate(values)) write(builder.getInt64(k), value);
  } else {
    BasicBlock *const before = copy.getParent(), *const after = before->splitBasicBlock(&copy);
    before->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(before);
    emit_loop(builder, builder.getInt64(words), [&](Value* k) { write(k, read(k)); });
    builder.CreateBr(after);
  }
  copy.eraseFromParent();
}

/// The size in which the copies can be interleaved, or 0. Every access must be whole, aligned units of it.
std::uint64_t unit_of(const AllocaInst& variable, ArrayRef<Instruction*> uses) {
  const DataLayout& layout = variable.getModule()->getDataLayout();
  std::uint64_t unit = std::min(variable.getAlign(), Align{8}).value(), widest = 1;
  for (Instruction* use : uses) {
    if (const auto* copy = dyn_cast<MemIntrinsic>(use)) unit = std::min(unit, widest_word(*copy));
    if (!isa<LoadInst, StoreInst>(use)) continue;
    Type* const type = getLoadStoreType(use);
    const std::uint64_t size = layout.getTypeStoreSize(type->getScalarType());
    if (type->isAggregateType() || use->isAtomic() || !isPowerOf2_64(size) || !layout.typeSizeEqualsStoreSize(type))
      return 0;
    unit = std::min({unit, size, getLoadStoreAlignment(use).value()});
    widest = std::max(widest, size);
  }
  return widest <= 4 * unit ? unit : 0;
}

/// Makes `access`, whose pointer now holds an offset in the variable, use the item's units.
void redirect(Instruction& access, Value* own, std::uint64_t unit, unsigned count) {
  IRBuilder<> builder{&access};
  Type* const type = getLoadStoreType(&access);
  const std::uint64_t size = access.getModule()->getDataLayout().getTypeStoreSize(type);
  Value* const offset = builder.CreatePtrToInt(getLoadStorePointerOperand(&access), builder.getInt64Ty());
  Value* const first = builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), count), own, offset);
  const auto address = [&](unsigned k) {
    return builder.CreateConstGEP1_64(builder.getInt8Ty(), first, k * unit * count);
  };

  auto* const units = FixedVectorType::get(builder.getIntNTy(8 * unit), size / unit);
  Type* const plain = type->isPointerTy() ? builder.getInt64Ty() : type;
  if (size == unit) {
    if (isa<LoadInst>(access)) replace(access, builder.CreateAlignedLoad(type, first, Align{unit}));
    else replace(access, builder.CreateAlignedStore(access.getOperand(0), first, Align{unit}));
  } else if (isa<LoadInst>(access)) {
    Value* value = PoisonValue::get(units);
    for (const unsigned k : seq(units->getNumElements())) {
      value = builder.CreateInsertElement(
          value, builder.CreateAlignedLoad(units->getElementType(), address(k), Align{unit}), k);
    }
    replace(access, builder.CreateBitOrPointerCast(builder.CreateBitCast(value, plain), type));
  } else {
    Value* const value = builder.CreateBitCast(builder.CreateBitOrPointerCast(access.getOperand(0), plain), units);
    for (const unsigned k : seq(units->getNumElements())) {
      builder.CreateAlignedStore(builder.CreateExtractElement(value, k), address(k), Align{unit});
    }
    access.eraseFromParent();
  }
}

}  // namespace

bool find_uses(AllocaInst& variable, SmallVectorImpl<Instruction*>& uses) {
  SetVector<Value*> pointers;
  SetVector<Instruction*> users;
  pointers.insert(&variable);
  for (std::size_t k = 0; k < pointers.size(); ++k) {
    for (User* user : pointers[k]->users()) {
      users.insert(cast<Instruction>(user));
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user)) pointers.insert(user);
    }
  }
  uses.assign(users.begin(), users.end());
  return all_of(users, [&](Instruction* user) {
    const auto is_own = [&](Value* v) { return !v->getType()->isPointerTy() || pointers.contains(v); };
    if (isa<PHINode, SelectInst, ICmpInst>(user)) return all_of(user->operands(), is_own);
    if (isa<StoreInst>(user)) return !pointers.contains(user->getOperand(0));
    return isa<LoadInst, GetElementPtrInst>(user) || constant_length(*user).has_value();
  });
}

std::uint64_t bytes_for_copies(const AllocaInst& variable, unsigned count) {
  return alignTo(*variable.getAllocationSize(variable.getModule()->getDataLayout()), variable.getAlign()) * count;
}

void spread_over_items(AllocaInst& variable, Value* storage, Value* index, unsigned count) {
  SmallVector<Instruction*> uses;
  const std::uint64_t unit = find_uses(variable, uses) ? unit_of(variable, uses) : 0;
  IRBuilder<> builder{&*variable.getParent()->getFirstNonPHIOrDbgOrAlloca()};
  if (auto* address = dyn_cast<GetElementPtrInst>(storage)) builder.SetInsertPoint(address->getNextNode());
  Type* const step = ArrayType::get(builder.getInt8Ty(), unit != 0 ? unit : bytes_for_copies(variable, 1));
  Value* const own = builder.CreateGEP(step, storage, builder.CreateZExt(index, builder.getInt64Ty()));
  if (unit == 0) return replace(variable, own);

  for (Instruction* use : uses) {
    if (auto* copy = dyn_cast<MemIntrinsic>(use)) expand(*copy, unit);
  }
  find_uses(variable, uses);
  replace(variable, Constant::getNullValue(variable.getType()));
  for (Instruction* use : uses) {
    if (isa<LoadInst, StoreInst>(use)) redirect(*use, own, unit, count);
    else use->dropPoisonGeneratingFlags();
  }
}

bool unroll_loops_over_arrays(Function& f) {
  if (all_of_type<AllocaInst>(f).empty()) return false;
  DominatorTree dominators{f};
  LoopInfo loops{dominators};
  evolution counts{f, dominators, loops};
  bool any = false;
  for (Loop* loop : loops.getLoopsInPreorder()) {
    std::uint64_t size = 0;
    bool indexes_a_variable = false;
    for (const BasicBlock* block : loop->blocks()) {
      size += block->size();
      indexes_a_variable |= any_of(*block, [](const Instruction& i) {
        return isa<GetElementPtrInst>(i) && isa<AllocaInst>(getUnderlyingObject(&i));
      });
    }
    const std::uint64_t turns = counts.get().getSmallConstantTripCount(loop);
    if (!indexes_a_variable || !loop->isInnermost() || turns == 0 || turns * size > most_unrolled_for_arrays) continue;
    addStringMetadataToLoop(loop, "llvm.loop.unroll.count", turns);
    any = true;
  }
  return any;
}

void expand_block_copies(Function& f) {
  for (MemIntrinsic* copy : all_of_type<MemIntrinsic>(f)) {
    if (!constant_length(*copy)) continue;
    // Aligned to 16 bytes, it is more likely four floats than two doubles.
    const std::uint64_t word = std::min<std::uint64_t>(widest_word(*copy), copy->getDestAlign() == Align{8} ? 8 : 4);
    if (*constant_length(*copy) <= most_unrolled * word) expand(*copy, word);
  }
}

}  // namespace heddle::pass
