// Loads and stores, of which this file makes the uniform and the consecutive ones.
//
//     stride 4:  %x = load float, ptr %p      %x = load <4 x float>, ptr %p
#include "widen/instructions.hpp"

namespace heddle::pass {
namespace {

constexpr std::int64_t most_fields = 8;

/// Whether a vector of its type lies in memory as an array does.
bool packs_into_vectors(const Instruction& access) {
  const Type* type = accessed_type(access);
  const unsigned bits = type->isPointerTy() ? 64 : type->getScalarSizeInBits();
  return type->isSingleValueType() && !type->isVectorTy() && isPowerOf2_32(bits) && bits >= 8 && bits <= 64;
}

/// Whether `access` is volatile, and a loop repeats it. A vector access is not volatile, and would leave the loop.
bool is_repeated_on_purpose(const Instruction& access, const shapes& shapes) {
  const Loop* const loop = shapes.schedule().loops().getLoopFor(access.getParent());
  return access.isVolatile() && loop != nullptr && loop->isLoopInvariant(getLoadStorePointerOperand(&access));
}

/// Keeps only the aliasing facts that also hold between lanes.
Instruction* tagged(Instruction* wide, const Instruction& access) {
  wide->copyMetadata(access, {LLVMContext::MD_tbaa, LLVMContext::MD_invariant_load});
  return wide;
}

}  // namespace

access_kind kind_of_access(const Instruction& access, const shapes& shapes, const target& processor) {
  const shape address = shapes.of(getLoadStorePointerOperand(&access));
  const bool is_load = isa<LoadInst>(access);
  if (address.is_uniform() && (is_load || shapes.is_uniform(access.getOperand(0)))) return access_kind::uniform;
  if (access.isAtomic() || !packs_into_vectors(access)) return access_kind::replicated;
  if (address.is_uniform()) return access_kind::uniform;
  if (is_repeated_on_purpose(access, shapes)) return access_kind::replicated;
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

void widen_access(lanes& wide, Instruction& access) {
  Value* const address = getLoadStorePointerOperand(&access);
  switch (kind_of_access(access, wide.shapes, wide.target)) {
    case access_kind::uniform:  // the last lane's store stays, as if the lanes had run in turn
      return wide.set_scalar(&access, wide.copy(access, [&](Value* operand) {
        if (wide.shapes.is_uniform(operand)) return wide.scalar_of(operand);
        return wide.CreateExtractElement(wide.vector_of(operand), wide.last_running());
      }));
    case access_kind::consecutive: {
      const auto at_once = [&] {
        return access_consecutive(wide, access, wide.scalar_of(address), wide.shapes.of(address).stride < 0);
      };
      return wide.set_vector(&access,
                             wide.choose(wide.guard_of(address), at_once, [&] { return replicate(wide, access); }));
    }
    case access_kind::interleaved:
    case access_kind::indexed: return wide.set_vector(&access, access_indexed(wide, access));
    case access_kind::replicated: return wide.set_vector(&access, replicate(wide, access));
  }
}

}  // namespace heddle::pass
