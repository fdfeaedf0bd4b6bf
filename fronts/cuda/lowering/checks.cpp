// What the checked build adds for the faults that ThreadSanitizer's instrumentation does not show.
//
//     load float, ptr %p, align 16       ->    heddle_cuda_check_alignment(%p, 16); load ...
//     store float %x, ptr %own[%i]       ->    heddle_cuda_check_bounds(4 * %i, 4, sizeof own); store ...
//     call @cudaMemcpy(...), unused      ->    heddle_cuda_drops_result("cudaMemcpy"); call ...
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

#include "lowering.hpp"

namespace heddle::cuda_lowering {
namespace {

struct access {
  Value* address;
  std::uint64_t bytes;
  Align alignment;
  bool writes;
};

/// A struct is copied by memcpy.
SmallVector<access, 2> accesses_of(Instruction& i) {
  if (isa<LoadInst, StoreInst>(i)) {
    return {{getLoadStorePointerOperand(&i), i.getModule()->getDataLayout().getTypeStoreSize(getLoadStoreType(&i)),
             getLoadStoreAlignment(&i), isa<StoreInst>(i)}};
  }
  const auto* const copy = dyn_cast<MemCpyInst>(&i);
  if (copy == nullptr || !isa<ConstantInt>(copy->getLength())) return {};
  const std::uint64_t bytes = cast<ConstantInt>(copy->getLength())->getZExtValue();
  return {{copy->getRawSource(), bytes, copy->getSourceAlign().valueOrOne(), false},
          {copy->getRawDest(), bytes, copy->getDestAlign().valueOrOne(), true}};
}

/// Only where the type asks for more than the checker's own test of a scalar does.
void check_alignment(IRBuilder<>& at, const access& a, bool is_scalar) {
  const std::uint64_t alignment = std::min<std::uint64_t>(a.alignment.value(), 16);
  if (alignment < 8 || (is_scalar && alignment == 8 && a.bytes >= 8)) return;
  call(at, "heddle_cuda_check_alignment", at.getVoidTy(), {a.address, at.getInt64(alignment), at.getInt1(a.writes)});
}

/// The offset is summed from the indices. Taking it from the address would keep the variable out of registers.
void check_bounds(IRBuilder<>& at, const access& a, const AllocaInst& variable) {
  const DataLayout& layout = variable.getModule()->getDataLayout();
  const std::optional<TypeSize> size = variable.getAllocationSize(layout);
  Value *offset = at.getInt64(0), *base = a.address;
  for (; isa<GetElementPtrInst>(base); base = cast<GetElementPtrInst>(base)->getPointerOperand()) {
    offset = at.CreateAdd(emitGEPOffset(&at, layout, cast<User>(base), true), offset);
  }
  if (!size || base != &variable || isa<Constant>(offset)) return;
  call(at, "heddle_cuda_check_bounds", at.getVoidTy(), {offset, at.getInt64(a.bytes), at.getInt64(*size)});
}

/// What a report calls `callee`, if work is lost when it fails; otherwise nothing.
std::string name_if_vital(const Function& callee) {
  if (callee.getName() == "heddle_cuda_push_configuration") return "a launch";
  const std::string spelt = source_name(callee.getName());
  StringRef name = StringRef{spelt}.split('<').first;
  if (!name.consume_front("heddle_") && name.size() == spelt.size()) return {};  // neither the API nor its templates
  const auto starts = [&](StringRef prefix) { return name.starts_with(prefix); };
  return any_of(std::array{"cudaLaunch", "cudaMemcpy", "cudaMemset", "cudaMalloc", "cudaFree"}, starts) ? name.str()
                                                                                                        : "";
}

}  // namespace

void add_checks(unit& file) {
  if (!file.is_checked) return;
  for (Function& f : *file.device) {
    for (Instruction* i : all_in<Instruction>(f)) {
      for (const access& a : accesses_of(*i)) {
        IRBuilder<> at{i};
        if (const auto* const own = dyn_cast<AllocaInst>(getUnderlyingObject(a.address))) check_bounds(at, a, *own);
        else check_alignment(at, a, !isa<MemCpyInst>(i));
      }
    }
  }
  for (Function& f : file.host) {
    for (CallBase* site : all_in<CallBase>(f)) {
      const Function* const callee = site->getCalledFunction();
      if (callee == nullptr || !callee->getName().contains("cuda")) continue;
      const std::string name = name_if_vital(*callee);
      if (name.empty() || (!site->use_empty() && name != "a launch")) continue;
      IRBuilder<> at{site};
      call(at, "heddle_cuda_drops_result", at.getVoidTy(), {text_constant(file.host, name)});
    }
  }
}

}  // namespace heddle::cuda_lowering
