#include "widen/address.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/PatternMatch.h>

#include <numeric>

namespace heddle::pass {
namespace {

class address_splitter {
public:
  explicit address_splitter(lanes& wide) : wide_{wide}, offset_{wide.getInt64(0)} {}

  indexed_address split(Value* pointer) {
    const std::int64_t stride = wide_.shapes.of(pointer).stride;
    if (stride != 0 && isInt<24>(stride) && wide_.guard_of(pointer) == wide_.getTrue()) {
      return {wide_.scalar_of(pointer), wide_.steps(wide_.getInt32Ty(), stride), 1};
    }
    for (Value* const whole = pointer; !wide_.shapes.is_uniform(pointer);) {
      auto* const address = dyn_cast<GetElementPtrInst>(pointer);
      if (address == nullptr) return from_first_lane(wide_.vector_of(whole));
      for (auto index = gep_type_begin(address); index != gep_type_end(address); ++index) {
        if (StructType* record = index.getStructTypeOrNull()) {
          const unsigned field = cast<ConstantInt>(index.getOperand())->getZExtValue();
          add(wide_.getInt64(wide_.layout.getStructLayout(record)->getElementOffset(field)), 1);
        } else {
          add(index.getOperand(), index.getSequentialElementStride(wide_.layout));
        }
      }
      pointer = address->getPointerOperand();
    }
    return combine(wide_.scalar_of(pointer));
  }

private:
  indexed_address from_first_lane(Value* pointers) {
    Value* const first = wide_.CreateExtractElement(pointers, wide_.first_running());
    const auto as_integers = [&](Value* v) { return wide_.CreatePtrToInt(v, wide_.wide_type(wide_.getInt64Ty())); };
    return {first, wide_.CreateSub(as_integers(pointers), as_integers(wide_.CreateVectorSplat(wide_.count, first))), 1,
            true};
  }

  /// Adds `scale` times the signed `value`.
  void add(Value* value, std::int64_t scale) {
    using namespace PatternMatch;
    if (wide_.shapes.is_uniform(value)) {
      Value* const term = wide_.CreateSExtOrTrunc(wide_.scalar_of(value), wide_.getInt64Ty());
      offset_ = wide_.CreateAdd(wide_.CreateMul(term, wide_.getInt64(scale)), offset_);
      return;
    }
    Value *a = nullptr, *b = nullptr;
    std::uint64_t shift = 0;
    if (value->getType()->isIntegerTy(64)) {
      if (match(value, m_AddLike(m_Value(a), m_Value(b))) &&
          (wide_.shapes.is_uniform(a) || wide_.shapes.is_uniform(b))) {
        add(a, scale);
        return add(b, scale);
      }
      if (match(value, m_Shl(m_Value(a), m_ConstantInt(shift))) && shift < 4 && scale <= 4)
        return add(a, scale << shift);
      if (match(value, m_SExtLike(m_Value(a)))) return add(a, scale);
      if (match(value, m_ZExt(m_Value(a))) && a->getType()->getIntegerBitWidth() <= 32) {
        // Flipping the top bit turns an unsigned number into a signed one that is 2^31 less.
        Value* const narrow = wide_.CreateZExt(wide_.vector_of(a), wide_.wide_type(wide_.getInt32Ty()));
        terms_.emplace_back(wide_.CreateXor(narrow, 1U << 31), scale);
        return add(wide_.getInt64(1U << 31), scale);
      }
    }
    const unsigned bits = value->getType()->getIntegerBitWidth() <= 32 ? 32 : 64;
    terms_.emplace_back(wide_.CreateSExtOrTrunc(wide_.vector_of(value), wide_.wide_type(wide_.getIntNTy(bits))), scale);
  }

  indexed_address combine(Value* base) {
    base = wide_.CreateGEP(wide_.getInt8Ty(), base, offset_);
    if (terms_.size() == 1 && terms_[0].second > 0) return {base, terms_[0].first, terms_[0].second};
    std::int64_t unit = 0;
    for (const auto& [values, scale] : terms_) unit = std::gcd(unit, scale);
    unit = std::max<std::int64_t>(unit, 1);
    Type* const type = wide_.wide_type(wide_.getInt64Ty());
    Value* sum = Constant::getNullValue(type);
    for (const auto& [values, scale] : terms_) {
      sum = wide_.CreateAdd(wide_.CreateMul(wide_.CreateSExt(values, type), ConstantInt::getSigned(type, scale / unit)),
                            sum);
    }
    return {base, sum, unit};
  }

  lanes& wide_;
  Value* offset_;
  SmallVector<std::pair<Value*, std::int64_t>> terms_;
};

}  // namespace

indexed_address split_address(lanes& wide, Value* pointer) { return address_splitter{wide}.split(pointer); }

}  // namespace heddle::pass
