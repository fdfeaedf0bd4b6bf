// Loads and stores whose addresses have no known stride. They are often consecutive all the same, and testing that
// costs far less than a gather.
//
//     %x = load float, ptr %a[%i]      %x = %i == splat(%i[0]) + <0, 1, 2, 3> ? load <4 x float>, ptr %a[%i[0]]
//                                                                             : gather %a[%i]
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/PatternMatch.h>

#include <cmath>

#include "widen/address.hpp"
#include "widen/instructions.hpp"
#include "widen/line_loads.hpp"

namespace heddle::pass {
namespace {

/// A guess at the least difference between neighbouring lanes that differ. A factor that is known only at run time is
/// mostly the length of a row.
double spacing_of(const Value* value, const shapes& shapes, unsigned depth = 0) {
  using namespace PatternMatch;
  constexpr double row_length = 64, none = HUGE_VAL;
  if (const shape s = shapes.of(value); s.is_strided()) return s.stride == 0 ? none : std::abs(double(s.stride));
  const auto* i = dyn_cast<Instruction>(value);
  if (i == nullptr || depth == 8) return 1;
  const auto of = [&](unsigned operand) { return spacing_of(i->getOperand(operand), shapes, depth + 1); };
  if (const auto* address = dyn_cast<GetElementPtrInst>(i)) {
    double least = of(0);
    for (auto index = gep_type_begin(address); index != gep_type_end(address); ++index) {
      if (index.isStruct()) continue;
      const double step = index.getSequentialElementStride(i->getModule()->getDataLayout()).getFixedValue();
      least = std::min(least, step * spacing_of(index.getOperand(), shapes, depth + 1));
    }
    return least;
  }
  const APInt* constant = nullptr;
  if (match(i, m_Shl(m_Value(), m_APInt(constant)))) return std::ldexp(of(0), int(constant->getLimitedValue(32)));
  if (match(i, m_Mul(m_Value(), m_APInt(constant)))) return of(0) * constant->abs().roundToDouble();
  if (i->getOpcode() == Instruction::Mul) return std::min(of(0), of(1)) * row_length;
  if (match(i, m_AddLike(m_Value(), m_Value())) || i->getOpcode() == Instruction::Sub) return std::min(of(0), of(1));
  return isa<SExtInst, ZExtInst, TruncInst>(i) ? of(0) : 1;
}

/// Tries the cheaper ways to make an access, before a gather or a scatter.
class indexed_access {
public:
  indexed_access(lanes& wide, Instruction& access)
      : wide_{wide},
        access_{access},
        type_{getLoadStoreType(&access)},
        size_(wide.layout.getTypeStoreSize(type_)),
        at_{split_address(wide, getLoadStorePointerOperand(&access))},
        unit_{ArrayType::get(wide.getInt8Ty(), at_.scale)} {}

  Value* emit() {
    if (!may_be_consecutive(access_, wide_.shapes) || size_ % at_.scale != 0) return scattered();
    at_.indices = wide_.CreateFreeze(at_.indices);
    return if_consecutive([&] {
      const auto one_by_one = [&] { return scattered(); };
      if (!wide_.target.is_avx512() || wide_.count < 16) return scattered();
      if (isa<LoadInst>(access_)) return size_ <= 4 ? if_near(one_by_one) : scattered();
      const bool packs = size_ == 4 && at_.scale == 4 && at_.indices->getType()->isIntOrIntVectorTy(32);
      return packs && !wide_.all_run() ? if_packed(one_by_one) : scattered();
    });
  }

private:
  Value* address_of(Value* index) { return wide_.CreateGEP(unit_, at_.base, index); }
  Value* stored() { return wide_.vector_of(access_.getOperand(0)); }

  /// Whether the running lanes' indices are `origin` plus their `offsets`, of at most one vector's length.
  Value* are_offset_from(Value* origin, Value* offsets) {
    Value* const expected = wide_.CreateAdd(wide_.CreateVectorSplat(wide_.count, origin), offsets);
    const APInt highest = APInt::getSignedMaxValue(origin->getType()->getIntegerBitWidth()) - wide_.count * size_;
    return wide_.CreateAnd(wide_.CreateIsNull(wide_.running_where(wide_.CreateICmpNE(at_.indices, expected))),
                           wide_.CreateICmpSLE(origin, wide_.getInt(highest)));
  }

  Value* if_consecutive(function_ref<Value*()> otherwise) {
    const std::int64_t step = size_ / at_.scale;
    Value* const first = wide_.first_running();
    Value* const origin = wide_.advance(wide_.CreateExtractElement(at_.indices, first), first, -step);
    return wide_.choose(
        are_offset_from(origin, wide_.steps(origin->getType(), step)),
        [&] { return access_consecutive(wide_, access_, address_of(origin)); }, otherwise);
  }

  /// The running lanes store side by side, as in a stream compaction.
  Value* if_packed(function_ref<Value*()> otherwise) {
    // Each register's indices, packed, must count up from where the last one's ended.
    Value* const origin = wide_.CreateExtractElement(at_.indices, wide_.first_running());
    Value *next = origin, *fits = wide_.CreateICmpSLE(origin, wide_.getInt32(INT32_MAX - wide_.count));
    SmallVector<std::pair<Value*, Value*>> runs;  // each one's start, and the mask of its length
    Value* const running = wide_.as_vector(wide_.mask);
    const auto packed = [&](Value* part, Value* mask) {
      return wide_.CreateIntrinsic(part->getType(), Intrinsic::x86_avx512_mask_compress, {part, part, mask});
    };
    wide_.map_parts(16, {at_.indices, running}, [&](ArrayRef<Value*> part) {
      Value* const count = wide_.CreateZExt(
          wide_.CreateUnaryIntrinsic(Intrinsic::ctpop, wide_.CreateBitCast(part[1], wide_.getInt16Ty())),
          wide_.getInt32Ty());
      Value* const filled =
          wide_.CreateTrunc(wide_.CreateNot(wide_.CreateShl(wide_.getInt32(-1), count)), wide_.getInt16Ty());
      Value* const expected =
          wide_.CreateAdd(wide_.CreateVectorSplat(16, next), wide_.CreateStepVector(part[0]->getType()));
      Value* const wrong =
          wide_.CreateBitCast(wide_.CreateICmpNE(packed(part[0], part[1]), expected), wide_.getInt16Ty());
      fits = wide_.CreateAnd(fits, wide_.CreateIsNull(wide_.CreateAnd(wrong, filled)));
      runs.emplace_back(next, wide_.CreateBitCast(filled, part[1]->getType()));
      next = wide_.CreateAdd(next, count);
      return part[0];
    });
    const auto store = [&]() -> Value* {
      const auto* run = runs.begin();
      wide_.map_parts(16, {wide_.CreateFreeze(stored()), running}, [&](ArrayRef<Value*> part) {
        wide_.CreateMaskedStore(packed(part[0], part[1]), address_of(run->first), getLoadStoreAlignment(&access_),
                                run->second);
        ++run;
        return part[0];
      });
      return nullptr;
    };
    return wide_.choose(fits, store, otherwise);
  }

  /// Each register's lanes read two cache lines, as neighbours do that are clamped or swapped. A line that holds one
  /// valid address can be read whole.
  Value* if_near(function_ref<Value*()> otherwise) {
    if (getLoadStoreAlignment(&access_) < size_ || at_.has_many_bases) return otherwise();
    const auto all = [&](Value* like, std::uint64_t n) { return ConstantInt::get(like->getType(), n); };
    Value* const last = wide_.CreateExtractElement(at_.indices, wide_.last_running());
    Value* const indices = wide_.blend(wide_.mask, at_.indices, wide_.CreateVectorSplat(wide_.count, last));

    // Each lane's distance from the start of its register's first line, in steps of the index and then in bytes.
    SmallVector<Value*> lines;
    Value* const steps = wide_.map_parts(16, indices, [&](ArrayRef<Value*> part) {
      Value* const first = wide_.CreateExtractElement(part[0], std::uint64_t{0});
      Value* const in_line = wide_.CreateAnd(wide_.CreatePtrToInt(address_of(first), first->getType()), 63);
      lines.push_back(wide_.CreateGEP(wide_.getInt8Ty(), address_of(first), wide_.CreateNeg(in_line)));
      Value* const origin = wide_.CreateSub(first, wide_.CreateLShr(in_line, Log2_64(at_.scale)));
      return wide_.CreateSub(part[0], wide_.CreateVectorSplat(16, origin));
    });
    Value* const is_far = wide_.CreateOrReduce(wide_.CreateICmpUGE(steps, all(steps, 128 / at_.scale)));

    const auto load = [&] {
      Value* const bytes =
          wide_.CreateShl(wide_.CreateTrunc(steps, wide_.wide_type(wide_.getInt32Ty())), Log2_64(at_.scale));
      Value* const* line = lines.begin();
      Value* words = wide_.map_parts(16, bytes, [&](ArrayRef<Value*> part) {
        Type* const type = part[0]->getType();
        Value* const needs_second = wide_.CreateOrReduce(wide_.CreateICmpUGE(part[0], all(part[0], 64)));
        Value* const first = *line++;
        Value* const second = wide_.CreateGEP(type, first, wide_.CreateZExt(needs_second, wide_.getInt64Ty()));
        Value* const low = load_line(wide_, first);
        Value* const high = load_line(wide_, second);
        return wide_.CreateIntrinsic(type, Intrinsic::x86_avx512_vpermi2var_d_512,
                                     {low, wide_.CreateLShr(part[0], 2), high});
      });
      if (size_ < 4) words = wide_.CreateLShr(words, wide_.CreateShl(wide_.CreateAnd(bytes, 3), 3));
      return wide_.CreateBitCast(wide_.CreateTrunc(words, wide_.wide_type(wide_.getIntNTy(8 * size_))),
                                 wide_.wide_type(type_));
    };
    return wide_.choose(wide_.CreateNot(is_far), load, otherwise);
  }

  Value* scattered() {
    const bool is_load = isa<LoadInst>(access_);
    if (is_load ? !wide_.target.has_gather(size_) : !wide_.target.has_scatter(size_)) return replicate(wide_, access_);
    Value* const addresses =
        at_.has_many_bases ? wide_.vector_of(getLoadStorePointerOperand(&access_)) : address_of(at_.indices);
    Value* const mask = wide_.as_vector(wide_.mask);
    const Align alignment = getLoadStoreAlignment(&access_);
    if (is_load) return wide_.CreateMaskedGather(wide_.wide_type(type_), addresses, alignment, mask);
    return wide_.CreateMaskedScatter(stored(), addresses, alignment, mask);
  }

  lanes& wide_;
  Instruction& access_;
  Type* type_;
  std::int64_t size_;
  indexed_address at_;
  Type* unit_;
};

}  // namespace

bool depends_on_data(const Value* address, const shapes& shapes, unsigned depth) {
  const auto* i = dyn_cast<Instruction>(address);
  if (i == nullptr || shapes.of(i).is_strided() || isa<PHINode>(i) || depth == 6) return false;
  if (const auto* load = dyn_cast<LoadInst>(i)) return !isa<Argument>(getUnderlyingObject(load->getPointerOperand()));
  return any_of(i->operands(), [&](const Value* operand) { return depends_on_data(operand, shapes, depth + 1); });
}

bool may_be_consecutive(const Instruction& access, const shapes& shapes) {
  const Value* pointer = getLoadStorePointerOperand(&access);
  return !shapes.of(pointer).is_strided() && !depends_on_data(pointer, shapes) &&
         spacing_of(pointer, shapes) <= double(accessed_bytes(access));
}

Value* access_indexed(lanes& wide, Instruction& access) { return indexed_access{wide, access}.emit(); }

}  // namespace heddle::pass
