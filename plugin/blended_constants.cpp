#include "blended_constants.hpp"

#include "target.hpp"

namespace heddle::pass {
namespace {

/// The number in each lane of `value`, if the code generator would load it whole; otherwise null.
ConstantInt* narrow_splat(Value* value) {
  const auto* vector = dyn_cast<Constant>(value);
  if (vector == nullptr || !vector->getType()->isVectorTy()) return nullptr;
  auto* const number = dyn_cast_or_null<ConstantInt>(vector->getSplatValue());
  const bool is_narrow = number != nullptr && (number->getBitWidth() == 8 || number->getBitWidth() == 16);
  return is_narrow && !number->isZero() && !number->isMinusOne() ? number : nullptr;
}

}  // namespace

bool hide_blended_constants(Module& m) {
  bool changed = false;
  for (Function& f : m) {
    if (!is_widened_for_avx512(f)) continue;
    SmallDenseMap<Value*, Value*> in_register;
    for (SelectInst* select : all_of_type<SelectInst>(f)) {
      for (Use& choice : drop_begin(select->operands())) {
        ConstantInt* const number = narrow_splat(choice);
        if (number == nullptr) continue;
        Value*& hidden = in_register[choice];
        if (hidden == nullptr) {
          IRBuilder<> builder{&f.getEntryBlock(), f.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()};
          const ElementCount lanes = cast<VectorType>(choice->getType())->getElementCount();
          hidden = builder.CreateVectorSplat(lanes, hide_origin(builder, number));
        }
        choice.set(hidden);
        changed = true;
      }
    }
  }
  return changed;
}

}  // namespace heddle::pass
