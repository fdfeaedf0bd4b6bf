#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include "lowering.hpp"

namespace heddle::cuda_lowering {

void unit::fail(const Twine& message, const Instruction* where) {
  std::string place = host.getSourceFileName();
  if (where != nullptr) {
    const DILocation* const line = where->getDebugLoc();
    if (line != nullptr) place = (line->getFilename() + ":" + Twine{line->getLine()}).str();
    place += ", in " + source_name(where->getFunction()->getName());
  }
  host.getContext().emitError(place + ": " + message);
  has_failed = true;
}

bool calls_primitive(const Value& value, StringRef name) {
  const auto* const site = dyn_cast<CallBase>(&value);
  if (site == nullptr || site->getCalledFunction() == nullptr) return false;
  StringRef callee = site->getCalledFunction()->getName();
  return callee.consume_front("_ZN6heddle6detail10cuda_front") && callee.starts_with((Twine{name.size()} + name).str());
}

CallInst* call(IRBuilderBase& at, StringRef name, Type* result, ArrayRef<Value*> arguments) {
  SmallVector<Type*> types;
  for (const Value* argument : arguments) types.push_back(argument->getType());
  Function& caller = *at.GetInsertBlock()->getParent();
  CallInst* const site =
      at.CreateCall(caller.getParent()->getOrInsertFunction(name, FunctionType::get(result, types, false)), arguments);
  for (unsigned i = 0; i < types.size(); ++i) {
    if (types[i]->isIntegerTy() && types[i]->getIntegerBitWidth() < 32) site->addParamAttr(i, Attribute::ZExt);
  }
  if (DISubprogram* const scope = caller.getSubprogram(); scope != nullptr && !site->getDebugLoc()) {
    site->setDebugLoc(DILocation::get(caller.getContext(), 0, 0, scope));
  }
  return site;
}

SetVector<Function*> reachable_from(Function& root) {
  SetVector<Function*> found;
  found.insert(&root);
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (CallBase* site : all_in<CallBase>(*found[next])) {
      if (auto* const callee = dyn_cast<Function>(site->getCalledOperand()->stripPointerCastsAndAliases())) {
        found.insert(callee);
        continue;
      }
      for (Function& f : *root.getParent()) {
        if (site->isIndirectCall() && f.hasAddressTaken()) found.insert(&f);
      }
    }
  }
  return found;
}

std::string source_name(StringRef symbol) {
  std::string mangled = symbol.split('.').first.str();
  ItaniumPartialDemangler parts;
  if (!mangled.starts_with("_Z") || parts.partialDemangle(mangled.c_str())) return mangled;  // `s` is not `short`
  char* const text =
      parts.isFunction() ? parts.getFunctionName(nullptr, nullptr) : parts.finishDemangle(nullptr, nullptr);
  std::string name = text;
  std::free(text);
  if (!parts.isFunction() && StringRef{mangled}.starts_with("_ZZ")) name.erase(0, name.rfind("::") + 2);  // a local
  return name;
}

Constant* text_constant(Module& m, StringRef text) {
  Constant* const characters = ConstantDataArray::getString(m.getContext(), text);
  return new GlobalVariable{m, characters->getType(), true, GlobalValue::PrivateLinkage, characters, ".name"};
}

}  // namespace heddle::cuda_lowering
