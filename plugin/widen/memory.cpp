// Loads and stores whose addresses have a stride.
//
//     stride 4:  %x = load float, ptr %p      %x = load <4 x float>, ptr %p
//     stride 8:  %x = load float, ptr %p      %xy = load <8 x float>, ptr %p
//                %y = load float, ptr %p+4    %x = shufflevector %xy, <0, 2, 4, 6>;  %y = the odd ones
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>

#include <map>

#include "widen/instructions.hpp"

namespace heddle::pass {
namespace {

constexpr std::int64_t most_fields = 8;
constexpr std::int64_t prefetch_distance = 2048;

Type* accessed_type(const Instruction& access) {
  return isa<LoadInst>(access) ? access.getType() : access.getOperand(0)->getType();
}

std::int64_t accessed_bytes(const Instruction& access) {
  return access.getModule()->getDataLayout().getTypeStoreSize(accessed_type(access));
}

/// Whether a vector of its type lies in memory as an array does.
bool packs_into_vectors(const Instruction& access) {
  const Type* type = accessed_type(access);
  const unsigned bits = type->isPointerTy() ? 64 : type->getScalarSizeInBits();
  return type->isSingleValueType() && !type->isVectorTy() && isPowerOf2_32(bits) && bits >= 8 && bits <= 64;
}

/// Keeps only the aliasing facts that also hold between lanes.
Instruction* tagged(Instruction* wide, const Instruction& access) {
  wide->copyMetadata(access, {LLVMContext::MD_tbaa, LLVMContext::MD_invariant_load});
  return wide;
}

/// Later groups mostly go on where this one's accesses end. The processor's own prefetcher falls behind, as the
/// accesses come in bursts between the barriers.
void prefetch_ahead(lanes& wide, const Instruction& access, Value* first, std::int64_t bytes) {
  const bool is_global = isa<LoadInst>(getUnderlyingObject(getLoadStorePointerOperand(&access)));
  if (!is_global || wide.shapes.schedule().loops().getLoopFor(access.getParent()) != nullptr) return;
  for (std::int64_t line = 0; line < bytes; line += 64) {
    Value* const address = wide.CreateConstGEP1_64(wide.getInt8Ty(), first, prefetch_distance + line);
    wide.CreateIntrinsic(wide.getVoidTy(), Intrinsic::prefetch,
                         {address, wide.getInt32(0), wide.getInt32(3), wide.getInt32(1)});
  }
}

}  // namespace

access_kind kind_of_access(const Instruction& access, const shapes& shapes, const target& processor) {
  const shape address = shapes.of(getLoadStorePointerOperand(&access));
  const bool is_load = isa<LoadInst>(access);
  if (address.is_uniform() && (is_load || shapes.is_uniform(access.getOperand(0)))) return access_kind::uniform;
  if (access.isAtomic() || !packs_into_vectors(access)) return access_kind::replicated;
  if (address.is_uniform()) return access_kind::uniform;
  if (!address.is_strided()) return access_kind::indexed;

  const std::int64_t size = accessed_bytes(access);
  if (address.stride == size || address.stride == -size) return access_kind::consecutive;
  const bool is_dense = address.stride > 0 && address.stride % size == 0 && address.stride <= most_fields * size;
  const bool interleaves = is_dense && !accessed_type(access)->isPointerTy() && processor.has_masked_access(size);
  return interleaves ? access_kind::interleaved : access_kind::indexed;
}

Value* access_consecutive(lanes& wide, Instruction& access, Value* lane_zero, bool backwards) {
  const std::int64_t size = accessed_bytes(access);
  const Align alignment = commonAlignment(getLoadStoreAlignment(&access), size);
  Type* const type = wide.wide_type(accessed_type(access));
  const auto turned = [&](Value* vector) { return backwards ? wide.CreateVectorReverse(vector) : vector; };
  Value* const first = backwards ? wide.advance(lane_zero, wide.getInt32(wide.count - 1), -size) : lane_zero;
  Value* const stored = isa<StoreInst>(access) ? turned(wide.vector_of(access.getOperand(0))) : nullptr;

  const auto whole = [&]() -> Value* {
    if (stored != nullptr) return tagged(wide.CreateAlignedStore(stored, first, alignment), access);
    return turned(tagged(wide.CreateAlignedLoad(type, first, alignment), access));
  };
  const auto partial = [&]() -> Value* {
    if (!wide.target.has_masked_access(size)) return replicate(wide, access);
    Value* const mask = turned(wide.as_vector(wide.mask));
    if (stored != nullptr) return wide.CreateMaskedStore(stored, first, alignment, mask);
    return turned(wide.CreateMaskedLoad(type, first, alignment, mask));
  };
  prefetch_ahead(wide, access, first, size * wide.count);
  // AMD's processors take dozens of cycles for a masked store of AVX2.
  const bool masks_are_free = wide.target.is_avx512() || (stored == nullptr && wide.target.has_masked_access(size));
  if (masks_are_free && !wide.all_run()) return partial();
  return wide.choose(wide.CreateICmpEQ(wide.mask, wide.all_lanes()), whole, partial);
}

memory_accesses::fields memory_accesses::find_fields(Instruction& first) const {
  const std::int64_t size = accessed_bytes(first),
                     count = wide_.shapes.of(getLoadStorePointerOperand(&first)).stride / size;
  const auto address_of = [&](Instruction& i) { return evolution_.getSCEV(getLoadStorePointerOperand(&i)); };
  std::map<std::int64_t, Instruction*> found{{0, &first}};
  const auto joins = [&](Instruction& other) {
    if (other.getOpcode() != first.getOpcode() || accessed_bytes(other) != size || other.isVolatile()) return false;
    if (wide_.has_vector(&other) || kind_of_access(other, wide_.shapes, wide_.target) != access_kind::interleaved)
      return false;
    const auto* distance = dyn_cast<SCEVConstant>(evolution_.getMinusSCEV(address_of(other), address_of(first)));
    if (distance == nullptr || distance->getAPInt().srem(size) != 0) return false;
    const std::int64_t field = distance->getAPInt().getSExtValue() / size;
    const bool fits = std::max(field, found.rbegin()->first) - std::min(field, found.begin()->first) < count;
    return fits && found.try_emplace(field, &other).second;
  };
  // Loads move up to the first of them, and stores down to the last.
  if (wide_.guard_of(getLoadStorePointerOperand(&first)) == wide_.getTrue()) {
    for (Instruction& other : make_range(std::next(first.getIterator()), first.getParent()->end())) {
      if (!other.mayReadOrWriteMemory() || joins(other)) continue;
      if (isa<StoreInst>(first) || other.mayWriteToMemory()) break;
    }
  }
  fields members(count);
  for (const auto& [field, member] : found) members[field - found.begin()->first] = member;
  return members;
}

Value* memory_accesses::access_fields(Instruction& access, const fields& members) {
  const unsigned count = members.size(), own = find(members, &access) - members.begin();
  const std::int64_t size = accessed_bytes(access);
  const bool is_load = isa<LoadInst>(access);
  Type* const part = wide_.wide_type(accessed_type(access));
  Value* const first = wide_.advance(wide_.scalar_of(getLoadStorePointerOperand(&access)), wide_.getInt32(own), -size);
  const Align alignment = commonAlignment(getLoadStoreAlignment(&access), size);

  // The structs fill `count` vectors. A load may take in the gaps between its fields, but nothing after the last.
  const unsigned after_last = members.rend() - find_if(reverse(members), [](Instruction* i) { return i != nullptr; });
  const auto mask_of = [&](unsigned vector) {
    Type* const bits = wide_.getIntNTy(std::max(32U, wide_.count));
    SmallVector<Constant*> wanted;
    for (const unsigned k : seq(vector * wide_.count, (vector + 1) * wide_.count)) {
      const bool is_gap_inside = is_load && wide_.all_run() && k < count * (wide_.count - 1) + after_last;
      wanted.push_back(ConstantInt::get(bits, members[k % count] != nullptr || is_gap_inside ? 1ULL << k / count : 0));
    }
    // Each element tests its lane's bit. LLVM would shuffle a vector of booleans one bit at a time.
    Value* const running = wide_.CreateVectorSplat(wide_.count, wide_.CreateZExt(wide_.mask, bits));
    return wide_.CreateIsNotNull(wide_.CreateAnd(running, ConstantVector::get(wanted)));
  };
  const auto address_of = [&](unsigned vector) {
    return wide_.advance(first, wide_.getInt32(vector), size * wide_.count);
  };

  SmallVector<Value*> parts;
  for (const auto& [k, member] : enumerate(members)) {
    if (is_load) parts.push_back(wide_.CreateMaskedLoad(part, address_of(k), alignment, mask_of(k)));
    else
      parts.push_back(member ? wide_.CreateBitCast(wide_.vector_of(member->getOperand(0)), part)
                             : PoisonValue::get(part));
  }
  Value* const all = concatenateVectors(wide_, parts);
  if (!is_load) {
    const SmallVector<int, 16> order = createInterleaveMask(wide_.count, count);
    for (const unsigned k : seq(count)) {
      Value* const values = wide_.CreateShuffleVector(all, ArrayRef<int>{order}.slice(k * wide_.count, wide_.count));
      wide_.CreateMaskedStore(values, address_of(k), alignment, mask_of(k));
    }
    return nullptr;
  }
  const auto field = [&](unsigned k) {
    Value* const values = wide_.CreateShuffleVector(all, createStrideMask(k, count, wide_.count));
    return wide_.CreateBitCast(values, wide_.wide_type(members[k]->getType()));
  };
  for (const unsigned k : seq(count)) {
    if (members[k] != nullptr && k != own) wide_.set_vector(members[k], field(k));
  }
  return field(own);
}

void memory_accesses::widen(Instruction& access) {
  if (wide_.has_vector(&access)) return;
  Value* const address = getLoadStorePointerOperand(&access);
  const auto guarded = [&](function_ref<Value*()> strided) {
    return wide_.choose(wide_.guard_of(address), strided, [&] { return replicate(wide_, access); });
  };

  switch (kind_of_access(access, wide_.shapes, wide_.target)) {
    case access_kind::uniform:  // the last lane's store stays, as if the lanes had run in turn
      return wide_.set_scalar(&access, wide_.copy(access, [&](Value* operand) {
        if (wide_.shapes.is_uniform(operand)) return wide_.scalar_of(operand);
        return wide_.CreateExtractElement(wide_.vector_of(operand), wide_.last_running());
      }));
    case access_kind::consecutive:
      return wide_.set_vector(&access, guarded([&] {
        return access_consecutive(wide_, access, wide_.scalar_of(address), wide_.shapes.of(address).stride < 0);
      }));
    case access_kind::interleaved: {
      const fields members = deferred_.contains(&access) ? deferred_.at(&access) : find_fields(access);
      // Loading whole structs for a field or two costs more than gathering those.
      const std::size_t used = count_if(members, [](const Instruction* member) { return member != nullptr; });
      if (members.size() > (wide_.target.is_avx512() ? 4 : 2) * used)
        return wide_.set_vector(&access, access_indexed(wide_, access));
      const auto is_later = [&](const Instruction* member) { return member != nullptr && access.comesBefore(member); };
      if (isa<LoadInst>(access) || none_of(members, is_later)) {
        return wide_.set_vector(&access, guarded([&] { return access_fields(access, members); }));
      }
      for (Instruction* member : make_filter_range(members, is_later)) deferred_[member] = members;
      return;
    }
    case access_kind::indexed: return wide_.set_vector(&access, access_indexed(wide_, access));
    case access_kind::replicated: return wide_.set_vector(&access, replicate(wide_, access));
  }
}

}  // namespace heddle::pass
