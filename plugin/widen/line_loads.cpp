#include "widen/line_loads.hpp"

#include <llvm/Analysis/ValueTracking.h>

namespace heddle::pass {
namespace {

constexpr std::uint64_t line_bytes = 64;
constexpr const char* line_tag = "heddle.line";

bool is_in_short_variable(const Value* value) {
  const auto* variable = dyn_cast<GlobalVariable>(getUnderlyingObject(value));
  return variable != nullptr && !variable->isConstant() && variable->getValueType()->isSized() &&
         variable->getParent()->getDataLayout().getTypeAllocSize(variable->getValueType()) < line_bytes;
}

}  // namespace

Value* load_line(IRBuilderBase& builder, Value* line) {
  LoadInst* const load =
      builder.CreateAlignedLoad(FixedVectorType::get(builder.getInt32Ty(), 16), line, Align{line_bytes});
  load->setMetadata(line_tag, MDNode::get(builder.getContext(), {}));
  return builder.CreateFreeze(load);
}

void protect_line_loads(Function& f) {
  if (none_of(instructions(f), [](const Instruction& i) { return any_of(i.operands(), is_in_short_variable); })) return;
  for (LoadInst* load : all_of_type<LoadInst>(f)) {
    if (!load->hasMetadata(line_tag)) continue;
    IRBuilder<> builder{load};
    Value* const all = builder.CreateBitCast(hide_origin(builder, builder.getInt16(UINT16_MAX)),
                                             CmpInst::makeCmpResultType(load->getType()));
    replace(*load, builder.CreateMaskedLoad(load->getType(), load->getPointerOperand(), load->getAlign(), all));
  }
}

}  // namespace heddle::pass
