#include "kernel/signature.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/ConstantRange.h>

namespace heddle::pass {

Function* new_function(Function& model, Type* result, const Twine& name) {
  LLVMContext& context = model.getContext();
  SmallVector<Type*> types(static_cast<unsigned>(parameter::selector) + 1, PointerType::getUnqual(context));
  using enum parameter;
  for (const parameter number : {nx, ny, nz, x, y, z, linear, selector}) {
    types[static_cast<unsigned>(number)] = Type::getInt32Ty(context);
  }
  Function* const f =
      Function::Create(FunctionType::get(result, types, false), GlobalValue::InternalLinkage, name, model.getParent());
  for (const Attribute& attribute : model.getAttributes().getFnAttrs()) {
    if (attribute.isStringAttribute() || attribute.hasAttribute(Attribute::UWTable)) f->addFnAttr(attribute);
  }
  f->removeFnAttr("unsafe-fp-math");  // it would also loosen the divisions that stand for integer ones
  BasicBlock::Create(context, "entry", f);
  return f;
}

void limit(Function& f, parameter number, unsigned least, unsigned most) {
  const ConstantRange range{APInt{32, least}, APInt{32, most + 1}};
  get(f, number)->addAttr(Attribute::get(f.getContext(), Attribute::Range, range));
  get(f, number)->addAttr(Attribute::NoUndef);
}

void describe_parameters(Function& f, const Function& item, const kernel_description& kernel) {
  using enum parameter;
  for (const parameter constant : {launch, group}) {
    const unsigned number = static_cast<unsigned>(constant);
    f.addParamAttrs(number, AttrBuilder{f.getContext(), item.getAttributes().getParamAttrs(number)}
                                .addAttribute(Attribute::NoAlias)
                                .addAttribute(Attribute::ReadOnly));
  }
  for (const auto& [extent, id, fixed] : {std::tuple{nx, x, kernel.nx}, {ny, y, kernel.ny}, {nz, z, kernel.nz}}) {
    limit(f, extent, 1, kernel.capacity);
    limit(f, id, 0, (fixed != 0 ? fixed : kernel.capacity) - 1);
  }
  limit(f, linear, 0, kernel.capacity - 1);
}

SmallVector<const Argument*> ids_of(Function& f) {
  return {get(f, parameter::x), get(f, parameter::y), get(f, parameter::z), get(f, parameter::linear)};
}

bool is_invariant_load(const Instruction& i) {
  const auto* load = dyn_cast<LoadInst>(&i);
  if (load == nullptr || !load->isSimple()) return false;
  const auto* object = dyn_cast<Argument>(getUnderlyingObject(load->getPointerOperand()));
  return object != nullptr && object->getArgNo() <= static_cast<unsigned>(parameter::group);
}

}  // namespace heddle::pass
